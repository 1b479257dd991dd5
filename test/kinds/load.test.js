import { setTimeout as sleep } from "node:timers/promises";
import { loadSweep } from "llm-retest";
import { beforeEach, describe, expect, test } from "vitest";
import { grade } from "../../src/kinds/load/grade.js";
import { inputsOf } from "../../src/kinds/load/inputs.js";
import { GENERATORS, loadTask } from "../../src/kinds/load/task.js";
import { cli, folder, logLines, read, write } from "../support/folder.js";
import { chunk, serve } from "../support/server.js";

beforeEach(() => void folder());

const task = { id: "echo", version: 1, prompt: "{{noise}} say {{word}}" };
const generator = ({ truth, wording }) => {
  const word = String(Math.floor(truth() * 1000));
  return { noise: wording(), word, gold: word };
};
const right = ({ prompt }) => prompt.split(" ").at(-1);
const sweep = ({ model }, options) => loadSweep({ model, task, generator, levels: [1, 2], runs: 4, ...options });

test("a server with two slots shows the queueing that it must", async () => {
  const SERVICE_MS = 300;
  const slots = [Promise.resolve(), Promise.resolve()];
  const server = await serve((call) => {
    const slot = call.index % 2;
    slots[slot] = slots[slot].then(() => sleep(SERVICE_MS, right(call)));
    return slots[slot];
  });
  const result = await sweep(server, {
    levels: [1, 2, 4, 8],
    runs: 16,
    slo: { pass_rate: 0.9, ttft_p50_ms: 3 * SERVICE_MS },
  });
  const { levels } = result.tables;
  // In units of the server's own delay: calls beyond its slots wait their turn, and add no throughput.
  expect(levels.map(({ ttft_p50_ms }) => Math.round(ttft_p50_ms / SERVICE_MS))).toEqual([1, 1, 2, 4]);
  expect(levels.map(({ tokens_per_s }) => Math.round(tokens_per_s / levels[0].tokens_per_s))).toEqual([1, 2, 2, 2]);
  expect(levels.map(({ verdict, open }) => [verdict, open])).toEqual([
    ["pass", true],
    ["pass", true],
    ["pass", true],
    ["fail", false],
  ]);
  expect(result.findings[0]).toMatch(
    /^The targets hold up to 4 calls at once; at 8, the typical wait for a first character is/,
  );
  expect([server.calls.length, server.peak]).toEqual([65, 8]);
  expect(result.context).toMatchObject({ server: "unknown", power: "unknown" });
});

test("no document is sent twice, across levels or sweeps, and the truths keep their order", async () => {
  const server = await serve(right);
  await sweep(server, { levels: [1] });
  await sweep(server, { levels: [1] });
  await sweep(server, { levels: [2, 4] });
  expect(new Set(server.calls.map(({ prompt }) => prompt)).size).toBe(19);
  expect(server.calls.slice(6, 10).map(right)).toEqual(server.calls.slice(1, 5).map(right));
});

test("failures are not retried, count as wrong, and are counted apart", async () => {
  const faults = [right, right, () => "", () => {}, (call) => call.send(429, {}), () => "other"];
  const server = await serve((call) => faults[call.index](call));
  const result = await sweep(server, { levels: [1], runs: 5, timeout: 1 });
  expect(result.tables.levels[0]).toMatchObject({ n: 5, pass_rate: 0.2, timeouts: 1, empty: 1, errors: 1 });
  expect([server.calls.length, result.complete]).toEqual([6, true]);
  expect((await sweep(server, { levels: [1], runs: 5, timeout: 1, offline: true })).tables).toEqual(result.tables);
});

test("an interrupted level is run again whole, in new wording, and a finished one is kept", async () => {
  const controller = new AbortController();
  const server = await serve((call) => (call.index === 6 ? controller.abort() : right(call)));
  const { result: cut } = await sweep(server, { signal: controller.signal }).catch((error) => error);
  expect(cut.tables.levels.map(({ concurrency }) => concurrency)).toEqual([1]);
  const resumed = await sweep(server);
  expect(resumed.calls).toMatchObject({ new: 4, reused: 4 });
  expect(
    logLines("level")
      .filter(({ level }) => level === 2)
      .map(({ attempt }) => attempt),
  ).toEqual([1, 2]);
  expect(new Set(server.calls.map(({ prompt }) => prompt)).size).toBe(12);
});

test("a server that hangs up after each stream costs no request", async () => {
  const used = new Set();
  const server = await serve((call) => {
    const { socket } = call.response;
    return used.has(socket) ? void socket.destroy() : used.add(socket) && right(call);
  });
  expect((await sweep(server)).tables.levels.map(({ pass_rate }) => pass_rate)).toEqual([1, 1]);
});

