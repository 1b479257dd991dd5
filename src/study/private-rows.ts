import { isRecord } from "../base/collections.js";
import type { Evidence } from "../evidence/types.js";
import type { Row, Spec } from "../report/types.js";
import { analysisOf } from "../run/analyse.js";
import type { Material } from "./sections.js";

// A frame taken from a result holds the text that `omitText` leaves out of the result itself.

const LEFT_OUT = "(left out)";

/** Known to hold text even where the frame's experiment is not on the page. */
const TEXT_COLUMNS = ["item", "text", "value", "tool_calls", "error", "gold", "issue", "passage"];

function tablesOf(evidence: Evidence): (readonly Row[])[] {
  const items = evidence.items.map(({ fields }) => fields ?? {});
  return [evidence.samples, items, ...Object.values<readonly Row[]>(analysisOf(evidence).tables)];
}

function textsIn(tables: (readonly Row[])[]): Set<unknown> {
  const texts = new Set<unknown>();
  for (const rows of tables)
    for (const row of rows) for (const value of Object.values(row)) if (typeof value === "string") texts.add(value);
  return texts;
}

/**
 * Takes text out of tables and charts. In a column of ours, only what the `published` experiments still show may stay.
 * In a column of the author's own, all may stay but what the `whole` experiments hold.
 */
export function withoutPrivateRows(materials: Material[], whole: Evidence[], published: Evidence[]): Material[] {
  if (!materials.some(({ type }) => type === "table" || type === "chart")) return materials;
  const tables = whole.flatMap(tablesOf);
  const ours = new Set([...TEXT_COLUMNS, ...tables.flatMap(([first]) => Object.keys(first ?? {}))]);
  const [held, shown] = [textsIn(tables), textsIn(published.flatMap(tablesOf))];

  const isPrivate = (value: unknown, column = "") =>
    typeof value === "string" && !shown.has(value) && (ours.has(column) || held.has(value));
  const header = (column: string, i: number) =>
    isPrivate(column) && !ours.has(column) ? `${LEFT_OUT} ${i + 1}` : column;
  const cleanRow = (row: Record<string, unknown>) =>
    Object.fromEntries(
      Object.entries(row).map(([column, value], i) => [header(column, i), isPrivate(value, column) ? LEFT_OUT : value]),
    );
  const cleanSpec = (value: unknown, key?: string): unknown => {
    if (Array.isArray(value))
      return value.map((child) => (key === "values" && isRecord(child) ? cleanRow(child) : cleanSpec(child)));
    return isRecord(value)
      ? Object.fromEntries(Object.entries(value).map(([name, child]) => [name, cleanSpec(child, name)]))
      : value;
  };

  return materials.map((material) => {
    if (material.type === "chart") return { ...material, spec: cleanSpec(material.spec) as Spec };
    if (material.type !== "table") return material;
    return { ...material, columns: material.columns.map(header), rows: material.rows.map(cleanRow) as Row[] };
  });
}
