// Figures that are no plain mean over items, such as correlations and kappa. Each comes with what dropping each item
// would do to it. Averages and differences of such figures then get a jackknife interval in linear time.
import { mean } from "d3-array";
import { isPresent } from "../base/collections.js";
import { type Estimate, withoutInterval } from "./estimate.js";
import { type Clusters, fromReplicates, membersOf } from "./jackknife.js";
import { interval, type Measured } from "./measured.js";

export interface Influenced {
  value: number;
  /** For each item that the figure uses, by its position, the change in the figure when it is left out. */
  changes: Map<number, number>;
}

/** A figure over the items at `positions`, given its value without the i-th of them. Null where it is undefined. */
export function influenced(
  value: number,
  positions: readonly number[],
  without: (i: number) => number,
): Influenced | null {
  if (!Number.isFinite(value)) return null;
  return { value, changes: new Map(positions.map((at, i) => [at, without(i) - value])) };
}

function weighted(figures: readonly Influenced[], weights: readonly number[]): Influenced {
  const total: Influenced = { value: 0, changes: new Map() };
  figures.forEach(({ value, changes }, i) => {
    total.value += weights[i]! * value;
    for (const [at, change] of changes) total.changes.set(at, (total.changes.get(at) ?? 0) + weights[i]! * change);
  });
  return total;
}

/** The mean of the figures that exist. */
export function meanFigure(figures: readonly (Influenced | null)[]): Influenced | null {
  const present = figures.filter(isPresent);
  return present.length < 2
    ? (present[0] ?? null)
    : weighted(
        present,
        present.map(() => 1 / present.length),
      );
}

/** b − a. */
export const gapBetween = (a: Influenced | null, b: Influenced | null): Influenced | null =>
  a && b && weighted([a, b], [-1, 1]);

/** Dropping a cluster is taken to add up the changes of its items, as it does for a mean. */
export function measure({ value, changes }: Influenced, clusters?: Clusters): Measured {
  const each = [...changes.values()];
  const [items, centre] = [each.length, mean(each) ?? 0];
  const groups = membersOf(items, clusters && Array.from(changes.keys(), (at) => clusters[at]));
  const replicates = groups.map(
    (members) => (members.reduce((total, i) => total + each[i]! - centre, 0) * (items - 1)) / (items - members.length),
  );
  const measured = fromReplicates(value, replicates);
  return measured.variance < 1e-20 ? { ...measured, variance: 0 } : measured;
}

/** The interval of a figure that lies between −1 and 1, made on Fisher's z scale. */
export function coefficient(figure: Influenced | null, clusters?: Clusters): Estimate | null {
  if (!figure) return null;
  const { value, variance, df } = measure(figure, clusters);
  if (Math.abs(value) > 1 - 1e-12) return withoutInterval(Math.sign(value));
  const { lo, hi } = interval({ value: Math.atanh(value), variance: variance / (1 - value ** 2) ** 2, df });
  return lo === null || hi === null ? withoutInterval(value) : { value, lo: Math.tanh(lo), hi: Math.tanh(hi) };
}
