import { cpSync, writeFileSync } from "node:fs";
import { extname } from "node:path";
import { distinct, isRecord, memoise } from "../base/collections.js";
import { InputError } from "../base/errors.js";
import { hash } from "../base/hash.js";
import { requireModule } from "../base/package.js";
import { fold } from "../base/text.js";
import { readRecords } from "../plan/rows.js";
import { sheetJs } from "../plan/workbook.js";

/** The folded names of the columns that were looked for in a file, by sheet where one was named. */
export type TableUse = Map<string | undefined, string[]>;

type Row = Record<string, unknown>;

function asGrid(rows: Row[]): unknown[][] {
  const header = distinct(rows.flatMap(Object.keys));
  const grid = [header, ...rows.map((row) => header.map((name) => row[name] ?? ""))];
  // A row that is left blank would be passed over, and the rows after it would get other ids.
  const hasBlank = grid.some((cells) => cells.every((cell) => !String(cell).trim()));
  return hasBlank ? grid.map((cells, i) => [...cells, i || "row_in_original"]) : grid;
}

const delimited = (delimiter: string) => (rows: Row[]) =>
  `${(requireModule("papaparse") as typeof import("papaparse")).unparse(asGrid(rows), { delimiter, newline: "\n" })}\n`;
const jsonLines = (rows: Row[]) => rows.map((row) => `${JSON.stringify(row)}\n`).join("");
const yaml = (rows: Row[]) => (requireModule("yaml") as typeof import("yaml")).stringify(rows);

const WRITERS: Record<string, (rows: Row[]) => string> = {
  ".csv": delimited(","),
  ".txt": delimited(","),
  ".tsv": delimited("\t"),
  ".json": (rows) => `${JSON.stringify(rows, null, 2)}\n`,
  ".jsonl": jsonLines,
  ".ndjson": jsonLines,
  ".yaml": yaml,
  ".yml": yaml,
};

/**
 * Copies a file of rows with only the columns that were used. A notebook's own functions are given whole items, so
 * a column that its `code` names stays too.
 */
export function copyUsedColumns(file: string, copy: string, use: TableUse, code: string): void {
  const words = `_${fold(code).replace(/[^\p{L}\p{N}]+/gu, "_")}_`;
  const isNamed = memoise((name: string) => words.includes(`_${name.replace(/[^\p{L}\p{N}]+/gu, "_")}_`));
  const read = (from: string) => [...use].map(([sheet, wanted]) => [...readRecords(from, ".", { wanted, sheet })]);
  const narrow = (sheets: unknown[][]) =>
    [...use.values()].map((wanted, i) => sheets[i]!.map((record) => narrowed(record, wanted, isNamed) as Row));

  const original = read(file);
  const sheets = narrow(original);
  const write = WRITERS[extname(file).toLowerCase()];
  // A grid is always written anew, since its reader passes over titles, unnamed columns and other sheets.
  if (!(original[0]![0] instanceof Map) && hash(original) === hash(sheets)) cpSync(file, copy, { dereference: true });
  else writeFileSync(copy, write ? write(sheets[0]!) : workbook([...use.keys()], sheets));
  if (hash(narrow(read(copy))) !== hash(sheets))
    throw new InputError(
      `${file} reads differently without its unused columns. Remove them from it, or save it as JSON.`,
    );
}

/** A record with only the fields on the way to `paths`, such as `question.text`. */
function narrowed(record: unknown, paths: readonly string[], isNamed: (name: string) => boolean): unknown {
  if (!isRecord(record)) return record;
  const entries = record instanceof Map ? [...record] : Object.entries(record);
  return Object.fromEntries(
    entries.flatMap(([key, value]) => {
      const name = fold(key);
      if (paths.includes(name)) return [[key, value]];
      const inner = paths.filter((path) => path.startsWith(`${name}.`)).map((path) => path.slice(name.length + 1));
      if (inner.length > 0) return [[key, narrowed(value, inner, isNamed)]];
      return isNamed(name) ? [[key, value]] : [];
    }),
  );
}

function workbook(names: (string | undefined)[], sheets: Row[][]): Buffer {
  const { utils, write } = sheetJs();
  const book = utils.book_new();
  for (const [i, rows] of sheets.entries()) utils.book_append_sheet(book, utils.aoa_to_sheet(asGrid(rows)), names[i]);
  return write(book, { type: "buffer", bookType: "xlsx" });
}
