import { sum } from "d3-array";
import { hypergeometric, normalTail } from "./distributions.js";
import { nearlyEqual } from "./estimate.js";
import { asPValue, latticeStep, NEAR_MEAN, saddlepointTail, solveTilt } from "./saddlepoint.js";
import { ascending, meanOf } from "./spread.js";

/** One item's answers under the baseline and under another condition. */
export type Pair<T> = readonly [baseline: readonly T[], other: readonly T[]];

/**
 * One item's scores, pooled, of which a permutation deals `take` to the other condition. They are centred and scaled
 * so that the sum of those dealt is the difference of the two means. `values` are distinct and descend.
 */
interface Urn {
  values: number[];
  counts: number[];
  size: number;
  take: number;
}

function urnOf([baseline, other]: Pair<number>): Urn {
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

const mirrored = (urn: Urn): Urn => ({
  ...urn,
  values: urn.values.map((value) => -value).reverse(),
  counts: urn.counts.toReversed(),
});

/** Entry i is the sum of the urn's i highest scores. */
function runningSums({ values, counts }: Urn): number[] {
  const sums = [0];
  values.forEach((value, i) => {
    for (let n = 0; n < counts[i]!; n++) sums.push(sums[sums.length - 1]! + value);
  });
  return sums;
}

/** Counting gives way to the approximation after this many branches per item, or with more distinct scores than this. */
const MOST_BRANCHES = 1500;
const MOST_DISTINCT = 200;

/**
 * The exact chance that the sum dealt reaches `target`, or null if that is too much work. It decides how many of each
 * distinct score are dealt, and drops a branch once all or none of its outcomes reach the target (Mehta and Patel 1983).
 */
function exactTail(urns: readonly Urn[], target: number): number | null {
  if (sum(urns, (urn) => urn.values.length) > MOST_DISTINCT) return null;
  const sums = urns.map(runningSums);
  // The most and least that the urns after each one can add. An urn's scores sum to zero.
  const most = urns.map((_, u) => sum(urns, ({ take }, later) => (later > u ? sums[later]![take] : 0)));
  const least = urns.map((_, u) => sum(urns, ({ size, take }, later) => (later > u ? -sums[later]![size - take]! : 0)));
  let budget = MOST_BRANCHES * urns.length;

  function reach(u: number, group: number, passed: number, take: number, needed: number): number {
    const { values, counts, size } = urns[u]!;
    const running = sums[u]!;
    if (--budget < 0 || running[passed + take]! - running[passed]! + most[u]! < needed) return 0;
    if (running[size]! - running[size - take]! + least[u]! >= needed) return 1;
    if (group === values.length) return u + 1 < urns.length ? reach(u + 1, 0, 0, urns[u + 1]!.take, needed) : 0;
    const count = counts[group]!;
    const left = size - passed;
    let chance = 0;
    // Dealing fewer of the highest score can only lower the sum, so the first hopeless branch ends the search.
    for (let k = Math.min(count, take); k >= Math.max(0, take + count - left); k--) {
      const onward = reach(u, group + 1, passed + count, take - k, needed - k * values[group]!);
      if (onward === 0) break;
      chance += onward * hypergeometric(k, left, count, take);
    }
    return chance;
  }

  const tail = reach(0, 0, 0, urns[0]!.take, target);
  return budget < 0 ? null : tail;
}

/** Each score dealt independently, at log-odds `offset + t · score`, with the offset that deals `take` on average. */
function tiltUrn({ values, counts, size, take }: Urn, t: number) {
  const even = Math.log(take / (size - take));
  let [lo, hi, offset] = [even - t * values[0]!, even - t * values.at(-1)!, even];
  for (let step = 0; ; step++) {
    let dealt = 0;
    let mean = 0;
    let weight = 0;
    let first = 0;
    let second = 0;
    for (let i = 0; i < values.length; i++) {
      const value = values[i]!;
      const chance = 1 / (1 + Math.exp(-offset - t * value));
      const w = counts[i]! * chance * (1 - chance);
      dealt += counts[i]! * chance;
      mean += counts[i]! * chance * value;
      weight += w;
      first += w * value;
      second += w * value * value;
    }
    if (step === 60 || Math.abs(dealt - take) < 1e-9) {
      return { offset, weight, mean, variance: weight > 0 ? Math.max(0, second - (first * first) / weight) : 0 };
    }
    if (dealt < take) lo = offset;
    else hi = offset;
    const next = offset + (take - dealt) / weight;
    offset = next > lo && next < hi ? next : (lo + hi) / 2;
  }
}

const softplus = (x: number) => Math.max(x, 0) + Math.log1p(Math.exp(-Math.abs(x)));

/** The same chance by the double saddlepoint approximation (Skovgaard 1987). */
function approximateTail(urns: readonly Urn[], target: number, sd: number): number {
  if (target < NEAR_MEAN * sd) return normalTail(target / sd);
  let tilts: ReturnType<typeof tiltUrn>[] = [];
  const totals = () => ({ mean: sum(tilts, (urn) => urn.mean), variance: sum(tilts, (urn) => urn.variance) });
  const t = solveTilt(target, target / sd ** 2, (t) => {
    tilts = urns.map((urn) => tiltUrn(urn, t));
    return totals();
  });
  let halfDeviance = t * target;
  let information = totals().variance;
  urns.forEach(({ values, counts, size, take }, u) => {
    const { offset, weight } = tilts[u]!;
    const share = take / size;
    halfDeviance += take * (offset - Math.log(share)) - (size - take) * Math.log(1 - share);
    halfDeviance -= sum(values, (value, i) => counts[i]! * softplus(offset + t * value));
    information *= weight / (take * (1 - share));
  });
  return saddlepointTail(Math.sqrt(2 * halfDeviance), t * Math.sqrt(information));
}

function varianceOf({ values, counts, size, take }: Urn): number {
  return (sum(values, (value, i) => counts[i]! * value ** 2) * take * (size - take)) / (size * (size - 1));
}

/** The continuity correction: half of the step in which the sum moves. */
function halfStep(urns: readonly Urn[], tolerance: number): number {
  const gaps: number[] = [];
  for (const { values } of urns) for (const value of values) gaps.push(values[0]! - value);
  return latticeStep(gaps, tolerance) / 2;
}

/** An upper bound on the different tallies that a permutation can deal. */
const outcomes = (urns: readonly Urn[]) =>
  urns.reduce((all, { counts }) => counts.reduce((product, count) => product * (count + 1), all), 1);

const MOST_OUTCOMES = 300_000;

/** Beyond this the sum is close to normal, while the saddlepoint's error builds up with each small item. */
const MANY_ITEMS = 20;

function twoSided(urns: readonly Urn[], observed: number): number {
  const sd = Math.sqrt(sum(urns, varianceOf));
  const tolerance = 1e-8 * sd;
  if (observed <= tolerance) return 1;
  if (urns.length > MANY_ITEMS) return asPValue(2 * normalTail((observed - halfStep(urns, tolerance)) / sd));
  // Far out in the tail nearly every branch is dropped, so counting is worth a try however many outcomes there are.
  const countable = observed > 3 * sd || outcomes(urns) <= MOST_OUTCOMES * urns.length ** 3;
  const upperTail = (urns: readonly Urn[]) => {
    const exact = countable ? exactTail(urns, observed - tolerance) : null;
    if (exact !== null) return exact;
    if (observed - tolerance > sum(urns, (urn) => runningSums(urn)[urn.take])) return 0;
    return approximateTail(urns, observed - halfStep(urns, tolerance), sd);
  };
  const symmetric = urns.every(({ size, take }) => size === 2 * take);
  return asPValue(symmetric ? 2 * upperTail(urns) : upperTail(urns) + upperTail(urns.map(mirrored)));
}

/**
 * The two-sided p-value for the sum over items of the difference of means, when each item's scores are dealt to the
 * two conditions at random (Pitman 1937). Every side must have a score.
 */
export function permutationTest(pairs: readonly Pair<number>[]): number {
  const urns = pairs.map(urnOf).filter((urn) => urn.values.length > 1);
  if (urns.length === 0) return 1;
  const observed = Math.abs(sum(pairs, ([baseline, other]) => meanOf(other) - meanOf(baseline)));
  return twoSided(urns, observed);
}
