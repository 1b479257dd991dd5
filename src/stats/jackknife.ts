// Uncertainty over items that come in clusters, by dropping one cluster at a time (Quenouille 1956, Tukey 1958).
import { obtain } from "../base/collections.js";
import type { Measured } from "./measured.js";
import { sampleVariance } from "./spread.js";

/** What an item shares with others that are not independent of it, such as its document. Without one it stands alone. */
export type Cluster = string | number | null | undefined;

/** Each item's cluster, in the items' order. */
export type Clusters = readonly Cluster[];

/** The positions of the items in each cluster. */
export function membersOf(items: number, clusters?: Clusters): number[][] {
  const groups: number[][] = [];
  const named = new Map<Cluster, number[]>();
  const open = () => groups[groups.push([]) - 1]!;
  for (let i = 0; i < items; i++) (clusters?.[i] == null ? open() : obtain(named, clusters[i], open)).push(i);
  return groups;
}

export function sumByCluster(values: readonly number[], clusters?: Clusters): readonly number[] {
  if (!clusters) return values;
  return membersOf(values.length, clusters).map((members) => members.reduce((total, i) => total + values[i]!, 0));
}

/** A figure with its variance, from its values without each cluster. That is unknown if any of them is undefined. */
export function fromReplicates(value: number, replicates: readonly number[]): Measured {
  const groups = replicates.length;
  if (groups < 2 || !replicates.every(Number.isFinite)) return { value, variance: 0, df: 0 };
  return { value, variance: (sampleVariance(replicates) * (groups - 1) ** 2) / groups, df: groups - 1 };
}

/** A statistic of the column totals of `rows`, one row for each item. Null where it is undefined. */
export function jackknife(
  rows: readonly (readonly number[])[],
  statistic: (totals: number[]) => number,
  clusters?: Clusters,
): Measured | null {
  if (rows.length === 0) return null;
  const add = (totals: number[], row: readonly number[], sign: number) => {
    for (let j = 0; j < totals.length; j++) totals[j]! += sign * row[j]!;
    return totals;
  };
  const totals = rows.reduce<number[]>(
    (all, row) => add(all, row, 1),
    rows[0]!.map(() => 0),
  );
  const value = statistic(totals);
  if (!Number.isFinite(value)) return null;
  const without = (members: number[]) => statistic(members.reduce((rest, i) => add(rest, rows[i]!, -1), [...totals]));
  return fromReplicates(value, membersOf(rows.length, clusters).map(without));
}
