import { sum } from "d3-array";
import { gammaTail, hypergeometric } from "./distributions.js";
import { memo } from "./memo.js";
import { asPValue } from "./saddlepoint.js";
import { countEach } from "./shares.js";
import type { Sides } from "./urn.js";

/** One item's votes under two conditions: per label, the count in both and in the other condition alone. */
export interface LabelTable<T = unknown> {
  labels: { label: T; both: number; other: number }[];
  size: number;
  take: number;
}

export function labelTable<T>([baseline, other]: Sides<T>): LabelTable<T> {
  const inOther = countEach(other);
  const pooled = countEach(baseline.concat(other));
  const labels = Array.from(pooled, ([label, both]) => ({ label, both, other: inOther.get(label) ?? 0 }));
  return { labels, size: baseline.length + other.length, take: other.length };
}

/** One label's term in Pearson's chi-squared, if `k` of its `both` votes are in the other condition. */
const term = (k: number, both: number, { size, take }: LabelTable) =>
  (k * size - both * take) ** 2 / (both * take * (size - take));

const chiSquared = (table: LabelTable) => sum(table.labels, ({ both, other }) => term(other, both, table));

/** The exact mean and variance of chi-squared over all permutations (Haldane 1940; Dawson 1954). */
function moments({ labels, size: n, take }: LabelTable): { mean: number; variance: number } {
  const c = labels.length;
  const mean = (n * (c - 1)) / (n - 1);
  // The formula divides by n − 3. Three votes for two labels give 3 or ¾; smaller tables cannot vary.
  if (n <= 3) return { mean, variance: n === 3 && c === 2 ? 9 / 8 : 0 };
  const [rows, columns] = [(n - 2) / (n - 1), ((c - 1) * (n - c)) / (n - 1)];
  const rowImbalance = (n * (1 / take + 1 / (n - take)) - 4) / (n - 2);
  const columnImbalance = (n * sum(labels, ({ both }) => 1 / both) - c * c) / (n - 2);
  const variance =
    ((2 * n) / (n - 3)) * (rows - rowImbalance) * (columns - columnImbalance) +
    ((n * n) / (n - 1)) * rowImbalance * columnImbalance;
  return { mean, variance };
}

/** Counting gives way to the approximation after this many steps for one item, or with more items than this. */
const MOST_STEPS = 1500;
const MOST_ITEMS = 5;

/** Whether counting has a chance. Labels with one vote hardly branch, and the commonest takes whatever is left. */
function isSmall({ labels }: LabelTable): boolean {
  const branches = labels.map(({ both }) => (both > 1 ? both + 1 : 1)).sort((a, b) => b - a);
  return branches.slice(1).reduce((product, each) => product * each, 1) <= (MOST_STEPS / 10) * labels.length;
}

type Distribution = Map<number, number>;

/** Sums are kept as whole multiples of this, so that equal ones merge. */
const GRAIN = 2 ** -22;
const grains = (value: number) => Math.round(value / GRAIN);

/** The exact chance that the summed chi-squared reaches `least` grains, or null if that is too much work. */
function exactTail(tables: readonly LabelTable[], least: number): number | null {
  let budget = MOST_STEPS * tables.length ** 2;
  let sums: Distribution = new Map([[0, 1]]);
  for (const table of tables) {
    // For each number of votes still to be dealt to the other condition, the distribution of the sum so far.
    let states = new Map([[table.take, sums]]);
    let left = table.size;
    for (const both of table.labels.map((label) => label.both).sort((a, b) => a - b)) {
      const next = new Map<number, Distribution>();
      for (const [take, before] of states) {
        const [fewest, most] = [Math.max(0, take + both - left), Math.min(both, take)];
        budget -= before.size * (most - fewest + 1);
        if (budget < 0) return null;
        for (let k = fewest; k <= most; k++) {
          const after = next.get(take - k) ?? new Map<number, number>();
          next.set(take - k, after);
          const [added, chance] = [grains(term(k, both, table)), hypergeometric(k, left, both, take)];
          for (const [value, p] of before) after.set(value + added, (after.get(value + added) ?? 0) + p * chance);
        }
      }
      states = next;
      left -= both;
    }
    sums = states.get(0)!;
  }
  return sum(sums, ([value, p]) => (value >= least ? p : 0));
}

const exactTails = memo<number | null>();

/** What decides the test: the labels' names and order do not. */
const keyOf = ({ labels, take }: LabelTable) => `${take}:${labels.map(({ both }) => both).sort()}`;

/**
 * The p-value for Pearson's chi-squared, summed over items, when each item's votes are dealt to the two conditions at
 * random. Where counting is too much work, a gamma distribution with the exact mean and variance stands in.
 */
export function contingencyTest(tables: readonly LabelTable[]): number {
  const varying = tables.filter((table) => table.labels.length > 1 && moments(table).variance > 1e-9);
  const observed = sum(varying, chiSquared);
  const countable = varying.length <= MOST_ITEMS && varying.every(isSmall);
  const least = grains(observed - 1e-4);
  const exact = countable
    ? exactTails(`${least} ${varying.map(keyOf).join(" ")}`, () => exactTail(varying, least))
    : null;
  if (exact !== null) return asPValue(exact);
  const each = varying.map(moments);
  const [mean, variance] = [sum(each, (m) => m.mean), sum(each, (m) => m.variance)];
  return asPValue(gammaTail((observed * mean) / variance, (mean * mean) / variance));
}
