// Comparing a figure between two conditions, item by item, and the tests that the comparisons choose from.
import { mean, sum } from "d3-array";
import { type AnswerPair, asSamples, asSides, isSampled } from "./answers.js";
import {
  comparison,
  generalises,
  isTestable,
  nothingToCompare,
  smallestP,
  type TestedChange,
  type TestResult,
  withAtLeast,
} from "./comparison.js";
import { type Bounds, change, type Estimate, withoutInterval } from "./estimate.js";
import { meanOverItems, overItems } from "./items.js";
import { type Clusters, sumByCluster } from "./jackknife.js";
import { type CellFigure, interval, minus, pooled, tTest } from "./measured.js";
import { permutationTest } from "./permutation.js";
import { signFlipTest } from "./sign-flip.js";
import type { Sides } from "./urn.js";

/** The items' answers, and each cell's figure under the baseline and under the other condition. */
export interface CrossTally<T> {
  pairs: readonly AnswerPair<T>[];
  before: CellFigure[];
  after: CellFigure[];
  differences: number[];
  clusters?: Clusters;
}

/** How to compare one figure between conditions. */
export interface Method<T> {
  fewestAnswers: number;
  noEffect: number;
  figure(answers: AnswerPair<T>[0]): CellFigure;
  onThese(table: CrossTally<T>): TestResult;
  overItems(table: CrossTally<T>): TestResult;
  /** A score for each answer, such that the difference of mean scores measures the change in the figure. */
  scores(sides: Sides<T>): Sides<number>;
}

export function compare<T>(
  method: Method<T>,
  all: readonly AnswerPair<T>[],
  family: number,
  allClusters?: Clusters,
): TestedChange {
  const { noEffect } = method;
  const { pairs, clusters } = withAtLeast(method.fewestAnswers, all, allClusters);
  const items = pairs.length;
  if (items === 0) return nothingToCompare(noEffect);
  const before = pairs.map(([baseline]) => method.figure(baseline));
  const after = pairs.map(([, other]) => method.figure(other));
  const differences = before.map(({ value }, i) => change(value, after[i]!.value));
  const table = { pairs, before, after, differences, clusters };

  // With sides of very different size the differences are skewed, so the permutation test must agree.
  const floor = isLopsided(pairs) ? permuted(pairs, method.scores)! : 0;
  const atLeast = ({ effect, p }: TestResult, least: number) => ({ effect, p: p === null ? p : Math.max(p, least) });
  const these = atLeast(method.onThese(table), floor);
  const independent = sumByCluster(differences, clusters);
  const onlyRuns = !isExact(pairs) && shiftOnThese(table).variance >= overItems(differences, clusters).variance / 2;
  if (!generalises(independent, family)) {
    return comparison({ these, items, noEffect, limitedBy: isExact(pairs) ? "items" : "runs" });
  }
  const general = atLeast(method.overItems(table), Math.max(floor, smallestP(independent)));
  return comparison({ these, overItems: general, items, noEffect, limitedBy: onlyRuns ? "runs" : "items" });
}

/** Whether one side typically has half as many answers again as the other. */
const isLopsided = <T>(pairs: readonly AnswerPair<T>[]) =>
  !isExact(pairs) && Math.abs(mean(pairs, ([a, b]) => Math.log(asSamples(b).length / asSamples(a).length))!) > 0.4;

/** Whether every cell is a distribution, so that no run is left to chance. */
export const isExact = <T>(pairs: readonly AnswerPair<T>[]) => pairs.every((pair) => !pair.some(isSampled));

/** One item's samples are too few for a t-test of how much they vary. */
export const isOneSample = <T>(pairs: readonly AnswerPair<T>[]) => pairs.length === 1 && !isExact(pairs);

export function permuted<T>(pairs: readonly AnswerPair<T>[], scores: Method<T>["scores"]): number | null {
  const sides = pairs.map(asSides);
  return isTestable(sides) ? permutationTest(sides.map(scores)) : null;
}

export const shiftOnThese = <T>({ before, after }: CrossTally<T>) => minus(pooled(after), pooled(before));

/**
 * The t-test of how much these items' answers vary. A side that never varied has no variance to show its own luck, so
 * the permutation test must then agree. That alone decides for one item, or where neither side has any variance.
 */
export function variationTest<T>(table: CrossTally<T>, scores: Method<T>["scores"]): number | null {
  const { pairs, before, after } = table;
  const shift = shiftOnThese(table);
  if (isOneSample(pairs) || shift.variance === 0) return permuted(pairs, scores);
  const bothVary = [before, after].every((side) => side.some(({ variance }) => variance > 0));
  return Math.max(tTest(shift), bothVary ? 0 : permuted(pairs, scores)!);
}

/** The mean shift of fixed items, with the interval of Welch (1947). */
export function welch<T>(table: CrossTally<T>): Estimate {
  const shift = shiftOnThese(table);
  const cells = [...table.before, ...table.after];
  if (cells.some(({ df }) => df === 0)) return withoutInterval(shift.value);
  const unsteadiness = sum(cells, ({ variance, df }) => variance ** 2 / df) / table.pairs.length ** 4;
  return interval({ ...shift, df: shift.variance ** 2 / unsteadiness });
}

export function signFlipped<T>({ differences, clusters }: CrossTally<T>, bounds: Bounds): TestResult {
  return { effect: meanOverItems(differences, bounds, clusters), p: signFlipTest(sumByCluster(differences, clusters)) };
}

/** Equal differences have no variance, and their signs are then all the evidence. */
export function pairedT<T>({ differences, clusters }: CrossTally<T>): number {
  const shift = overItems(differences, clusters);
  return shift.variance === 0 && shift.value !== 0 ? Number.MIN_VALUE : tTest(shift);
}