test("the user's own items get a warning about the prefix cache", async () => {
  const items = ["a", "b"].map((word) => ({ noise: word, word, gold: word }));
  const result = await sweep(await serve(right), { items, generator: undefined, runs: undefined });
  expect(result.warnings.join()).toMatch(/share 100% .*prefix cache/);
});

test("a prompt cut to the context window is flagged", async () => {
  const server = await serve((call) =>
    call.stream([chunk({ content: "{}" }, "stop", { usage: { prompt_tokens: 4096 } })]),
  );
  const result = await loadSweep({ model: server.model, task: "decisions", levels: [1], runs: 3 });
  expect(result.warnings.join()).toMatch(/3 prompts did not fit the server's context window/);
  expect(server.calls[0].body).toMatchObject({ temperature: 0, max_tokens: 4096, stream: true });
});

describe.each(Object.keys(GENERATORS))("the %s task", (id) => {
  const inputs = inputsOf({ generator: GENERATORS[id], seed: 1, runs: 6, json: true }, ".", ["document"]);
  const { checker, grading = {} } = loadTask(id, ".");

  test("has the same truths in new wording, and its truth passes", () => {
    const [one, two] = [inputs(1, 1), inputs(2, 1)];
    expect(two.map(({ gold }) => gold)).toEqual(one.map(({ gold }) => gold));
    expect(new Set([...one, ...two].map(({ fields }) => fields.get("document").slice(0, 6))).size).toBe(12);
    for (const { gold } of one)
      expect(grade({ status: "ok", text: JSON.stringify(gold) }, gold, grading, checker)).toBe("pass");
  });

  test("states its truth in each document", () => {
    for (const { gold, fields } of inputs(1, 1)) {
      const facts = gold.decisions?.map(({ ticket, choice }) => `${ticket}: .*${choice}`) ?? [
        gold.invoice_number,
        gold.vendor,
        gold.total.toFixed(2),
      ];
      for (const fact of facts) expect(fields.get("document")).toMatch(new RegExp(fact));
      if (gold.decisions) expect([facts.length, Math.round(fields.get("document").length / 2000)]).toEqual([6, 10]);
    }
  });
});

test.each([
  ['{"a":"x y"}', {}, "pass"],
  ['{"a":"xy"}', {}, "wrong"],
  ['{"a":"xy"}', { ignoreWhitespace: true }, "pass"],
  ['{"a":1}', {}, "bad schema"],
  ['Sure: {"a":"x y"}', {}, "not JSON"],
  ["<think>hm</think>", {}, "empty"],
])("%s with %j is graded %s", (text, grading, expected) => {
  const schema = { problem: ({ a }) => (typeof a === "string" ? undefined : "not text") };
  expect(grade({ status: "ok", text }, { a: "x y" }, grading, schema)).toBe(expected);
});

test("result files are checked, and several make one page", async () => {
  const server = await serve(() => "{}");
  for (const machine of ["laptop", "desktop"]) {
    write("study.yaml", {
      experiments: [
        { kind: "load", model: server.model, task: "invoice", levels: [1, 2], runs: 2, context: { machine } },
      ],
    });
    expect((await cli(["run", "study.yaml", "--json", `${machine}.json`])).status).toBe(0);
  }
  expect((await cli(["verify", "study.html"])).status).toBe(0);
  expect(await cli(["check", "--strict", "laptop.json", "desktop.json"])).toMatchObject({
    status: 0,
    stdout: "laptop.json: ok\ndesktop.json: ok\n",
  });
  await cli(["report", "laptop.json", "desktop.json", "--out", "both.html"]);
  expect(read("both.html")).toMatch(/invoice, version 1.*test-model on laptop.*test-model on desktop/s);

  write(
    "bad.json",
    read("laptop.json")
      .replace('"pass_rate":0,', '"pass_rate":1,')
      .replace('"version":1}', '"version":0}')
      .replace("laptop", "sk-0123456789abcdefghij"),
  );
  const warned = await cli(["check", "bad.json"]);
  expect(warned).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(/API key.*version 0 of the task.*pass_rate is 1, but the samples give 0/s),
  });
  write("bad.json", read("laptop.json").replace('"context":', '"other":'));
  expect(await cli(["check", "--strict", "bad.json"])).toMatchObject({
    status: 1,
    stdout: expect.stringContaining("context: is missing"),
  });
});

test("a level that the budget cannot finish is not begun", async () => {
  const server = await serve(right);
  const { tables, warnings } = await sweep(server, { budget: { calls: 7 } });
  expect([tables.levels.length, server.calls.length, warnings[0]]).toEqual([
    1,
    5,
    expect.stringContaining("has 2 left"),
  ]);
});
