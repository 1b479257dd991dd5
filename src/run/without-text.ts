import { wording } from "../analysis/versions/edits.js";
import { isPresent, only } from "../base/collections.js";
import { aliases, isName, LEFT_OUT, shareableModel, shareableParams } from "../evidence/shareable.js";
import type { ConditionFacts, Evidence, Sample, Truth } from "../evidence/types.js";
import { factorColumns } from "../evidence/types.js";
import type { Factors, Rubric } from "../plan/types.js";
import type { Row } from "../report/types.js";
import { kindNamed } from "./kinds.js";

// What may stay on a page whose text is left out is listed here, and all else is dropped. So a new field is private
// until someone adds it.

const SAMPLE_COLUMNS = [
  ...[
    "criterion",
    "order",
    "chances",
    "sampled_because",
    "rep",
    "status",
    "compliant",
    "served_model",
    "fingerprint",
    "provider",
    "recorded_at",
  ],
  ...[
    "latency_ms",
    "input_tokens",
    "output_tokens",
    "reasoning_tokens",
    "cached_tokens",
    "attempts",
    "gateway_retries",
    "batch",
  ],
];

const shareableRubric = (rubric: Rubric): Rubric => ({
  bands: rubric.bands.map((band) => only(band, "min", "max", "label")),
});

function shareableCondition(condition: ConditionFacts, alias: (value: unknown) => string): ConditionFacts {
  const { model, params, rubric, rubrics, format } = condition;
  return {
    ...only(
      condition,
      "name",
      "label",
      "factors",
      "take",
      "concurrency",
      "seedPerRep",
      "perturbation",
      "ownTake",
      "ignores",
      "chances",
    ),
    model: model && shareableModel(model),
    params: params && shareableParams(params),
    rubric: rubric && shareableRubric(rubric),
    rubrics: rubrics?.map((each) => each && shareableRubric(each)),
    format: typeof format === "object" ? { pattern: LEFT_OUT, flags: "" } : format,
    asks: alias(wording(condition)),
  };
}

/** The evidence with names, labels, scores and figures, and no text of prompts, items or answers. */
export function withoutText(evidence: Evidence): Evidence {
  const { settings, value, columns, names = [] } = kindNamed(evidence.kind)!.withoutText(evidence);
  const { items, samples, criteria, versions, keep = [] } = evidence;
  const places = new Map(items.map(({ id }, i) => [id, i + 1]));
  // Ids that are questions or sentences give way to their row numbers, and then all ids do, so that none can clash.
  const idOf = items.every(({ id }) => isName(id)) ? (id: string) => id : (id: string) => `#${places.get(id)}`;
  const alias = aliases();
  const kept = (row: Row): Row =>
    Object.fromEntries(
      keep.flatMap((name) => {
        const given = row[name];
        if (given === undefined) return [];
        // The values of `by` name slices. Any other words may be text.
        return [
          [
            name,
            typeof given === "string" && !((name === evidence.by || names.includes(name)) && isLabel(given))
              ? alias(given)
              : given,
          ],
        ];
      }),
    );
  const truth = ({ gold, ratings, goldGiven }: Truth): Truth => ({
    goldGiven,
    gold: isPresent(gold) ? (value(gold) ?? undefined) : undefined,
    ratings: ratings?.map((rating) => (rating === null ? null : value(rating))),
  });
  const hashAlias = aliases();
  // The author names the conditions that are asked. Recorded ones are named by a column, which may hold whole prompts.
  const conditionAlias = aliases("condition ");
  const textual = new Set(
    evidence.conditions.flatMap(({ name, model }) => (model || name.split(" / ").every(isLabel) ? [] : name)),
  );
  const nameOf = (name: string) => (textual.has(name) ? conditionAlias(name) : name);
  const shareableLevels = (levels: Factors) =>
    Object.fromEntries(
      Object.entries(levels).map(([factor, level]) => [factor, isLabel(String(level)) ? level : alias(level)]),
    );
  const conditions = evidence.conditions.map((condition) => ({
    ...shareableCondition(condition, hashAlias),
    ...(textual.has(condition.name) && {
      name: nameOf(condition.name),
      factors: condition.factors && shareableLevels(condition.factors),
    }),
  }));
  const factors = factorColumns(conditions);

  return {
    ...only(evidence, "kind", "name", "title", "notes", "raters", "cluster", "by", "keep", "against"),
    ...only(evidence, "missing", "ownReader", "formatAssumed", "shuffle", "expect", "probabilities"),
    textLeftOut: true,
    heldOut: evidence.heldOut?.map(aliases("held out ")),
    settings,
    criteria: criteria && {
      form: criteria.form,
      each: criteria.each.map(({ name, settings, rubric }) => ({
        name,
        settings,
        rubric: rubric && shareableRubric(rubric),
      })),
    },
    versions: versions && {
      ...only(versions, "tried", "sources", "confirming", "unseen", "otherModel", "leftOut", "unshared"),
      steps: versions.steps?.map((step) => ({
        ...step,
        baseline: nameOf(step.baseline),
        version: nameOf(step.version),
      })),
      rivals: versions.rivals?.map(nameOf),
      unfinished: versions.unfinished?.map(nameOf),
      edited: versions.edited.map(idOf),
    },
    conditions,
    items: items.map((item) => ({
      id: idOf(item.id),
      ...truth(item),
      criteria: item.criteria?.map(truth),
      columns: item.columns && kept(item.columns),
    })),
    samples: samples.map(
      (sample) =>
        ({
          item: idOf(sample.item),
          condition: nameOf(sample.condition),
          ...only(sample, ...SAMPLE_COLUMNS),
          text: null,
          tool_calls: null,
          error: null,
          // Whoever can guess a prompt could confirm it by its hash.
          prompt_hash: sample.prompt_hash && hashAlias(sample.prompt_hash),
          value: sample.value === null ? null : value(sample.value),
          ...factors.get(nameOf(sample.condition)),
          ...kept(sample),
          ...columns?.(sample),
        }) as Sample,
    ),
  };
}

/** Two characters of a script that has no spaces count as a word. */
const WORD =
  /[\p{sc=Han}\p{sc=Hira}\p{sc=Kana}]{1,2}|\p{sc=Thai}{1,5}|[^\s\p{sc=Han}\p{sc=Hira}\p{sc=Kana}\p{sc=Thai}]+/gu;

/** A few words that make no sentence, such as "high school biology" or "gpt-4.1". */
const isLabel = (text: string): boolean =>
  text.length <= 60 && (text.match(WORD) ?? []).length <= 4 && !/@|(?!\.\d)\p{Sentence_Terminal}/u.test(text);
