import jStat from "jstat";
import { memo } from "./memo.js";

/** The normal quantile for a two-sided 95% interval. */
export const Z = 1.959963984540054;

const quantiles = memo<number>();

/** Student's t quantile for a two-sided 95% interval. */
export const tCritical = (degrees: number): number => quantiles(degrees, () => jStat.studentt.inv(0.975, degrees));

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
