import { mean, sum } from "d3-array";
import { type Comparison, change, generalises, isTestable, nothingToCompare, withAtLeast } from "./compare.js";
import { contingencyTest, type LabelTable, labelTable } from "./contingency.js";
import { hypergeometric, normalTail } from "./distributions.js";
import { average, type Bounded, clamp, difference } from "./estimate.js";
import { meanOverItems } from "./items.js";
import { memo } from "./memo.js";
import { wilson } from "./shares.js";
import { signFlipTail, signFlipTest } from "./sign-flip.js";
import type { Pair } from "./urn.js";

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
function driftTests<T>(tables: readonly LabelTable<T>[], family: number): number[] {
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
  const tested = [...drifts.values()]
    .slice(drifts.size === 2 ? 1 : 0)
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
export function compareLabels<T>(pairs: readonly Pair<T>[], family = 1): Comparison {
  const usable = withAtLeast(1, pairs);
  const tables = usable.map(labelTable);
  const items = tables.length;
  if (items === 0) return nothingToCompare();
  const distances = tables.map(distance);
  const noise = tables.map(chanceDistance);
  const excess = distances.map(({ value }, i) => change(noise[i]!, value));
  const drifts = items > 1 ? driftTests(tables, family) : [];
  const tests = drifts.length > 0 ? [bonferroni(drifts)] : [];
  // An item's excess has mean zero under no shift, but is not symmetric, so the permutation test must agree.
  if (generalises(excess, family)) tests.push(Math.max(signFlipTail(excess), contingencyTest(tables)));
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
