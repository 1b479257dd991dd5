// A judge that picks the better of two answers, asked with each of them first.
import { mean, sum } from "d3-array";
import { countIf } from "../base/collections.js";
import { disagreement, pairAgreement } from "./agreement.js";
import { type Answers, countOf, isSampled, sharesOf } from "./answers.js";
import { compareMeans } from "./compare.js";
import { type TestedChange, within } from "./comparison.js";
import { type Estimate, nearlyEqual } from "./estimate.js";
import { averageOf, mapAnswers } from "./figures.js";
import { chanceOverItems, meanOverItems, ratioOverItems } from "./items.js";
import type { Cluster, Clusters } from "./jackknife.js";
import { clustersOf, hitsOf, overPresent, type RatedItem, readable } from "./rated.js";

/** Which of the item's two answers a verdict names, whichever slot it stood in. */
export type Outcome = "a" | "b" | "tie";

/** One order's verdicts by rep, with null for an unreadable one; or their token probabilities. Empty if not asked. */
export type Verdicts = RatedItem<Outcome>["answers"];

export interface JudgedPair {
  /** With a in the first slot. */
  ab: Verdicts;
  /** With b in the first slot. */
  ba: Verdicts;
  gold?: Outcome | null;
  /** The systems that wrote a and b. */
  systems?: readonly [a: string, b: string];
  /** Pairs that answer one prompt belong to one cluster. */
  cluster?: Cluster;
}

/** One pair's figures. A tie is half a win. */
export interface PairFigures {
  /** a's share of the wins when it is first, and when it is second. */
  winFirst: number | null;
  winSecond: number | null;
  /** Their mean, or the one that exists. */
  win: number | null;
  winner: Outcome | null;
  /** What the first slot adds to a win share. This and the next two need both orders. */
  positionBias: number | null;
  /** The chance that one call in each order names the same outcome. */
  positionConsistency: number | null;
  /** How much more often calls in different orders disagree than calls in the same. Needs two runs in each. */
  orderEffect: number | null;
  /** The chance that two calls in the same order agree. Needs two runs in one. */
  agreement: number | null;
}

/** One condition's figures, averaged over its pairs. Each order of a pair counts once, however many runs it had. */
export interface PairSummary {
  /** The pairs with a verdict in both orders. With none, the figures about position are null. */
  bothOrders: number;
  winA: Estimate | null;
  tieShare: Estimate | null;
  /** The first slot's share of the verdicts that are no tie. */
  firstShare: Estimate | null;
  /** From −0.5 (always the second) to 0.5 (always the first), with its test. */
  positionBias: TestedChange;
  positionConsistency: Estimate | null;
  orderEffect: Estimate | null;
  agreement: Estimate | null;
  /** The chance that a call names gold. An unreadable one is wrong. */
  accuracy: Estimate | null;
  /** The chance that one call in each order both do. */
  accuracyBoth: Estimate | null;
}

const WIN: Record<Outcome, number> = { a: 1, tie: 0.5, b: 0 };

const outcomesOf = (answers: Verdicts) => readable({ answers });

/** a's part of the win in each readable verdict. */
export const winsOf = (verdicts: Verdicts): Answers<number> =>
  mapAnswers(outcomesOf(verdicts), (outcome) => WIN[outcome]);

/** Both orders as one cell, for `labelValidity` and `compareAccuracy`. */
export function bothOrders({ ab, ba }: JudgedPair): Verdicts {
  if (isSampled(ab) && isSampled(ba)) return [...ab, ...ba];
  const orders = [ab, ba].map((verdicts) => sharesOf(outcomesOf(verdicts))).filter(({ size }) => size > 0);
  const outcomes = new Set(orders.flatMap((shares) => [...shares.keys()]));
  return {
    calls: [new Map(Array.from(outcomes, (outcome) => [outcome, mean(orders, (shares) => shares.get(outcome) ?? 0)!]))],
  };
}

