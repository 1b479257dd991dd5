// Items that people have rated: what the figures for scores and for labels share.
import { mean, quantile } from "d3-array";
import { isPresent } from "../base/collections.js";
import { type AnswerPair, type Answers, type Distribution, isSampled } from "./answers.js";
import { compareMeans } from "./compare.js";
import { type TestedChange, within } from "./comparison.js";
import type { Bounds, Estimate } from "./estimate.js";
import { mapAnswers } from "./figures.js";
import { meanOverItems } from "./items.js";
import type { Cluster, Clusters } from "./jackknife.js";
import { tally } from "./shares.js";
import { QUORUM } from "./vote-curves.js";

/** One item under one condition. Labels are equal only if they are identical. */
export interface RatedItem<T> {
  /** By rep, with null for an unreadable answer and no entry for a failed call; or token probabilities. */
  answers: readonly (T | null)[] | Distribution<T>;
  /** By default the mean of the ratings, or the label that more than half of them give. */
  gold?: T | null;
  /** By rater, in the same order for every item, with null for a blank. */
  ratings?: readonly (T | null)[];
  cluster?: Cluster;
}

/** The judge beside the raters, on one measure. The figures are null unless some items have two raters. */
export interface AgainstRaters {
  /** The measure between different raters. A judge can do better. */
  ceiling: Estimate | null;
  /** A single call of the judge in a rater's place. */
  one: Estimate | null;
  /** The mean or majority of all its calls in a rater's place. */
  all: Estimate | null;
  /** `one` less the ceiling, on the items that have both. */
  gapOne: Estimate | null;
  gapAll: Estimate | null;
}

export const ratingsOf = <T>({ ratings = [] }: Pick<RatedItem<T>, "ratings">): T[] => ratings.filter(isPresent);

export const goldScore = (item: Omit<RatedItem<number>, "answers">): number | null =>
  item.gold ?? mean(ratingsOf(item)) ?? null;

export function goldLabel<T>(item: Omit<RatedItem<T>, "answers">): T | null {
  if (isPresent(item.gold)) return item.gold;
  const ratings = ratingsOf(item);
  const [commonest] = tally(ratings);
  return commonest && commonest[1] > ratings.length / 2 ? commonest[0] : null;
}

export const readable = <T>({ answers }: RatedItem<T>): Answers<T> =>
  isSampled(answers) ? answers.filter(isPresent) : (answers as Distribution<T>);

export function clustersOf(items: readonly { cluster?: Cluster }[]): Clusters | undefined {
  return items.some(({ cluster }) => isPresent(cluster)) ? items.map(({ cluster }) => cluster) : undefined;
}

/** The runs that nearly all the sampled items have. Undefined if none is sampled. */
export function usualRuns<T>(items: readonly RatedItem<T>[]): number | undefined {
  const runs = quantile(items, 1 - QUORUM, ({ answers }) => (isSampled(answers) && answers.length) || undefined);
  return runs && Math.floor(runs);
}

/** One value for each item, or none. */
export type PerItem = readonly (number | null | undefined)[];

/** `over`, on the items that have a value. */
export function overPresent(
  values: PerItem,
  clusters: Clusters | undefined,
  over: (values: number[], clusters?: Clusters) => Estimate | null,
): Estimate | null {
  return over(
    values.filter(isPresent),
    clusters?.filter((_, i) => isPresent(values[i])),
  );
}

export const meanWithin = (bounds: Bounds) => (values: number[], clusters?: Clusters) =>
  meanOverItems(values, bounds, clusters);

/** The mean of `measure` over the pairs of different ratings. */
export function betweenRaters<T>(ratings: readonly T[], measure: (a: T, b: T) => number): number | undefined {
  return mean(ratings.flatMap((a, i) => ratings.slice(0, i).map((b) => measure(a, b))));
}

/** From each item's mean match or error: between its raters, and of the judge against each of them. */
export function againstRaters(
  { ceiling, one, all }: Record<"ceiling" | "one" | "all", PerItem>,
  [min, max]: Bounds,
  clusters?: Clusters,
): AgainstRaters {
  const level = (values: PerItem) => overPresent(values, clusters, meanWithin([min, max]));
  const gap = (judge: PerItem) =>
    overPresent(
      judge.map((value, i) => (isPresent(value) && isPresent(ceiling[i]) ? value - ceiling[i] : null)),
      clusters,
      meanWithin([min - max, max - min]),
    );
  return { ceiling: level(ceiling), one: level(one), all: level(all), gapOne: gap(one), gapAll: gap(all) };
}

/** Each readable score's distance from gold. Empty without gold. */
export function errorsOf(item: RatedItem<number>): Answers<number> {
  const gold = goldScore(item);
  return gold === null ? [] : mapAnswers(readable(item), (score) => Math.abs(score - gold));
}

/** 1 for each answer that is the gold label, and 0 for any other or an unreadable one. Empty without gold. */
export function hitsOf<T>(item: RatedItem<T>): Answers<number> {
  const gold = goldLabel(item);
  return gold === null ? [] : mapAnswers<T | null, number>(item.answers, (label) => Number(label === gold));
}

/** One item under the baseline and under another condition. */
export type RatedPair<T> = readonly [baseline: RatedItem<T>, other: RatedItem<T>];

function compareOn<T>(
  scoresOf: (item: RatedItem<T>) => Answers<number>,
  pairs: readonly RatedPair<T>[],
  family: number,
) {
  const scores = pairs.map(([a, b]): AnswerPair<number> => [scoresOf(a), scoresOf(b)]);
  return compareMeans(scores, family, clustersOf(pairs.map(([baseline]) => baseline)));
}

/** The change in a single call's mean distance from gold. Below zero, the other condition is closer. */
export const compareErrors = (pairs: readonly RatedPair<number>[], family = 1): TestedChange =>
  compareOn(errorsOf, pairs, family);

/** The change in a single call's chance of being right. An unreadable answer is wrong. */
export const compareAccuracy = <T>(pairs: readonly RatedPair<T>[], family = 1): TestedChange =>
  within(compareOn(hitsOf, pairs, family), [-1, 1]);
