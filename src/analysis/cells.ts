import { mean } from "d3-array";
import { countIf, groupBy, isPresent, obtain } from "../base/collections.js";
import { distributionOf } from "../evidence/chances.js";
import { estimateColumns } from "../evidence/columns.js";
import type { Cell, Evidence } from "../evidence/types.js";
import { isLost, varies } from "../evidence/types.js";
import type { Value } from "../report/types.js";
import type { Answers, Bounds } from "../stats/index.js";
import { countOf, type Estimate, meanOverItems, shareOf, shareOverItems, sharesOf, wilson } from "../stats/index.js";

/** The cells that have samples, item by item. */
export function cellsOf({ samples, items, probabilities }: Evidence): Cell[] {
  const facts = new Map(items.map((item) => [item.id, item]));
  const byItem = new Map<string, Map<string, Cell>>();
  let cell: Cell | undefined;
  for (const sample of samples) {
    const { item, condition } = sample;
    if (cell?.item !== item || cell.condition !== condition) {
      const ofItem = obtain(byItem, item, () => new Map<string, Cell>());
      cell = obtain(ofItem, condition, () => {
        const values: Value[] = [];
        const about = facts.get(item)!;
        return { item, condition, gold: about.gold ?? null, facts: about, samples: [], values, answers: values };
      });
    }
    cell.samples.push(sample);
    if (!isLost(sample)) cell.values.push(sample.value);
  }
  const cells = [...byItem.values()].flatMap((ofItem) => [...ofItem.values()]);
  if (probabilities) for (const each of cells) each.answers = distributionOf(each.samples) ?? each.values;
  return cells;
}

/** Each condition's cells, the baseline first. */
export function byCondition<C extends Pick<Cell, "condition">>(
  { conditions }: Pick<Evidence, "conditions">,
  cells: readonly C[],
): Map<string, C[]> {
  const groups = groupBy(cells, ({ condition }) => condition);
  return new Map(conditions.map(({ name }) => [name, groups.get(name) ?? []]));
}

/** The cells of the items that two conditions share. */
export function matched<C extends Pick<Cell, "item">>(baseline: readonly C[], other: readonly C[]): [C, C][] {
  const byItem = new Map(baseline.map((cell) => [cell.item, cell]));
  return other.flatMap((cell): [C, C][] => (byItem.has(cell.item) ? [[byItem.get(cell.item)!, cell]] : []));
}

/** How many values are distinct, and the share of the commonest. One value agrees with nothing, so it has no share. */
export function sameness(answers: Answers<Value>): { distinct: number | null; modal: Estimate | null } {
  const shares = sharesOf(answers);
  const [commonest] = shares.keys();
  const modal = countOf(answers) > 1 ? shareOf(answers, (answer) => answer === commonest) : null;
  return { distinct: shares.size || null, modal };
}

function compliance({ samples }: Cell) {
  return {
    k: countIf(samples, ({ compliant }) => compliant),
    n: countIf(samples, ({ compliant }) => compliant !== null),
  };
}

export const VERSION_COLUMNS = ["served_model", "fingerprint", "provider"] as const;

/**
 * The columns that follow `item` and `condition` in every kind's `cells` table. A row names those two itself: on Node 20,
 * an object that starts with a spread gets a shape of its own, which takes 12 KB a row.
 */
export function cellColumns(cell: Cell, answers: Answers<Value> = cell.answers) {
  const { distinct, modal } = sameness(answers);
  const { k, n } = compliance(cell);
  return {
    n: cell.samples.length,
    n_ok: cell.values.length,
    n_failed: cell.samples.length - n,
    distinct,
    ...estimateColumns("modal_share", modal),
    ...estimateColumns("compliant_share", wilson(k, n)),
    mixed: VERSION_COLUMNS.some((column) => varies(cell.samples, column)),
  };
}

export const compliantShare = (cells: readonly Cell[]): Estimate | null =>
  shareOverItems(cells.map(compliance).filter(({ n }) => n > 0));

/** The columns that every kind's `conditions` table starts with. */
export function conditionColumns(condition: string, cells: readonly Cell[], alpha: number | null) {
  return {
    condition,
    items: cells.length,
    n: cells.reduce((sum, { samples }) => sum + samples.length, 0),
    n_ok: cells.reduce((sum, { values }) => sum + values.length, 0),
    alpha,
    ...estimateColumns("compliant_share", compliantShare(cells)),
  };
}

/** The rows with the highest figure first. Rows without one go last. */
export function descending<T>(rows: readonly T[], figure: (row: T) => number | null | undefined): T[] {
  const ranked = rows.map((row) => ({ row, rank: Math.min(figure(row) ?? -Number.MAX_VALUE, Number.MAX_VALUE) }));
  return ranked.sort((a, b) => b.rank - a.rank).map(({ row }) => row);
}

/** For each cell, the group of items that it is not independent of. Undefined where all are independent. */
export function clustersOf({ cluster }: Pick<Evidence, "cluster">, cells: readonly Cell[]): string[] | undefined {
  return cluster === undefined ? undefined : cells.map(({ facts }) => String(facts.columns?.[cluster]));
}

/** The mean of a figure over the cells that have one, with an interval that allows for clusters. */
export function overItems<C extends Cell>(
  evidence: Pick<Evidence, "cluster">,
  cells: readonly C[],
  figure: (cell: C, place: number) => number | null,
  bounds?: Bounds,
): Estimate | null {
  const figures = cells.map(figure);
  const having = cells.filter((_, i) => figures[i] !== null);
  return meanOverItems(figures.filter(isPresent), bounds, clustersOf(evidence, having));
}

/** `conditionRow` for any of the `cells`, which it is given together with their own `rows`. */
export function summariser<C extends Cell, CellRow, ConditionRow>(
  cells: readonly C[],
  rows: readonly CellRow[],
  conditionRow: (condition: string, cells: C[], rows: CellRow[]) => ConditionRow,
): (condition: string, some: C[]) => ConditionRow {
  const rowOf = new Map(cells.map((cell, i) => [cell, rows[i]!]));
  return (condition, some) =>
    conditionRow(
      condition,
      some,
      some.map((cell) => rowOf.get(cell)!),
    );
}

export const meanRuns = (cells: readonly Cell[]): number => Math.round(mean(cells, ({ values }) => values.length) ?? 0);
