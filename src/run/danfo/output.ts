import { writeFileSync } from "node:fs";
import { inspect } from "node:util";
import * as danfo from "danfojs-node";
import Papa from "papaparse";
import { labelledTable } from "../../plan/frame-labels.js";
import { tableText } from "../../report/table.js";
import { DataFrame, type Frame, mend, NDframe, Series } from "./frame.js";

const PRINTED_ROWS = 10;

/** Quoted where it must be, with labels first and nothing for a missing value. */
export function toCSV(frame: Frame, { sep = ",", header = true, filePath = "" } = {}): string | undefined {
  const { columns, rows } = labelledTable(frame);
  const lines = rows.map((row) => columns.map((name) => row[name] ?? ""));
  // Readers skip an empty line, so a row whose only value is missing is written as "".
  const quotes = (cell: unknown) => cell === "" && columns.length === 1;
  const csv = `${Papa.unparse(header ? [columns, ...lines] : lines, { delimiter: sep, newline: "\n", quotes })}\n`;
  if (!filePath) return csv;
  writeFileSync(filePath.endsWith(".csv") ? filePath : `${filePath}.csv`, csv);
  return undefined;
}

mend([DataFrame, Series], () => ({
  toCSV(options) {
    return toCSV(this, options);
  },
  toJSON: danfo.DataFrame.prototype.toJSON,
  toExcel: danfo.DataFrame.prototype.toExcel,
  plot() {
    throw new Error('Frames have no `plot`. Draw with `show({ data: frame, mark: "point", encoding: { … } })`.');
  },
}));

Object.defineProperty(NDframe.prototype, inspect.custom, {
  value(this: Frame) {
    return tableText(labelledTable(this), PRINTED_ROWS);
  },
});
