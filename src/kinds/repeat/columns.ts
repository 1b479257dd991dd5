import type { RowOf } from "../../evidence/columns.js";
import { always, column, estimated } from "../../evidence/columns.js";
import { BY_AGREEMENT, CELL, CELLS, COMPARISONS, CONDITIONS, REPEATED, SAMPLES, SLICE } from "../../evidence/tables.js";
import { distinctLost, shareLost } from "../../evidence/worst-cases.js";

const { text, count, figure, share, value } = column;

const distinctBy = (label: string, how: string, source: string) =>
  count(label, `How many different outputs there were, ${how}.`, distinctLost(source));
const commonestBy = (label: string, how: string, source: string) =>
  estimated(share(label, `The share of outputs that equal the commonest, ${how}.`, shareLost(source)));

const CHECKS = {
  valid_share: estimated(share("Fit the schema", "The share of outputs that fit `schema`.", shareLost("invalid"))),
  pass_share: estimated(share("Pass the check", "The share of outputs that pass `check`.", shareLost("behaviour"))),
};
const DIVERGENCE = {
  diverges_at: count("Diverges at", "The first character at which an output differs from the commonest."),
};

const CONDITION_FIGURES = {
  ...CONDITIONS,
  repeated_items: always(count("Repeated items", "How many items have two or more outputs.")),
  unchanged_share: estimated(share("Items unchanged", "The share of those items whose output never changed.")),
  agreement: estimated(share("Two outputs equal", "The chance that two outputs for an item are the same text.")),
  ...CHECKS,
  length_rho: estimated(
    figure("Length against stability", "The rank correlation of an item's output length and its modal share."),
  ),
};

export const REPEAT_TABLES = {
  samples: {
    ...SAMPLES,
    exact: text("Exact text", "Equal for outputs that are the same text."),
    normalized: text("Normalised text", "Equal for outputs that differ in formatting alone."),
    chars: count("Length", "The output's length in characters."),
    behaviour: text("Behaviour", '"pass", "fail", or what `check` returned.'),
    meaning: text("Meaning", "Equal for outputs whose embeddings are close."),
    invalid: value("Invalid", "False if the output fits the schema, and else what is wrong with it."),
  },
  cells: {
    ...CELLS,
    distinct: distinctBy("Distinct texts", "as exact text", "exact"),
    modal_share: commonestBy("Commonest text", "as exact text", "exact"),
    distinct_normalized: distinctBy("Distinct wordings", "formatting aside", "normalized"),
    modal_share_normalized: commonestBy("Commonest wording", "formatting aside", "normalized"),
    distinct_fields: distinctBy("Distinct decisions", "by `fields` or `read`", "value"),
    modal_share_fields: commonestBy("Commonest decision", "by `fields` or `read`", "value"),
    distinct_behaviour: distinctBy("Distinct behaviours", "by the outcome of `check`", "behaviour"),
    modal_share_behaviour: commonestBy("Commonest behaviour", "by the outcome of `check`", "behaviour"),
    distinct_meaning: distinctBy("Distinct meanings", "by their embeddings", "meaning"),
    modal_share_meaning: commonestBy("Commonest meaning", "by their embeddings", "meaning"),
    ...CHECKS,
    ...DIVERGENCE,
    chars_mean: figure("Length", "The outputs' mean length in characters."),
  },
  conditions: CONDITION_FIGURES,
  comparisons: { ...COMPARISONS, ...BY_AGREEMENT },
  variants: {
    ...CELL,
    variant: always(count("Variant", "The output's rank in its cell, from 1 for the commonest.")),
    samples: always(count("Times", "How many runs gave it.")),
    share: always(share("Share", "Its share of the cell's outputs.")),
    first_rep: always(count("First run", "The first run that gave it.")),
    ...DIVERGENCE,
    diff: text("Difference", "Against the commonest output: [-removed-] and {+added+}."),
  },
  slices: { ...SLICE, ...CONDITION_FIGURES },
  ...REPEATED,
};

export type CellRow = RowOf<typeof REPEAT_TABLES.cells>;
export type ConditionRow = RowOf<typeof REPEAT_TABLES.conditions>;
export type VariantRow = RowOf<typeof REPEAT_TABLES.variants>;
