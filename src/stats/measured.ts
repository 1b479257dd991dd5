import { mean, sum } from "d3-array";
import { tCritical, tTails, Z } from "./distributions.js";
import { type Bounds, change, clamp, type Estimate, UNBOUNDED, withoutInterval } from "./estimate.js";
import { asPValue } from "./saddlepoint.js";

/** A figure with the variance of its error, and the degrees of freedom of that variance. With none, it is unknown. */
export interface Measured {
  value: number;
  variance: number;
  df: number;
}

/** A figure of one cell. Missing probability mass could move it by `slack`, which more cells do not average away. */
export interface CellFigure extends Measured {
  slack: number;
}

/** The mean of a figure over fixed items. */
export function pooled(figures: readonly CellFigure[]): Measured {
  const slack = mean(figures, (figure) => figure.slack)!;
  return {
    value: mean(figures, ({ value }) => value)!,
    variance: sum(figures, ({ variance }) => variance) / figures.length ** 2 + (slack / Z) ** 2,
    df: sum(figures, ({ df }) => df),
  };
}

/** b − a for independent figures. */
export const minus = (b: Measured, a: Measured): Measured => ({
  value: change(a.value, b.value),
  variance: a.variance + b.variance,
  df: Math.min(a.df, b.df),
});

/** Student's interval, clipped to `bounds`. There is none where it would have no width. */
export function interval({ value, variance, df }: Measured, [min, max]: Bounds = UNBOUNDED): Estimate {
  if (!(variance > 0 && df > 0)) return withoutInterval(value);
  const reach = tCritical(df) * Math.sqrt(variance);
  return { value, lo: clamp(value - reach, min, max), hi: clamp(value + reach, min, max) };
}

/** The two-sided p-value for the figure being zero. Without any variation there is no evidence, and it is 1. */
export const tTest = ({ value, variance, df }: Measured): number =>
  variance > 0 && df > 0 ? asPValue(tTails(value / Math.sqrt(variance), df)) : 1;

/**
 * √(b / a), with every ratio at which a t-test of b − ratio · a would not reject (Fieller 1954). Null if a is zero.
 * The upper end is null where a is not clearly above zero.
 */
export function rootRatio(a: Measured, b: Measured, covariance = 0): Estimate | null {
  if (a.value === 0) return null;
  const ratio = b.value / a.value;
  const value = Math.sqrt(ratio);
  const t2 = tCritical(Math.min(a.df, b.df)) ** 2;
  const square = a.value ** 2 - t2 * a.variance;
  const cross = a.value * b.value - t2 * covariance;
  const gap = Math.sqrt(cross ** 2 - square * (b.value ** 2 - t2 * b.variance));
  const [lower, upper] = [(cross - gap) / square, (cross + gap) / square];
  const lo = lower > 0 && lower <= ratio ? Math.sqrt(lower) : 0;
  if (square <= 0) return { value, lo, hi: null };
  return upper > ratio * (1 + 1e-6) ? { value, lo, hi: Math.sqrt(upper) } : withoutInterval(value);
}
