import * as z from "zod";
import { distinct, firstDuplicate, groupBy, memoise } from "../base/collections.js";
import { InputError } from "../base/errors.js";
import { fold } from "../base/text.js";
import type { Criteria, Criterion, Sample } from "../evidence/types.js";
import { word } from "../plan/option-parts.js";
import { itemFields } from "../plan/prompt.js";
import { rubricText } from "../plan/rubric.js";
import { suggest } from "../plan/suggest.js";
import { fieldsOf } from "../plan/template.js";
import type { Condition, Way } from "../plan/types.js";

// Criteria, from their option to the ways of asking and to a sample for each.

/** The `criteria` option of a kind whose criteria may each set `own`. */
export const criteriaOption = <Own extends z.ZodObject>(own: Own) =>
  z
    .union([z.array(word).min(1), z.record(z.string().min(1), own.nullable())])
    .describe("Several values for each item: their names, or a map from each name to its own options.");

/** The option as a list of names with their own options. */
export function namedCriteria<Own>(
  option: string[] | Record<string, Own | null> | undefined,
): [string, Partial<Own>][] {
  if (option === undefined) return [];
  const named = Array.isArray(option) ? option.map((name) => [name, null] as const) : Object.entries(option);
  if (named.length === 0) throw new InputError("is empty. Name a criterion, or leave it out.", ["criteria"]);
  const twice = firstDuplicate(named.map(([name]) => fold(name)));
  if (twice !== undefined) throw new InputError(`names "${twice}" twice. Give each criterion once.`, ["criteria"]);
  return named.map(([name, own]) => [name, own ?? {}]);
}

/** Criteria as an option again, which the log can hold. */
export const criteriaAsWritten = (each: readonly Criterion[]) =>
  Object.fromEntries(each.map(({ name, settings, rubric }) => [name, { ...settings, rubric }]));

/** How the conditions ask for the criteria: each apart if their prompts have {{criterion}}. */
export function askedForm(conditions: readonly Pick<Condition, "messages">[]): Criteria["form"] {
  const apart = distinct(conditions.map((condition) => itemFields([condition]).includes("criterion")));
  if (apart.length > 1)
    throw new InputError("{{criterion}} is in some conditions' prompts and not in others. Ask all alike.", [
      "criteria",
    ]);
  return apart[0] ? "apart" : "together";
}

export function criteriaWays({ each, form }: Criteria, conditions: readonly Condition[]): Way[] {
  const slotted = conditions.filter(({ messages }) =>
    fieldsOf(...messages.map(({ content }) => content)).includes("rubric"),
  );
  if (each.some(({ rubric }) => rubric) && slotted.every(({ rubric }) => rubric)) {
    const fix = slotted.length > 0 ? "Remove `rubric`, which takes their place" : "Put {{rubric}} in the prompt";
    throw new InputError(`their rubrics would never reach the model. ${fix}.`, ["criteria"]);
  }
  const rubrics = (some: readonly Criterion[], text: (criterion: Criterion) => string): Way["fills"] =>
    some.some(({ rubric }) => rubric) ? { rubric: some.map(text).join("\n\n") } : {};
  const textOf = ({ rubric }: Criterion) => rubricText(rubric ?? null);
  if (form === "apart") {
    return each.map((one) => ({
      place: { criterion: one.name },
      fills: { criterion: one.name, ...rubrics([one], textOf) },
    }));
  }
  const headed = (one: Criterion) => [one.name, textOf(one)].filter(Boolean).join(":\n");
  return [{ place: {}, fills: { criteria: each.map(({ name }) => name).join(", "), ...rubrics(each, headed) } }];
}

/** The criteria that recorded answers name, checked against those that the user named, and spelt as those are. */
export function recordedCriteria<Settings>(samples: Sample[], given: Criterion<Settings>[]): Criterion<Settings>[] {
  const found = distinct(samples.map(({ criterion }) => criterion));
  const each =
    given.length > 0 ? given : [...groupBy(found, fold).values()].map(([name]) => ({ name: name!, settings: {} }));
  const spelling = memoise((name: string) => each.find((criterion) => fold(criterion.name) === fold(name))?.name);
  const absent = found.length > 0 && each.find(({ name }) => !found.some((other) => spelling(other) === name));
  if (absent) throw new InputError(`no answer is for "${absent.name}". ${suggest(absent.name, found)}`, ["criteria"]);
  for (const sample of samples) if (sample.criterion) sample.criterion = spelling(sample.criterion) ?? sample.criterion;
  return each;
}

/** What one call cost is counted once, on its first criterion. */
const UNCOUNTED = {
  input_tokens: null,
  output_tokens: null,
  reasoning_tokens: null,
  cached_tokens: null,
  attempts: null,
};

/** A sample for each criterion that an answer holds. Those of criteria that the user did not name are left out. */
export function oneForEachCriterion(samples: Sample[], { each }: Criteria): Sample[] {
  const names = each.map(({ name }) => name);
  return samples.flatMap((sample) => {
    if (sample.criterion !== undefined) return names.includes(sample.criterion) ? sample : [];
    const { item, condition, ...rest } = sample;
    return names.map((criterion, i) => ({ item, condition, criterion, ...rest, ...(i > 0 && UNCOUNTED) }));
  });
}
