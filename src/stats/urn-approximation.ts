import { greatest, sum } from "d3-array";
import { hypergeometric, normalTail } from "./distributions.js";
import { latticeStep, NEAR_MEAN, saddlepointTail, solveTilt } from "./saddlepoint.js";
import { canVary, mirrored, runningSums, sdOf, type Urn, without } from "./urn.js";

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

/** The chance that the sum dealt reaches `target`, by the double saddlepoint approximation (Skovgaard 1987). */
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

/** The continuity correction: half of the step in which the sum moves. */
export function halfStep(urns: readonly Urn[], tolerance: number): number {
  const gaps: number[] = [];
  for (const { values } of urns) for (const value of values) gaps.push(values[0]! - value);
  return latticeStep(gaps, tolerance) / 2;
}

/** The score furthest from its item's mean, if one of it moves the sum by more than an SD of all the rest. */
function outlier(urns: readonly Urn[], sd: number): { urn: Urn; group: number } | null {
  const ends = urns.flatMap((urn) => [0, urn.values.length - 1].map((group) => ({ urn, group })));
  const { urn, group } = greatest(ends, ({ urn, group }) => Math.abs(urn.values[group]!))!;
  const [jump, share] = [urn.values[group]! ** 2, urn.take / urn.size];
  return jump > sd ** 2 - jump * urn.counts[group]! * share * (1 - share) ? { urn, group } : null;
}

/**
 * The chance that the sum reaches `target`, where counting it all is too much. An outlier splits the distribution into
 * humps, which no smooth approximation follows, so the ways to deal the worst few are still counted.
 */
export function humpedTail(urns: readonly Urn[], target: number, tolerance: number, outliers = 3): number {
  if (target - tolerance > sum(urns, (urn) => runningSums(urn)[urn.take])) return 0;
  if (target - tolerance <= -sum(urns, (urn) => runningSums(urn)[urn.size - urn.take])) return 1;
  const sd = sdOf(urns);
  const worst = outliers > 0 ? outlier(urns, sd) : null;
  if (worst === null) {
    const edge = target - Math.max(halfStep(urns, tolerance), tolerance);
    return edge < 0 ? 1 - approximateTail(urns.map(mirrored), -edge, sd) : approximateTail(urns, edge, sd);
  }
  const { urn, group } = worst;
  const count = urn.counts[group]!;
  let tail = 0;
  for (let k = Math.max(0, urn.take + count - urn.size); k <= Math.min(count, urn.take); k++) {
    const { rest, dealt } = without(urn, group, k);
    const others = urns.map((each) => (each === urn ? rest : each)).filter(canVary);
    tail += hypergeometric(k, urn.size, count, urn.take) * humpedTail(others, target - dealt, tolerance, outliers - 1);
  }
  return tail;
}
