import type { Value } from "../../report/types.js";
import type { Pair } from "../../stats/index.js";
import type { Evidence } from "../evidence.js";
import { byCondition, type Cell, matched } from "./cells.js";

/** What a comparison of versions changes about the tests between conditions. */
export interface Pairing {
  /** Versions that were tried and are not among the conditions. They count in the correction. */
  untested: number;
  /** Whether two cells may not be tested against each other: they share samples, or are not the same item. */
  excludes(baseline: Cell, other: Cell): boolean;
}

/** For each condition but the baseline, the cells that it may be tested on, beside the baseline's. */
export function cellsAgainstBaseline<C extends Cell>(
  evidence: Evidence,
  cells: readonly C[],
  pairing?: Pairing,
): [string, [C, C][]][] {
  const [baseline, ...others] = byCondition(evidence, cells);
  return others.map(([name, some]) => [name, matched(baseline![1], some).filter(([a, b]) => !pairing?.excludes(a, b))]);
}

export function pairsAgainstBaseline<V extends Value>(
  evidence: Evidence,
  cells: readonly Cell<V>[],
  pairing?: Pairing,
): [string, Pair<V>[]][] {
  return cellsAgainstBaseline(evidence, cells, pairing).map(([name, pairs]) => [
    name,
    pairs.map(([a, b]) => [a.values, b.values]),
  ]);
}
