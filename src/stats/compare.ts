import { memoise } from "../base/collections.js";
import { type AnswerPair, asSamples, asSides } from "./answers.js";
import { agreementScores, giniScores } from "./centring.js";
import type { TestedChange, TestResult } from "./comparison.js";
import { meanJaccard } from "./coverage.js";
import { Z } from "./distributions.js";
import { average, difference, type Estimate, UNBOUNDED, withoutInterval } from "./estimate.js";
import { agreementOf, averageOf, varianceOf } from "./figures.js";
import { meanOverItems, overItems } from "./items.js";
import type { Clusters } from "./jackknife.js";
import { type CellFigure, interval, pooled, rootRatio, tTest } from "./measured.js";
import {
  type CrossTally,
  compare,
  isExact,
  isOneSample,
  type Method,
  pairedT,
  permuted,
  shiftOnThese,
  signFlipped,
  variationTest,
  welch,
} from "./paired.js";
import { seededRandom, shuffled } from "./random.js";
import { wilson } from "./shares.js";
import { FEWEST_FOR_SD_INTERVAL, logVarianceError } from "./spread.js";
import type { Sides } from "./urn.js";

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
export const compareMeans = (pairs: readonly AnswerPair<number>[], family = 1, clusters?: Clusters): TestedChange =>
  compare(MEANS, pairs, family, clusters);

/** The ratio of one item's SDs, from Bonett's (2006) standard errors. */
function bonettRatio({ pairs, before, after }: CrossTally<number>): Estimate | null {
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
  onThese: (table) => ({
    effect: isOneSample(table.pairs) ? bonettRatio(table) : rootRatio(pooled(table.before), pooled(table.after)),
    p: variationTest(table, giniScores),
  }),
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
export const compareSpread = (pairs: readonly AnswerPair<number>[], family = 1, clusters?: Clusters): TestedChange =>
  compare(SPREAD, pairs, family, clusters);

/** Agreement over all pairs of n votes varies no more than a share of n / 2 separate pairs would (Hoeffding 1948). */
const agreementInterval = ({ value, df }: CellFigure) => wilson((value * (df + 1)) / 2, (df + 1) / 2)!;

function agreementOnThese<T>(table: CrossTally<T>): TestResult {
  const { pairs, before, after } = table;
  const shift = shiftOnThese(table);
  const p = variationTest(table, agreementScores);
  if (!isOneSample(pairs) && shift.variance > 0) return { effect: interval(shift, [-1, 1]), p };
  const effect = average(before.map((was, i) => difference(agreementInterval(was), agreementInterval(after[i]!))));
  return { effect, p };
}

/** The effect is the chance that two votes agree under the other condition, minus that under the baseline. */
export function compareAgreement<T>(pairs: readonly AnswerPair<T>[], family = 1, clusters?: Clusters): TestedChange {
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
export function compareOverlap<T>(pairs: readonly AnswerPair<T[]>[], family = 1, clusters?: Clusters): TestedChange {
  const overlapsOf = memoise(separateOverlaps<T>);
  const scores = ([a, b]: Sides<T[]>): Sides<number> => [overlapsOf(a), overlapsOf(b)];
  const method: Method<T[]> = {
    fewestAnswers: 2,
    noEffect: 0,
    figure: (sets) => ({ ...averageOf(overlapsOf(asSamples(sets))), value: meanJaccard(asSamples(sets))! }),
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
