import { firstDuplicate, groupBy } from "../base/collections.js";
import { fromColumns } from "../report/columns.js";
import { figure } from "../report/figures.js";
import type { StoredTable } from "../report/payload.js";
import type { Row, Value } from "../report/types.js";

// Another version lays out and words a page differently. So its tables are checked in two steps that depend on neither:
// what the page shows against the rows stored with it, and those rows against what the samples give today.

const columnNames = ({ shown }: StoredTable) =>
  shown.map((column) => (typeof column === "string" ? column : column.name));
const withBounds = (column: string) => [column, `${column}_lo`, `${column}_hi`];

/** The first figure in a table's markup that is no rounding of its stored value. */
export function misprinted(markup: string, table: StoredTable): string | undefined {
  const rows = fromColumns(table.data);
  const columns = columnNames(table);
  for (const [r, [line]] of [...markup.matchAll(/<tr><td.*<\/tr>/g)].entries()) {
    for (const [c, [, cell]] of [...line.matchAll(/<td[^>]*>(.*?)<\/td>/g)].entries()) {
      const stored = withBounds(columns[c] ?? "").map((column) => rows[r]?.[column]);
      if (typeof stored[0] === "string") continue;
      for (const [i, [, bound, digits]] of [
        ...cell!.matchAll(/(&[lg]t;)?(-?\d[\d,]*\.?\d*(?:e[+-]\d+)?)/g),
      ].entries()) {
        if (!bound && !isRounding(digits!, stored[i]))
          return `shows ${digits} in row ${r + 1}, column ${columns[c]}, where its data has ${stored[i]}`;
      }
    }
  }
  return undefined;
}

/** As it is, as a percentage, or in seconds. */
function isRounding(digits: string, value: Value | undefined): boolean {
  const halfUnit = 0.5001 * 10 ** -(/\.(\d+)/.exec(digits)?.[1]?.length ?? 0);
  const shown = Number(digits.replaceAll(",", ""));
  return typeof value === "number" && [1, 100, 0.001].some((scale) => Math.abs(value * scale - shown) <= halfUnit);
}

/** The shown figures that today's rows do not repeat, by column, and how many could be compared at all. */
export function changedFigures(
  table: StoredTable,
  today: readonly Row[],
): { changes: string[]; compared: number; figures: number } {
  const then = fromColumns(table.data);
  const common = table.data.columns.map(({ name }) => name).filter((name) => name in (today[0] ?? {}));
  const keys = identifying(then, common);
  const keyOf = (row: Row) => JSON.stringify(keys.map((key) => row[key]));
  const partners = groupBy(today, keyOf);
  const columns = columnNames(table).flatMap(withBounds);

  const changes = new Map<string, string>();
  let [compared, figures] = [0, 0];
  for (const row of then) {
    const partner = partners.get(keyOf(row))?.shift();
    for (const column of columns) {
      const [was, is] = [row[column], partner?.[column]];
      if (typeof was !== "number" && typeof was !== "boolean") continue;
      figures++;
      if (is === undefined) continue;
      compared++;
      if (written(was) === written(is) || changes.has(column)) continue;
      const where = keys.map((key) => row[key]).join(", ");
      changes.set(column, `${column} is ${written(was)} for ${where}, where this version gets ${written(is)}`);
    }
  }
  return { changes: [...changes.values()], compared, figures };
}

const written = (value: Value): string => (typeof value === "number" ? figure(value) : String(value ?? "none"));

/** The first columns, as many as it takes to tell the rows apart. Tables start with what their rows are about. */
function identifying(rows: Row[], columns: string[]): string[] {
  const tellsApart = (keys: string[]) =>
    firstDuplicate(rows.map((row) => JSON.stringify(keys.map((key) => row[key])))) === undefined;
  const enough = columns.findIndex((_, i) => tellsApart(columns.slice(0, i + 1)));
  return columns.slice(0, enough + 1);
}
