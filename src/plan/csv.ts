import { countIf, firstDuplicate } from "../base/collections.js";
import { InputError } from "../base/errors.js";
import { requireModule } from "../base/package.js";
import { count, fold } from "../base/text.js";

const DELIMITERS = [",", ";", "\t", "|"];
/** How far down a header may sit, under titles and blank rows. */
const HEADER_ROWS = 30;

const filled = (row: string[]) => countIf(row, (cell) => cell.trim());

function parse(text: string, delimiter: string, preview = 0) {
  return (requireModule("papaparse") as typeof import("papaparse")).parse<string[]>(text, {
    delimiter,
    preview,
    newline: "\n",
  });
}

/**
 * The header is the row that names most of the columns we are looking for, and the delimiter is the one under which
 * it does. That settles titles above the header and commas inside semicolon files without guessing from counts.
 */
function findHeader(text: string, wanted: ReadonlySet<string>, delimiters: string[]) {
  let best = { delimiter: delimiters[0]!, index: 0, named: -1, width: 0 };
  for (const delimiter of delimiters) {
    parse(text, delimiter, HEADER_ROWS).data.forEach((row, index) => {
      const named = new Set(row.map(fold).filter((name) => wanted.has(name))).size;
      const width = filled(row);
      // With no name to go by, the widest row makes the most helpful error.
      if (named > best.named || (named === 0 && best.named === 0 && width > best.width)) {
        best = { delimiter, index, named, width };
      }
    });
  }
  return best;
}

/** The rows of a CSV or TSV file, under folded column names. `wanted` are the columns that the caller knows. */
export function parseCsv(text: string, file: string, wanted: readonly string[]): Map<string, string>[] {
  const delimiters = /\.tsv$/i.test(file) ? ["\t", ...DELIMITERS] : DELIMITERS;
  const { delimiter, index: top } = findHeader(text, new Set(wanted), delimiters);
  // People who type a table put a space after each comma, and that is no part of the text, quoted or not.
  const names = parse(text, delimiter, top + 1).data[top] ?? [];
  const spaced = names.length > 1 && names.slice(1).every((name) => name.startsWith(" "));
  const { data, errors } = parse(text, spaced && text.includes(`${delimiter} "`) ? `${delimiter} ` : delimiter);
  const cell = (row: string[], column: number) => (spaced ? row[column]?.replace(/^ /, "") : row[column]) ?? "";
  const place = (index: number) => `${file}, row ${index + 1}`;

  const flaw = errors.find(({ row = 0 }) => row >= top);
  if (flaw) {
    throw new InputError(
      `${place(flaw.row ?? 0)}: ${flaw.message}. Put the cell in quotes and double the quotes inside it.`,
    );
  }
  const header = (data[top] ?? []).map(fold);
  const twice = firstDuplicate(header.filter(Boolean));
  if (twice) throw new InputError(`${place(top)}: two columns are named "${twice}". Rename one.`);
  const width = header.findLastIndex(Boolean) + 1;

  return data.flatMap((row, index) => {
    if (index <= top || filled(row) === 0) return [];
    if (filled(row.slice(width)) > 0) {
      throw new InputError(
        `${place(index)} has ${count(row.length, "cell")} under ${count(width, "column")}. ` +
          `Put quotes around text that holds ${JSON.stringify(delimiter)}.`,
      );
    }
    if (header.every((name, column) => name === fold(row[column] ?? "")) && width > 1) return [];
    if (header.some((name, column) => column >= row.length && name !== "gold" && wanted.includes(name))) {
      throw new InputError(`${place(index)} has only ${count(row.length, "cell")} under ${count(width, "column")}.`);
    }
    return [new Map(header.flatMap((name, column) => (name ? [[name, cell(row, column)]] : [])))];
  });
}
