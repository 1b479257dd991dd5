import { mean, sum } from "d3-array";
import { type AnswerPair, asSamples, asSides, isSampled } from "./answers.js";
import { agreementScores, giniScores } from "./centring.js";
import {
  type Comparison,
  comparison,
  generalises,
  isTestable,
  nothingToCompare,
  smallestP,
  type TestResult,
  withAtLeast,
} from "./comparison.js";
import { meanJaccard } from "./coverage.js";
import { Z } from "./distributions.js";
import { average, type Bounds, change, difference, type Estimate, UNBOUNDED, withoutInterval } from "./estimate.js";
import { agreementOf, averageOf, varianceOf } from "./figures.js";
import { meanOverItems, overItems } from "./items.js";
import { type Clusters, sumByCluster } from "./jackknife.js";
import { type CellFigure, interval, minus, pooled, rootRatio, tTest } from "./measured.js";
import { permutationTest } from "./permutation.js";
import { seededRandom, shuffled } from "./random.js";
import { wilson } from "./shares.js";
import { signFlipTest } from "./sign-flip.js";
import { FEWEST_FOR_SD_INTERVAL, logVarianceError } from "./spread.js";
import type { Sides } from "./urn.js";

/** The items' answers, and each cell's figure under the baseline and under the other condition. */
interface Table<T> {
  pairs: readonly AnswerPair<T>[];
  before: CellFigure[];
  after: CellFigure[];
  differences: number[];
  clusters?: Clusters;
}

/** How to compare one figure between conditions. */
interface Method<T> {
  fewestAnswers: number;
  noEffect: number;
  figure(answers: AnswerPair<T>[0]): CellFigure;
  onThese(table: Table<T>): TestResult;
  overItems(table: Table<T>): TestResult;
  /** A score for each answer, such that the difference of mean scores measures the change in the figure. */
  scores(sides: Sides<T>): Sides<number>;
}

