// Rough runs per condition for 80% power in a two-sided 5% test of one item, by normal approximation (Cohen 1988).
// Each is null where there is no effect to detect, or no scale to measure it on.

import { Z } from "./distributions.js";

const Z_POWER = 0.8416212335729143;

/** With fewer a side, no permutation test reaches 5%. */
const FEWEST_RUNS = 4;

/** Model scores have heavier tails than the normal's 3. This value matches the spread test's simulated power. */
const KURTOSIS = 5;

/** `effect` is in units in which the variance of its estimate is 2 / n. */
function runsFor(effect: number): number | null {
  const runs = 2 * ((Z + Z_POWER) / effect) ** 2;
  return Number.isFinite(runs) && runs > 0 ? Math.max(FEWEST_RUNS, Math.ceil(runs + (Z * Z) / 4)) : null;
}

/** Runs to detect that one SD is `ratio` times another. */
export const runsToDetectSpread = (ratio: number): number | null =>
  runsFor((2 * Math.log(ratio)) / Math.sqrt(KURTOSIS - 1));

/** Runs to detect that the mean moved by `shift`, where scores have this SD. */
export const runsToDetectShift = (shift: number, sd: number): number | null => runsFor(shift / sd);

/** Runs to tell share `a` from share `b`, by Cohen's h. */
export const runsToDetectShares = (a: number, b: number): number | null =>
  runsFor(2 * (Math.asin(Math.sqrt(a)) - Math.asin(Math.sqrt(b))));
