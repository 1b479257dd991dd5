import { extname, resolve } from "node:path";
import { isRecord, memoise } from "../base/collections.js";
import { InputError } from "../base/errors.js";
import { parseJsonAt, readText } from "../base/files.js";
import { fold } from "../base/text.js";
import { parseCsv } from "./csv.js";
import { frameRows } from "./frame-rows.js";
import type { RowSource } from "./row-source.js";
import { checkNesting } from "./validate.js";
import { readYaml } from "./yaml.js";

/** One row of input, under folded column names. */
export type InputRow = Map<string, unknown>;

/**
 * The rows of a list, a DataFrame or a file, one at a time.
 * `wanted` are the columns that the caller looks for; a row that is bare text goes under the first.
 */
export function* readRows(source: RowSource, dir: string, wanted: readonly string[]): Generator<InputRow> {
  const foldOnce = memoise(fold);
  let number = 0;
  for (const row of rawRows(source, dir, wanted)) {
    number++;
    if (row instanceof Map) yield row;
    else if (typeof row === "string" || typeof row === "number") yield new Map([[wanted[0]!, row]]);
    else if (isRecord(row)) {
      checkNesting(row, `row ${number}`);
      const folded: InputRow = new Map();
      for (const key of Object.keys(row)) {
        if (folded.has(foldOnce(key))) throw new InputError(`row ${number} has two columns named "${fold(key)}".`);
        folded.set(foldOnce(key), row[key]);
      }
      yield folded;
    } else throw new InputError(`row ${number} must be a map of columns to values.`);
  }
}

function rawRows(source: RowSource, dir: string, wanted: readonly string[]): Iterable<unknown> {
  if (typeof source !== "string") return "columns" in source ? frameRows(source) : source;
  const file = resolve(dir, source);
  switch (extname(file).toLowerCase()) {
    case ".csv":
    case ".tsv":
    case ".txt":
      return parseCsv(readText(file), file, wanted);
    case ".jsonl":
    case ".ndjson":
      return jsonLines(readText(file), file);
    case ".json":
      return asList(parseJsonAt(readText(file), file), file);
    case ".yaml":
    case ".yml":
      return asList(readYaml(file, "items").data, file);
    default:
      throw new InputError(`cannot tell the format of ${file}. Use .csv, .tsv, .json, .jsonl or .yaml.`);
  }
}

function* jsonLines(text: string, file: string): Generator<unknown> {
  let number = 0;
  for (const line of text.split("\n")) {
    number++;
    if (line.trim()) yield parseJsonAt(line, `${file}:${number}`);
  }
}

/** A list, or the one list that a wrapper such as `{ items: [...] }` holds. */
function asList(data: unknown, file: string): unknown[] {
  const lists = (isRecord(data) ? Object.values(data) : [data]).filter(Array.isArray);
  if (lists.length !== 1 || (isRecord(data) && Object.keys(data).length > 1)) {
    throw new InputError(`${file} must hold a list of rows.`);
  }
  return lists[0]!;
}

/** A cell as a name: trimmed text, or undefined where it is blank. */
export function nameIn(row: InputRow, column: string): string | undefined {
  const value = row.get(column) ?? "";
  if (typeof value === "number" && Math.abs(value) > Number.MAX_SAFE_INTEGER) {
    throw new InputError(`the ${column} ${value} has too many digits for a JSON number. Put it in quotes.`);
  }
  return (typeof value === "object" ? JSON.stringify(value) : String(value)).trim().normalize() || undefined;
}

export function goldIn(row: InputRow): unknown {
  const gold = row.get("gold") ?? null;
  return typeof gold === "string" ? gold.trim() || null : gold;
}
