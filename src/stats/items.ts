import { deviation, mean, sum } from "d3-array";
import { tCritical } from "./distributions.js";
import { allEqual, clamp, type Estimate, withoutInterval } from "./estimate.js";
import { wilson } from "./shares.js";
import { couldStillDiffer } from "./spread.js";

/**
 * The mean of one value per item, with a t-interval clipped to `bounds`.
 *
 * Equal values would give an interval of no width. Instead, the share of items that could still differ is allowed to
 * lie at either bound. Without bounds there is then no interval.
 */
export function meanOverItems(values: readonly number[], bounds?: readonly [number, number]): Estimate | null {
  const n = values.length;
  if (n === 0) return null;
  const [min, max] = bounds ?? [-Infinity, Infinity];
  if (allEqual(values)) {
    const value = values[0]!;
    if (n === 1 || !Number.isFinite(max - min)) return withoutInterval(value);
    const unseen = couldStillDiffer(n)!;
    return { value, lo: value - unseen * (value - min), hi: value + unseen * (max - value) };
  }
  const value = mean(values)!;
  const reach = (tCritical(n - 1) * deviation(values)!) / Math.sqrt(n);
  return { value, lo: clamp(value - reach, min, max), hi: clamp(value + reach, min, max) };
}

/**
 * The mean of each item's share k / n. Repeats of an item are not independent, so the interval is over items.
 * With one item, or one answer per item, the answers are independent and the interval is Wilson's.
 */
export function shareOverItems(counts: readonly { k: number; n: number }[]): Estimate | null {
  const answered = counts.filter(({ n }) => n > 0);
  const total = sum(answered, ({ n }) => n);
  if (answered.length === 1 || answered.length === total) {
    const hits = sum(answered, ({ k }) => k);
    return wilson(hits, total);
  }
  const shares = answered.map(({ k, n }) => k / n);
  return meanOverItems(shares, [0, 1]);
}
