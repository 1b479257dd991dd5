import { isDeepStrictEqual } from "node:util";
import { sum } from "d3-array";
import { byCriterion } from "../analysis/criteria.js";
import { distinct, groupBy } from "../base/collections.js";
import { InputError } from "../base/errors.js";
import { fold, list } from "../base/text.js";
import { CUT_SHORT } from "../collect/item-facts.js";
import type { Evidence, Sample } from "../evidence/types.js";
import { kindNamed } from "../run/kinds.js";
import type { Backing } from "../run/result.js";
import type { Version } from "./lineage.js";

// The evidence of several results as that of one experiment, whose conditions are their versions.

const criteriaOf = ({ criteria }: Evidence) => criteria?.each.map(({ name }) => name) ?? [];

/** The last one's criteria that all have, in any spelling or order. */
export const sharedCriteria = (all: readonly Evidence[]): string[] =>
  criteriaOf(all.at(-1)!).filter((name) => all.every((one) => criteriaOf(one).map(fold).includes(fold(name))));

/** The criteria that any has beyond the `shared`. */
export function otherCriteria(all: readonly Evidence[], shared: readonly string[]): string[] {
  const byFolded = new Map(all.flatMap(criteriaOf).map((name) => [fold(name), name]));
  return [...byFolded].flatMap(([folded, name]) => (shared.map(fold).includes(folded) ? [] : name));
}

/** The evidence on these criteria alone, in this spelling and order. Throws if it lacks one. */
export function onCriteria(evidence: Evidence, names: readonly string[], latest: Evidence): Evidence {
  const own = criteriaOf(evidence);
  if (isDeepStrictEqual(own, names) && (own.length > 0 || !latest.criteria)) return evidence;
  const places = names.map((name) => own.map(fold).indexOf(fold(name)));
  if (names.length === 0 || places.includes(-1)) {
    const [those, these] = [evidence, latest].map((one) => list(criteriaOf(one)) || "none");
    throw new InputError(`cannot compare results that share no criterion: one has ${those}, and another ${these}.`);
  }
  const spelling = new Map(places.map((place, i) => [own[place], names[i]!]));
  const { criteria, items, samples } = evidence;
  return {
    ...evidence,
    criteria: { ...criteria!, each: places.map((place, i) => ({ ...criteria!.each[place]!, name: names[i]! })) },
    items: items.map((item) => ({ ...item, criteria: item.criteria && places.map((place) => item.criteria![place]!) })),
    samples: samples.flatMap((sample) =>
      spelling.has(sample.criterion) ? { ...sample, criterion: spelling.get(sample.criterion)! } : [],
    ),
  };
}

/** Throws unless the answers of two results mean the same. */
export function checkComparable(earlier: Evidence, latest: Evidence): void {
  if (earlier.kind !== latest.kind)
    throw new InputError(`cannot compare results of different kinds: ${earlier.kind} and ${latest.kind}.`);
  const [before, after] = [byCriterion(earlier), byCriterion(latest)];
  for (const [i, [, one]] of before.entries()) {
    const parts = [one, after[i]![1]].map((evidence) => ({ evidence, places: new Map() }));
    kindNamed(latest.kind)!.repeating!.combine?.(parts, []);
  }
}

/** `sources` are the results, the latest last. Its gold and its options stand for all. */
export function combined(versions: readonly Version[], sources: readonly Evidence[]): Evidence {
  const samples: Sample[] = [];
  const parts = versions.map(({ name, condition, backing: { evidence } }) => {
    const places = new Map<number, number>();
    evidence.samples.forEach((sample, place) => {
      if (sample.condition === condition.name) places.set(place, samples.push({ ...sample, condition: name }) - 1);
    });
    return { evidence, places };
  });
  const latest = sources.at(-1)!;
  const { kind, settings, criteria, ways, raters, cluster, by, keep } = latest;
  const items = [...new Map(sources.flatMap((evidence) => evidence.items).map((item) => [item.id, item])).values()];
  const names = distinct(sources.map(({ name }) => name.replace(/ v\d+$/, "")));
  const latestLast = parts.toSorted((a, b) => sources.indexOf(a.evidence) - sources.indexOf(b.evidence));
  return {
    kind,
    name: names.length === 1 ? `${names[0]}: versions` : "comparison",
    settings: kindNamed(kind)!.repeating!.combine?.(latestLast, items) ?? settings,
    conditions: versions.map(({ name, label, condition }) => ({
      ...condition,
      name,
      label,
      // The versions of a grid are no longer one of each combination.
      factors: sources.length === 1 ? condition.factors : undefined,
    })),
    criteria: criteria && { ...criteria, each: criteria.each.map(({ name, settings }) => ({ name, settings })) },
    ...{ ways, raters, cluster, by, keep },
    probabilities: sources.some(({ probabilities }) => probabilities) || undefined,
    items,
    samples,
    missing: sum(distinct(versions.map(({ backing }) => backing.evidence)), ({ missing }) => missing),
    formatAssumed: sources.some(({ formatAssumed }) => formatAssumed) || undefined,
    ownReader: sources.some(({ ownReader }) => ownReader) || undefined,
  };
}

/** The ids that stand for other text in one result than in another, as row numbers do after a row is inserted. */
export function editedItems(backings: readonly Backing[]): string[] {
  const fields = backings.flatMap(({ evidence }) =>
    evidence.items.flatMap(({ id, fields = {} }) => Object.entries(fields).map(([name, text]) => ({ id, name, text }))),
  );
  const alike = [...groupBy(fields, ({ id, name }) => JSON.stringify([id, name])).values()];
  // Long fields are cut short, by how much depending on the number of items.
  const start = (text: string) => text.replace(CUT_SHORT, "");
  const differ = (a: string, b: string) =>
    a !== b && !(a.endsWith(CUT_SHORT) && b.startsWith(start(a))) && !(b.endsWith(CUT_SHORT) && a.startsWith(start(b)));
  return distinct(
    alike.map(([first, ...rest]) => (rest.some(({ text }) => differ(first!.text, text)) ? first!.id : null)),
  );
}