function compare<T>(
  method: Method<T>,
  all: readonly AnswerPair<T>[],
  family: number,
  allClusters?: Clusters,
): Comparison {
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
const isExact = <T>(pairs: readonly AnswerPair<T>[]) => pairs.every((pair) => !pair.some(isSampled));

/** One item's samples are too few for a t-test of how much they vary. */
const isOneSample = <T>(pairs: readonly AnswerPair<T>[]) => pairs.length === 1 && !isExact(pairs);

function permuted<T>(pairs: readonly AnswerPair<T>[], scores: Method<T>["scores"]): number | null {
  const sides = pairs.map(asSides);
  return isTestable(sides) ? permutationTest(sides.map(scores)) : null;
}

const shiftOnThese = <T>({ before, after }: Table<T>) => minus(pooled(after), pooled(before));

/** The mean shift of fixed items, with the interval of Welch (1947). */
function welch<T>(table: Table<T>): Estimate {
  const shift = shiftOnThese(table);
  const cells = [...table.before, ...table.after];
  if (cells.some(({ df }) => df === 0)) return withoutInterval(shift.value);
  const unsteadiness = sum(cells, ({ variance, df }) => variance ** 2 / df) / table.pairs.length ** 4;
  return interval({ ...shift, df: shift.variance ** 2 / unsteadiness });
}

function signFlipped<T>({ differences, clusters }: Table<T>, bounds: Bounds): TestResult {
  return { effect: meanOverItems(differences, bounds, clusters), p: signFlipTest(sumByCluster(differences, clusters)) };
}

/** Equal differences have no variance, and their signs are then all the evidence. */
function pairedT<T>({ differences, clusters }: Table<T>): number {
  const shift = overItems(differences, clusters);
  return shift.variance === 0 && shift.value !== 0 ? Number.MIN_VALUE : tTest(shift);
}

const MEANS: Method<number> = {
  fewestAnswers: 1,
  noEffect: 0,
  figure: (scores) => averageOf(scores),
  scores: (sides) => sides,
  onThese: (table) => ({
    effect: welch(table),
    p:
      isExact(table.pairs) && shiftOnThese(table).variance > 0
        ? tTest(shiftOnThese(table))
        : permuted(table.pairs, MEANS.scores),
  }),
  overItems: (table) => signFlipped(table, UNBOUNDED),
};

/** The effect is the other condition's mean minus the baseline's, with each item weighted equally. */
export const compareMeans = (pairs: readonly AnswerPair<number>[], family = 1, clusters?: Clusters): Comparison =>
  compare(MEANS, pairs, family, clusters);

/** The ratio of one item's SDs, from Bonett's (2006) standard errors. */
function bonettRatio({ pairs, before, after }: Table<number>): Estimate | null {
  const [a, b] = asSides(pairs[0]!);
  const [was, is] = [before[0]!.value, after[0]!.value];
  if (was === 0) return null;
  const value = Math.sqrt(is / was);
  if (is === 0 || Math.min(a.length, b.length) < FEWEST_FOR_SD_INTERVAL) return withoutInterval(value);
  const factor = Math.exp((Z * Math.hypot(logVarianceError(a, was), logVarianceError(b, is))) / 2);
  return { value, lo: value / factor, hi: value * factor };
}

const SPREAD: Method<number> = {
  fewestAnswers: 2,
  noEffect: 1,
  figure: (scores) => varianceOf(scores),
  scores: giniScores,
  onThese: (table) =>
    isOneSample(table.pairs)
      ? { effect: bonettRatio(table), p: permuted(table.pairs, giniScores) }
      : { effect: rootRatio(pooled(table.before), pooled(table.after)), p: tTest(shiftOnThese(table)) },
  overItems(table) {
    const over = (figures: CellFigure[]) =>
      overItems(
        figures.map(({ value }) => value),
        table.clusters,
      );
    const [a, b] = [over(table.before), over(table.after)];
    const covariance = (a.variance + b.variance - overItems(table.differences, table.clusters).variance) / 2;
    return { effect: rootRatio(a, b, covariance), p: pairedT(table) };
  },
};

/**
 * The effect is the other condition's SD over the baseline's. It is null if the baseline never varied, and 0 with no
 * interval if the other clearly never does. The test stands in both cases.
 */
export const compareSpread = (pairs: readonly AnswerPair<number>[], family = 1, clusters?: Clusters): Comparison =>
  compare(SPREAD, pairs, family, clusters);

/** Agreement over all pairs of n votes varies no more than a share of n / 2 separate pairs would (Hoeffding 1948). */
const agreementInterval = ({ value, df }: CellFigure) => wilson((value * (df + 1)) / 2, (df + 1) / 2)!;

function agreementOnThese<T>(table: Table<T>): TestResult {
  const { pairs, before, after } = table;
  const shift = shiftOnThese(table);
  if (!isOneSample(pairs) && shift.variance > 0) return { effect: interval(shift, [-1, 1]), p: tTest(shift) };
  const effect = average(before.map((was, i) => difference(agreementInterval(was), agreementInterval(after[i]!))));
  return { effect, p: permuted(pairs, agreementScores) };
}

/** The effect is the chance that two votes agree under the other condition, minus that under the baseline. */
export function compareAgreement<T>(pairs: readonly AnswerPair<T>[], family = 1, clusters?: Clusters): Comparison {
  const method: Method<T> = {
    fewestAnswers: 2,
    noEffect: 0,
    figure: agreementOf,
    scores: agreementScores,
    onThese: agreementOnThese,
    overItems: (table) => ({ effect: meanOverItems(table.differences, [-1, 1], table.clusters), p: pairedT(table) }),
  };
  return compare(method, pairs, family, clusters);
}

/** The overlaps of the sets paired off at random. Unlike those of all pairs, these are independent. */
function separateOverlaps<T>(given: readonly T[][]): number[] {
  const sets = shuffled(given, seededRandom("overlap"));
  return sets.flatMap((set, i) => (i % 2 === 1 ? (meanJaccard([sets[i - 1]!, set]) ?? []) : []));
}

/** The effect is the mean Jaccard overlap of two answers' sets under the other condition, minus that under the baseline. */
export function compareOverlap<T>(pairs: readonly AnswerPair<T[]>[], family = 1, clusters?: Clusters): Comparison {
  const scores = ([a, b]: Sides<T[]>): Sides<number> => [separateOverlaps(a), separateOverlaps(b)];
  const method: Method<T[]> = {
    fewestAnswers: 2,
    noEffect: 0,
    figure: (sets) => ({ ...averageOf(separateOverlaps(asSamples(sets))), value: meanJaccard(asSamples(sets))! }),
    scores,
    onThese: (table) => ({ effect: welch(table), p: permuted(table.pairs, scores) }),
    overItems: (table) => signFlipped(table, [-1, 1]),
  };
  const overlaps = (pair: AnswerPair<T[]>) => scores(asSides(pair)).every(({ length }) => length > 0);
  return compare(
    method,
    pairs.map((pair): AnswerPair<T[]> => (overlaps(pair) ? pair : [[], []])),
    family,
    clusters,
  );
}
