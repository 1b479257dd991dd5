import { readFileSync } from "node:fs";
import fc from "fast-check";
import { expect } from "vitest";

/** Values from SciPy, statsmodels and krippendorff, written by test/fixtures/reference.py. */
export const reference = JSON.parse(readFileSync(new URL("../fixtures/reference.json", import.meta.url), "utf8"));

/** Matches an estimate whose value and ends are these, to so many decimals. */
export const near = ({ value, lo, hi }, digits = 6) => ({
  value: expect.closeTo(value, digits),
  lo: expect.closeTo(lo, digits),
  hi: expect.closeTo(hi, digits),
});

export const repeat = (value, n) => Array(n).fill(value);

export const always = (...args) => fc.assert(fc.property(...args));

/** Null, or a finite value inside an interval that is either absent or of some width. */
export function expectHonest(estimate) {
  if (estimate === null) return;
  const { value, lo, hi } = estimate;
  expect(Number.isFinite(value)).toBe(true);
  expect(lo === null).toBe(hi === null);
  if (lo === null) return;
  expect(lo).toBeLessThanOrEqual(value + 1e-12);
  expect(hi).toBeGreaterThanOrEqual(value - 1e-12);
  expect(hi - lo).toBeGreaterThan(0);
  expect(hi - lo).toBeLessThan(Infinity);
}
