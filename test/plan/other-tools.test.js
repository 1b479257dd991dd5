import { readFileSync } from "node:fs";
import { join } from "node:path";
import { strToU8, zipSync } from "fflate";
import { beforeEach, describe, expect, test } from "vitest";
import { loadAnswers } from "../../src/collect/recorded/index.js";
import { folder, ROOT, write } from "../support/folder.js";

beforeEach(() => void folder());

const load = (answers) => loadAnswers(answers, ".", { kind: "votes" });
const rows = ({ samples }, columns = "item rep status text") =>
  samples.map((sample) =>
    columns
      .split(" ")
      .map((column) => sample[column])
      .join(" ")
      .trim(),
  );
const golds = ({ items }) => items.map(({ gold }) => gold);
const lines = (records) => records.map((record) => JSON.stringify(record)).join("\n");

describe("Inspect", () => {
  const header = { version: 2, status: "success", eval: { task: "capitals", model: "openai/small" } };
  const said = (content, stop_reason = "stop") => ({
    model: "small-2027",
    choices: [{ message: { role: "assistant", content }, stop_reason }],
    usage: { input_tokens: 5, input_tokens_cache_read: 20, output_tokens: 2 },
  });
  const thought = [
    { type: "reasoning", reasoning: "Lyon?" },
    { type: "text", text: "attachment://f0" },
  ];
  const samples = [
    { id: 10, epoch: 2, input: "Peru?", target: ["Lima"], output: { choices: [] }, error: { message: "HTTP 500" } },
    { id: 2, epoch: 2, input: "France?", target: " Paris", output: said("Par", "max_tokens") },
    { id: 2, epoch: 1, input: "France?", target: " Paris", output: said(thought), attachments: { f0: "Paris" } },
    { id: 10, epoch: 1, input: "Peru?", target: ["Lima"], output: said("No.", "content_filter") },
  ].map((sample) => ({ ...sample, scores: { match: { value: "C" } }, metadata: { Order: 3, Area: "geo" } }));
  const entries = {
    "header.json": header,
    ...Object.fromEntries(samples.map((s) => [`samples/${s.id}_epoch_${s.epoch}.json`, s])),
  };
  const archive = zipSync(
    Object.fromEntries(Object.entries(entries).map(([name, data]) => [name, strToU8(JSON.stringify(data))])),
  );

  test.each([
    ["log.eval", archive],
    ["log.json", JSON.stringify({ ...header, samples, stderr: 0 }).replace('"stderr":0', '"stderr":NaN')],
  ])("%s gives epochs as repeats, with the model, gold, usage and failures", (name, content) => {
    write(name, content);
    const recorded = load(name);
    expect(rows(recorded)).toEqual(["2 0 ok Paris", "2 1 truncated Par", "10 0 refused No.", "10 1 error"]);
    expect(rows(recorded, "condition served_model input_tokens output_tokens")[0]).toBe("openai/small small-2027 25 2");
    expect(golds(recorded)).toEqual(["Paris", "Lima"]);
    expect(
      rows(load({ file: name, columns: { text: "scores.match.value", condition: "area" } }), "condition text")[0],
    ).toBe("geo C");
  });

  test("a log compressed with Zstandard reads, and of a sample written twice the later holds", () => {
    expect(rows(load(join(ROOT, "test/fixtures/inspect-zstd.eval")))).toEqual(["a 0 ok yes", "a 1 ok again"]);
  });

  test("a log that was cut off is refused, and one that was cancelled says so", () => {
    write("cut.eval", readFileSync(join(ROOT, "test/fixtures/inspect-zstd.eval")).subarray(0, 400));
    expect(() => load("cut.eval")).toThrow(/cut.eval is damaged/);
    write("log.json", { ...header, status: "cancelled", samples });
    expect(load("log.json").notices).toEqual([expect.stringMatching(/"cancelled", so it may lack samples/)]);
  });
});

