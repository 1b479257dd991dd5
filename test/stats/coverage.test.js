import { expect, it } from "vitest";
import { answersToSee, meanJaccard, rarefaction } from "../../src/stats/coverage.js";
import { reference } from "./helpers.js";

it("the issues expected from k answers match SciPy's hypergeometric", () => {
  const { hits, n, k, issues } = reference.rarefaction;
  expect(rarefaction(hits, n, k)).toBeCloseTo(issues, 10);
});

it("the discovery curve runs from none to every issue seen, and no further", () => {
  expect([0, 5, 6].map((k) => rarefaction([5, 1, 0], 5, k))).toEqual([0, 2, null]);
});

it("rarer issues take more answers to see", () => {
  expect([1, 0.95, 0.5, 0.1, 0].map(answersToSee)).toEqual([1, 1, 5, 29, null]);
});

it("overlap is averaged over every pair of answers", () => {
  expect(meanJaccard(["ab", "ba", "bc", ""].map((issues) => new Set(issues)))).toBeCloseTo((1 + 2 / 3) / 6, 12);
});

it("answers that raise nothing have no overlap to measure", () => {
  expect([meanJaccard([[], []]), meanJaccard([["a"]]), meanJaccard([[], ["a"], []])]).toEqual([null, null, 0]);
});

it("overlap among thousands of different answers is estimated closely", () => {
  const sets = Array.from({ length: 5000 }, (_, i) => [i, i % 2 ? "odd" : "even"]);
  expect(meanJaccard(sets)).toBeCloseTo(1 / 6, 2);
});
