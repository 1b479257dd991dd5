import type { Row, Value } from "./types.js";

/** Rows stored by column, each as its distinct values and, unless they never repeat or never vary, an index a row. */
export interface Columns {
  length: number;
  columns: { name: string; values: Value[]; index?: ArrayLike<number> }[];
}

/** V8 hashes a longer string by its length alone, so a map of many would take quadratic time. */
const LONGEST_KEY = 16_000;

export function toColumns(rows: readonly Row[]): Columns {
  const columns = Object.keys(rows[0] ?? {}).map((name) => {
    const first = rows[0]![name] ?? null;
    if (rows.every((row) => (row[name] ?? null) === first)) return { name, values: [first] };
    const places = new Map<Value, number>();
    const values: Value[] = [];
    const index = new Uint32Array(rows.length);
    rows.forEach((row, i) => {
      const value = row[name] ?? null;
      const isKey = typeof value !== "string" || value.length <= LONGEST_KEY;
      const place = (isKey ? places.get(value) : undefined) ?? values.push(value) - 1;
      if (isKey) places.set(value, place);
      index[i] = place;
    });
    return { name, values, index: values.length < rows.length ? index : undefined };
  });
  return { length: rows.length, columns };
}

export function fromColumns({ length, columns }: Columns): Row[] {
  // Copying a row that has every key keeps even `__proto__` an ordinary one.
  const template: Row = Object.fromEntries(columns.map(({ name, values }) => [name, values[0] ?? null]));
  const varying = columns.filter(({ values }) => values.length > 1);
  return Array.from({ length }, (_, i) => {
    const row = { ...template };
    for (const { name, values, index } of varying) row[name] = values[index ? index[i]! : i] ?? null;
    return row;
  });
}
