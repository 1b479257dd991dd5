import { sum } from "d3-array";
import { Z } from "./distributions.js";
import { clamp, type Estimate, withoutInterval } from "./estimate.js";
import { countEach } from "./shares.js";
import { sampleVariance } from "./spread.js";

/** The chance that two different answers are equal: Σ c(c − 1) / (n(n − 1)), unbiased for new answers (Simpson 1949). */
export function pairAgreement<T>(values: readonly T[]): number | null {
  const n = values.length;
  if (n < 2) return null;
  let agreeing = 0;
  for (const count of countEach(values).values()) agreeing += count * (count - 1);
  return agreeing / (n * (n - 1));
}

/**
 * Krippendorff's alpha: 1 − disagreement within units / disagreement among all values (Krippendorff 2011).
 * A unit is the answers to one item. Null unless two units have two answers each, and some answers differ.
 */
export function krippendorffAlpha<T>(units: readonly (readonly T[])[], level: "interval" | "nominal"): number | null {
  const pairable = units.filter((unit) => unit.length > 1);
  if (pairable.length < 2) return null;
  // The mean squared distance between two values is twice their variance, so no pairs need listing.
  const disagreement = (values: readonly T[]) =>
    level === "interval" ? sampleVariance(values as readonly number[]) : 1 - pairAgreement(values)!;
  const all: T[] = [];
  for (const unit of pairable) for (const value of unit) all.push(value);
  const expected = disagreement(all);
  if (expected === 0) return null;
  return 1 - sum(pairable, (unit) => unit.length * disagreement(unit)) / all.length / expected;
}

/** Ranks about their mean. Ties share the mean of their ranks. */
function centredRanks(values: readonly number[]): number[] {
  const ranks = new Map<number, number>();
  let below = 0;
  for (const [value, count] of [...countEach(values)].sort((a, b) => a[0] - b[0])) {
    ranks.set(value, below + (count - values.length) / 2);
    below += count;
  }
  return values.map((value) => ranks.get(value)!);
}

/** Spearman's rank correlation, with Bonett and Wright's (2000) interval. Null for under 3 pairs or a constant side. */
export function spearman(x: readonly number[], y: readonly number[]): Estimate | null {
  const n = x.length;
  const value = n < 3 ? null : cosine(centredRanks(x), centredRanks(y));
  if (value === null) return null;
  if (n < 4 || Math.abs(value) > 1 - 1e-12) return withoutInterval(value);
  const reach = Z * Math.sqrt((1 + value ** 2 / 2) / (n - 3));
  return { value, lo: Math.tanh(Math.atanh(value) - reach), hi: Math.tanh(Math.atanh(value) + reach) };
}

/** The cosine of the angle between two vectors. Null if their sizes differ or either is all zeros. */
export function cosine(a: ArrayLike<number>, b: ArrayLike<number>): number | null {
  if (a.length !== b.length) return null;
  let ab = 0;
  let aa = 0;
  let bb = 0;
  for (let i = 0; i < a.length; i++) {
    ab += a[i]! * b[i]!;
    aa += a[i]! ** 2;
    bb += b[i]! ** 2;
  }
  return aa * bb > 0 ? clamp(ab / Math.sqrt(aa * bb), -1, 1) : null;
}
