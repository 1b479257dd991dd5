// What the permutation and sign-flip tests share when their outcomes are too many to count. A saddlepoint
// approximation keeps its relative error far into the tail, where resampling would need millions of draws.

import { normalTail } from "./distributions.js";
import { clamp } from "./estimate.js";

/** Tail areas are computed as 1 − x, so smaller ones are rounding error. */
const SMALLEST_P = 1e-15;

export const asPValue = (p: number): number => clamp(p, SMALLEST_P, 1);

/** Within this many SDs of the mean the saddlepoint formula nears 0 / 0, and the normal approximation serves. */
export const NEAR_MEAN = 0.1;

/** The upper tail from the signed root of the deviance, w, and the scaled tilt, u (Barndorff-Nielsen 1986). */
export const saddlepointTail = (w: number, u: number): number => normalTail(w + Math.max(Math.log(u / w) / w, -w / 2));

/** The largest step of which every gap is a multiple, by Euclid's algorithm: close to 0 if there is none. */
export function latticeStep(gaps: Iterable<number>, tolerance: number): number {
  let step = 0;
  for (let gap of gaps) {
    while (gap > tolerance) [step, gap] = [gap, Math.abs(step - gap * Math.round(step / gap))];
  }
  return step;
}

/** The tilt applied to a sum, as its effect on the mean, and the variance there. */
export interface Tilted {
  mean: number;
  variance: number;
}

/**
 * The tilt that moves the mean of a sum from 0 to a positive `target`: Newton's method, kept inside a bracket.
 * The last call of `tilt` is at the result.
 */
export function solveTilt(target: number, start: number, tilt: (t: number) => Tilted): number {
  let [lo, hi, t] = [0, Infinity, start];
  for (let step = 0; ; step++) {
    const { mean, variance } = tilt(t);
    if (step === 60 || Math.abs(mean - target) <= 1e-8 * target) return t;
    if (mean < target) lo = t;
    else hi = t;
    const next = Math.min(t + (target - mean) / variance, 4 * t);
    t = next > lo && next < hi ? next : Math.min(2 * t, (lo + hi) / 2);
  }
}
