import { sum } from "d3-array";
import { hypergeometric, normalTail } from "./distributions.js";
import { asPValue } from "./saddlepoint.js";
import { meanOf } from "./spread.js";
import { canVary, mirrored, runningSums, type Sides, sdOf, type Urn, urnOf } from "./urn.js";
import { halfStep, humpedTail } from "./urn-approximation.js";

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

/** An upper bound on the different tallies that a permutation can deal. */
const outcomes = (urns: readonly Urn[]) =>
  urns.reduce((all, { counts }) => counts.reduce((product, count) => product * (count + 1), all), 1);

const MOST_OUTCOMES = 300_000;

/** Beyond this the sum is close to normal, while the saddlepoint's error builds up with each small item. */
const MANY_ITEMS = 20;

function twoSided(urns: readonly Urn[], observed: number): number {
  const sd = sdOf(urns);
  const tolerance = 1e-8 * sd;
  if (observed <= tolerance) return 1;
  if (urns.length > MANY_ITEMS) return asPValue(2 * normalTail((observed - halfStep(urns, tolerance)) / sd));
  // Far out in the tail nearly every branch is dropped, so counting is worth a try however many outcomes there are.
  const countable = observed > 3 * sd || outcomes(urns) <= MOST_OUTCOMES * urns.length ** 3;
  const upperTail = (urns: readonly Urn[]) =>
    (countable ? exactTail(urns, observed - tolerance) : null) ?? humpedTail(urns, observed, tolerance);
  const symmetric = urns.every(({ size, take }) => size === 2 * take);
  return asPValue(symmetric ? 2 * upperTail(urns) : upperTail(urns) + upperTail(urns.map(mirrored)));
}

/**
 * The two-sided p-value for the sum over items of the difference of means, when each item's scores are dealt to the
 * two conditions at random (Pitman 1937). Every side must have a score.
 */
export function permutationTest(pairs: readonly Sides<number>[]): number {
  const urns = pairs.map(urnOf).filter(canVary);
  if (urns.length === 0) return 1;
  const observed = Math.abs(sum(pairs, ([baseline, other]) => meanOf(other) - meanOf(baseline)));
  return twoSided(urns, observed);
}
