import { InputError, scoreRuns } from "llm-retest";
import { beforeEach, expect, test } from "vitest";
import { perturbed } from "../../src/plan/perturb.js";
import { folder, write } from "../support/folder.js";
import { serve } from "../support/server.js";

let server;
beforeEach(async () => {
  folder();
  server = await serve();
});

const score = (options) =>
  scoreRuns({ model: server.model, prompt: "{{rubric}}", scale: [0, 100], runs: 1, ...options });
const bands = (...ends) => ({ rubric: { bands: ends.map(([min, max]) => ({ min, max })) } });

test.each([
  [{ rusn: 3 }, 'rusn: unknown option. Did you mean "runs"?'],
  [{ temperature: 0 }, "Request fields go under params"],
  [{ model: { name: "m", baseUrl: "x" } }, 'model.baseUrl: unknown option. Did you mean "baseURL"?'],
  [{ model: { name: "m", baseURL: "localhost:11434" } }, "model.baseURL: the address must be a URL"],
  [{ model: undefined }, "no model is named"],
  [{ runs: "ten" }, 'runs: must be a number, not "ten".'],
  [{ runs: 0 }, "runs: must be at least 1."],
  [{ scale: [100, 0] }, "scale: must be the lowest score, then the highest"],
  [{ scale: undefined }, "scale: is missing. Give the lowest and highest score"],
  [{ threshold: 200 }, "threshold: must lie inside the scale"],
  [{ onRateLimit: "fial" }, 'Did you mean "fail"?'],
  [{ read: "(" }, "read: is not a valid regular expression"],
  [{ prompt: undefined }, "prompt: is missing"],
  [{ prompt: "{{comment}}" }, "prompt: uses {{comment}}, which the items lack"],
  [{ items: ["a", "b"] }, "items: would never reach the model"],
  [{ prompt: "x", ...bands([0, 100]) }, "rubric: would never reach the model"],
  [{ prompt: "x", conditions: { b: bands([0, 100]) } }, "conditions.b.rubric: would never reach the model"],
  [{ answers: [{ text: "5" }] }, "model: has no effect on `answers`"],
  [{ fresh: true, take: "t" }, "fresh: starts a new take, which rules out take"],
  [{ expect: { score_ds: { max: 1 } } }, 'expect.score_ds: is no numeric column of `cells`. Did you mean "score_sd"?'],
  [{ expect: { modal_share: { min: 90 } } }, "write 0.9 for 90%"],
  [{ perturb: ["examples"] }, '"examples" would change nothing here'],
  [bands([0, 50], [50, 100]), "the bands 0-50 and 50-100 overlap"],
  [bands([0, 40], [50, 100]), "a gap between the bands 0-40 and 50-100"],
  [bands([0, 49], [50, 90]), "the bands run from 0 to 90, but the scale from 0 to 100"],
  [{ rubric: "missing.yaml" }, "rubric: there is no file"],
])("%j is refused before any call", async (options, message) => {
  const error = await score(options).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(InputError);
  expect(error.message).toContain(message);
  expect(server.calls).toEqual([]);
});

test("a rubric file is rendered into the prompt, and a fault in it has a line number", async () => {
  write(
    "r.yaml",
    "instructions: Be strict.\nbands:\n  - { min: 50, max: 100, label: no, description: Good. }\n  - { min: 0, max: 49 }\n",
  );
  await score({ rubric: "r.yaml" });
  expect(server.calls[0].prompt).toBe("Be strict.\n50-100 (no): Good.\n0-49");
  write("r.yaml", "bands:\n  - { min: 0, max: 60 }\n  - { min: 50, max: 100 }\n");
  await expect(score({ rubric: "r.yaml" })).rejects.toThrow(/r\.yaml:3: .*overlap/);
});

test("a condition's params are merged in, and null removes one", async () => {
  await score({
    prompt: "x",
    concurrency: 1,
    params: { a: 1, b: 2 },
    conditions: { one: {}, two: { params: { b: null, c: 3 } } },
  });
  expect(server.calls.map(({ body: { a, b, c } }) => [a, b, c])).toEqual([
    [1, 2, undefined],
    [1, undefined, 3],
  ]);
});

test("structured can differ by condition, and makes JSON the format asked for", async () => {
  server.answer = () => '{"score": 7}';
  const result = await score({ prompt: "x", concurrency: 1, conditions: { free: {}, strict: { structured: true } } });
  expect(server.calls.map(({ body }) => body.response_format?.json_schema.schema.required)).toEqual([
    undefined,
    ["score"],
  ]);
  expect(result.tables.samples).toMatchObject([
    { value: 7, compliant: false },
    { value: 7, compliant: true },
  ]);
});

test.each([
  ["labels", "Is it major? Say critical, major or minor.", "Is it major? Say minor, major or critical."],
  ["labels", "Choose:\n- critical: bad\n- minor: fine\nGo.", "Choose:\n- minor: fine\n- critical: bad\nGo."],
  ["examples", "Intro\n\nExample: a\n\nExample: b\n\nNow you.", "Intro\n\nExample: b\n\nExample: a\n\nNow you."],
  ["whitespace", "a\nb", "a \nb \n"],
])("perturbing %s turns %j into %j", (kind, before, after) => {
  const conditions = perturbed(
    { messages: [{ role: "user", content: before }] },
    [kind],
    ["critical", "major", "minor"],
  );
  expect(conditions.map(({ messages }) => messages[0].content)).toEqual([before, after]);
});

test("perturbing examples keeps each question with its answer", () => {
  const messages = ["q1", "a1", "q2", "a2", "q"].map((content) => ({
    role: content[0] === "q" ? "user" : "assistant",
    content,
  }));
  expect(perturbed({ messages }, ["examples"])[1].messages.map(({ content }) => content)).toEqual([
    "q2",
    "a2",
    "q1",
    "a1",
    "q",
  ]);
});

test("a prompt can be in a text file", async () => {
  write("prompt.txt", "Rate {{text}}\n");
  await score({ prompt: "prompt.txt", items: ["this"] });
  expect(server.calls[0].prompt).toBe("Rate this");
  await expect(score({ system: "lost.md" })).rejects.toThrow(/^system: .*lost\.md/);
});

test("a dry run warns of conditions that ask the same, and of items with no text", async () => {
  const conditions = { bare: null, banded: null };
  const { warnings } = await score({
    prompt: "{{rubric}} {{text}}",
    items: [{ id: 9, text: " " }],
    conditions,
    dryRun: true,
  });
  expect(warnings).toEqual(
    [/“banded” asks exactly what “bare” asks/, /no text from 1 item: “9”/].map((text) => expect.stringMatching(text)),
  );
});
