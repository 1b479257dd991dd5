import { repeatProbe, report } from "llm-retest";
import { beforeEach, describe, expect, test } from "vitest";
import { folder, logLines, read, recorded, times } from "../support/folder.js";
import { completion, inTurn, serve } from "../support/server.js";

beforeEach(() => void folder());

const probe = (texts, options) => repeatProbe({ answers: recorded({ a: texts }), ...options });
const live = async (answers, options) => {
  const { model } = await serve(inTurn(...answers));
  return repeatProbe({
    model,
    prompt: "Go",
    runs: answers.length,
    concurrency: 1,
    params: { temperature: 0 },
    ...options,
  });
};
const said = ({ findings }) => findings.join(" ");

describe("the diagnosis", () => {
  test("no difference seen, and how little that proves", async () => {
    expect(said(await probe(times(10, "same")))).toMatch(/same output 10 times out of 10.*up to 28%/);
  });

  test("formatting only", async () => {
    const result = await probe(['{"a":1,"b":2}', '```json\n{ "b": 2, "a": 1.0 }\n```']);
    expect(result.tables.cells[0]).toMatchObject({
      distinct: 2,
      distinct_normalized: 1,
      modal_share: 0.5,
      modal_share_normalized: 1,
    });
    expect(said(result)).toContain("formatting only");
  });

  test("a changed decision, or only changed wording", async () => {
    const texts = [
      ["x", 1],
      ["y", 1],
      ["z", 2],
    ].map(([why, ok]) => JSON.stringify({ why, lines: [{ ok }] }));
    expect(said(await probe(texts.slice(0, 2), { fields: ["lines.*.ok"] }))).toContain("the decision never changed");
    expect(said(await probe(texts, { fields: ["lines[0].ok"] }))).toContain("the decision changed");
    expect((await probe(["So (A).", "Thus (A)."], { read: /\((\w)\)/ })).tables.cells[0].distinct_fields).toBe(1);
  });

  test("invalid output is a defect", async () => {
    const result = await probe(['{"n":1}', '{"n":"1"}', "oops", ""], {
      schema: { type: "object", properties: { n: { type: "number" } } },
    });
    expect(result.tables.cells[0].valid_share).toBe(0.25);
    expect(said(result)).toContain("3 outputs did not fit the schema");
    await expect(probe(["{}"], { schema: { requierd: ["n"] } })).rejects.toThrow(/schema: is not a valid JSON Schema/);
  });

  test("several fingerprints: the back end changed", async () => {
    const text = said(await live([completion("a"), completion("b", { system_fingerprint: "fp-2" })]));
    expect(text).toContain("the back end changed");
    expect(text).not.toContain("inference itself");
  });

  test("one fingerprint with several outputs: inference itself varies", async () => {
    expect(said(await live(["a", "b"]))).toContain("so inference itself varies.");
  });
});

test("each variant has a diff against the commonest, and the place where it diverges", async () => {
  const { tables } = await probe(["The sky is blue today", "The sky is grey today", "The sky is blue today"]);
  expect(tables.variants[1]).toMatchObject({ samples: 1, diverges_at: 11, diff: "The sky is [-blue-]{+grey+} today" });
});

test("tool calls are outputs, and their fields can be chosen", async () => {
  const calling = (json) =>
    completion(null, {
      finish: "tool_calls",
      message: { tool_calls: [{ id: json, function: { name: "pay", arguments: json } }] },
    });
  const { tables } = await live([calling('{"sum":5,"note":"a"}'), calling('{"note":"b","sum":5}')], {
    fields: ["name", "sum"],
  });
  expect(tables.cells[0]).toMatchObject({ n_ok: 2, distinct: 2, distinct_fields: 1 });
});

test("over many items it gives the share that never changed, and stability against length", async () => {
  const cells = Object.fromEntries(
    Array.from({ length: 20 }, (_, i) => [i, ["x".repeat(i + 1), (i < 10 ? "x" : "y").repeat(i + 1)]]),
  );
  const result = await repeatProbe({ answers: recorded(cells) });
  expect(result.tables.conditions[0].unchanged_share).toBe(0.5);
  expect(said(result)).toContain("Longer outputs are less stable");
});

