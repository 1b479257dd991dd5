import { cpSync, existsSync, readdirSync } from "node:fs";
import { beforeEach, expect, test } from "vitest";
import { readPayloads } from "../../src/report/payload.js";
import { cli, folder, logLines, ROOT, read, write } from "../support/folder.js";
import { inTurn, serve } from "../support/server.js";

let server;
let dir;
beforeEach(async () => {
  dir = folder({ "s/items.csv": "id,text\n007,größer\n8,大きい\n" });
  server = await serve(inTurn("40", "60", "1000.5"));
});

function study(more = "", model = `{ name: m, baseURL: "${server.url}" }`) {
  const text = `title: Trial\nmodel: ${model}\nruns: 3\nexperiments:\n  - name: one\n    kind: score\n    items: items.csv\n    prompt: "Rate {{text}}"\n    scale: [0, 2000]\n${more}`;
  write("s/study.yaml", text);
  return "s/study.yaml";
}

test("run prints the findings, and writes the report, the JSON and a log beside the study", async () => {
  const { status, stdout } = await cli(["run", study(), "--json", "out.json"]);
  expect([status, stdout]).toEqual([
    0,
    expect.stringMatching(/one \(score\): 6 new, 0 reused.*SD of.*Report: .*s\/study\.html/s),
  ]);
  expect(JSON.parse(read("out.json")).experiments).toMatchObject([
    { name: "one", kind: "score", calls: { new: 6 }, tables: { cells: [{ item: "007" }, {}] } },
  ]);
  expect(readdirSync("s").sort()).toEqual(["calls.jsonl", "items.csv", "study.html", "study.yaml"]);
  expect(JSON.parse((await cli(["run", study(), "--json", "-"])).stdout).experiments[0].calls.reused).toBe(6);
});

test("report gives the same bytes in another folder, time zone, locale and environment", async () => {
  await cli(["run", study("", "{}")], { env: { LLM_MODEL: "m", LLM_BASE_URL: server.url } });
  cpSync("s", "elsewhere/deeper", { recursive: true });
  const env = { TZ: "Asia/Tokyo", LC_ALL: "de_DE.UTF-8", LLM_MODEL: "other", LLM_BASE_URL: `${server.url}/other` };
  expect((await cli(["report", "study.yaml", "--out", "copy.html"], { cwd: "elsewhere/deeper", env })).status).toBe(0);
  const page = read("s/study.html");
  expect(read("elsewhere/deeper/copy.html") === page).toBe(true);
  expect(page + JSON.stringify(readPayloads(page))).not.toContain(dir);
  expect(server.calls).toHaveLength(6);
});

test.each([
  ["    treshold: 5\n", /study\.yaml:10: treshold: unknown option. Did you mean "threshold"\?/],
  ["  - kind: votse\n", /study\.yaml:10: .*Did you mean "votes"\?/],
  ["  - kind: votes\n    prompt: '{{nope}}'\n", /study\.yaml:11: prompt: uses \{\{nope\}\}/],
  ["  - kind: votes\n    prompt: {{text}}\n", /study\.yaml:11: text that starts with \{\{ needs quotes/],
  ["  - { kind: repeat, name: one, prompt: x }\n", /study\.yaml:10: .*two experiments are named "one"/],
  ["timeout: soon\n", /study\.yaml:10: timeout: must be a number/],
  ["labels: [a, b]\n", /study\.yaml:10: labels: applies to none/],
  ["  oops: [\n", /study\.yaml:10: not valid YAML/],
])("a bad option anywhere names its file, line and fix before any call: %j", async (more, message) => {
  expect(await cli(["run", study(more)])).toMatchObject({ status: 2, stderr: expect.stringMatching(message) });
  expect(server.calls).toEqual([]);
});

test("with no endpoint and nothing recorded, it says how to get one", async () => {
  const howTo = expect.stringMatching(/LLM_BASE_URL.*Ollama/);
  expect(await cli(["run", study("", "{}")])).toMatchObject({ status: 2, stderr: howTo });
  expect(await cli(["report", study()])).toMatchObject({ status: 3, stderr: howTo });
  expect(existsSync("s/study.html")).toBe(false);
});

test("the exit status tells a failed gate or pin from an incomplete run and from bad flags", async () => {
  const status = async (...args) => (await cli(["run", ...args])).status;
  expect(await status(study("    budget: { calls: 2 }\n"))).toBe(3);
  expect(await status(study("    expect: { score_sd: { max: 1 } }\n"))).toBe(1);
  expect(await status(study("", `{ name: m, baseURL: "${server.url}", pin: other }`))).toBe(1);
  expect(await status(study(), "--no-such-flag")).toBe(2);
  expect(await status(study(), "--out", "s/study.yaml")).toBe(2);
  const good = read("s/study.html");
  server.close();
  expect(await status(study(), "--fresh")).toBe(3);
  expect(read("s/study.html") === good).toBe(true);
});

test("--model replaces the model whole, so its key does not follow", async () => {
  const other = await serve();
  const file = study("", `{ name: m, baseURL: "${server.url}", apiKeyEnv: MINE, pin: x }`);
  expect(
    (await cli(["run", file, "--model", "n", "--base-url", other.url], { env: { MINE: "own-key-0005" } })).status,
  ).toBe(0);
  expect([other.calls[0].body.model, other.calls[0].headers.authorization, server.calls]).toEqual(["n", undefined, []]);
});

test("--dry-run calls no one and writes nothing", async () => {
  expect(await cli(["run", study(), "--dry-run"])).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(/6 new calls.*Rate größer/s),
  });
  expect([server.calls, readdirSync("s").length]).toEqual([[], 2]);
});

