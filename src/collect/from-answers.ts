import { sum } from "d3-array";
import { countIf, distinct } from "../base/collections.js";
import { atOption, InputError } from "../base/errors.js";
import { fold } from "../base/text.js";
import type { Criteria, Sample } from "../evidence/types.js";
import { varies } from "../evidence/types.js";
import { chooseItems, loadItems } from "../plan/items.js";
import type { SharedOptions } from "../plan/options.js";
import { loadRubric } from "../plan/rubric.js";
import { suggest } from "../plan/suggest.js";
import { recordedCriteria } from "./criteria.js";
import type { AnalysisOptions, Design } from "./design.js";
import { readerOf } from "./design.js";
import { noCalls, withHelpers } from "./preview.js";
import type { Recorded } from "./recorded/index.js";
import { loadAnswers } from "./recorded/index.js";
import type { SampleSource } from "./sources.js";
import { ASKING_ONLY } from "./sources.js";
import { truthColumns } from "./truth.js";
import type { Context } from "./types.js";

export function fromAnswers<Settings>(
  options: SharedOptions & AnalysisOptions,
  { dir }: Context,
  design: Design<Settings>,
): SampleSource<Settings> {
  const { kind, scale, labels, helperCalls } = design;
  const { conditions: labelled = {}, raters } = options;
  const onlyLabels = Object.values(labelled).every((own) => Object.keys(own ?? {}).every((key) => key === "label"));
  const stray = ASKING_ONLY.find((key) => options[key] !== undefined && !(key === "conditions" && onlyLabels));
  if (stray)
    throw new InputError("has no effect on `answers`, which are recorded already. Remove one of the two.", [stray]);
  const load = (columns: string[]) =>
    atOption(["answers"], () =>
      loadAnswers(options.answers!, dir, { kind, name: options.name, columns, labels: labels && [...labels] }),
    );
  let { columns = [] } = design;
  let recorded = load(columns);
  const criteria = criteriaOfAnswers(design, recorded.samples);
  if (criteria && design.criteria!.each.length === 0) {
    // Only now is it known which columns may hold gold and ratings.
    columns = [...columns, ...truthColumns(criteria.each, raters)];
    recorded = load(columns);
    recordedCriteria(recorded.samples, criteria.each);
  }
  if (!design.ways && varies(recorded.samples, "order"))
    throw new InputError("holds both orders of a pair, which would be pooled here. Use `pairwiseVotes`.", ["answers"]);
  if (design.ways && recorded.conditions.every((name) => /^(ab|ba)$/i.test(name)))
    throw new InputError("has conditions named ab or ba, which are orders. Name that column `order`.", ["answers"]);
  if (criteria && raters) rateByCriterion(recorded, raters);
  const absent = Object.keys(labelled).find((name) => !recorded.conditions.includes(name));
  if (absent) throw new InputError(`has no answers. ${suggest(absent, recorded.conditions)}`, ["conditions", absent]);
  const rubric = atOption(["rubric"], () => loadRubric(options.rubric, dir, scale));
  if (rubric && !scale) throw new InputError("has no effect on these answers. Remove it.", ["rubric"]);

  const described = new Map(
    atOption(["items"], () => (options.items ? loadItems(options.items, dir, columns) : [])).map((item) => [
      item.id,
      item,
    ]),
  );
  const unknown = options.items && recorded.items.find(({ id }) => !described.has(id));
  if (unknown) throw new InputError(`lack the id "${unknown.id}", which the answers name.`, ["items"]);

  const kept = new Set(chooseItems(recorded.items, options).ids);
  const samples =
    kept.size < recorded.items.length ? recorded.samples.filter(({ item }) => kept.has(item)) : recorded.samples;
  const glanced = samples.slice(0, GLANCED);
  return {
    experiment: options.name ?? kind,
    take: "first",
    items: recorded.items
      .filter(({ id }) => kept.has(id))
      .map(({ id, gold, fields }) => ({
        id,
        gold: described.get(id)?.gold ?? gold,
        fields: described.has(id) ? new Map([...fields, ...described.get(id)!.fields]) : fields,
      })),
    conditions: distinct([...Object.keys(labelled), ...recorded.conditions]).map((name) => ({
      name,
      label: labelled[name]?.label,
      factors: recorded.factors.get(name),
      rubric,
    })),
    criteria,
    mostlyJson: countIf(glanced, ({ text }) => /^\s*(```\w*\s*)?(\{|\[\s*["{])/.test(text ?? "")) > glanced.length / 2,
    answerColumns: columns.filter((column) => Object.hasOwn(samples[0]!, column)),
    published: recorded.settings,
    notices: recorded.notices,
    shown: recorded.items.some(({ fields }) => fields.has("input")) ? ["input"] : [],
    preview: () =>
      withHelpers(
        noCalls(samples.length),
        sum(samples, ({ item }) => helperCalls?.(item)),
      ),
    gather: async () => ({ samples, missing: 0, calls: { new: 0, reused: samples.length, failed: 0 } }),
  };
}

/** Where each row is about one criterion, so is the rating in it. */
function rateByCriterion({ items, samples }: Recorded, raters: readonly string[]): void {
  const fieldsOf = new Map(items.map(({ id, fields }) => [id, fields]));
  for (const sample of samples) {
    const fields = fieldsOf.get(sample.item)!;
    for (const rater of sample.criterion ? raters.map(fold) : []) {
      const [column, rating] = [fold(`${sample.criterion}_${rater}`), sample[rater] ?? fields.get(rater)];
      if (rating !== undefined && !fields.has(column)) fields.set(column, rating);
    }
  }
}

/** Enough answers to tell what form they have. */
const GLANCED = 50;

function criteriaOfAnswers<Settings>(design: Design<Settings>, samples: Sample[]): Criteria<Settings> | undefined {
  const { criteria } = design;
  if (!criteria) {
    if (varies(samples, "criterion"))
      throw new InputError("holds several criteria, which would be pooled here. Give one at a time.", ["answers"]);
    return undefined;
  }
  const each = recordedCriteria(samples, criteria.each);
  if (each.length === 0) return undefined;
  const joint = { each, form: criteria.form ?? "together" } as const;
  if (samples[0]!.criterion === undefined) return joint;

  // Our own `samples` table repeats an answer that holds several criteria in a row for each.
  const read = readerOf(design, {}, { criteria: joint, items: [] });
  const holdsSeveral = ({ text, item, condition }: Sample) =>
    countIf(each, ({ name }) => read(text ?? "", { item, condition, criterion: name }) !== undefined) > 1;
  const some = samples.slice(0, GLANCED).filter(({ text }) => !/^\W*(yes|no)\W*$/i.test(text ?? ""));
  return countIf(some, holdsSeveral) > some.length / 2 ? joint : { each, form: "apart" };
}
