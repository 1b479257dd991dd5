import { resolve } from "node:path";
import { distinct, firstDuplicate } from "../base/collections.js";
import { InputError } from "../base/errors.js";
import { digest } from "../base/hash.js";
import { count, fold } from "../base/text.js";
import { trace } from "../base/trace.js";
import type { SharedOptions } from "./options.js";
import type { RowSource } from "./row-source.js";
import { goldIn, nameIn, readRecords, textOf, toRows } from "./rows.js";
import { suggest } from "./suggest.js";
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

type Choice = Pick<SharedOptions, "limit" | "only" | "holdout" | "cluster">;

/** The ids to ask about, in their given order, and those that `holdout` keeps back. */
export function chooseItems(items: readonly Item[], choice: Choice): { ids: readonly string[]; heldOut?: string[] } {
  const all = items.map(({ id }) => id);
  const heldOut = choice.holdout === undefined ? undefined : heldOutIds(items, choice.holdout, choice.cluster);
  const [known, held, named] = [new Set(all), new Set(heldOut), new Set(choice.only ?? all)];
  for (const id of choice.only ?? []) {
    if (!known.has(id)) throw new InputError(`no item has the id "${id}". ${suggest(id, all)}`.trim(), ["only"]);
    if (held.has(id)) throw new InputError(`"${id}" is held out until \`confirm\`. Remove it.`, ["only"]);
  }
  const open = all.filter((id) => named.has(id) && !held.has(id));
  return { ids: limitIds(open, choice.limit), heldOut };
}

/** Whole clusters, from the end of the order whose start `limit` takes, so that an earlier pilot has seen none of them. */
function heldOutIds(items: readonly Item[], share: number, cluster?: string): string[] {
  const groupOf = ({ id, fields }: Item) => (cluster && textOf(fields.get(fold(cluster))).trim()) || id;
  const groups = seededOrder(distinct(items.map(groupOf)), 0);
  const size = Math.round(groups.length * share);
  if (size === 0 || size === groups.length) {
    const outcome = `${size === 0 ? "none" : "all"} of ${count(groups.length, cluster ? "cluster" : "item")}`;
    throw new InputError(`would hold out ${outcome}. Change the share, or add items.`, ["holdout"]);
  }
  const held = new Set(groups.slice(-size));
  return items.filter((item) => held.has(groupOf(item))).map(({ id }) => id);
}
