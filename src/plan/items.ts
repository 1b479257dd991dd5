import { resolve } from "node:path";
import { distinct, firstDuplicate } from "../base/collections.js";
import { InputError } from "../base/errors.js";
import { digest } from "../base/hash.js";
import { fold } from "../base/text.js";
import { trace } from "../base/trace.js";
import type { RowSource } from "./row-source.js";
import { goldIn, nameIn, readRecords, toRows } from "./rows.js";
import type { Item } from "./types.js";

/** The items in their given order. `fields` are those that the templates use. */
export function loadItems(source: RowSource | undefined, dir: string, fields: readonly string[]): Item[] {
  const wanted = distinct([...fields, "id", "gold"].map(fold));
  const rows = source === undefined ? [new Map()] : [...toRows(readRecords(source, dir, { wanted }), wanted)];
  if (typeof source === "string") trace({ file: resolve(dir, source), columns: wanted });
  if (rows.length === 0) throw new InputError("holds no rows. A CSV file needs a header and at least one row.");
  const items = rows.map((row, index) => ({
    id: nameIn(row, "id") ?? String(index + 1),
    gold: goldIn(row),
    fields: row,
  }));
  const twice = firstDuplicate(items.map(({ id }) => id));
  if (twice !== undefined) throw new InputError(`two items have the id "${twice}". Give each its own.`);
  return items;
}

/** `ids` in a seeded order. An id keeps its rank among the others when items are added, so subsets are nested. */
export function seededOrder(ids: readonly string[], seed: number): string[] {
  const ranked = ids.map((id) => ({ id, rank: digest(`${seed}:${id}`) }));
  return ranked.sort((a, b) => (a.rank < b.rank ? -1 : 1)).map(({ id }) => id);
}

/** The ids that `limit` keeps, in their given order. */
export function limitIds(ids: readonly string[], limit: number | undefined): readonly string[] {
  if (limit === undefined) return ids;
  const kept = new Set(seededOrder(ids, 0).slice(0, limit));
  return ids.filter((id) => kept.has(id));
}
