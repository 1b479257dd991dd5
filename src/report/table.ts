import { clip, printable, whole } from "../base/text.js";
import { formatOf } from "./figures.js";
import { type Html, html } from "./html.js";
import type { Row, Table, TableColumn } from "./types.js";

/** Rows in a page's markup. Its script pages through, searches, sorts and downloads all of them. */
export const PAGE_ROWS = 200;

/** A longer text is cut short in a table. */
export const CELL_CHARACTERS = 400;

/** A user's own rows, whose column names tell us nothing. */
export function ownTable({ columns, rows }: { columns: readonly string[]; rows: readonly Row[] }): Table {
  return { name: "table", title: "", rows, columns: columns.map((name) => ({ name, label: name })) };
}

const aliasMaps = new WeakMap<TableColumn, Map<string, string>>();

export function aliasOf(column: TableColumn, value: string): string | undefined {
  if (!aliasMaps.has(column)) aliasMaps.set(column, new Map(column.aliases));
  return aliasMaps.get(column)!.get(value);
}

/** A cell as the reader sees it: its value, and its interval if it has one. */
export function shownCell(column: TableColumn, row: Row): [text: string, interval?: string] {
  const value = row[column.name] ?? null;
  if (value === null) return ["–"];
  if (typeof value === "boolean") return [value ? "yes" : "no"];
  if (typeof value !== "number") return [printable(clip(aliasOf(column, value) ?? String(value), CELL_CHARACTERS))];
  const format = formatOf(column.unit);
  const [lo, hi] = [row[`${column.name}_lo`], row[`${column.name}_hi`]];
  if (!column.unit || typeof lo !== "number") return [format(value)];
  return [format(value), typeof hi === "number" ? `${format(lo)} to ${format(hi)}` : `${format(lo)} or more`];
}

/** "72% (52% to 86%)". */
export function cellLine(column: TableColumn, row: Row): string {
  const [text, interval] = shownCell(column, row);
  return interval ? `${text} (${interval})` : text;
}

export const isTextColumn = ({ name }: TableColumn, rows: readonly Row[]): boolean =>
  rows.some((row) => typeof row[name] === "string");

/** The attributes by which a page opens the answers behind a row. */
function linkTo(row: Row): Html {
  const keys = ["item", "condition", "criterion"].filter((key) => typeof row[key] === "string");
  return html`${keys.map((key) => html` data-${key}="${String(row[key])}"`)}`;
}

/** `linked` lets each item open its answers. */
export function rowHtml(columns: readonly TableColumn[], row: Row, linked: boolean): Html {
  const cells = columns.map((column) => {
    const [text, interval] = shownCell(column, row);
    if (typeof row[column.name] !== "string")
      return html`<td>${text}${interval && html` <small>(${interval})</small>`}</td>`;
    return html`<td class="${text.length > 18 ? "prose" : "text"}"${linked && column.name === "item" && linkTo(row)}>${text}</td>`;
  });
  return html`<tr>${cells}</tr>\n`;
}

export function rowsNote(shown: number, total: number): string {
  return shown < total ? `The first ${whole(shown)} of ${whole(total)} rows.` : "";
}

export function tableHtml({ columns, rows }: Table, most: number, linked = false): Html {
  const shown = rows.slice(0, most);
  const heads = columns.map(
    (column) =>
      html`<th scope="col"${isTextColumn(column, shown) && html` class="text"`}${column.meaning && html` title="${column.meaning}"`}>${printable(column.label)}</th>`,
  );
  return html`<table>\n<thead><tr>${heads}</tr></thead>\n<tbody>\n${shown.map((row) => rowHtml(columns, row, linked))}</tbody>\n</table>`;
}

/** What the reader must know of a table besides its title. */
export function captionOf({ caption = "", columns, rows }: Table): string {
  const bracketed =
    !caption.includes("95%") &&
    columns.some(({ name, unit }) => unit && rows.some((row) => typeof row[`${name}_lo`] === "number"));
  return `${caption}${bracketed ? " Brackets hold 95% intervals." : ""}`.trim();
}

/** The text in lines of at most `length` characters, where its words allow. */
export const wrapped = (text: string, length: number): string[] =>
  text.match(new RegExp(`\\S.{0,${length - 1}}(?=\\s|$)|\\S+`, "gu")) ?? [];

/** Past this many characters, headers wrap and intervals go under their figures. */
const TEXT_WIDTH = 100;

/** The first rows as aligned plain text. A column given by name alone is a user's own. */
export function tableText(
  table: { columns: readonly (TableColumn | string)[]; rows: readonly Row[] },
  most: number,
): string {
  const columns = table.columns.map(
    (column): TableColumn => (typeof column === "string" ? { name: column, label: column } : column),
  );
  const body = table.rows.slice(0, most).map((row) =>
    columns.map((column) => {
      const [text, interval] = shownCell(column, row);
      return [clip(text, 32), ...(interval ? [`(${interval})`] : [])];
    }),
  );
  const heads = columns.map(({ label }) => [printable(label)]);
  const flat = aligned([heads, ...body].map((cells) => cells.map((lines) => [lines.join(" ")])));
  const narrowHeads = heads.map(([label], i) =>
    wrapped(label!, Math.max(8, ...body.flatMap((cells) => cells[i]!.map(({ length }) => length)))),
  );
  const lines = flat.every(({ length }) => length <= TEXT_WIDTH) ? flat : aligned([narrowHeads, ...body]);
  return [...lines, rowsNote(most, table.rows.length)].filter(Boolean).join("\n");
}

/** Rows of cells, each of one or more lines. */
function aligned(rows: string[][][]): string[] {
  const longest = (lists: { length: number }[]) => Math.max(0, ...lists.map(({ length }) => length));
  const widths = rows[0]!.map((_, i) => longest(rows.flatMap((cells) => cells[i]!)));
  return rows.flatMap((cells) =>
    Array.from({ length: longest(cells) }, (_, n) =>
      cells
        .map((lines, i) => (lines[n] ?? "").padEnd(widths[i]!))
        .join("  ")
        .trimEnd(),
    ),
  );
}
