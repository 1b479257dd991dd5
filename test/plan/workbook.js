import { utils, write } from "@e965/xlsx";

/** The bytes of an .xlsx file, from each sheet's rows. A cell is a value, or a cell object of SheetJS. */
export function workbook(sheets, merges = []) {
  const book = utils.book_new();
  for (const [name, rows] of Object.entries(sheets)) {
    const sheet = utils.aoa_to_sheet(rows.map((row) => row.map((cell) => (cell?.z ? { t: "n", ...cell } : cell))));
    utils.book_append_sheet(book, Object.assign(sheet, { "!merges": merges.map(utils.decode_range) }), name);
  }
  return write(book, { type: "buffer", compression: true });
}
