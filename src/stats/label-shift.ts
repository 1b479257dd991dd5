import { mean, sum } from "d3-array";
import { type AnswerPair, asSides } from "./answers.js";
import {
  comparison,
  generalises,
  isTestable,
  nothingToCompare,
  type TestedChange,
  type TestResult,
  withAtLeast,
} from "./comparison.js";
import { contingencyTest, type LabelTable, labelTable } from "./contingency.js";
import { hypergeometric, normalTail } from "./distributions.js";
import { average, type Bounded, change, clamp, difference } from "./estimate.js";
import { meanOverItems } from "./items.js";
import { type Clusters, sumByCluster } from "./jackknife.js";
import { memo } from "./memo.js";
import { wilson } from "./shares.js";
import { signFlipTail, signFlipTest } from "./sign-flip.js";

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
function driftTests<T>(tables: readonly LabelTable<T>[], family: number, clusters?: Clusters): number[] {
  const drifts = new Map<T, { gains: number[]; clusters: Clusters[number][]; variance: number; balanced: boolean }>();
  for (const [i, table] of tables.entries()) {
    const { labels, size, take } = table;
    for (const { label, both, other } of labels) {
      const drift = drifts.get(label) ?? { gains: [], clusters: [], variance: 0, balanced: true };
      drifts.set(label, drift);
      drift.gains.push(gain(other, both, table));
      drift.clusters.push(clusters?.[i]);
      drift.variance += (both * (size - both)) / (take * (size - take) * (size - 1));
      drift.balanced &&= size === 2 * take;
    }
  }
  // Of two labels, one's gain is the other's loss.
  const tested = [...drifts.values()]
    .slice(drifts.size === 2 ? 1 : 0)
    .map((drift) => ({ ...drift, gains: sumByCluster(drift.gains, drift.clusters) }))
    .filter(({ gains }) => generalises(gains, family));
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
export function compareLabels<T>(all: readonly AnswerPair<T>[], family = 1, allClusters?: Clusters): TestedChange {
  const { pairs, clusters } = withAtLeast(1, all, allClusters);
  const items = pairs.length;
  if (items === 0) return nothingToCompare(0);
  const sides = pairs.map(asSides);
  const tables = sides.map(labelTable);
  const distances = tables.map(distance);
  const noise = tables.map(chanceDistance);

  const { value, lo, hi } = average(distances);
  // With one item and two labels this is a plain difference of shares, and its interval needs no allowance.
  const allowance = items === 1 && tables[0]!.labels.length <= 2 ? 0 : mean(noise)!;
  const these: TestResult = {
    effect: { value, lo: Math.max(0, lo - allowance), hi: Math.min(1, hi) },
    p: isTestable(sides) ? contingencyTest(tables) : null,
  };

  const excess = distances.map(({ value }, i) => change(noise[i]!, value));
  const drifts = items > 1 ? driftTests(tables, family, clusters) : [];
  const tests = drifts.length > 0 ? [bonferroni(drifts)] : [];
  const excesses = sumByCluster(excess, clusters);
  // An item's excess has mean zero under no shift, but is not symmetric, so the permutation test must agree.
  if (generalises(excesses, family)) tests.push(Math.max(signFlipTail(excesses), these.p!));
  if (tests.length === 0) return comparison({ these, items, noEffect: 0, limitedBy: "runs" });
  const effect = {
    value,
    lo: clamp(meanOverItems(excess, [-1, 1], clusters)!.lo ?? 0, 0, value),
    hi:
      meanOverItems(
        distances.map((d) => d.value),
        [0, 1],
        clusters,
      )!.hi ?? 1,
  };
  const limitedBy = mean(noise)! > value / 2 ? "runs" : "items";
  return comparison({ these, overItems: { effect, p: bonferroni(tests) }, items, noEffect: 0, limitedBy });
}
