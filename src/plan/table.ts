import { countIf, firstDuplicate } from "../base/collections.js";
import { InputError } from "../base/errors.js";
import { count, fold } from "../base/text.js";

/** The cells of a CSV file or a sheet, row by row. */
export type Table = string[][];

/** How far down a header may sit, under titles and blank rows. */
export const HEADER_ROWS = 30;

export const isFilled = (row: readonly string[]): boolean => row.some((cell) => cell.trim());

export interface Header {
  index: number;
  /** How many of the wanted columns it names. */
  named: number;
  cells: string[];
}

const widthOf = ({ cells }: Header) => countIf(cells, (cell) => cell.trim());

/** With no name to go by, the widest row makes the most helpful error. */
export const isBetter = (header: Header, best: Header): boolean =>
  header.named > best.named || (header.named === 0 && best.named === 0 && widthOf(header) > widthOf(best));

/** The header is the row that names most of the columns we are looking for. That settles titles above it. */
export function findHeader(table: Table, wanted: readonly string[]): Header {
  return table
    .slice(0, HEADER_ROWS)
    .map((cells, index) => ({ index, cells, named: new Set(cells.map(fold).filter((n) => wanted.includes(n))).size }))
    .reduce((best, header) => (isBetter(header, best) ? header : best), { index: 0, named: 0, cells: [] });
}

/** The fewest cells that a row may have: people leave out a blank gold, and columns that nothing reads. */
export const neededWidth = ({ cells }: Header, wanted: readonly string[]): number =>
  cells.map(fold).findLastIndex((name) => name !== "gold" && wanted.includes(name)) + 1;

/** The rows under the header, by folded column name. `tooWide` is the fix for a row with a cell to spare. */
export function* tableRows(
  table: Table,
  header: Header,
  { file, needed, tooWide }: { file: string; needed: number; tooWide: string },
): Generator<Map<string, string>> {
  const place = (index: number) => `${file}, row ${index + 1}`;
  const names = header.cells.map(fold);
  const twice = firstDuplicate(names.filter(Boolean));
  if (twice) throw new InputError(`${place(header.index)}: two columns are named "${twice}". Rename one.`);
  const width = names.findLastIndex(Boolean) + 1;
  const shape = (row: string[]) => `${count(row.length, "cell")} under ${count(width, "column")}`;

  for (let index = header.index + 1; index < table.length; index++) {
    const row = table[index]!;
    if (!isFilled(row)) continue;
    if (row.length > width && isFilled(row.slice(width)))
      throw new InputError(`${place(index)} has ${shape(row)}. ${tooWide}`);
    // Files that were joined end to end repeat their header.
    if (width > 1 && names.every((name, column) => name === fold(row[column] ?? ""))) continue;
    if (row.length < needed) throw new InputError(`${place(index)} has only ${shape(row)}.`);
    const cells = new Map<string, string>();
    for (let column = 0; column < width; column++) if (names[column]) cells.set(names[column]!, row[column] ?? "");
    yield cells;
  }
}
