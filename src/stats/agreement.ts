import { sum } from "d3-array";
import { type AnswerPair, type Answers, countOf, isSampled, sharesOf } from "./answers.js";
import { spearmanOf, type Variable } from "./correlation.js";
import type { Estimate } from "./estimate.js";
import { agreementOf, varianceOf } from "./figures.js";
import { coefficient } from "./influence.js";
import type { Clusters } from "./jackknife.js";

/** The chance that two separate answers are equal (Simpson 1949). Null for fewer than two samples. */
export const pairAgreement = <T>(answers: Answers<T>): number | null =>
  countOf(answers) < 2 ? null : agreementOf(answers).value;

/** The chance that an answer from one side differs from an answer from the other. Null if either has none. */
export function disagreement<T>([baseline, other]: AnswerPair<T>): number | null {
  const [a, b] = [sharesOf(baseline), sharesOf(other)];
  return a.size > 0 && b.size > 0 ? Math.max(0, 1 - sum(a, ([value, share]) => share * (b.get(value) ?? 0))) : null;
}

/**
 * Krippendorff's alpha: 1 − disagreement within units / disagreement among all values (Krippendorff 2011).
 * A unit is the answers to one item. Null unless two units have two answers each, and some answers differ.
 */
export function krippendorffAlpha<T>(units: readonly Answers<T>[], level: "interval" | "nominal"): number | null {
  const pairable = units.filter((unit) => countOf(unit) > 1);
  if (pairable.length < 2) return null;
  // The mean squared distance between two values is twice their variance, so no pairs need listing.
  const unlikeness = (unit: Answers<T>) =>
    level === "interval" ? varianceOf(unit as Answers<number>).value : 1 - agreementOf(unit).value;
  const sampled = pairable.filter(isSampled);
  // A distribution weighs as much as a typical sampled unit.
  const usual = sum(sampled, ({ length }) => length) / sampled.length || 1;
  const weight = (unit: Answers<T>) => (isSampled(unit) ? unit.length : usual);
  const total = sum(pairable, weight);
  const all = new Map<T, number>();
  const add = (value: T, times: number) => all.set(value, (all.get(value) ?? 0) + times / total);
  for (const unit of pairable) {
    if (isSampled(unit)) for (const value of unit) add(value, 1);
    else for (const [value, share] of sharesOf(unit)) add(value, share * usual);
  }
  if (all.size < 2) return null;
  // A sampled value is never paired with itself.
  const distinctPairs = 1 - sum(sampled, ({ length }) => length) / total ** 2;
  const expected = unlikeness({ calls: [all] }) / distinctPairs;
  return expected > 0 ? 1 - sum(pairable, (unit) => weight(unit) * unlikeness(unit)) / total / expected : null;
}

/** Spearman's rank correlation over the items with both values. Null for under 3 of them, or a constant side. */
export const spearman = (x: Variable, y: Variable, clusters?: Clusters): Estimate | null =>
  coefficient(spearmanOf(x, y), clusters);
