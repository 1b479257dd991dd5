import { describe, expect, it } from "vitest";
import { krippendorffAlpha, pairAgreement, spearman } from "../../src/stats/agreement.js";
import { expectHonest, reference, repeat } from "./helpers.js";

describe.each(["interval", "nominal"])("%s alpha", (level) => {
  it.each(reference.alpha)("matches the krippendorff package (%#)", (expected) => {
    expect(krippendorffAlpha(expected.units, level)).toBeCloseTo(expected[level], 10);
  });

  it("is null for one item, for single answers and for a judge that gives everything 70", () => {
    for (const units of [[], [[1, 2]], [[1], [2]], repeat([70, 70], 5)]) {
      expect(krippendorffAlpha(units, level)).toBeNull();
    }
  });

  it("copes with 150,000 different values", () => {
    const units = Array.from({ length: 150_000 }, (_, i) => [i, i]);
    expect(krippendorffAlpha(units, level)).toBe(1);
  });
});

describe("correlation", () => {
  const { x, y, ...expected } = reference.ranks;

  it("matches SciPy on tied ranks", () => {
    expect(spearman(x, y).value).toBeCloseTo(expected.spearman, 10);
    expectHonest(spearman(x, y));
  });

  it("has no interval when perfect", () => {
    expect(spearman([1, 2, 3, 4], [9, 7, 5, 0])).toEqual({ value: -1, lo: null, hi: null });
  });

  it("is null with too little to go on", () => {
    const results = [spearman([1, 2], [1, 2]), spearman([1, 2, 3], [5, 5, 5])];
    expect(results).toEqual(repeat(null, 2));
  });
});

it("two of the answers a, a, a, b agree half the time, and one answer has no agreement", () => {
  expect([pairAgreement([..."aaab"]), pairAgreement(["a"])]).toEqual([0.5, null]);
});
