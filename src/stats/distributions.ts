import jStat from "jstat";
import { memo } from "./memo.js";

/** The normal quantile for a two-sided 95% interval. */
export const Z = 1.959963984540054;

const quantiles = memo<number>();

/** A result is clear when its p is at most this. */
export const LEVEL = 0.05;

/** jStat's beta function loses precision beyond this, where t is normal to four decimals. */
const MOST_DEGREES = 50_000;

/** Student's t quantile for a two-sided interval: 95% unless `level` says otherwise. */
export const tCritical = (degrees: number, level = LEVEL): number =>
  quantiles(`${degrees} ${level}`, () => jStat.studentt.inv(1 - level / 2, Math.min(degrees, MOST_DEGREES)));

/** The chance that Student's t is at least this far from zero, on either side. */
export function tTails(t: number, degrees: number): number {
  const df = Math.min(degrees, MOST_DEGREES);
  return jStat.ibeta(df / (df + t * t), df / 2, 0.5);
}

export const normalQuantile = (p: number): number => jStat.normal.inv(p, 0, 1);

export const chiSquaredQuantile = (p: number, degrees: number): number => jStat.chisquare.inv(p, degrees);

export const normalTail = (z: number): number => jStat.normal.cdf(-z, 0, 1);

export const gammaTail = (x: number, shape: number): number => (x > 0 ? 1 - jStat.lowRegGamma(shape, x) : 1);

// A table, because the exact tests ask for millions of these.
const logFactorials = [0];

export function logChoose(n: number, k: number): number {
  for (let i = logFactorials.length; i <= n; i++) logFactorials.push(logFactorials[i - 1]! + Math.log(i));
  return logFactorials[n]! - logFactorials[k]! - logFactorials[n - k]!;
}

/** The chance that `take` draws without replacement from `total` include exactly `k` of `marked`. */
export const hypergeometric = (k: number, total: number, marked: number, take: number): number =>
  Math.exp(logChoose(marked, k) + logChoose(total - marked, take - k) - logChoose(total, take));
