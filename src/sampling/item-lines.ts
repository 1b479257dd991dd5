import { isDeepStrictEqual } from "node:util";
import { memoise } from "../base/collections.js";
import { hash } from "../base/hash.js";
import { hashOfList } from "../base/pieces.js";
import type { ItemRow, LineTypes, Span } from "./format.js";
import type { CallLog } from "./log.js";

// An experiment's items go into the log as one `items` line. Once they are edited, or where they are too long for one
// line, an `edit` line puts them together from spans of other lines.

export type ItemRows = LineTypes["items"];

/** About the most text in one `items` line, so that no line takes long or much memory to write. */
const LINE_CHARS = 4_000_000;

const lengthOf = (value: unknown) => JSON.stringify(value).length;

export const identified = (rows: ItemRow[]): ItemRows => ({ id: hashOfList(rows), rows });

/** Whether the log has the items with this id, and all that they are put together from. */
function holds({ contents }: CallLog, id: string): boolean {
  const needed = new Set([id]);
  for (const next of needed) {
    if (contents.find("items", next)) continue;
    const edit = contents.find("edit", next);
    if (!edit) return false;
    for (const { of } of edit.spans) needed.add(of);
  }
  return true;
}

/** The items of a logged run, by the id in its `items`. */
export function loggedItems(log: CallLog, id: string | undefined): ItemRow[] | undefined {
  if (id === undefined || !holds(log, id)) return undefined;
  const rowsIn = ({ of, from, to, set }: Span) =>
    rowsOf(of)
      .slice(from, to)
      .map((row) => (set ? { ...row, ...set } : row));
  const rowsOf = memoise(
    (id: string): ItemRow[] =>
      log.contents.find("items", id)?.rows ?? log.contents.find("edit", id)?.spans.flatMap(rowsIn) ?? [],
  );
  return rowsOf(id);
}

/** Logs the items, unless they are there already. Of the rows that `earlier` has too, only the place is logged. */
export function recordItems(log: CallLog, items: ItemRows, earlier: string | undefined): void {
  if (log.file === undefined || holds(log, items.id)) return;
  const rows = loggedItems(log, earlier);
  for (const line of itemLines(items, rows && { id: earlier!, rows }))
    if ("rows" in line) log.remember("items", line);
    else log.remember("edit", line);
  // An edit with this id was there already, and a line that it rests on is damaged.
  if (!holds(log, items.id)) log.append("items", items);
}

/** The lines that hold `items`, in a log that has `base`. */
export function itemLines({ id, rows }: ItemRows, base?: ItemRows): (ItemRows | LineTypes["edit"])[] {
  const places = new Map(base?.rows.map((row, place) => [row.id, place]));
  const parts: ItemRow[][] = [];
  const spans: (Omit<Span, "of"> & { of: ItemRow[] })[] = [];
  let room = 0;
  for (const row of rows) {
    let from = places.get(row.id);
    const set = from === undefined ? undefined : changes(base!.rows[from]!, row);
    if (!set) {
      if (room <= 0) {
        parts.push([]);
        room = LINE_CHARS;
      }
      room -= lengthOf(row);
      from = parts.at(-1)!.push(row) - 1;
    }
    const of = set ? base!.rows : parts.at(-1)!;
    const last = spans.at(-1);
    const changed = set && Object.keys(set).length > 0 ? set : undefined;
    if (last && last.of === of && last.to === from && isDeepStrictEqual(last.set, changed)) last.to++;
    else spans.push({ of, from: from!, to: from! + 1, set: changed });
  }
  if (rows.length === (parts[0]?.length ?? 0)) return [{ id, rows }];

  const lines = parts.map(identified);
  const ids = new Map([...lines, ...(base ? [base] : [])].map((line) => [line.rows, line.id]));
  return [...lines, { id, spans: spans.map((span) => ({ ...span, of: ids.get(span.of)! })) }];
}

/** The fields that turn `before` into `row`. Undefined where one is gone, or they are most of the row. */
function changes(before: ItemRow, row: ItemRow): ItemRow | undefined {
  if (Object.keys(before).some((key) => row[key] === undefined)) return undefined;
  const differs = (key: string) => before[key] !== row[key] && hash(before[key]) !== hash(row[key]);
  const set = Object.fromEntries(Object.entries(row).filter(([key]) => differs(key)));
  return Object.keys(set).length === 0 || 2 * lengthOf(set) < lengthOf(row) ? set : undefined;
}
