import { labelSetReader } from "../answers/label-set.js";
import { distinct, isPresent, memoise } from "../base/collections.js";
import { InputError } from "../base/errors.js";
import { fold, numberIfPlain, quote } from "../base/text.js";
import type { Criterion, Evidence, ItemFacts, Truth } from "../evidence/types.js";
import { settingsOf } from "../evidence/types.js";
import { scrubber } from "../models/secrets.js";
import { isMissing } from "../plan/missing.js";
import { itemFields } from "../plan/prompt.js";
import { textOf } from "../plan/rows.js";
import { suggest } from "../plan/suggest.js";
import type { Item } from "../plan/types.js";
import { columnsBehind } from "../plan/ways.js";
import type { Value } from "../report/types.js";
import { NO, YES } from "./reading.js";
import type { SampleSource } from "./sources.js";

/** Characters of item text that a page carries for one experiment. */
const ITEM_TEXT = 300_000;
/** A column that is carried into the tables is a name or a number, and no text. */
const LONGEST_KEPT = 200;
export const CUT_SHORT = "… (cut short)";

export const cutShort = (text: string, room: number): string =>
  text.length > room ? text.slice(0, room) + CUT_SHORT : text;

/** How a kind reads what a rater wrote. */
export interface Rating<Settings> {
  /** Undefined if it is no possible verdict. */
  read(written: unknown, settings: Settings): Value | undefined;
  /** What a rating must be, to finish the sentence "… is not". */
  expected(settings: Settings): string;
  /** The gold that the ratings stand for, or null if they leave it open. */
  consensus(ratings: Value[]): Value;
}

type Described<Settings> = Pick<Evidence<Settings>, "settings" | "criteria" | "raters" | "keep" | "ways">;

const columnOf = (name: string, criterion?: Criterion) => fold(criterion ? `${criterion.name}_${name}` : name);

/** The columns in which items may give gold and ratings. */
export function truthColumns(criteria: readonly Criterion[], raters: readonly string[] = []): string[] {
  const ofCriteria = criteria.flatMap((criterion) => ["gold", ...raters].map((name) => columnOf(name, criterion)));
  return [...raters.map(fold), ...ofCriteria];
}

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

function truthReader<Settings>(
  items: readonly Item[],
  { settings: shared, criteria, raters = [] }: Described<Settings>,
  rating: Rating<Settings> | undefined,
  criterion?: Criterion<Settings>,
): (item: Item) => Truth {
  const settings = settingsOf(shared, criterion);
  const has = (column: string) => items.some(({ fields }) => fields.has(column));

  /** A set of labels may stand in one column, in place of a yes or no for each. */
  function writtenIn(name: string): (item: Item) => unknown {
    const column = columnOf(name, criterion);
    const whole = (item: Item) => (name === "gold" ? item.gold : item.fields.get(fold(name)));
    if (!criterion) return name === "gold" || has(column) ? whole : lacking(column);
    if (has(column)) return ({ fields }) => fields.get(column);
    if (criteria?.form !== "set" || (name !== "gold" && !has(fold(name))))
      return name === "gold" ? () => null : lacking(column);

    const readSet = memoise(labelSetReader(criteria.each.map((each) => each.name)));
    return (item) => {
      const written = whole(item);
      if (isMissing(written, ["none"])) return null;
      const set = readSet(Array.isArray(written) ? JSON.stringify(written) : String(written));
      if (!set)
        throw new InputError(
          `item "${item.id}" has the ${name} ${quote(String(written))}, which is no set of the labels.`,
        );
      return set.includes(criterion.name) ? YES : NO;
    };
  }
  function lacking(column: string): never {
    const known = distinct(items.flatMap(({ fields }) => [...fields.keys()]));
    throw new InputError(`the items have no column "${column}". ${suggest(column, known) || "Give `items` with it."}`, [
      "raters",
    ]);
  }

  const goldOf = writtenIn("gold");
  const ratingsOf = raters.map((rater) => {
    const written = writtenIn(rater);
    const read = memoise((value: unknown) => rating!.read(value, settings) ?? (isMissing(value) ? null : undefined));
    return (item: Item) => {
      const value = read(written(item) ?? "");
      if (value !== undefined) return value;
      const said = `${quote(String(written(item)))} under "${columnOf(rater, criterion)}"`;
      throw new InputError(`item "${item.id}" has ${said}, which is not ${rating!.expected(settings)}.`, ["raters"]);
    };
  });
  return (item) => {
    const written = goldOf(item) ?? undefined;
    const gold = isMissing(written) && rating?.read(written ?? "", settings) === undefined ? undefined : written;
    if (raters.length === 0) return { gold };
    const ratings = ratingsOf.map((ratingOf) => ratingOf(item));
    return { gold: gold ?? rating!.consensus(ratings.filter(isPresent)) ?? undefined, ratings };
  };
}
