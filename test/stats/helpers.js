import { readFileSync } from "node:fs";
import fc from "fast-check";
import { expect } from "vitest";

/** Values from SciPy, statsmodels, scikit-learn, krippendorff and choix, written by test/fixtures/reference.py. */
export const reference = JSON.parse(readFileSync(new URL("../fixtures/reference.json", import.meta.url), "utf8"));

/** Matches an estimate whose value and ends are these, to so many decimals. */
export const near = ({ value, lo, hi }, digits = 6) => ({
  value: expect.closeTo(value, digits),
  lo: expect.closeTo(lo, digits),
  hi: expect.closeTo(hi, digits),
});

export const repeat = (value, n) => Array(n).fill(value);

export const always = (...args) => fc.assert(fc.property(...args), { seed: 1 });

/** Null, or a finite value inside an interval that is either absent or of some width. */
export function expectHonest(estimate) {
  if (estimate === null) return;
  const { value, lo, hi } = estimate;
  expect(Number.isFinite(value)).toBe(true);
  if (lo === null) expect(hi).toBeNull();
  if (lo === null) return;
  expect(lo).toBeLessThanOrEqual(value + 1e-12);
  expect(hi ?? Infinity).toBeGreaterThanOrEqual(value - 1e-12);
  expect((hi ?? Infinity) - lo).toBeGreaterThan(0);
  expect([lo, hi ?? 0].every(Number.isFinite)).toBe(true);
}

/** `expectHonest` for every estimate in a result, and no other number in it is NaN or infinite. */
export function expectAllHonest(result) {
  if (typeof result === "number") expect(Number.isFinite(result)).toBe(true);
  else if (result?.lo !== undefined) expectHonest(result);
  else if (result && typeof result === "object") Object.values(result).forEach(expectAllHonest);
}

/** Token probabilities: each argument is one call's values and their chances. */
export const distribution = (...calls) => ({ calls: calls.map((call) => new Map(call)) });
