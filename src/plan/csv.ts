import { InputError } from "../base/errors.js";
import { requireModule } from "../base/package.js";
import { checkLineCount } from "./row-count.js";
import {
  findHeader,
  HEADER_ROWS,
  type Header,
  isBetter,
  isFilled,
  neededWidth,
  type Table,
  tableRows,
} from "./table.js";

const DELIMITERS = [",", ";", "\t", "|"];
/** For a file of one column, where a comma is part of the text, as in `7,5`. */
const NO_DELIMITER = "\x1f";
/** The characters in which to look for the header. */
const HEAD = 1 << 18;

const parse = (text: string, delimiter: string, preview = 0) =>
  (requireModule("papaparse") as typeof import("papaparse")).parse<string[]>(text, {
    delimiter,
    preview,
    newline: "\n",
  });

/** The delimiter is the one under which a header names the wanted columns, so nothing is guessed from counts. */
function findDialect(text: string, file: string, wanted: readonly string[]) {
  const head = text.slice(0, HEAD);
  const { header, delimiter } = (/\.tsv$/i.test(file) ? ["\t", ...DELIMITERS] : DELIMITERS)
    .map((delimiter) => ({ delimiter, header: findHeader(parse(head, delimiter, HEADER_ROWS).data, wanted) }))
    .reduce((best, next) => (isBetter(next.header, best.header) ? next : best));
  // People who type a table put a space after each comma, and that is no part of the text, quoted or not.
  const spaced = header.cells.length > 1 && header.cells.slice(1).every((name) => name.startsWith(" "));
  const separator =
    header.cells.length === 1 ? NO_DELIMITER : spaced && text.includes(`${delimiter} "`) ? `${delimiter} ` : delimiter;
  return { header, delimiter, separator, spaced };
}

/** The rows of a CSV or TSV file, under folded column names. `wanted` are the columns that the caller knows. */
export function parseCsv(
  text: string,
  file: string,
  wanted: readonly string[],
  hints: readonly string[] = [],
): Iterable<Map<string, string>> {
  const { header, delimiter, separator, spaced } = findDialect(text, file, [...wanted, ...hints]);
  checkLineCount(text, rowPattern(separator[0]!), header.index + 1);
  const needed = neededWidth(header, wanted);
  const parsed = parse(text, separator);
  const flaw = parsed.errors.find(({ row = 0 }) => row >= header.index);
  const plain = delimiter === "\t" ? unquotedReading(text, parsed.data, header, needed, flaw !== undefined) : undefined;

  const fix = "Put the cell in quotes and double the quotes inside it";
  if (flaw && !plain) throw new InputError(`${file}, row ${(flaw.row ?? 0) + 1}: ${flaw.message}. ${fix}.`);
  if (plain && !flaw) {
    throw new InputError(
      `${file}, row ${parsed.data.findIndex(spansCells) + 1}: a cell starts with a quote that closes only in a later ` +
        `cell, so they may be one text or several. If several: ${fix.toLowerCase()}. If one: save the file as CSV.`,
    );
  }
  const cells = plain ?? parsed.data;
  const table = spaced ? cells.map((row) => row.map((cell) => cell.replace(/^ /, ""))) : cells;
  const tooWide = `Put quotes around text that holds ${JSON.stringify(delimiter)}.`;
  return tableRows(table, { ...header, cells: table[header.index] ?? [] }, { file, needed, tooWide });
}

const spansCells = (row: string[]) => row.some((cell) => /[\t\n]/.test(cell));

/**
 * Spreadsheets quote the cells of a TSV file, and scripts often do not. Where that matters, this is the table with
 * quotes as plain text, if every line then is a whole row.
 */
function unquotedReading(
  text: string,
  quoted: Table,
  header: Header,
  needed: number,
  broken: boolean,
): Table | undefined {
  if (!broken && !quoted.some(spansCells)) return undefined;
  const table = text.split("\n").map((line) => line.split("\t"));
  const width = header.cells.length;
  const fits = (row: string[]) => row.length <= width && row.length >= Math.max(needed, Math.min(2, width));
  return table.slice(header.index).filter(isFilled).every(fits) ? table : undefined;
}

/** Matches one row, far faster than it can be parsed. */
function rowPattern(delimiter: string): RegExp {
  const cell = `(?: ?"[^"]*")*[^${delimiter}\\n]*`;
  return new RegExp(`(?=\\S)${cell}(?:[${delimiter}]${cell})*`, "g");
}