test("a model's escape codes do not reach the terminal", async () => {
  server.answer = () => "\u001b[2J\u001b]0;owned\u0007";
  const { output } = await cli(["run", study()]);
  expect(output).toContain("\\u001b[2J");
  expect(output).not.toContain("\u001b");
});

test("probe takes its model from the environment, and asks anew each time", async () => {
  const env = { LLM_BASE_URL: server.url, LLM_MODEL: "m", LLM_API_KEY: "probe-key-0001" };
  expect((await cli(["probe", "Say {{x}}"], { env })).stdout).toMatch(/20 runs gave 3 different outputs.*\{\+/s);
  expect(server.calls[0]).toMatchObject({
    prompt: "Say {{x}}",
    body: { temperature: 0 },
    headers: { authorization: "Bearer probe-key-0001" },
  });

  write("schema.json", { type: "integer" });
  const { stdout } = await cli(
    [
      "probe",
      "Say {{x}}",
      "--seed",
      "4",
      "--no-temperature",
      "--schema",
      "schema.json",
      "--model",
      "m",
      "--model",
      "n",
    ],
    { env: { ...env, N: "3" } },
  );
  expect(
    server.calls
      .slice(20)
      .map(({ body }) => body.model + body.seed)
      .join(),
  ).toBe("m4,m4,m4,n4,n4,n4");
  expect(server.calls.at(-1).body).not.toHaveProperty("temperature");
  expect(stdout).toContain("did not fit the schema");
});

test("export holds the inputs, the pinned version and the calls used, and no draft", async () => {
  write("s/study.yaml", read(study()).replace("Rate", "DRAFT"));
  await cli(["run", "s/study.yaml"]);
  await cli(["run", study()]);
  write("s/notes.txt", "private");
  expect((await cli(["export", "s/study.yaml", "--out", "out"])).status).toBe(0);

  expect(readdirSync("out").sort()).toEqual([
    ".gitignore",
    "README.md",
    "calls.jsonl",
    "items.csv",
    "package.json",
    "study.yaml",
    "vendor",
  ]);
  expect(JSON.parse(read("out/package.json")).dependencies["llm-retest"]).toBe(
    JSON.parse(read(`${ROOT}/package.json`)).version,
  );
  expect(read("out/calls.jsonl")).not.toContain("DRAFT");
  expect(logLines("attempt", "out/calls.jsonl")).toHaveLength(6);
  await cli(["report", "study.yaml"], { cwd: "out" });
  expect(read("out/study.html") === read("s/study.html")).toBe(true);
});

test("index lists a folder's reports", async () => {
  await cli(["run", study(), "--out", "site/my report.html"]);
  await cli(["index", "site"]);
  expect(read("site/index.html")).toContain('<a href="./my%20report.html">Trial</a>');
});

test("a study keeps its conditions in order and its numbers as numbers, whatever they are called", async () => {
  const conditions =
    "{ 0.7: {}, 1: { params: { format: { items: { maximum: 1.0 } } } }, name: { params: { top_p: 1.0 } } }";
  const { stdout } = await cli([
    "run",
    study(`    conditions: ${conditions}\n`),
    "--runs",
    "1",
    "--limit",
    "1",
    "--json",
    "-",
  ]);
  expect(JSON.parse(stdout).experiments[0].tables.conditions.map(({ condition }) => condition)).toEqual([
    "0.7",
    "1",
    "name",
  ]);
  expect(server.calls.map(({ body }) => body.format?.items.maximum ?? body.top_p).sort()).toEqual([1, 1, undefined]);
});

test("a report that lacks samples leaves the good one in place, and says how to draw them", async () => {
  await cli(["run", study()]);
  const good = read("s/study.html");
  const { status, stderr } = await cli(["report", study("    conditions: { a: {}, b: { system: Be fair. } }\n")]);
  expect([status, stderr, read("s/study.html")]).toEqual([3, expect.stringContaining("llm-retest run"), good]);
});

test("a report says so if the latest run asked another model", async () => {
  await cli(["run", study()]);
  await cli(["run", study(), "--model", "mine", "--base-url", server.url]);
  expect((await cli(["report", study()])).stdout).toContain("from “m”, but the latest run in the log asked “mine”");
});

test("studies in one folder do not share the takes of experiments that have no name", async () => {
  const experiments = (name) =>
    [1, 2].map((i) => ({ kind: "score", prompt: `${name}${i}`, scale: [0, 2000], runs: 1 }));
  for (const name of ["a", "b"]) write(`${name}.yaml`, { model: server.model, experiments: experiments(name) });
  await cli(["run", "b.yaml"]);
  await cli(["run", "a.yaml", "--fresh"]);
  expect((await cli(["run", "b.yaml"])).stdout).toMatch(/score-1 \(score\): 0 new.*score-2 \(score\): 0 new/s);
});

test("a gate beside a twin with no name keeps to its own takes, and both replay without --model", async () => {
  const plain = { kind: "score", prompt: "Rate", scale: [0, 2000], runs: 4 };
  write("twins.yaml", { experiments: [plain, { ...plain, runs: 2, expect: { n: { min: 1 } } }] });
  const run = () => cli(["run", "twins.yaml", "--model", "m", "--base-url", server.url]);
  await run();
  expect((await run()).stdout).toMatch(/score-1 \(score\): 0 new.*score-2 \(score\): 2 new/s);
  expect((await cli(["report", "twins.yaml"])).status).toBe(0);
});
