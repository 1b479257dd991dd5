import { compare, labelVotes, report, runStudy, scoreRuns, verify } from "llm-retest";
import { beforeEach, describe, expect, test } from "vitest";
import { around, itemsOf, over } from "../support/answers.js";
import { folder, recorded, times, write } from "../support/folder.js";
import { serve } from "../support/server.js";

beforeEach(() => void folder());

const raters = ["h1", "h2", "h3"];

describe("raters", () => {
  test("give gold by their strict majority, and a ceiling that the judge can beat", async () => {
    const items = [
      { id: "x", h1: "A", h2: "a", h3: "B" },
      { id: "y", h1: "A", h2: "B", h3: "" },
    ];
    const { tables } = await labelVotes({
      answers: recorded({ x: ["A"], y: ["A"] }),
      items,
      labels: ["A", "B"],
      raters,
    });
    expect(tables.cells.map(({ gold }) => gold)).toEqual(["A", null]);
    expect(tables.validity).toMatchObject([
      { n: 1, ceiling: expect.closeTo(1 / 6), rater_match_one: expect.closeTo(7 / 12) },
    ]);
  });

  test("give scores gold by their mean, and show what more calls buy", async () => {
    const noisy = over(12, (i) => around(25 + 4 * i, 8).map((_, rep, all) => all[(rep + i) % 10]));
    const items = itemsOf(12, (i) => ({ h1: 23 + 4 * i, h2: 27 + 4 * i, h3: "NA", doc: i % 4 }));
    const { tables, findings } = await scoreRuns({
      answers: recorded(noisy),
      items,
      scale: [0, 100],
      raters,
      cluster: "doc",
    });
    expect(tables.validity).toMatchObject([{ n: 12, spearman: 1, error: 0, error_one: 9.6, ceiling: 4 }]);
    expect(tables.by_calls.map(({ k }) => k)).toEqual([1, 2, 3, 5, 10]);
    expect(tables.by_calls[0].spearman).toBeLessThan(0.9);
    expect(findings.join(" ")).toContain("Two raters differ by 4 points");
  });

  test("alone, or a class that never occurs, give nulls and a sentence", async () => {
    const items = itemsOf(10, (i) => ({ h1: i % 2 ? "A" : "B" }));
    const answers = recorded(over(10, (i) => [i % 2 ? "A" : "B"]));
    const { tables, findings } = await labelVotes({ answers, items, labels: ["A", "B", "C"], raters: ["h1"] });
    expect(tables.validity).toMatchObject([{ accuracy: 1, human_alpha: null, ceiling: null }]);
    expect(tables.classes[2]).toMatchObject({ label: "C", recall: null, support: 0 });
    expect(findings.join(" ")).toMatch(/With one rater there is no figure.*No item's gold is “C”/);
  });

  test.each([
    [{ raters: ["h1", "h9"] }, /raters: the items have no column "h9"/],
    [{ raters: ["h1", "h2"] }, /item "x" has “7” under "h2", which is not a score from 1 to 5/],
    [{ criteria: ["tone", "Tone"] }, /criteria: names "tone" twice/],
    [{ criteria: ["tone"], raters: ["h1"] }, /no column "tone_h1"/],
    [{ criteria: { tone: { rubric: { instructions: "Be kind." } } } }, /would never reach the model/],
    [{ cluster: "doc" }, /cluster: the items have no column "doc"/],
    [{ by: "text" }, /by: "text" is the name of a column of our own/],
    [{ grid: { modle: ["a"] } }, /grid.modle: is no factor. Did you mean "model"/],
  ])("and other options that cannot be met are refused before any call", async (options, message) => {
    const server = await serve();
    const items = [{ id: "x", text: "t", h1: 1, h2: 7 }];
    await expect(
      scoreRuns({ model: server.model, prompt: "{{text}}", items, scale: [1, 5], ...options }),
    ).rejects.toThrow(message);
    expect(server.calls).toEqual([]);
  });
});

test.each(["NA", "NaN", "#N/A"])("a gold of %s is no gold", async (gold) => {
  const { tables } = await labelVotes({
    answers: [
      { item: "a", text: "7", gold },
      { item: "b", text: "7", gold: "7" },
    ],
  });
  expect(tables.cells.map(({ correct }) => correct)).toEqual([null, true]);
});

test("clusters widen the intervals", async () => {
  const answers = recorded(over(40, (i) => [i < 20 ? "A" : "B"]));
  const items = itemsOf(40, (i) => ({ gold: "A", doc: Math.floor(i / 10) }));
  const width = async (options) => {
    const [row] = (await labelVotes({ answers, items, labels: ["A", "B"], ...options })).tables.validity;
    return row.accuracy_one_hi - row.accuracy_one_lo;
  };
  expect(await width({ cluster: "doc" })).toBeGreaterThan(2 * (await width({})));
});

test("conditions are tested for which is closer to gold", async () => {
  const answers = recorded({
    fair: over(8, (i) => around(20 + 8 * i, 1)),
    generous: over(8, (i) => around(30 + 8 * i, 1)),
  });
  const { tables, headline } = await scoreRuns({
    answers,
    items: itemsOf(8, (i) => ({ gold: 20 + 8 * i })),
    scale: [0, 100],
  });
  expect(tables.comparisons).toMatchObject([{ error_shift: 8.8, error_p: 2 / 256 }]);
  expect(headline).toMatch(/^One call is 8.8 points further from gold under “generous”/);
});

describe("criteria", () => {
  const items = itemsOf(3, (i) => ({ essay: `e${i}`, tone_gold: 4, logic_gold: 20 }));
  const criteria = { tone: { scale: [1, 5], rubric: { instructions: "Is it kind?" } }, logic: { scale: [0, 100] } };
  const figures = ({ tables }) =>
    tables.conditions.map(({ criterion, n_ok, score_mean }) => [criterion, n_ok, score_mean]);

  test("come from one answer, where one that is unreadable spoils no other", async () => {
    const server = await serve(({ prompt }) =>
      prompt.includes("e0") ? '{"tone": 4, "logic": "n/a"}' : "- Tone: 4\n- Logic: 30",
    );
    const result = await scoreRuns({
      model: server.model,
      prompt: "{{rubric}} {{essay}}",
      items,
      criteria,
      runs: 2,
      structured: true,
    });
    expect(figures(result)).toEqual([
      ["tone", 6, 4],
      ["logic", 4, 30],
    ]);
    expect(result.tables.validity.map(({ error_one }) => error_one)).toEqual([0, 10]);
    expect([server.calls.length, result.calls.new]).toEqual([6, 6]);
    expect(result.samples.column("input_tokens").sum()).toBe(6 * 10);
    expect(server.calls[0].body.response_format.json_schema.schema.required).toEqual(["tone", "logic"]);
    expect((await verify(await report({ sections: [result] }))).verdict).toBe("verified");
    expect(figures(await scoreRuns({ answers: "report.html", criteria }))).toEqual(figures(result));
  });

  test("are each asked apart, with their own rubric, in a study, and gated and compared each", async () => {
    const server = await serve(({ prompt }) => (prompt.startsWith("tone: Is it kind?") ? "4" : "30"));
    const run = async (prompt) => {
      const experiment = { kind: "score", prompt, items, criteria, runs: 2, expect: { score_mean: { max: 10 } } };
      write("study.yaml", { model: server.model, experiments: [experiment] });
      return (await runStudy("study.yaml")).results[0];
    };
    const result = await run("{{criterion}}: {{rubric}} {{essay}}");
    expect([figures(result), server.calls.length]).toEqual([
      [
        ["tone", 6, 4],
        ["logic", 6, 30],
      ],
      12,
    ]);
    expect(result.failures).toEqual([expect.stringMatching(/^On “logic”, expectation failed/)]);
    const versions = compare(result, await run("{{criterion}}: {{rubric}} {{essay}}!"));
    expect(versions.tables.comparisons.map(({ criterion }) => criterion)).toEqual(["tone", "logic"]);
  });

  test("that can never be read are named in the headline", async () => {
    const { headline } = await scoreRuns({
      answers: times(4, { text: "Tone: 4\nDepth: n/a" }),
      criteria: ["tone", "depth"],
      scale: [1, 5],
    });
    expect(headline).toBe("On “depth”, 4 of 4 answers could not be read, so there is nothing to measure.");
  });

  test("take their gold from a map too, and a gold that fits none is refused", async () => {
    const run = (gold, criteria, text = "Tone: 4, depth: 2") =>
      scoreRuns({ answers: [{ item: "x", text }], items: [{ id: "x", ...gold }], criteria, scale: [1, 5] });
    const golds = ({ tables }) => tables.cells.map(({ gold, score_mean }) => [gold, score_mean]);
    expect(golds(await run({ gold: { Tone: 5 } }, ["tone", "depth"]))).toEqual([
      [5, 4],
      [null, 2],
    ]);
    expect(golds(await run({ gold: 5 }, ["tone"], "3"))).toEqual([[5, 3]]);
    for (const gold of [{ gold: 5 }, { gold_tone: 5 }])
      await expect(run(gold, ["tone", "depth"])).rejects.toThrow(/such as "tone_gold"/);
  });

  test("are found in recorded answers that name them", async () => {
    const answers = ["tone", "Tone", "logic"].map((criterion, i) => ({
      item: `i${i % 2}`,
      criterion,
      text: `${i + 1}`,
    }));
    expect(figures(await scoreRuns({ answers, scale: [1, 5] }))).toEqual([
      ["tone", 2, 1.5],
      ["logic", 1, 3],
    ]);
  });

  test("are what `multiple` makes of the labels", async () => {
    const answers = recorded({ x: ["spam, rude", "spam"], y: ["none", '["rude"]'] });
    const items = [
      { id: "x", gold: "spam; rude" },
      { id: "y", gold: "none" },
    ];
    const { tables } = await labelVotes({ answers, items, labels: ["spam", "rude"], multiple: true });
    expect(tables.cells.map(({ criterion, item, majority, gold }) => [criterion, item, majority, gold])).toEqual([
      ["spam", "x", "yes", "yes"],
      ["spam", "y", "no", "no"],
      ["rude", "x", null, "yes"],
      ["rude", "y", null, "no"],
    ]);
  });
});

test("a grid makes a condition of each combination, and the variation is split by factor", async () => {
  const server = await serve(({ body, prompt }) =>
    String(Number(prompt.at(-1)) * 10 + (body.model === "big" ? 20 : 0)),
  );
  const model = (name) => ({ ...server.model, name });
  const { tables } = await scoreRuns({
    grid: {
      model: [model("small"), model("big")],
      prompt: { terse: "{{n}}", kind: "Please: {{n}}" },
      temperature: [0.5],
    },
    items: itemsOf(4, (n) => ({ n, subject: n < 2 ? "art" : "law" })),
    scale: [0, 100],
    runs: 2,
    by: "subject",
    against: "all",
  });
  expect(tables.conditions[3]).toMatchObject({
    condition: "big · kind · temperature 0.5",
    model: "big",
    prompt: "kind",
    temperature: 0.5,
  });
  expect(tables.samples[0]).toMatchObject({ model: "small", subject: "art" });
  expect(tables.comparisons).toHaveLength(6);
  expect(Object.fromEntries(tables.variance.map(({ source, share }) => [source, share]))).toEqual({
    item: expect.closeTo(5 / 11),
    model: expect.closeTo(6 / 11),
    ...{ prompt: 0, temperature: 0, interaction: 0, run: 0 },
  });
  expect(tables.slices.filter(({ model, prompt }) => model === "small" && prompt === "terse")).toMatchObject([
    { subject: "art", items: 2, score_mean: 5 },
    { subject: "law", items: 2, score_mean: 25 },
  ]);
});

test("short columns of the answers are carried where they are named", async () => {
  const answers = times(2, { item: "a", text: "5" }).map((row, i) => ({ ...row, seed: i, note: "unused" }));
  const { tables } = await scoreRuns({ answers, scale: [0, 10], keep: ["seed"] });
  expect(tables.samples.map(({ seed, note }) => [seed, note])).toEqual([
    [0, undefined],
    [1, undefined],
  ]);
});
