import { InputError } from "../base/errors.js";
import { numberIfPlain } from "../base/text.js";
import type { Criterion, Evidence, ItemFacts } from "../evidence/types.js";
import { scrubber } from "../models/secrets.js";
import { itemFields } from "../plan/prompt.js";
import { textOf } from "../plan/rows.js";
import type { Item } from "../plan/types.js";
import { columnsBehind } from "../plan/ways.js";
import type { Value } from "../report/types.js";
import type { SampleSource } from "./sources.js";
import type { Rating } from "./truth.js";
import { truthReader } from "./truth.js";

/** Characters of item text that a page carries for one experiment. */
const ITEM_TEXT = 300_000;
/** A column that is carried into the tables is a name or a number, and no text. */
const LONGEST_KEPT = 200;
export const CUT_SHORT = "… (cut short)";

export const cutShort = (text: string, room: number): string =>
  text.length > room ? text.slice(0, room) + CUT_SHORT : text;

type Described<Settings> = Pick<Evidence<Settings>, "settings" | "criteria" | "raters" | "keep" | "ways">;

/** What the evidence holds of each item. */
export function itemFacts<Settings>(
  { items, conditions, shown = [] }: Pick<SampleSource, "items" | "conditions" | "shown">,
  evidence: Described<Settings>,
  rating?: Rating<Settings>,
): ItemFacts[] {
  const templates = conditions.map(({ messages = [] }) => ({ messages }));
  const fields = [...shown, ...columnsBehind(itemFields(templates), evidence.ways)];
  const kept = (evidence.keep ?? []).filter((name) => items.some((item) => item.fields.has(name)));
  const room = Math.max(40, Math.floor(ITEM_TEXT / (items.length * fields.length)));
  const scrub = scrubber();
  const text = (item: Item, field: string) => cutShort(scrub(textOf(item.fields.get(field))), room);
  const some = <T>(names: string[], valueFor: (name: string) => T) =>
    names.length > 0 ? Object.fromEntries(names.map((name) => [name, valueFor(name)])) : undefined;

  const truthOf = (criterion?: Criterion<Settings>) => truthReader(items, evidence, rating, criterion);
  const criteria = evidence.criteria?.each.map(truthOf);
  const own = criteria ? undefined : truthOf();
  return items.map((item) => ({
    id: scrub(item.id),
    ...scrub(own?.(item)),
    criteria: criteria?.map((truth) => truth(item)),
    columns: scrub(some(kept, (name) => keptValue(item.fields.get(name), name))),
    fields: some(fields, (field) => text(item, field)),
  }));
}

export function keptValue(value: unknown, column: string): Value {
  if (typeof value === "number" || typeof value === "boolean") return value;
  const text = textOf(value).trim();
  if (text.length > LONGEST_KEPT)
    throw new InputError(
      `the column "${column}" has text of over ${LONGEST_KEPT} characters. Tables carry only short ones.`,
    );
  return text ? numberIfPlain(text) : null;
}
