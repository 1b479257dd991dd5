import fc from "fast-check";
import { compare, history, labelVotes, scoreRuns, suggestRubric } from "llm-retest";
import { beforeEach, expect, test } from "vitest";
import { revisionYaml } from "../../src/plan/revision.js";
import { loadRubric } from "../../src/plan/rubric.js";
import { folder, logLines, recorded, times, write } from "../support/folder.js";
import { serve } from "../support/server.js";

const rubric = {
  bands: [
    { min: 0, max: 49, label: "Poor", description: "Names no bug." },
    { min: 50, max: 100, label: "Good", description: "Names a bug." },
  ],
};
const items = Array.from({ length: 10 }, (_, i) => ({ id: `c${i}`, gold: 10 * i, comment: `comment number ${i}` }));
const change = { part: "Good", reason: "Questions split the judge.", text: "Names a bug: a question counts." };

let judge;
let adviser;
beforeEach(async () => {
  folder();
  judge = await serve(({ index }) => (index % 2 ? "It only asks a question. Score: 20" : "82"));
  adviser = await serve(() => `Here you are:\n${JSON.stringify({ changes: [change] })}`);
});

const run = (options) =>
  scoreRuns({
    ...{ name: "r", model: judge.model, items, rubric, scale: [0, 100], runs: 2, concurrency: 1 },
    prompt: "{{rubric}}\n{{comment}}",
    ...options,
  });

test("a suggestion rests on the troubled items, gives its reasons, and runs as one more version", async () => {
  const result = await run({ holdout: 0.3 });
  const yaml = await suggestRubric(result, { model: adviser.model });
  const [{ prompt }] = adviser.calls;
  expect(prompt).toMatch(/50% of answers: 20 \| Band “Poor”: Names no bug. \| It wrote: “It only asks a question/);
  expect(
    prompt
      .match(/(?<=comment number )\d/g)
      .map((i) => `c${i}`)
      .sort(),
  ).toEqual(result.tables.cells.map(({ item }) => item));
  expect(yaml).toMatch(/# Why: Questions split the judge.\n +# Was: Names a bug.\n +- min: 50/);

  write("revised.yaml", yaml);
  await run({ holdout: 0.3, rubric: "revised.yaml" });
  expect(judge.calls.at(-1).prompt).toContain("50-100 (Good): Names a bug: a question counts.");
  const comparison = compare(await history("r"));
  expect(comparison.tables.conditions).toHaveLength(2);
  const confirmed = await comparison.confirm({ version: "v2" });
  await expect(suggestRubric(confirmed, { model: adviser.model })).rejects.toThrow(/held-out items/);
});

test("its call is budgeted, logged and reused", async () => {
  const result = await run();
  const { model } = adviser;
  await expect(suggestRubric(result, { model, budget: { calls: 0 } })).rejects.toThrow(/budget/i);
  expect(await suggestRubric(result, { model })).toBe(await suggestRubric(result, { model, offline: true }));
  expect([adviser.calls.length, logLines("run").at(-1).name]).toEqual([1, "r/suggest"]);
});

test("labels get instructions, and a result with nothing to mend costs no call", async () => {
  const { model } = adviser;
  const steady = await labelVotes({ answers: recorded({ a: times(3, "yes") }) });
  await expect(suggestRubric(steady, { model })).rejects.toThrow(/nothing needs revising/);
  expect(adviser.calls).toEqual([]);

  const wrong = await labelVotes({ answers: recorded({ a: times(3, "yes") }), items: [{ id: "a", gold: "no" }] });
  await expect(suggestRubric(wrong, { model })).rejects.toThrow(/no change that could be read. It said: Here you are/);
  adviser.answer = () => JSON.stringify({ ...change, part: "Instructions", text: "Doubt means no." });
  expect(await suggestRubric(wrong, { model, fresh: true })).toMatch(/# Why: .*\ninstructions: Doubt means no./);
});

test("with several criteria, it revises the one that is named", async () => {
  const criteria = { tone: { rubric: { instructions: "Be kind." } }, depth: { rubric } };
  const ungraded = items.map(({ id, comment }) => ({ id, comment }));
  const result = await run({
    items: ungraded,
    rubric: undefined,
    criteria,
    prompt: "{{criterion}} {{rubric}} {{comment}}",
  });
  await expect(suggestRubric(result, { model: adviser.model })).rejects.toThrow(/criterion.*tone or depth/);
  expect(await suggestRubric(result, { model: adviser.model, criterion: "depth" })).toContain("a question counts");
});

test("whatever a model writes, the revision is a valid rubric with the same bands", () => {
  const awkward = fc.constantFrom(
    "\n",
    ": ",
    "#",
    '"',
    "'",
    "\\b",
    "\b",
    "{{x}}",
    "- ",
    "\r",
    "\u2028",
    "\u0085",
    "word",
    " ",
  );
  const text = fc.array(awkward).map((parts) => `${parts.join("")}a`);
  const part = fc.constantFrom("instructions", "Poor", "50-100", "0-49 (Poor)");
  const property = fc.property(fc.array(fc.record({ part, reason: text, text }), { minLength: 1 }), (changes) => {
    write("revised.yaml", revisionYaml(rubric, changes));
    expect(loadRubric("revised.yaml", ".", [0, 100]).bands).toMatchObject([{ max: 49 }, { min: 50, label: "Good" }]);
  });
  fc.assert(property, { seed: 1, numRuns: 100 });
});
