import { readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { readPayloads } from "../../src/report/payload.js";
import { cli, folder, read, write } from "../support/folder.js";
import { completion, serve } from "../support/server.js";

/** A marker in a sentence, so that a leak shows where it came from. */
const secret = (where) => `the zq9x ${where} text`;
const holdsMarker = (text) => [...new Set(text.match(/.{0,30}zq9x.{0,30}/gi))];

function study(server) {
  const model = { name: "m", baseURL: `${server.url.replace("/v1", "/zq9x-path/v1")}?deployment=zq9x` };
  const items = [1, 2].map((i) => ({
    id: secret(`id ${i}?`),
    body: secret(`item ${i}`),
    a: secret(`a ${i}`),
    b: secret(`b ${i}`),
    gold: secret(`gold ${i}`),
    rater: secret("rating"),
    group: secret("kept column"),
    email: "zq9x@example.org",
  }));
  const rubric = {
    name: secret("rubric name"),
    instructions: secret("instructions"),
    bands: [{ min: 0, max: 9, description: secret("band") }],
  };
  const prompt = `${secret("prompt")} {{body}}`;
  const schema = { type: "object", description: secret("schema"), required: ["zq9x_key"] };
  const task = { id: "t", version: 1, description: secret("task"), prompt, system: secret("task system") };
  const judge = { model, params: { user: secret("judge param") }, votes: 1 };
  return {
    model,
    params: { user: secret("param"), stop: [secret("stop")] },
    experiments: [
      {
        kind: "score",
        prompt: `${prompt} {{rubric}}`,
        scale: [0, 9],
        rubric,
        format: secret("format"),
        read: "(\\d)|zq9x",
        cluster: "group",
      },
      {
        kind: "score",
        prompt: `${prompt} {{criterion}} {{rubric}}`,
        criteria: { tone: { scale: [0, 9], rubric } },
        by: "group",
      },
      { kind: "votes", prompt, read: "(.+)", raters: ["rater"], keep: ["email"] },
      { kind: "votes", prompt: `${prompt}.`, labels: ["A", "B"], expect: { modal_share: { min: 1 } } },
      { kind: "pairwise", prompt: `${prompt} {{first}} {{second}}` },
      {
        kind: "coverage",
        prompt,
        issues: [{ id: secret("issue id"), description: secret("issue"), patterns: ["zq9x"] }],
      },
      {
        kind: "coverage",
        prompt: `${prompt}?`,
        match: judge,
        items: items.map((item) => ({ ...item, gold: [secret("gold issue"), "zq9x"] })),
      },
      { kind: "repeat", prompt, schema, fields: ["zq9x_field", "answer"] },
      { kind: "repeat", prompt: `${prompt}!`, read: "(.+)" },
    ]
      .map((experiment) => ({ items, runs: 3, system: secret("system"), ...experiment }))
      .concat({ kind: "load", task, items, levels: [1] }),
  };
}

test("with text left out, no input of any kind reaches the page, its data, its tables or the JSON", async () => {
  folder();
  const answers = [
    `1. ${secret("answer")}`,
    `<think>${secret("thinking")}</think>{"answer": "${secret("json")}"}`,
    secret("unreadable"),
    "A",
  ];
  const call = {
    id: "1",
    type: "function",
    function: { name: "zq9x_tool", arguments: `{"answer": "${secret("argument")}"}` },
  };
  const server = await serve(({ index, body, send }) => {
    if (index % 23 === 7)
      return send(400, { error: { message: `maximum context length exceeded by ${secret("error")}` } });
    return index % 11 === 5 && !body.stream
      ? completion(null, { finish: "tool_calls", message: { tool_calls: [call] } })
      : answers[index % 4];
  });
  write("study.yaml", study(server));
  await cli(["run", "study.yaml", "--omit-text", "--json", "out.json", "--tables", "tables"]);

  const page = read("study.html");
  const payloads = readPayloads(page);
  expect(payloads.filter(({ source }) => source.kind)).toHaveLength(10);
  const tables = readdirSync("tables", { recursive: true }).filter((name) => /\.\w+$/.test(name));
  const published = [
    page,
    JSON.stringify(payloads),
    read("out.json"),
    ...tables,
    ...tables.map((name) => read(`tables/${name}`)),
  ].join("\n");
  expect(holdsMarker(published)).toEqual([]);
  expect(published).not.toContain(new URL(server.url).host);
  expect((await cli(["verify", "study.html"])).stdout).toMatch(/^Verified/);
});

test("without that flag, thinking and unused columns stay out all the same", async () => {
  folder({ "answers.jsonl": JSON.stringify({ item: "a", text: "<think>zq9x</think>7", email: "zq9x@example.org" }) });
  await cli(["report", "answers.jsonl", "--scale", "0,9", "--out", "page.html"]);
  expect(holdsMarker(JSON.stringify(readPayloads(read("page.html"))))).toEqual([]);
});

test("recorded conditions and slices keep their names, and lose their sentences", async () => {
  const rows = ["gpt-4.1", secret("system prompt.")].flatMap((prompt) =>
    ["llama-3.1", "zq9xさんは癌ですか。"].map((topic, item) => ({ item, model: "m", prompt, topic, text: "7" })),
  );
  const answers = { file: "answers.json", columns: { condition: ["model", "prompt"] } };
  folder({ "answers.json": JSON.stringify(rows) });
  write("study.yaml", JSON.stringify({ experiments: [{ kind: "score", scale: [0, 9], answers, by: "topic" }] }));
  await cli(["run", "study.yaml", "--omit-text"]);

  const data = JSON.stringify(readPayloads(read("study.html")));
  expect(holdsMarker(read("study.html") + data)).toEqual([]);
  expect(data).toContain("m / gpt-4.1");
  expect(data).toContain("llama-3.1");
});
