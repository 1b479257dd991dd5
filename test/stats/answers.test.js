import fc from "fast-check";
import { describe, expect, it } from "vitest";
import * as stats from "../../src/stats/index.js";
import { always, distribution, expectAllHonest, repeat } from "./helpers.js";

const coin = (high, mass = 1) => [
  [20, mass * (1 - high)],
  [80, mass * high],
];
const width = ({ lo, hi }) => hi - lo;

describe("a cell of token probabilities", () => {
  const cell = distribution(coin(0.25), coin(0.25));

  it("gives the figures of the distribution itself", () => {
    expect([...stats.sharesOf(cell)]).toEqual([
      [20, 0.75],
      [80, 0.25],
    ]);
    expect(stats.meanOfAnswers(cell, [0, 100]).value).toBe(35);
    expect(stats.sampleSd(cell).value).toBeCloseTo(Math.sqrt(675), 10);
    expect(stats.shareOf(cell, (score) => score > 50).value).toBe(0.25);
    expect(stats.pairAgreement(cell)).toBe(0.625);
    expect(stats.pairAgreement(stats.mapAnswers(cell, (score) => score > 10))).toBe(1);
    expect(stats.disagreement([cell, [20, 20]])).toBe(0.25);
  });

  it("has intervals that hold wherever the missing mass lies", () => {
    const partial = distribution(coin(0.25, 0.9));
    for (const hidden of [0, 35, 100]) {
      const whole = distribution([...coin(0.25, 0.9), [hidden, 0.1]]);
      for (const figure of [stats.meanOfAnswers, stats.sampleSd]) {
        const [{ lo, hi }, { value }] = [figure(partial, [0, 100]), figure(whole, [0, 100])];
        expect(lo < value && value < hi).toBe(true);
      }
    }
  });

  it("has wider intervals when its calls differ", () => {
    const unsteady = distribution(coin(0.2), coin(0.3));
    expect(width(stats.meanOfAnswers(unsteady))).toBeGreaterThan(5 * width(stats.meanOfAnswers(cell)));
  });

  it("shows a change that ten samples could not, and not the jitter between calls", () => {
    const against = (high) => stats.compareMeans([[cell, distribution(coin(high), coin(high))]]).p;
    expect([against(0.3) < 0.001, against(0.256) > 0.05]).toEqual([true, true]);
  });

  it("gives the alpha of endless samples", () => {
    const highs = [0.1, 0.5, 0.8];
    const sampled = highs.map((high) => [...repeat(80, 10_000 * high), ...repeat(20, 10_000 - 10_000 * high)]);
    for (const level of ["interval", "nominal"]) {
      const alpha = stats.krippendorffAlpha(
        highs.map((high) => distribution(coin(high))),
        level,
      );
      expect(alpha).toBeCloseTo(stats.krippendorffAlpha(sampled, level), 3);
    }
  });

  it("counts as unanswered when it accounts for nothing", () => {
    for (const empty of [distribution(), distribution([]), distribution([[1, 0]])]) {
      const figures = [
        stats.meanOfAnswers(empty),
        stats.sampleSd(empty),
        stats.shareOf(empty, Boolean),
        stats.pairAgreement(empty),
      ];
      expect(figures).toEqual(repeat(null, 4));
    }
  });
});

it("every figure takes any mixture of samples and token probabilities", () => {
  const call = fc.array(fc.tuple(fc.nat(3), fc.constantFrom(0, 0.001, 0.2, 0.25)), { maxLength: 4 });
  const chances = fc
    .array(fc.oneof(call, fc.constant([[2, 1]])), { maxLength: 3 })
    .map((calls) => distribution(...calls));
  const cell = fc.oneof(chances, fc.array(fc.nat(3), { maxLength: 6 }));
  always(fc.array(fc.tuple(cell, cell), { maxLength: 8 }), (pairs) => {
    const cells = pairs.flat();
    const comparisons = [stats.compareMeans, stats.compareSpread, stats.compareAgreement, stats.compareLabels].map(
      (test) => test(pairs),
    );
    const votes = cells.map((answers) => ({ ...stats.voteCell(answers), gold: 0 }));
    expectAllHonest([
      cells.map((answers) => [
        stats.meanOfAnswers(answers, [0, 3]),
        stats.sampleSd(answers),
        stats.shareOf(answers, Boolean),
      ]),
      comparisons,
      stats.flagItems(pairs, "numbers", comparisons[1]),
      stats.krippendorffAlpha(cells, "interval"),
      stats.varianceParts(pairs),
      stats.splitVariance(pairs),
      stats.generalisability(cells, 3),
      stats.accuracyCurve(votes, [1, 3]),
      stats.convergenceCurve(votes, [1, 3]),
    ]);
  });
});
