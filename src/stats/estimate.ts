import { mean, sum } from "d3-array";

/** A figure with its 95% interval. Both ends are null where the data give no honest interval, and one where it is unbounded. */
export interface Estimate {
  value: number;
  lo: number | null;
  hi: number | null;
}

/** An estimate whose interval always exists. */
export interface Bounded extends Estimate {
  lo: number;
  hi: number;
}

/** The lowest and the highest value possible. */
export type Bounds = readonly [min: number, max: number];

export const UNBOUNDED: Bounds = [-Infinity, Infinity];

export const withoutInterval = (value: number): Estimate => ({ value, lo: null, hi: null });

export const clamp = (value: number, min: number, max: number): number => Math.max(min, Math.min(max, value));

/** Equal but for rounding error, as 0.1 + 0.2 and 0.3 are. */
export const nearlyEqual = (a: number, b: number): boolean =>
  Math.abs(a - b) <= 1e-12 * Math.max(Math.abs(a), Math.abs(b));

export const change = (before: number, after: number) => (nearlyEqual(before, after) ? 0 : after - before);

export const allEqual = (values: readonly number[]): boolean => values.every((x) => nearlyEqual(x, values[0]!));

/** b − a for independent estimates, adding the distances to their ends in quadrature (Newcombe 1998, method 10). */
export function difference(a: Bounded, b: Bounded): Bounded {
  const value = b.value - a.value;
  return {
    value,
    lo: value - Math.hypot(b.value - b.lo, a.hi - a.value),
    hi: value + Math.hypot(b.hi - b.value, a.value - a.lo),
  };
}

/** The mean of one or more independent estimates, by the same rule as `difference` (Zou and Donner 2008). */
export function average(estimates: readonly Bounded[]): Bounded {
  const value = mean(estimates, (e) => e.value)!;
  const reach = (end: "lo" | "hi") => Math.sqrt(sum(estimates, (e) => (e[end] - e.value) ** 2)) / estimates.length;
  return { value, lo: value - reach("lo"), hi: value + reach("hi") };
}
