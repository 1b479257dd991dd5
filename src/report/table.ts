import { clip, printable, whole } from "../base/text.js";
import { formatFor } from "./figures.js";
import { type Html, html } from "./html.js";
import type { Row, Table } from "./types.js";

/** Rows in a page's markup. Its script searches, sorts and downloads all of them. */
export const PAGE_ROWS = 200;

type Shape = Pick<Table, "name" | "columns">;

/** A user's own table, whose column names tell us nothing. */
export const OWN_TABLE = "table";

/** A cell's text, and its interval's if it has one. */
export function cellText(table: Shape, row: Row, column: string): [text: string, interval?: string] {
  const value = row[column] ?? null;
  if (value === null) return ["–"];
  if (typeof value === "boolean") return [value ? "yes" : "no"];
  if (typeof value !== "number") return [printable(clip(String(value), 400))];
  if (table.name === OWN_TABLE) return [String(Number.isInteger(value) ? value : Number(value.toPrecision(6)))];
  const format = formatFor(column);
  const [lo, hi] = [row[`${column}_lo`], row[`${column}_hi`]];
  if (typeof lo !== "number") return [format(value)];
  return [format(value), typeof hi === "number" ? `${format(lo)} to ${format(hi)}` : `${format(lo)} or more`];
}

/** `linked` makes each item a button that opens its answers. */
export function rowHtml(table: Shape, row: Row, linked: boolean): Html {
  const cells = table.columns.map((column) => {
    const [text, interval] = cellText(table, row, column);
    if (linked && column === "item") {
      return html`<td data-item="${String(row.item)}" data-condition="${String(row.condition ?? "")}">${text}</td>`;
    }
    if (typeof row[column] === "string") return html`<td class="${text.length > 40 ? "prose" : "text"}">${text}</td>`;
    return html`<td>${text}${interval && html` <small>(${interval})</small>`}</td>`;
  });
  return html`<tr>${cells}</tr>\n`;
}

export function rowsNote(shown: number, total: number): string {
  return shown < total ? `The first ${whole(shown)} of ${whole(total)} rows.` : "";
}

export function tableHtml(table: Table, most: number, linked = false): Html {
  const heads = table.columns.map((column) => {
    const text = table.rows.slice(0, most).some((row) => typeof row[column] === "string");
    return html`<th scope="col"${text && html` class="text"`}>${table.name === OWN_TABLE ? column : column.replaceAll("_", " ")}</th>`;
  });
  const rows = table.rows.slice(0, most).map((row) => rowHtml(table, row, linked));
  return html`<table>\n<thead><tr>${heads}</tr></thead>\n<tbody>\n${rows}</tbody>\n</table>`;
}

/** The first rows as aligned plain text. */
export function tableText(table: Pick<Table, "name" | "columns" | "rows">, most: number): string {
  const lines = [
    table.columns.map(printable),
    ...table.rows.slice(0, most).map((row) => table.columns.map((column) => clip(cellText(table, row, column)[0], 24))),
  ];
  const widths = table.columns.map((_, i) => Math.max(...lines.map((line) => line[i]!.length)));
  const text = lines.map((line) =>
    line
      .map((cell, i) => cell.padEnd(widths[i]!))
      .join("  ")
      .trimEnd(),
  );
  return [...text, rowsNote(most, table.rows.length)].filter(Boolean).join("\n");
}
