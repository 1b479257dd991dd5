import { countIf, groupBy, isPresent, obtain } from "../base/collections.js";
import type { Cell, Evidence } from "../evidence/types.js";
import { varies } from "../evidence/types.js";
import type { Row, Value } from "../report/types.js";
import { type Estimate, shareOverItems, tally, wilson } from "../stats/index.js";

/** The cells that have samples, item by item. */
export function cellsOf({ samples, items }: Evidence): Cell[] {
  const gold = new Map(items.map((item) => [item.id, item.gold]));
  const byItem = new Map<string, Map<string, Cell>>();
  let cell: Cell | undefined;
  for (const sample of samples) {
    const { item, condition } = sample;
    if (cell?.item !== item || cell.condition !== condition) {
      const ofItem = obtain(byItem, item, () => new Map<string, Cell>());
      cell = obtain(ofItem, condition, () => ({
        item,
        condition,
        gold: gold.get(item) ?? null,
        samples: [],
        values: [],
      }));
    }
    cell.samples.push(sample);
    if (sample.status === "ok") cell.values.push(sample.value);
  }
  return [...byItem.values()].flatMap((ofItem) => [...ofItem.values()]);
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

/** An estimate as three columns. */
export function columns<Name extends string>(name: Name, estimate: Estimate | null | undefined) {
  const row = {
    [name]: estimate?.value ?? null,
    [`${name}_lo`]: estimate?.lo ?? null,
    [`${name}_hi`]: estimate?.hi ?? null,
  };
  return row as Record<Name | `${Name}_lo` | `${Name}_hi`, number | null>;
}

/** The estimate that `columns` stored. */
export function estimateIn(row: Row, name: string): Estimate | null {
  const [value, lo, hi] = [row[name], row[`${name}_lo`] ?? null, row[`${name}_hi`] ?? null] as (number | null)[];
  return isPresent(value) ? { value, lo: lo ?? null, hi: hi ?? null } : null;
}

/** How many values are distinct, and the share of the commonest. One value agrees with nothing, so it has no share. */
export function sameness(values: readonly Value[]): { distinct: number | null; modal: Estimate | null } {
  const counts = [...tally(values).values()];
  return { distinct: counts.length || null, modal: values.length > 1 ? wilson(counts[0]!, values.length) : null };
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
export function cellColumns(cell: Cell, values: readonly Value[] = cell.values) {
  const { distinct, modal } = sameness(values);
  const { k, n } = compliance(cell);
  return {
    n: cell.samples.length,
    n_ok: cell.values.length,
    n_failed: cell.samples.length - n,
    distinct,
    ...columns("modal_share", modal),
    ...columns("compliant_share", wilson(k, n)),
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
    ...columns("compliant_share", compliantShare(cells)),
  };
}

/** The wanted columns that hold something in at least one row. */
export const filled = (rows: readonly Row[], wanted: readonly string[]): string[] =>
  wanted.filter((column) => rows.some((row) => isPresent(row[column])));

/** The rows with the highest `instability` first. Rows without one go last. */
export function leastStable<T>(rows: readonly T[], instability: (row: T) => number | null | undefined): T[] {
  const ranked = rows.map((row) => ({ row, rank: instability(row) ?? -Number.MAX_VALUE }));
  return ranked.sort((a, b) => b.rank - a.rank).map(({ row }) => row);
}
