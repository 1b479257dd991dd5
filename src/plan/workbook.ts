import { join } from "node:path";
import type { CellObject, WorkBook, WorkSheet } from "@e965/xlsx";
import { max } from "d3-array";
import { InputError, messageOf } from "../base/errors.js";
import { readBytes } from "../base/files.js";
import { PACKAGE_ROOT, requireModule } from "../base/package.js";
import { fold, list } from "../base/text.js";
import { suggest } from "./suggest.js";
import { findHeader, isFilled, type Table, tableRows } from "./table.js";
import { checkArchive } from "./zip.js";

export const sheetJs = () => requireModule(join(PACKAGE_ROOT, "dist/sheetjs.cjs")) as typeof import("@e965/xlsx");

/** The rows of the named sheet, or else of the one visible sheet that names the most wanted columns. */
export function workbookRows(file: string, wanted: readonly string[], sheet?: string): Iterable<Map<string, string>> {
  const { SheetNames: names, Sheets, Workbook } = open(file);
  const chosen = names.filter((name, i) => (sheet ? fold(name) === fold(sheet) : !Workbook?.Sheets?.[i]?.Hidden));
  if (sheet && chosen.length === 0) throw new InputError(`${file} has no sheet "${sheet}". ${suggest(sheet, names)}`);

  const filled = chosen
    .map((name) => ({ name, table: tableOf(Sheets[name]!) }))
    .filter(({ table }) => table.some(isFilled))
    .map((each) => ({ ...each, header: findHeader(each.table, wanted) }));
  const most = max(filled, ({ header }) => header.named);
  const best = filled.filter(({ header }) => header.named === most);
  if (best.length > 1) {
    throw new InputError(
      `${file} has rows on the sheets ${list(best.map(({ name }) => `"${name}"`))}. ` +
        "Put them on one, or for `answers` choose with { file, sheet }.",
    );
  }
  return best.flatMap(({ name, table, header }) => {
    const place = `${file}, sheet "${name}"`;
    checkFormulas(Sheets[name]!, place);
    return [...tableRows(table, header, { file: place, needed: 0, tooWide: "Give the last column a name." })];
  });
}

function open(file: string): WorkBook {
  const bytes = readBytes(file);
  checkArchive(bytes, file);
  try {
    return sheetJs().read(bytes, {
      dense: true,
      cellNF: true,
      cellHTML: false,
      sheetStubs: true,
      dateNF: "yyyy-mm-dd",
    });
  } catch (error) {
    throw new InputError(`${file} is not an Excel workbook: ${messageOf(error)}.`);
  }
}

const cellsOf = (sheet: WorkSheet): ((CellObject | undefined)[] | undefined)[] => sheet["!data"] ?? [];

function tableOf(sheet: WorkSheet): Table {
  const table = Array.from(cellsOf(sheet), (row = []) => Array.from(row, textOf));
  // A cell that is merged downwards holds for each of its rows.
  for (const { s: start, e: end } of sheet["!merges"] ?? []) {
    const text = table[start.r]?.[start.c] ?? "";
    for (const row of table.slice(start.r + 1, end.r + 1).filter(isFilled)) {
      while (row.length <= start.c) row.push("");
      row[start.c] = text;
    }
  }
  return table;
}

/** A number keeps all its digits, however it is rounded for show. Dates, percentages and `007` are as shown. */
function textOf(cell: CellObject | undefined): string {
  if (!cell || cell.t === "z") return "";
  const format = String(cell.z ?? "");
  const asShown = cell.t !== "n" || /^00+$|%/.test(format) || sheetJs().SSF.is_date(format);
  return String(asShown ? (cell.w ?? cell.v ?? "") : cell.v).replace(/\r\n?/g, "\n");
}

/** A script that writes a formula leaves it to Excel to work out the value. */
function checkFormulas(sheet: WorkSheet, place: string): void {
  const index = cellsOf(sheet).findIndex((row) =>
    row?.some((cell) => cell?.f && (cell.t === "z" || cell.v === undefined)),
  );
  if (index < 0) return;
  throw new InputError(
    `${place}, row ${index + 1} has a formula with no value. Open and save it in a spreadsheet, or store the cell as text.`,
  );
}
