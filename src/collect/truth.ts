import { labelSetReader } from "../answers/label-set.js";
import { distinct, isPresent, isRecord, memoise } from "../base/collections.js";
import { InputError } from "../base/errors.js";
import { fold, quote } from "../base/text.js";
import type { Criteria, Criterion, Evidence, Truth } from "../evidence/types.js";
import { settingsOf } from "../evidence/types.js";
import { isMissing } from "../plan/missing.js";
import { suggest } from "../plan/suggest.js";
import type { Item } from "../plan/types.js";
import type { Value } from "../report/types.js";
import { NO, YES } from "./reading.js";

// Gold and ratings, from the columns of the items.

/** How a kind reads what a rater wrote. */
export interface Rating<Settings> {
  /** Undefined if it is no possible verdict. */
  read(written: unknown, settings: Settings): Value | undefined;
  /** What a rating must be, to finish the sentence "… is not". */
  expected(settings: Settings): string;
  /** The gold that the ratings stand for, or null if they leave it open. */
  consensus(ratings: Value[]): Value;
}

const columnOf = (name: string, criterion?: Criterion) => fold(criterion ? `${criterion.name}_${name}` : name);

/** The columns in which items may give gold and ratings. */
export function truthColumns(criteria: readonly Criterion[], raters: readonly string[] = []): string[] {
  const ofCriteria = criteria.flatMap((criterion) => ["gold", ...raters].map((name) => columnOf(name, criterion)));
  return [...raters.map(fold), ...ofCriteria];
}

export function truthReader<Settings>(
  items: readonly Item[],
  { settings: shared, criteria, raters = [] }: Pick<Evidence<Settings>, "settings" | "criteria" | "raters">,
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
    if (criteria?.form !== "set")
      return name === "gold" ? goldOn(criterion, criteria!, items, raters) : lacking(column);
    if (name !== "gold" && !has(fold(name))) return lacking(column);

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
    if (gold !== undefined) return { gold, ratings, goldGiven: true };
    return { gold: rating!.consensus(ratings.filter(isPresent)) ?? undefined, ratings };
  };
}

/** A criterion's gold where it has no column of its own: in a map under `gold` or, for a lone criterion, `gold` itself. */
function goldOn(
  { name }: Criterion,
  { each }: Criteria,
  items: readonly Item[],
  raters: readonly string[],
): (item: Item) => unknown {
  const columns = distinct(items.flatMap(({ fields }) => [...fields.keys()]));
  const hasOwnTruth = raters.length > 0 || each.some((criterion) => columns.includes(columnOf("gold", criterion)));
  const stray = columns.includes(fold(`gold_${name}`))
    ? fold(`gold_${name}`)
    : items.some(({ gold }) => !isMissing(gold) && !isRecord(gold)) && each.length > 1 && !hasOwnTruth && "gold";
  if (stray)
    throw new InputError(
      `have a column "${stray}", but each criterion takes its gold from one such as "${fold(name)}_gold". Rename it.`,
      ["items"],
    );
  return ({ gold }) =>
    isRecord(gold)
      ? Object.entries(gold).find(([key]) => fold(key) === fold(name))?.[1]
      : each.length === 1
        ? gold
        : null;
}
