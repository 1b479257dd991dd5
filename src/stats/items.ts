import { sum } from "d3-array";
import { allEqual, type Bounds, type Estimate, UNBOUNDED, withoutInterval } from "./estimate.js";
import { type Clusters, jackknife } from "./jackknife.js";
import { interval, type Measured } from "./measured.js";
import { wilson } from "./shares.js";
import { couldStillDiffer, meanOf, sampleVariance } from "./spread.js";

/** The mean of one value for each of one or more items, as an estimate for items like them. */
export function overItems(values: readonly number[], clusters?: Clusters): Measured {
  const n = values.length;
  if (!clusters) return { value: meanOf(values), variance: sampleVariance(values) / n, df: n - 1 };
  return jackknife(
    values.map((value) => [value, 1]),
    ([total, items]) => total! / items!,
    clusters,
  )!;
}

/**
 * The mean of one value per item, with a t-interval clipped to `bounds`. Items in a cluster count as one draw.
 *
 * Equal values would give an interval of no width. Instead, the share of items that could still differ is allowed to
 * lie at either bound. Without bounds there is then no interval.
 */
export function meanOverItems(values: readonly number[], bounds = UNBOUNDED, clusters?: Clusters): Estimate | null {
  if (values.length === 0) return null;
  const measured = overItems(values, clusters);
  const equal = allEqual(values);
  if (!equal && measured.variance > 0) return interval(measured, bounds);
  const value = equal ? values[0]! : measured.value;
  const [min, max] = bounds;
  if (measured.df === 0 || !Number.isFinite(max - min)) return withoutInterval(value);
  const unseen = couldStillDiffer(measured.df + 1)!;
  return { value, lo: value - unseen * (value - min), hi: value + unseen * (max - value) };
}

const CHANCE: Bounds = [0, 1];

/** The mean of one chance per item. Where each is 0 or 1 and the items are independent, the interval is Wilson's. */
export function chanceOverItems(chances: readonly number[], clusters?: Clusters): Estimate | null {
  const independent = !clusters?.some((cluster) => cluster != null);
  if (independent && chances.every((chance) => chance === 0 || chance === 1))
    return wilson(sum(chances), chances.length);
  return meanOverItems(chances, CHANCE, clusters);
}

/**
 * The mean of each item's share k / n. Repeats of an item are not independent, so the interval is over items.
 * With one item, or one answer per item, the answers are independent and the interval is Wilson's.
 */
export function shareOverItems(counts: readonly { k: number; n: number }[], clusters?: Clusters): Estimate | null {
  const answered = counts.filter(({ n }) => n > 0);
  if (answered.length === 1) return wilson(answered[0]!.k, answered[0]!.n);
  const shares = answered.map(({ k, n }) => k / n);
  const theirs = clusters?.filter((_, i) => counts[i]!.n > 0);
  return answered.every(({ n }) => n === 1) ? chanceOverItems(shares, theirs) : meanOverItems(shares, CHANCE, theirs);
}

/** The share that the items' parts are of their wholes, all together. The interval is by the delta method. */
export function ratioOverItems(
  all: readonly (readonly [part: number, whole: number])[],
  clusters?: Clusters,
): Estimate | null {
  const items = all.filter(([, whole]) => whole > 0);
  const total = sum(items, ([, whole]) => whole);
  const ratio = sum(items, ([part]) => part) / total;
  const even = items.every(([, whole]) => whole === items[0]![1]);
  const values = items.map(([part, whole]) =>
    even ? part / whole : ratio + ((part - ratio * whole) * items.length) / total,
  );
  return chanceOverItems(
    values,
    clusters?.filter((_, i) => all[i]![1] > 0),
  );
}