describe("behaviour", () => {
  const programs = ["```js\nprocess.exit(1 - 1)\n```", "process.exit(0)", "process.exit(0)", "process.exit(1)"];

  test("two programs that pass a function are the same", async () => {
    const result = await probe(programs.slice(0, 3), { check: (code) => code.startsWith("process") });
    expect(result.tables.cells[0]).toMatchObject({ distinct_normalized: 2, distinct_behaviour: 1, pass_share: 1 });
  });

  test("a command checks each distinct output once, and a replay runs nothing", async () => {
    const check = [process.execPath, "-e", 'fs.appendFileSync("ran", "x"); eval(fs.readFileSync(0, "utf8"))'];
    const result = await probe(programs, { check });
    expect(result.tables.cells[0]).toMatchObject({ distinct_behaviour: 2, pass_share: 0.75 });
    expect((await probe(programs, { check, offline: true })).tables).toEqual(result.tables);
    expect(read("ran")).toBe("xxx");
  });
});

test("meaning goes by the cosine of logged embeddings", async () => {
  const vectors = { "It is big.": [1, 0], "It is large.": [0.95, 0.31], "It is blue.": [0, 1] };
  const server = await serve(({ body }) => ({
    data: body.input.map((text, index) => ({ index, embedding: vectors[text] })),
  }));
  const meanings = async (threshold) =>
    (await probe(Object.keys(vectors), { embed: { model: server.model, threshold } })).tables.cells[0].distinct_meaning;
  expect([await meanings(), await meanings(0.99)]).toEqual([2, 3]);
  expect([server.calls.map(({ url }) => url), logLines("embedding").length]).toEqual([["/v1/embeddings"], 3]);
});

test("an embeddings call is retried like any other, and its model's path stays private", async () => {
  let refused = false;
  const server = await serve((call) => {
    if (refused) return { data: call.body.input.map((_, index) => ({ index, embedding: [1, 0] })) };
    refused = true;
    return call.send(503, "", { "retry-after": "0" });
  });
  const result = await probe(["Yes.", "Sure."], { embed: { model: { ...server.model, name: "/models/e5.gguf" } } });
  expect([result.tables.cells[0].distinct_meaning, logLines("embedding").length]).toEqual([1, 3]);
  const page = read(await report({ sections: [result] }));
  expect([page.includes("e5.gguf"), page.includes("/models/")]).toEqual([true, false]);
});

describe("no difference is hidden", () => {
  test.each([
    ["null", (text) => text.match(/good/)],
    ["a message", (text) => text === "good" || "wrong answer"],
  ])("by a check that returns %s for a bad output", async (_, check) => {
    const { tables, failures } = await probe(["good", "bad"], { check, expect: { pass_share: { min: 1 } } });
    expect([tables.cells[0].pass_share, failures.length]).toEqual([0.5, 1]);
  });

  test.each([
    ["sets", ["a", "b"], { check: (text) => new Set([text]) }, "the behaviour changed"],
    ["formatting", ["a b", "a  b"], { check: (text) => text === "a b" }, "that matters: the behaviour changed"],
    [
      "long numbers",
      ['{"id":12345678901234567890}', '{"id":12345678901234567891}'],
      { fields: ["id"] },
      "the decision changed",
    ],
    ["outputs without the field", ['{"ok":1}', '{"ok":1}', "No."], { fields: ["ok"] }, "1 output had no decision"],
  ])("by %s", async (_, texts, options, finding) => {
    expect(said(await probe(texts, options))).toContain(finding);
  });

  test("by an argument that is called name", async () => {
    const calling = (name) =>
      completion(null, { message: { tool_calls: [{ function: { name, arguments: '{"name":"x"}' } }] } });
    expect(said(await live([calling("create"), calling("delete")], { fields: ["name"] }))).toContain(
      "the decision changed",
    );
  });

  test("by a misspelt field", async () => {
    const { warnings } = await probe(['{"a":1,"l":[{"price":1}]}', '{"a":1,"l":[{"price":2}]}'], {
      fields: ["a", "l.*.prize"],
    });
    expect(warnings).toEqual([expect.stringContaining("No output had the field “l.*.prize”")]);
  });

  test("by a single run, or by a string's format", async () => {
    const schema = { type: "string", format: "date" };
    const { tables, failures } = await probe(['"nope"'], { schema, expect: { distinct: { max: 1 } } });
    expect([tables.cells[0].valid_share, failures.length]).toEqual([0, 1]);
  });
});
