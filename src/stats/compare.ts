import { mean, sum } from "d3-array";
import { pairAgreement } from "./agreement.js";
import { agreementScores, giniScores } from "./centring.js";
import { contingencyTest, type LabelTable, labelTable } from "./contingency.js";
import { hypergeometric, normalTail, tCritical, Z } from "./distributions.js";
import { average, type Bounded, clamp, difference, type Estimate, nearlyEqual, withoutInterval } from "./estimate.js";
import { meanOverItems } from "./items.js";
import { memo } from "./memo.js";
import { permutationTest } from "./permutation.js";
import { wilson } from "./shares.js";
import { signFlipTail, signFlipTest } from "./sign-flip.js";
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

const nothingToCompare = (): Comparison => ({ effect: null, p: null, items: 0, scope: "these items" });

/** The sign-flip test needs this many items that differ to reach 5%: 2 / 2⁶ is 3.1%. */
const FEWEST_ITEMS = 6;

const generalises = (differences: readonly number[]) => differences.filter((d) => d !== 0).length >= FEWEST_ITEMS;

const withAtLeast = <T>(answers: number, pairs: readonly Pair<T>[]) =>
  pairs.filter(([baseline, other]) => baseline.length >= answers && other.length >= answers);

const change = (before: number, after: number) => (nearlyEqual(before, after) ? 0 : after - before);

/** How to compare one figure between conditions. */
interface Method<T> {
  fewestAnswers: number;
  figure(answers: readonly T[]): number;
  /** A score for each answer, such that the difference of mean scores measures the change in the figure. */
  scores(pair: Pair<T>): Pair<number>;
  effectOnThese(pairs: readonly Pair<T>[], before: number[], after: number[]): Estimate | null;
  effectOverItems(before: number[], after: number[]): Estimate | null;
}

function compare<T>(all: readonly Pair<T>[], method: Method<T>): Comparison {
  const pairs = withAtLeast(method.fewestAnswers, all);
  const items = pairs.length;
  if (items === 0) return nothingToCompare();
  const before = pairs.map(([baseline]) => method.figure(baseline));
  const after = pairs.map(([, other]) => method.figure(other));
  const differences = changes(before, after);
  if (generalises(differences)) {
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
const isTestable = <T>(pairs: readonly Pair<T>[]) => pairs.length > 1 || pairs[0]![0].length + pairs[0]![1].length > 2;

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
export function compareMeans(pairs: readonly Pair<number>[]): Comparison {
  return compare(pairs, {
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
export function compareSpread(pairs: readonly Pair<number>[]): Comparison {
  return compare(pairs, {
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
export function compareAgreement<T>(pairs: readonly Pair<T>[]): Comparison {
  return compare(pairs, {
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

/** A label's share under the other condition minus its share under the baseline. */
const gain = (k: number, both: number, { size, take }: LabelTable) => change((both - k) / (size - take), k / take);

/** The total variation distance, as the gain of the labels that gained, with Newcombe's interval for that gain. */
function distance(table: LabelTable): Bounded {
  const gainers = table.labels.filter(({ both, other }) => gain(other, both, table) > 0);
  const after = sum(gainers, ({ other }) => other);
  const before = sum(gainers, ({ both }) => both) - after;
  if (gainers.length > 0) return difference(wilson(before, table.size - table.take)!, wilson(after, table.take)!);
  // Nothing moved. The commonest label bounds how much could have.
  const top = table.labels.reduce((a, b) => (b.both > a.both ? b : a));
  const { lo, hi } = difference(wilson(top.both - top.other, table.size - table.take)!, wilson(top.other, table.take)!);
  return { value: 0, lo: 0, hi: Math.max(hi, -lo) };
}

const chanceGains = memo<number>();

/** The mean distance when the votes are dealt to the two conditions at random. */
function chanceDistance(table: LabelTable): number {
  const { size, take } = table;
  return sum(table.labels, ({ both }) =>
    chanceGains(`${both} ${size} ${take}`, () => {
      let expected = 0;
      for (let k = Math.max(0, take + both - size); k <= Math.min(both, take); k++) {
        expected += Math.max(0, gain(k, both, table)) * hypergeometric(k, size, both, take);
      }
      return expected;
    }),
  );
}

/** One p-value for each label that changed on enough items, for its gaining or losing over them all. */
function driftTests<T>(tables: readonly LabelTable<T>[]): number[] {
  const drifts = new Map<T, { gains: number[]; variance: number; balanced: boolean }>();
  for (const table of tables) {
    const { labels, size, take } = table;
    for (const { label, both, other } of labels) {
      const drift = drifts.get(label) ?? { gains: [], variance: 0, balanced: true };
      drifts.set(label, drift);
      drift.gains.push(gain(other, both, table));
      drift.variance += (both * (size - both)) / (take * (size - take) * (size - 1));
      drift.balanced &&= size === 2 * take;
    }
  }
  // Of two labels, one's gain is the other's loss.
  const tested = [...drifts.values()].slice(drifts.size === 2 ? 1 : 0).filter(({ gains }) => generalises(gains));
  // A rare label turns up mostly on the larger side, so with unequal sides its permutation variance must agree.
  return tested.map(({ gains, variance, balanced }) =>
    Math.max(signFlipTest(gains), balanced ? 0 : 2 * normalTail(Math.abs(sum(gains)) / Math.sqrt(variance))),
  );
}

const bonferroni = (ps: number[]) => Math.min(1, ps.length * ps.reduce((a, b) => Math.min(a, b), 1));

/**
 * The effect is the total variation distance between the two conditions' label shares, averaged over items: the share
 * of votes that would have to move. Noise alone makes it positive, so the interval's lower end allows for that.
 *
 * Over many items two kinds of shift are tested: items moving further than chance, each in its own direction, and a
 * label gaining or losing overall.
 */
export function compareLabels<T>(pairs: readonly Pair<T>[]): Comparison {
  const usable = withAtLeast(1, pairs);
  const tables = usable.map(labelTable);
  const items = tables.length;
  if (items === 0) return nothingToCompare();
  const distances = tables.map(distance);
  const noise = tables.map(chanceDistance);
  const excess = distances.map(({ value }, i) => change(noise[i]!, value));
  const drifts = items < FEWEST_ITEMS ? [] : driftTests(tables);
  const tests = drifts.length > 0 ? [bonferroni(drifts)] : [];
  // An item's excess has mean zero under no shift, but is not symmetric, so the permutation test must agree.
  if (generalises(excess)) tests.push(Math.max(signFlipTail(excess), contingencyTest(tables)));
  if (tests.length > 0) {
    const { value, hi } = meanOverItems(
      distances.map((d) => d.value),
      [0, 1],
    )!;
    const lo = clamp(meanOverItems(excess, [-1, 1])!.lo!, 0, value);
    return { effect: { value, lo, hi }, p: bonferroni(tests), items, scope: "items like these" };
  }
  const { value, lo, hi } = average(distances);
  // With one item and two labels this is a plain difference of shares, and its interval needs no allowance.
  const allowance = items === 1 && tables[0]!.labels.length <= 2 ? 0 : mean(noise)!;
  const effect = { value, lo: Math.max(0, lo - allowance), hi: Math.min(1, hi) };
  return { effect, p: isTestable(usable) ? contingencyTest(tables) : null, items, scope: "these items" };
}
