import { sum } from "d3-array";
import { nearlyEqual } from "./estimate.js";
import { ascending, meanOf } from "./spread.js";

/** One item's sampled answers under the baseline and under another condition. */
export type Sides<T> = readonly [baseline: readonly T[], other: readonly T[]];

/**
 * One item's scores, pooled, of which a permutation deals `take` to the other condition. They are centred and scaled
 * so that the sum of those dealt is the difference of the two means. `values` are distinct and descend.
 */
export interface Urn {
  values: number[];
  counts: number[];
  size: number;
  take: number;
}

export function urnOf([baseline, other]: Sides<number>): Urn {
  const pooled = ascending(baseline.concat(other));
  const centre = meanOf(pooled);
  const scale = 1 / baseline.length + 1 / other.length;
  const urn: Urn = { values: [], counts: [], size: pooled.length, take: other.length };
  for (let i = pooled.length - 1; i >= 0; i--) {
    if (i < pooled.length - 1 && nearlyEqual(pooled[i]!, pooled[i + 1]!)) urn.counts[urn.counts.length - 1]!++;
    else {
      urn.values.push((pooled[i]! - centre) * scale);
      urn.counts.push(1);
    }
  }
  return urn;
}

export const mirrored = (urn: Urn): Urn => ({
  ...urn,
  values: urn.values.map((value) => -value).reverse(),
  counts: urn.counts.toReversed(),
});

/** Entry i is the sum of the urn's i highest scores. */
export function runningSums({ values, counts }: Urn): number[] {
  const sums = [0];
  values.forEach((value, i) => {
    for (let n = 0; n < counts[i]!; n++) sums.push(sums[sums.length - 1]! + value);
  });
  return sums;
}

function varianceOf({ values, counts, size, take }: Urn): number {
  return (sum(values, (value, i) => counts[i]! * value ** 2) * take * (size - take)) / (size * (size - 1));
}

export const sdOf = (urns: readonly Urn[]) => Math.sqrt(sum(urns, varianceOf));

/** The urn without one of its scores, centred again, once `k` of that score have been dealt. */
export function without(urn: Urn, group: number, k: number): { rest: Urn; dealt: number } {
  const [value, count] = [urn.values[group]!, urn.counts[group]!];
  const [size, take] = [urn.size - count, urn.take - k];
  const centre = (-value * count) / size;
  const values = urn.values.toSpliced(group, 1).map((each) => each - centre);
  return { rest: { values, counts: urn.counts.toSpliced(group, 1), size, take }, dealt: k * value + take * centre };
}

export const canVary = ({ values, size, take }: Urn) => values.length > 1 && take > 0 && take < size;
