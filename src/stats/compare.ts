import { mean, sum } from "d3-array";
import { pairAgreement } from "./agreement.js";
import { agreementScores, giniScores } from "./centring.js";
import { meanJaccard } from "./coverage.js";
import { tCritical, Z } from "./distributions.js";
import { average, difference, type Estimate, nearlyEqual, withoutInterval } from "./estimate.js";
import { meanOverItems } from "./items.js";
import { permutationTest } from "./permutation.js";
import { seededRandom, shuffled } from "./random.js";
import { wilson } from "./shares.js";
import { signFlipTest } from "./sign-flip.js";
import { FEWEST_FOR_SD_INTERVAL, logVarianceError, meanOf, sampleVariance } from "./spread.js";
import type { Pair } from "./urn.js";

export type { Pair };

/** Another condition against the baseline. */
export interface Comparison {
  effect: Estimate | null;
  p: number | null;
  /** The items with enough answers under both conditions. */
  items: number;
  /** What the test and interval speak for. */
  scope: "these items" | "items like these";
}

export const nothingToCompare = (): Comparison => ({ effect: null, p: null, items: 0, scope: "these items" });

/** Whether enough items differ for the sign-flip test to reach 5% in a `family` of tests: 6 alone, since 2 / 2⁶ is 3.1%. */
export const generalises = (differences: readonly number[], family: number) =>
  (2 * family) / 2 ** differences.filter((d) => d !== 0).length <= 0.05;

export const withAtLeast = <T>(answers: number, pairs: readonly Pair<T>[]) =>
  pairs.filter(([baseline, other]) => baseline.length >= answers && other.length >= answers);

export const change = (before: number, after: number) => (nearlyEqual(before, after) ? 0 : after - before);

/** How to compare one figure between conditions. */
interface Method<T> {
  fewestAnswers: number;
  figure(answers: readonly T[]): number;
  /** A score for each answer, such that the difference of mean scores measures the change in the figure. */
  scores(pair: Pair<T>): Pair<number>;
  effectOnThese(pairs: readonly Pair<T>[], before: number[], after: number[]): Estimate | null;
  effectOverItems(before: number[], after: number[]): Estimate | null;
}

/** `family` is the number of tests that p will be corrected for. */
export type Test<T> = (pairs: readonly Pair<T>[], family?: number) => Comparison;

function compare<T>(all: readonly Pair<T>[], family: number, method: Method<T>): Comparison {
  const pairs = withAtLeast(method.fewestAnswers, all);
  const items = pairs.length;
  if (items === 0) return nothingToCompare();
  const before = pairs.map(([baseline]) => method.figure(baseline));
  const after = pairs.map(([, other]) => method.figure(other));
  const differences = changes(before, after);
  if (generalises(differences, family)) {
    // With sides of very different size the differences are skewed, so the permutation test must agree.
    const p = Math.max(signFlipTest(differences), isLopsided(pairs) ? permutationTest(pairs.map(method.scores)) : 0);
    return { effect: method.effectOverItems(before, after), p, items, scope: "items like these" };
  }
  const p = isTestable(pairs) ? permutationTest(pairs.map(method.scores)) : null;
  return { effect: method.effectOnThese(pairs, before, after), p, items, scope: "these items" };
}

const changes = (before: number[], after: number[]) => before.map((value, i) => change(value, after[i]!));

/** Whether one side typically has half as many answers again as the other. */
const isLopsided = <T>(pairs: readonly Pair<T>[]) =>
  Math.abs(mean(pairs, ([baseline, other]) => Math.log(other.length / baseline.length))!) > 0.4;

/** One answer against one other is no test. */
export const isTestable = <T>(pairs: readonly Pair<T>[]) =>
  pairs.length > 1 || pairs[0]![0].length + pairs[0]![1].length > 2;

/** The mean shift of fixed items, with the interval of Welch (1947). */
function welch(pairs: readonly Pair<number>[], before: number[], after: number[]): Estimate {
  const value = meanOf(changes(before, after));
  let variance = 0;
  let unsteadiness = 0;
  for (const side of pairs.flat()) {
    if (side.length < 2) return withoutInterval(value);
    const part = sampleVariance(side) / side.length;
    variance += part;
    unsteadiness += part ** 2 / (side.length - 1);
  }
  if (variance === 0) return withoutInterval(value);
  const reach = (tCritical(variance ** 2 / unsteadiness) * Math.sqrt(variance)) / pairs.length;
  return { value, lo: value - reach, hi: value + reach };
}

