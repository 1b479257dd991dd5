import { labelVotes, pairwiseVotes, scoreRuns } from "llm-retest";
import { expect, test } from "vitest";
import { itemsOf, over } from "../support/answers.js";
import { recorded, times } from "../support/folder.js";
import { serve } from "../support/server.js";

const saying = (text) => ({ model: { name: "m", call: () => text }, log: false, runs: 2 });

test("`read` is told the item as it was asked, in that order and with that criterion", async () => {
  const pairs = await pairwiseVotes({
    ...saying("cat"),
    prompt: "{{first}} or {{second}}?",
    items: [{ id: "p", a: "cat", b: "dog" }],
    read: (text, { item }) => (text === item.first ? "A" : "B"),
  });
  expect(pairs.tables.samples.map(({ outcome }) => outcome)).toEqual(times(4, "a"));

  const scores = await scoreRuns({
    ...saying("?"),
    prompt: "Rate {{criterion}}",
    scale: [1, 5],
    criteria: ["tone", "wit"],
    read: (_, { item }) => (item.criterion === "wit" ? 5 : 1),
  });
  expect(scores.tables.cells.map(({ score_mean }) => score_mean)).toEqual([1, 5]);
});

test("`structured` allows only the answers of the criterion that is asked", async () => {
  const server = await serve(() => '{"score": 3}');
  const criteria = { tone: {}, depth: { scale: [0, 100] } };
  await scoreRuns({
    model: server.model,
    log: false,
    runs: 1,
    prompt: "{{criterion}}",
    scale: [1, 5],
    criteria,
    structured: true,
  });
  const sent = server.calls.map(({ body }) => [
    body.messages[0].content,
    body.response_format.json_schema.schema.properties.score.maximum,
  ]);
  expect(Object.fromEntries(sent)).toEqual({ tone: 5, depth: 100 });
});

test("a shared rubric must fit the scale of every criterion that it is used for", async () => {
  const rubric = { bands: [{ min: 1, max: 5, description: "any" }] };
  const options = { ...saying("3"), prompt: "{{criterion}} {{rubric}}", scale: [1, 5], rubric };
  await expect(scoreRuns({ ...options, criteria: { tone: {}, depth: { scale: [0, 100] } } })).rejects.toThrow(
    "criteria.depth",
  );
});

const onCriteria = (each, condition) =>
  Object.entries(each).flatMap(([criterion, cells]) =>
    recorded(cells, condition).map((row) => ({ ...row, criterion })),
  );

test("the least steady criterion leads the headline", async () => {
  const answers = onCriteria({ calm: over(4, (i) => times(2, i + 1)), wild: over(4, (i) => [i + 1, i + 2]) });
  expect((await scoreRuns({ answers, scale: [1, 5] })).headline).toMatch(/^On “wild”, on a re-run an item's score/);
});

test("a gain on one criterion and a loss on another are both in the headline", async () => {
  const gold = (i) => 10 + 4 * i;
  const [near, far] = [0, 12].map((miss) => over(16, (i) => [gold(i) + miss + (i % 3), gold(i) + miss]));
  const answers = [...onCriteria({ tone: near, wit: far }, "old"), ...onCriteria({ tone: far, wit: near }, "new")];
  const items = itemsOf(16, (i) => ({ tone_gold: gold(i), wit_gold: gold(i) }));
  const { headline } = await scoreRuns({ answers, items, scale: [0, 100] });
  expect(headline).toMatch(/On “tone”.*On “wit”|On “wit”.*On “tone”/);
});

test("where each row is about one criterion, so is its rating", async () => {
  const rows = onCriteria({ tone: over(4, (i) => [i + 1]), wit: over(4, (i) => [5 - i]) });
  const answers = rows.map((row) => ({ ...row, r1: row.text }));
  const { tables } = await scoreRuns({ answers, raters: ["r1"], scale: [1, 5] });
  expect(tables.validity.map(({ error_one }) => error_one)).toEqual([0, 0]);
});

test("a blank gold among sets of labels is pointed out", async () => {
  const items = itemsOf(4, (i) => ({ gold: i < 2 ? "spam" : "" }));
  const { warnings } = await labelVotes({
    answers: recorded(over(4, () => ["spam"])),
    items,
    labels: ["spam", "rude"],
    multiple: true,
  });
  expect(warnings.join(" ")).toContain("A blank gold, as on 2 items, is taken as unknown.");
});

test("recorded conditions that are named as orders are refused", async () => {
  const answers = recorded({ ab: { p: ["A"] }, ba: { p: ["B"] } });
  await expect(pairwiseVotes({ answers })).rejects.toThrow("Name that column `order`");
});

test("a pair's gold may name a system, or come from a number for each output", async () => {
  const asking = { ...saying("A"), prompt: "{{first}} {{second}}" };
  const golds = async (options) =>
    (await pairwiseVotes({ ...asking, ...options })).tables.cells.map(({ gold }) => gold);
  expect(await golds({ items: [{ id: "p", a: "1", b: "2", system_a: "x", system_b: "y", gold: "Y" }] })).toEqual(["b"]);

  const items = ["q1", "q2"].flatMap((id) =>
    [3, 5, 3].map((gold, i) => ({ id, system: `s${i}`, output: id + i, gold })),
  );
  expect(await golds({ items, only: ["q2"] })).toEqual(["b", "tie", "a"]);
});
