import { Z } from "./distributions.js";
import { allEqual, type Estimate, withoutInterval } from "./estimate.js";
import { countEach, wilson } from "./shares.js";

export const ascending = (values: ArrayLike<number>): Float64Array => new Float64Array(values).sort();

// This and `sampleVariance` run several times per cell, where indexed loops beat d3's iterators by a wide margin.
export function meanOf(values: ArrayLike<number>, from = 0, to = values.length): number {
  let total = 0;
  for (let i = from; i < to; i++) total += values[i]!;
  return total / (to - from);
}

/** The variance with n − 1 in the divisor: exactly 0 for equal values, whatever their rounding error. */
export function sampleVariance(values: readonly number[]): number {
  if (allEqual(values)) return 0;
  const centre = meanOf(values);
  let squares = 0;
  for (let i = 0; i < values.length; i++) squares += (values[i]! - centre) ** 2;
  return squares / (values.length - 1);
}

/** Each value's rank about the mean rank. Ties share the mean of their ranks. */
export function centredRanks(values: readonly number[]): number[] {
  const ranks = new Map<number, number>();
  let below = 0;
  for (const [value, count] of [...countEach(values)].sort((a, b) => a[0] - b[0])) {
    ranks.set(value, below + (count - values.length) / 2);
    below += count;
  }
  return values.map((value) => ranks.get(value)!);
}

/** Bonett's trimmed mean is defined from five values on. */
export const FEWEST_FOR_SD_INTERVAL = 5;

const smallSampleFactor = (n: number) => n / (n - Z);

/** The standard error of the log of a positive variance, from the kurtosis about a trimmed mean (Bonett 2006). */
export function logVarianceError(values: readonly number[], variance: number): number {
  const n = values.length;
  const trim = Math.floor(n / (2 * Math.sqrt(n - 4)));
  const centre = meanOf(ascending(values), trim, n - trim);
  let fourths = 0;
  for (let i = 0; i < n; i++) fourths += ((values[i]! - centre) ** 2 / variance) ** 2;
  const kurtosis = (n * fourths) / (n - 1) ** 2;
  return smallSampleFactor(n) * Math.sqrt((kurtosis - (n - 3) / n) / (n - 1));
}

/** The sample SD with Bonett's (2006) interval. Equal values, or fewer than five, have no interval. */
export function bonettSd(values: readonly number[]): Estimate | null {
  const n = values.length;
  if (n < 2) return null;
  const variance = sampleVariance(values);
  const value = Math.sqrt(variance);
  if (variance === 0 || n < FEWEST_FOR_SD_INTERVAL) return withoutInterval(value);
  const centre = value * Math.sqrt(smallSampleFactor(n));
  const factor = Math.exp((Z * logVarianceError(values, variance)) / 2);
  return { value, lo: Math.min(value, centre / factor), hi: centre * factor };
}

/** After n equal answers, the largest share of different ones that is still plausible: Wilson's bound for 0 of n. */
export function couldStillDiffer(n: number): number | null {
  return wilson(0, n)?.hi ?? null;
}

/** The value at rank ceil(q·n), for q from 0 to 1. It is always one of the values. */
export function nearestRank(values: readonly number[], q: number): number | null {
  // 0.07 × 100 is a little over 7 in floating point.
  const rank = Math.ceil(q * values.length - 1e-9);
  return ascending(values)[Math.max(rank, 1) - 1] ?? null;
}