export function pairFigures({ ab, ba }: JudgedPair): PairFigures {
  const winShare = (verdicts: Verdicts) => {
    const wins = winsOf(verdicts);
    return countOf(wins) > 0 ? averageOf(wins).value : null;
  };
  const [winFirst, winSecond] = [winShare(ab), winShare(ba)];
  const win = mean([winFirst, winSecond]) ?? null;
  const orders = [outcomesOf(ab), outcomesOf(ba)] as const;
  const across = disagreement(orders);
  const repeats = orders.map(pairAgreement);
  const agreement = mean(repeats) ?? null;
  return {
    winFirst,
    winSecond,
    win,
    winner: win === null ? null : nearlyEqual(win, 0.5) ? "tie" : win > 0.5 ? "a" : "b",
    positionBias: across === null ? null : (winFirst! - winSecond!) / 2,
    positionConsistency: across === null ? null : 1 - across,
    orderEffect: repeats.includes(null) ? null : across! - (1 - agreement!),
    agreement,
  };
}

/** The effect cannot be negative, and a few pairs can hold all of it, so the upper end allows for one more of those. */
function orderEffectOver(effects: number[], clusters?: Clusters): Estimate | null {
  const found = meanOverItems(effects, [0, 1], clusters);
  if (!found) return null;
  const [value, lo, hi] = [Math.max(0, found.value), found.lo, found.hi];
  return {
    value,
    lo: lo && Math.max(0, lo),
    hi: hi === null ? null : Math.min(1, Math.max(0, hi) + 1 / effects.length),
  };
}

export function summarisePairs(pairs: readonly JudgedPair[]): PairSummary {
  const clusters = clustersOf(pairs);
  const figures = pairs.map(pairFigures);
  const over = (name: Exclude<keyof PairFigures, "winner">, how = chanceOverItems as typeof orderEffectOver) =>
    overPresent(
      figures.map((each) => each[name]),
      clusters,
      how,
    );
  const both = countIf(figures, ({ positionBias }) => positionBias !== null);

  const counted = pairs.map(({ ab, ba }) => {
    const [first, second] = [sharesOf(outcomesOf(ab)), sharesOf(outcomesOf(ba))];
    const total = (one: Outcome, other: Outcome) => (first.get(one) ?? 0) + (second.get(other) ?? 0);
    return { a: total("a", "a"), b: total("b", "b"), ties: total("tie", "tie"), firsts: total("a", "b") };
  });
  const ratio = (part: (pair: (typeof counted)[0]) => [number, number]) => ratioOverItems(counted.map(part), clusters);
  const hits = pairs.map(({ ab, ba, gold }) =>
    [ab, ba]
      .map((answers) => hitsOf({ answers, gold }))
      .filter((order) => countOf(order) > 0)
      .map((order) => averageOf(order).value),
  );
  const halfWins = (verdicts: Verdicts) => mapAnswers(winsOf(verdicts), (win) => win / 2);
  return {
    bothOrders: both,
    winA: ratio(({ a, b, ties }) => [a + ties / 2, a + b + ties]),
    tieShare: ratio(({ a, b, ties }) => [ties, a + b + ties]),
    firstShare: both > 0 ? ratio(({ a, b, firsts }) => [firsts, a + b]) : null,
    positionBias: within(
      compareMeans(
        pairs.map(({ ab, ba }) => [halfWins(ba), halfWins(ab)]),
        1,
        clusters,
      ),
      [-0.5, 0.5],
    ),
    positionConsistency: over("positionConsistency"),
    orderEffect: over("orderEffect", orderEffectOver),
    agreement: over("agreement"),
    accuracy: ratioOverItems(
      hits.map((orders) => [sum(orders), orders.length]),
      clusters,
    ),
    accuracyBoth: overPresent(
      hits.map(([ab, ba]) => (ba === undefined ? null : ab! * ba)),
      clusters,
      chanceOverItems,
    ),
  };
}
