import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { compareAccuracy, compareErrors, labelValidity, scoreValidity } from "../../src/stats/index.js";
import { always, distribution, expectAllHonest, near, reference, repeat } from "./helpers.js";

describe("scores against people", () => {
  const { items, documents, ...expected } = reference.ratedScores;
  const found = scoreValidity(items);

  it.each(["pearson", "spearman", "kendall"])("have SciPy's %s, and the interval from dropping each item", (name) => {
    expect(found[name]).toEqual(near(expected[name]));
  });

  it("have the intervals from dropping each document", () => {
    const { error, spearman } = scoreValidity(items.map((item, i) => ({ ...item, cluster: documents[i] })));
    expect(error).toEqual(near(expected.errorByDocument));
    expect(spearman).toEqual(near(expected.spearmanByDocument, 1));
  });

  it("show what one call achieves, and what more buy", () => {
    expect(found.spearmanOne.value).toBeCloseTo(expected.spearmanOne, 10);
    expect(found.curve.map(({ k }) => k)).toEqual([1, 2, 3, 4]);
    expect(found.curve[1].spearman.value).toBeCloseTo(expected.spearmanTwo, 10);
    expect(found.curve[3].spearman).toEqual(near(found.spearman));
  });

  it("put the judge in the place of each rater", () => {
    const { ceiling, all, gapAll } = found.raterSpearman;
    expect([ceiling.value, all.value, gapAll.value, found.humanAlpha]).toEqual(
      [expected.ceiling, expected.judgeAsRater, expected.judgeAsRater - expected.ceiling, expected.humanAlpha].map(
        (x) => expect.closeTo(x, 10),
      ),
    );
  });

  it("count both the bias and the spread of a single call", () => {
    const { error, errorOne, bias, errorConstant } = scoreValidity([
      { answers: [1, 5, null], gold: 2 },
      { answers: [4, 4], gold: 4 },
    ]);
    expect([error.value, errorOne.value, bias.value, errorConstant]).toEqual([0.5, 1, 0.5, 1]);
  });

  it("tie means that differ only by rounding error", () => {
    const tied = [
      [0.1, 0.2, 0.3],
      [0.3, 0.2, 0.1],
      [0.2, 0.2, 0.2],
    ].map((answers, gold) => ({ answers, gold }));
    expect(scoreValidity(tied).spearman).toBeNull();
  });
});

describe("labels against people", () => {
  const { items, ...expected } = reference.ratedLabels;
  const found = labelValidity(items, ["yes", "no", "maybe", "never"]);

  it("have scikit-learn's figures, and the intervals from dropping each item", () => {
    expect(found).toMatchObject({ n: 60, kappa: near(expected.kappa), macroF1: near(expected.macroF1) });
    expect(found.accuracy.value).toBeCloseTo(expected.accuracy, 12);
  });

  it("have its classes, and nulls for a class that never occurs", () => {
    const rows = found.classes.map(({ label, precision, recall, f1, support }) => [
      label,
      ...[precision, recall, f1].map((x) => x?.value ?? null),
      support,
    ]);
    expect(rows).toEqual([
      ...expected.classes.map(([label, ...figures]) => [label, ...figures.map((x) => expect.closeTo(x, 10))]),
      ["never", null, null, null, 0],
    ]);
  });

  it("have its confusion matrix", () => {
    const labels = ["yes", "no", "maybe", null];
    const count = (gold, label) => found.confusion.find((row) => row.gold === gold && row.label === label)?.count ?? 0;
    expect(labels.slice(0, 3).map((gold) => labels.map((label) => count(gold, label)))).toEqual(expected.confusion);
  });

  it("let a judge beat the ceiling", () => {
    const { ceiling, one, gapOne } = labelValidity([{ answers: ["A"], ratings: ["A", "A", "B"] }]).raterMatch;
    expect([ceiling, one, gapOne].map(({ value }) => 3 * value)).toEqual([1, 2, 1].map((x) => expect.closeTo(x, 10)));
  });

  it("expose a judge that always says no", () => {
    const rare = [...repeat({ answers: ["no"], gold: "no" }, 97), ...repeat({ answers: ["no"], gold: "yes" }, 3)];
    expect(labelValidity(rare)).toMatchObject({
      accuracy: { value: 0.97 },
      kappa: { value: 0 },
      alwaysCommonest: { label: "no", accuracy: 0.97 },
    });
  });

  it("count a tie and an unreadable answer as wrong, and leave out items with no strict majority", () => {
    const votes = [
      { answers: ["a", "b"], gold: "a" },
      { answers: ["a", null], gold: "a" },
      { answers: ["a", "a"], ratings: ["a", "b"] },
      { answers: [], gold: "a" },
    ];
    expect(labelValidity(votes)).toMatchObject({
      n: 2,
      accuracy: { value: 0.5 },
      accuracyOne: { value: 0.5 },
      accuracyRange: [0, 1],
    });
  });

  it("take token probabilities for endless votes", () => {
    const { accuracyOne, curve, accuracyRange } = labelValidity([
      {
        answers: distribution([
          ["a", 0.8],
          ["b", 0.2],
        ]),
        gold: "a",
      },
    ]);
    expect([accuracyOne.value, curve[1].accuracy.value, accuracyRange]).toEqual([
      expect.closeTo(0.8, 10),
      expect.closeTo(0.896, 10),
      null,
    ]);
  });
});

it("one rater, or raters who share no item, give no ceiling", () => {
  for (const ratingsOf of [(x) => [x], (x) => (x % 2 ? [x, null] : [null, x])]) {
    const items = [1, 2, 3, 4].map((x) => ({ answers: [x], ratings: ratingsOf(x) }));
    const [scores, labels] = [scoreValidity(items), labelValidity(items)];
    expect([
      scores.humanAlpha,
      scores.raterError.ceiling,
      scores.raterSpearman.ceiling,
      labels.raterMatch.gapOne,
    ]).toEqual(repeat(null, 4));
    expect([scores.spearman.value, labels.accuracy.value]).toEqual([1, 1]);
  }
});

it("any answers and ratings give honest figures or nulls", () => {
  const value = fc.option(fc.nat(2), { freq: 4 });
  const answers = fc.oneof(
    fc.array(value, { maxLength: 4 }),
    fc.constant(
      distribution([
        [0, 0.3],
        [2, 0.6],
      ]),
    ),
  );
  const item = fc.record({ answers, gold: value, ratings: fc.array(value, { maxLength: 3 }), cluster: value });
  always(fc.array(item, { maxLength: 12 }), (items) => expectAllHonest([scoreValidity(items), labelValidity(items)]));
});

describe("two judges", () => {
  it("are compared on accuracy by McNemar's exact test when each answers once", () => {
    const pair = (before, after) => [before, after].map((answer) => ({ answers: [answer], gold: "a" }));
    const { effect, p } = compareAccuracy([
      ...repeat(pair(null, "a"), 9),
      pair("a", "b"),
      ...repeat(pair("a", "a"), 10),
    ]);
    expect([effect.value, p]).toEqual([0.4, expect.closeTo(22 / 1024, 12)]);
  });

  it("are compared on error, where a steady miss loses to a small wobble", () => {
    const pairs = [10, 20, 30, 40, 50, 60].map((gold) => [
      { answers: [gold - 1, gold + 1], gold },
      { answers: [gold + 20, gold + 20], gold },
    ]);
    expect(compareErrors(pairs)).toMatchObject({ effect: { value: 19 }, p: 2 / 64 });
  });
});