/** The effect is the other condition's mean minus the baseline's, with each item weighted equally. */
export function compareMeans(pairs: readonly Pair<number>[], family = 1): Comparison {
  return compare(pairs, family, {
    fewestAnswers: 1,
    figure: (scores) => meanOf(scores),
    scores: (pair) => pair,
    effectOnThese: welch,
    effectOverItems: (before, after) => meanOverItems(changes(before, after)),
  });
}

/** The root of the ratio of mean variances. `logReach` gives the half-width for the log of the ratio of variances. */
function sdRatio(before: number[], after: number[], logReach: () => number): Estimate | null {
  if (meanOf(before) === 0) return null;
  const value = Math.sqrt(meanOf(after) / meanOf(before));
  const factor = value > 0 ? Math.exp(logReach() / 2) : 1;
  return factor > 1 + 1e-9 ? { value, lo: value / factor, hi: value * factor } : withoutInterval(value);
}

/** Bonett's standard errors for each side of each item, combined by the delta method. 0 if a side is too small. */
function logReachOnThese(pairs: readonly Pair<number>[], ...variances: [number[], number[]]): number {
  if (withAtLeast(FEWEST_FOR_SD_INTERVAL, pairs).length < pairs.length) return 0;
  const squaredError = (each: number[], side: number) =>
    sum(each, (v, i) => (v > 0 ? (v * logVarianceError(pairs[i]![side]!, v)) ** 2 : 0)) / sum(each) ** 2;
  return Z * Math.sqrt(sum(variances, squaredError));
}

/** The delta method for a ratio of paired means. */
function logReachOverItems(before: number[], after: number[]): number {
  const [meanBefore, meanAfter] = [meanOf(before), meanOf(after)];
  const influence = before.map((variance, i) => after[i]! / meanAfter - variance / meanBefore);
  return tCritical(before.length - 1) * Math.sqrt(sampleVariance(influence) / before.length);
}

/**
 * The effect is the other condition's SD over the baseline's. It is null if the baseline never varied, and 0 with no
 * interval if the other never did. The test stands in both cases.
 */
export function compareSpread(pairs: readonly Pair<number>[], family = 1): Comparison {
  return compare(pairs, family, {
    fewestAnswers: 2,
    figure: sampleVariance,
    scores: giniScores,
    effectOnThese: (pairs, before, after) => sdRatio(before, after, () => logReachOnThese(pairs, before, after)),
    effectOverItems: (before, after) => sdRatio(before, after, () => logReachOverItems(before, after)),
  });
}

/** Agreement over all pairs of n votes varies no more than a share of n / 2 separate pairs would (Hoeffding 1948). */
const agreementInterval = (agreement: number, votes: number) => wilson(agreement * (votes / 2), votes / 2)!;

/** The effect is the chance that two votes agree under the other condition, minus that under the baseline. */
export function compareAgreement<T>(pairs: readonly Pair<T>[], family = 1): Comparison {
  return compare(pairs, family, {
    fewestAnswers: 2,
    figure: (votes) => pairAgreement(votes)!,
    scores: agreementScores,
    effectOnThese: (pairs, before, after) =>
      average(
        pairs.map(([a, b], i) =>
          difference(agreementInterval(before[i]!, a.length), agreementInterval(after[i]!, b.length)),
        ),
      ),
    effectOverItems: (before, after) => meanOverItems(changes(before, after), [-1, 1]),
  });
}

/** The overlaps of the sets paired off at random. Unlike those of all pairs, these are independent. */
function separateOverlaps<T>(given: readonly T[][]): number[] {
  const sets = shuffled(given, seededRandom("overlap"));
  return sets.flatMap((set, i) => (i % 2 === 1 ? (meanJaccard([sets[i - 1]!, set]) ?? []) : []));
}

/** The effect is the mean Jaccard overlap of two answers' sets under the other condition, minus that under the baseline. */
export function compareOverlap<T>(pairs: readonly Pair<T[]>[], family = 1): Comparison {
  const scores = ([a, b]: Pair<T[]>): Pair<number> => [separateOverlaps(a), separateOverlaps(b)];
  const usable = pairs.filter((pair) => scores(pair).every(({ length }) => length > 0));
  return compare(usable, family, {
    fewestAnswers: 2,
    figure: (sets) => meanJaccard(sets)!,
    scores,
    effectOnThese: (pairs, before, after) => welch(pairs.map(scores), before, after),
    effectOverItems: (before, after) => meanOverItems(changes(before, after), [-1, 1]),
  });
}
