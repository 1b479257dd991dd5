import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { couldStillDiffer, nearestRank, sampleSd } from "../../src/stats/index.js";
import { always, expectHonest, near, reference, repeat } from "./helpers.js";

describe("the SD", () => {
  it.each(reference.sampleSd)("has Bonett's interval (%#)", ({ values, ...expected }) => {
    expect(sampleSd(values)).toEqual(near(expected));
  });

  it("needs two values, and five for an interval", () => {
    expect([sampleSd([]), sampleSd([3])]).toEqual([null, null]);
    expect(sampleSd([1, 2, 3])).toEqual({ value: 1, lo: null, hi: null });
  });

  it("is exactly zero for equal values, of which 28% could still differ after ten", () => {
    expect(sampleSd(repeat(0.1, 10))).toEqual({ value: 0, lo: null, hi: null });
    expect(couldStillDiffer(10)).toBeCloseTo(0.2775, 4);
    expect(couldStillDiffer(0)).toBeNull();
  });

  it("lies inside its interval", () => {
    always(fc.array(fc.nat(5), { maxLength: 30 }), (values) => expectHonest(sampleSd(values)));
  });
});

describe("a percentile", () => {
  const countdown = (n) => Array.from({ length: n }, (_, i) => n - i);

  it.each([
    [48, 0.95, 46],
    [12, 0.95, 12],
    [100, 0.07, 7],
    [4, 0, 1],
    [0, 0.5, null],
  ])("of 1 to %i at %f is %s", (n, q, expected) => {
    expect(nearestRank(countdown(n), q)).toBe(expected);
  });
});
