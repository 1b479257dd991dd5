import { distinct, isPresent } from "../base/collections.js";
import type { Item, Way } from "./types.js";

/** The item columns behind the templates' `fields`, once the ways have filled theirs. */
export function columnsBehind(fields: readonly string[], ways: readonly Way[] = []): string[] {
  const behind = (field: string) => (ways.length > 0 ? ways.map(({ fills }) => fills[field]) : [undefined]);
  return distinct(
    fields.flatMap((field) =>
      behind(field).map((fill) => (typeof fill === "string" ? null : typeof fill === "object" ? fill.column : field)),
    ),
  );
}

export function filledFields(fields: Item["fields"], { fills }: Way): Item["fields"] {
  const filled = Object.entries(fills).map(
    ([field, fill]) => [field, typeof fill === "string" ? fill : fields.get(fill.column)] as const,
  );
  return new Map([...fields, ...filled]);
}

/** Each item once for each way in which it is asked. */
export function inEachWay(items: Item[], ways: readonly Way[] = []): Item[] {
  if (ways.length === 0) return items;
  return items.flatMap((item) =>
    ways.map((way) => ({ ...item, fields: filledFields(item.fields, way), way: way.place })),
  );
}

/** Every combination of one way from each list. */
export function crossed(...lists: (Way[] | undefined)[]): Way[] {
  const [first = [], ...others] = lists.filter(isPresent);
  const both = (a: Way, b: Way): Way => ({ place: { ...a.place, ...b.place }, fills: { ...a.fills, ...b.fills } });
  return others.reduce((soFar, ways) => soFar.flatMap((a) => ways.map((b) => both(a, b))), first);
}