describe("promptfoo", () => {
  const result = (testIdx, country, response, rest) => ({
    ...{ testIdx, promptIdx: 0, promptId: "p", provider: { id: "openai:small" }, failureReason: 0, response },
    vars: { country, __repeatIndex: testIdx },
    testCase: { vars: { country }, assert: [{ type: "equals", value: country === "Peru" ? "Lima" : "Paris" }] },
    ...rest,
  });
  const results = [
    result(1, "Peru", { output: "Cusco" }, { failureReason: 1, error: "Expected Lima" }),
    result(0, "Peru", { output: "Lima", tokenUsage: { prompt: 9, completion: 1 } }),
    result(2, "France", { error: "HTTP 500" }, { failureReason: 2, error: "HTTP 500" }),
    result(3, "France", { output: "Par", finishReason: "length" }),
    result(4, "France", { output: "Paris", cached: true }),
  ];

  test.each([
    ["out.json", { evalId: "e", results: { version: 3, results }, config: {} }],
    ["out.jsonl", lines(results)],
  ])("%s is grouped by its variables, and a failed assertion is still an answer", (name, content) => {
    write(name, content);
    const recorded = load(name);
    expect(rows(recorded)).toEqual([
      "1 0 ok Lima",
      "1 1 ok Cusco",
      "2 0 error",
      "2 1 truncated Par",
      "2 2 cached Paris",
    ]);
    expect(rows(recorded, "condition input_tokens output_tokens")[0]).toBe("openai:small 9 1");
    expect(golds(recorded)).toEqual(["Lima", "Paris"]);
  });

  test("each provider with each prompt is a condition, even under one name", () => {
    const columns = [
      ["p", "m"],
      ["q", "m"],
      ["p", "m"],
      ["p", "file:///home/me/own.py"],
    ];
    const results = columns.map(([promptId, id], promptIdx) =>
      result(0, "Peru", { output: "Lima" }, { promptIdx, promptId, provider: { id } }),
    );
    write("out.json", { results: { results } });
    expect(load("out.json").conditions).toEqual([
      "m, prompt 1 (1)",
      "m, prompt 2",
      "m, prompt 1 (2)",
      "own.py, prompt 1",
    ]);
  });
});

describe("lm-evaluation-harness", () => {
  const line = (filter, rest) => ({
    doc_id: 0,
    doc_hash: "h",
    target: "9 + 9\n#### 18",
    resps: [["18", "17"]],
    filtered_resps: ["18"],
    filter,
    ...rest,
  });

  test("repeats count once, however many filters there are, and the model is that of the results file", () => {
    write("samples_gsm8k_2027-01-04T10-00-00.5.jsonl", lines([line("strict"), line("flexible")]));
    write("results_2027-01-04T10-00-00.5.json", { model_name: "org/small" });
    const recorded = load("samples_gsm8k_2027-01-04T10-00-00.5.jsonl");
    expect(rows(recorded, "item condition rep text")).toEqual(["0 org/small 0 18", "0 org/small 1 17"]);
    expect(golds(recorded)).toEqual(["18"]);
  });

  test.each([
    [[line("none", { resps: [[["-1.2", "False"]], [["-0.3", "True"]]] })], /scored by log-likelihood/],
    [[line("none"), line("none", { doc_hash: "other" })], /one task at a time/],
    [[line("none"), { doc_id: 1 }], /sample 2 is not as that tool writes it: resps/],
  ])("what holds no repeats of one task is refused", (records, message) => {
    write("samples.jsonl", lines(records));
    expect(() => load("samples.jsonl")).toThrow(message);
  });
});

describe("OpenAI batch output", () => {
  const line = (custom_id, body, status_code = 200) => ({
    id: "batch_req",
    custom_id,
    response: { status_code, body },
    error: null,
  });
  const chat = (...texts) => ({
    model: "small",
    choices: texts.map((content) => ({ message: { content }, finish_reason: content === "Par" ? "length" : "stop" })),
    usage: { prompt_tokens: 9, completion_tokens: 2 },
  });
  const batch = (records, options) => {
    write("out.jsonl", lines(records));
    return load({ file: "out.jsonl", ...options });
  };

  test("ids that end in a run's number are repeats, and failed requests keep their place", () => {
    const message = { type: "message", content: [{ type: "output_text", text: "Lima" }] };
    const recorded = batch([
      { custom_id: "q1-rep2", response: null, error: { code: "batch_expired", message: "expired" } },
      line("q1-rep1", chat("Par")),
      line("q1-rep0", chat("Paris")),
      line("q2-rep0", { model: "small", status: "completed", output: [{ type: "reasoning" }, message] }),
      line("q2-rep1", { error: { message: "bad request" } }, 400),
    ]);
    expect(rows(recorded, "item rep status text error")).toEqual([
      ...["q1 0 ok Paris", "q1 1 truncated Par", "q1 2 error  expired", "q2 0 ok Lima", "q2 1 error  bad request"],
    ]);
    expect(recorded.conditions).toEqual(["small"]);
    expect(rows(recorded, "input_tokens output_tokens")[0]).toBe("9 2");
  });

  test("numbered requests are items, and their choices are repeats", () => {
    const recorded = batch([line("request-10", chat("c")), line("request-2", chat("a", "b"))]);
    expect(rows(recorded, "item text")).toEqual(["request-2 a", "request-2 b", "request-10 c"]);
  });

  test("a last number that may count either is asked about", () => {
    const records = ["a_0", "a_1", "b_0", "b_1"].map((id) => line(id, chat("x")));
    expect(() => batch(records)).toThrow('customId: "{item}_{rep}"');
    expect(rows(batch(records, { customId: "{item}_{rep}" }), "item rep")).toEqual(["a 0", "a 1", "b 0", "b 1"]);
    expect(batch(records, { customId: "{item}" }).items).toHaveLength(4);
  });
});
