import { extname, resolve } from "node:path";
import { isRecord, memoise } from "../base/collections.js";
import { InputError } from "../base/errors.js";
import { readText } from "../base/files.js";
import { fold, list } from "../base/text.js";
import { parseCsv } from "./csv.js";
import { frameRows } from "./frame-rows.js";
import { jsonLines, parseData, parseDocument } from "./json.js";
import { checkRowCount } from "./row-count.js";
import type { RowSource } from "./row-source.js";
import { checkNesting } from "./validate.js";
import { workbookRows } from "./workbook.js";
import { readYaml } from "./yaml.js";

/** One row of input, under folded column names. */
export type InputRow = Map<string, unknown>;

interface Sought {
  /** The folded names of the columns that the caller looks for. */
  wanted: readonly string[];
  /** Other names that mark a header, though no row needs them. */
  hints?: readonly string[];
  sheet?: string;
  /** Whether a JSON document that is no list is one record. */
  isWhole?(document: unknown): boolean;
}

type FileReader = (file: string, sought: Sought) => Iterable<unknown>;

const csv: FileReader = (file, { wanted, hints }) => parseCsv(readText(file), file, wanted, hints);
const lines: FileReader = (file) => jsonLines(file);
const yaml: FileReader = (file) => asList(readYaml(file, "items").data, file);

const READERS: Record<string, FileReader> = {
  ".csv": csv,
  ".tsv": csv,
  ".txt": csv,
  ".xlsx": (file, { wanted, hints = [], sheet }) => workbookRows(file, [...wanted, ...hints], sheet),
  ".jsonl": lines,
  ".ndjson": lines,
  ".json"(file, { isWhole }) {
    const document = parseDocument(readText(file), file);
    return isWhole?.(document) ? [document] : asList(document, file);
  },
  ".yaml": yaml,
  ".yml": yaml,
};

/** The records of a list, a DataFrame or a file, as they are written there. */
export function readRecords(source: RowSource, dir: string, sought: Sought): Iterable<unknown> {
  if (typeof source !== "string") {
    checkRowCount(("columns" in source ? source.values : source).length);
    return "columns" in source ? frameRows(source) : source;
  }
  const file = resolve(dir, source);
  const reader = READERS[extname(file).toLowerCase()];
  if (!reader) throw new InputError(`cannot tell the format of ${file}. Use ${list(Object.keys(READERS), 20, "or")}.`);
  return reader(file, { ...sought, wanted: sought.wanted.flatMap((name) => [name, name.split(".")[0]!]) });
}

/**
 * Records as rows, one at a time. One that is bare text goes under the first of the `wanted` columns, and a wanted
 * path such as `question.text` becomes a column of its own.
 */
export function* toRows(records: Iterable<unknown>, wanted: readonly string[]): Generator<InputRow> {
  const foldOnce = memoise(fold);
  const paths = wanted.filter((name) => name.includes("."));
  let number = 0;
  for (const record of records) {
    number++;
    const row: InputRow = record instanceof Map ? record : new Map();
    if (typeof record === "string" || typeof record === "number") row.set(wanted[0]!, record);
    else if (!isRecord(record)) throw new InputError(`row ${number} must be a map of columns to values.`);
    else if (row !== (record as unknown)) {
      checkNesting(record, `row ${number}`);
      for (const key of Object.keys(record)) {
        if (row.has(foldOnce(key))) throw new InputError(`row ${number} has two columns named "${fold(key)}".`);
        row.set(foldOnce(key), record[key]);
      }
    }
    for (const path of paths) {
      const value = valueAt(row, path);
      if (value !== undefined) row.set(path, value);
    }
    yield row;
  }
}

/** The column of that name, or else what the path leads to inside one. In a CSV file, that cell holds JSON. */
function valueAt(row: InputRow, path: string): unknown {
  if (row.has(path)) return row.get(path);
  const [column, ...steps] = path.split(".");
  return steps.reduce((outer, step) => {
    const value = typeof outer === "string" && /^\s*[[{]/.test(outer) ? parseData(outer, `"${column}"`) : outer;
    return typeof value === "object" && value
      ? Object.entries(value).find(([key]) => fold(key) === step)?.[1]
      : undefined;
  }, row.get(column!));
}

/** A list, or the one list that a wrapper such as `{ items: [...] }` holds. */
function asList(data: unknown, file: string): unknown[] {
  const [rows, ...more] = isRecord(data) ? Object.values(data) : [data];
  if (Array.isArray(rows) && more.length === 0) return rows;
  throw new InputError(`${file} must hold a list of rows. From pandas, save it with orient="records".`);
}

/** A cell as text. */
export const textOf = (value: unknown): string =>
  typeof value === "object" && value !== null ? JSON.stringify(value) : String(value ?? "");

/** A cell as a name: trimmed text, or undefined where it is blank. */
export function nameIn(row: InputRow, column: string): string | undefined {
  const value = row.get(column);
  if (value === undefined) return undefined;
  return textOf(value).trim().normalize() || undefined;
}

export function goldIn(row: InputRow, column = "gold"): unknown {
  const gold = row.get(column) ?? null;
  return typeof gold === "string" ? gold.trim() || null : gold;
}
