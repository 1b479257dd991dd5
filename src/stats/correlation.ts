// Correlations over the items where both sides have a value, each with its exact value without each item.
import { cumsum, sum } from "d3-array";
import { type Influenced, influenced } from "./influence.js";
import { dot } from "./matrix.js";
import { ascending, meanOf } from "./spread.js";

/** One value for each item, or null. */
export type Variable = readonly (number | null)[];

/** A column in order. Values that differ only by rounding error, as equal means may, are tied. */
interface Ranking {
  /** Each item's place among the distinct values. */
  level: number[];
  /** The items at each level. */
  ties: number[];
}

function ranking(values: readonly number[]): Ranking {
  const sorted = ascending(values);
  const tolerance = 1e-12 * Math.max(-sorted[0]!, sorted.at(-1)!);
  const levels = new Map<number, number>();
  const ties: number[] = [];
  sorted.forEach((value, i) => {
    if (i === 0 || value - sorted[i - 1]! > tolerance) ties.push(0);
    levels.set(value, ties.length - 1);
    ties[ties.length - 1]!++;
  });
  return { level: values.map((value) => levels.get(value)!), ties };
}

/** For each item, the sum of `weights` over the items above it, less that over the items below it. */
function aboveLessBelow({ level, ties }: Ranking, weights: readonly number[]): number[] {
  const totals = new Float64Array(ties.length);
  for (let i = 0; i < level.length; i++) totals[level[i]!]! += weights[i]!;
  const upTo = cumsum(totals);
  return level.map((at) => upTo.at(-1)! - 2 * upTo[at]! + totals[at]!);
}

/** For each item, the others that are ordered alike on both sides, less those ordered unlike (Fenwick 1994). */
function concordances(x: Ranking, y: Ranking): Float64Array {
  const result = new Float64Array(x.level.length);
  const byLevel = x.ties.map((): number[] => []);
  for (const [i, at] of x.level.entries()) byLevel[at]!.push(i);
  for (const sign of [1, -1]) {
    const tree = new Int32Array(y.ties.length + 1);
    const below = (level: number) => {
      let count = 0;
      for (let node = level; node > 0; node -= node & -node) count += tree[node]!;
      return count;
    };
    let passed = 0;
    for (const tied of sign > 0 ? byLevel : byLevel.toReversed()) {
      for (const i of tied) result[i]! += sign * (below(y.level[i]!) + below(y.level[i]! + 1) - passed);
      for (const i of tied) for (let node = y.level[i]! + 1; node < tree.length; node += node & -node) tree[node]!++;
      passed += tied.length;
    }
  }
  return result;
}

/** A product and the two sums of squares that scale it: over all items, or without the one at `dropped`. */
type Sums = (dropped?: number) => [product: number, xx: number, yy: number];

/** Null for under three items, or a side that is constant. */
function correlation(sumsOf: (x: number[], y: number[], ranks: [Ranking, Ranking]) => Sums) {
  return (a: Variable, b: Variable): Influenced | null => {
    const positions = [...a.keys()].filter((i) => a[i] != null && b[i] != null);
    if (positions.length < 3) return null;
    const [x, y] = [positions.map((i) => a[i]!), positions.map((i) => b[i]!)];
    const ranks: [Ranking, Ranking] = [ranking(x), ranking(y)];
    if (ranks.some(({ ties }) => ties.length < 2)) return null;
    const sums = sumsOf(x, y, ranks);
    const ratio = (dropped?: number) => {
      const [product, xx, yy] = sums(dropped);
      // Without this item a side is constant, and nothing is left of the correlation.
      return xx > 0 && yy > 0 ? product / Math.sqrt(xx * yy) : 0;
    };
    return influenced(ratio(), positions, ratio);
  };
}

function centred(values: readonly number[]): number[] {
  const centre = meanOf(values);
  return values.map((value) => value - centre);
}

export const pearsonOf = correlation((xs, ys) => {
  const [x, y] = [centred(xs), centred(ys)];
  const [xy, xx, yy] = [dot(x, y), dot(x, x), dot(y, y)];
  const weight = x.length / (x.length - 1);
  return (i) =>
    i === undefined ? [xy, xx, yy] : [xy - weight * x[i]! * y[i]!, xx - weight * x[i]! ** 2, yy - weight * y[i]! ** 2];
});

/** `of` all the items, less `of` each group of ties: over all items, or without one. */
function lessTies({ level, ties }: Ranking, of: (size: number) => number) {
  const tied = sum(ties, of);
  return (i?: number) => {
    if (i === undefined) return of(level.length) - tied;
    const own = ties[level[i]!]!;
    return of(level.length - 1) - (tied - of(own) + of(own - 1));
  };
}

/** Spearman's, with mean ranks for ties. Dropping an item moves each other rank by a half, towards it. */
export const spearmanOf = correlation((values, _, [x, y]) => {
  const ones = values.map(() => 1);
  const [r, s] = [x, y].map((side) => aboveLessBelow(side, ones).map((lead) => -lead / 2)) as [number[], number[]];
  const [rs, alike, alongX, alongY] = [dot(r, s), concordances(x, y), aboveLessBelow(x, s), aboveLessBelow(y, r)];
  const [xx, yy] = [lessTies(x, (n) => n ** 3 / 12), lessTies(y, (n) => n ** 3 / 12)];
  return (i) => [
    i === undefined ? rs : rs - r[i]! * s[i]! - (alongX[i]! + alongY[i]!) / 2 + alike[i]! / 4,
    xx(i),
    yy(i),
  ];
});

/** Kendall's tau-b. */
export const kendallOf = correlation((_x, _y, [x, y]) => {
  const alike = concordances(x, y);
  const total = sum(alike) / 2;
  const [xx, yy] = [lessTies(x, (n) => n ** 2 / 2), lessTies(y, (n) => n ** 2 / 2)];
  return (i) => [i === undefined ? total : total - alike[i]!, xx(i), yy(i)];
});
