import type { RowOf } from "../../evidence/columns.js";
import { always, column, estimated } from "../../evidence/columns.js";
import {
  CELL,
  CELLS,
  COMPARISONS,
  CONDITION,
  CONDITIONS,
  REPEATED,
  SAMPLES,
  SLICE,
  VARIANCE,
} from "../../evidence/tables.js";

const { text, count, figure, share, points, p } = column;

const FIGURES = {
  issues_mean: figure("Issues an answer", "How many of the catalogue's issues one answer raises, on average."),
  overlap: share("Two answers share", "The share of their issues that two answers have in common."),
  chars_mean: figure("Length", "The answers' mean length in characters."),
  chars_sd: figure("Spread of the length", "The SD of the length of one item's answers."),
};
const CONDITION_FIGURES = {
  ...CONDITIONS,
  ...FIGURES,
  issues_mean: estimated(FIGURES.issues_mean),
  overlap: estimated(FIGURES.overlap),
};
const ISSUE = { issue: always(text("Issue", "The issue's id in the catalogue.")) };
const PASSAGE = { rep: SAMPLES.rep, passage: text("Passage", "A list item or sentence of the answer.") };

export const COVERAGE_TABLES = {
  samples: {
    ...SAMPLES,
    value: text("Issues raised", 'The ids of the issues that the answer raises, or "(none)".'),
    chars: count("Length", "The answer's length in characters."),
  },
  cells: {
    ...CELLS,
    ...FIGURES,
    issues_core: count("Reliable issues", "How many issues at least 80% of the answers raise."),
    issues_occasional: count("Occasional issues", "How many issues some answers raise, but under 80%."),
    issues_never: count("Missed issues", "How many issues no answer raises."),
  },
  conditions: CONDITION_FIGURES,
  comparisons: {
    ...COMPARISONS,
    overlap_shift: estimated(
      points("Change in overlap", "The change in the share of their issues that two answers have in common."),
    ),
    overlap_p: p("p", "The test of that change, corrected for the number of comparisons."),
    issues_shift: estimated(figure("Change in issues", "The change in how many issues one answer raises.")),
    shift_p: p("p", "The test of that change, corrected for the number of comparisons."),
  },
  issues: {
    ...CELL,
    ...ISSUE,
    hits: always(count("Raised", "How many answers raise it.")),
    n: always(count("Answers", "How many answers it was decided for.")),
    rate: estimated(share("Rate", "The share of answers that raise it.")),
    frequency: text("How often", '"core" from a rate of 80%, "occasional" below that, or "never".'),
    answers_to_see: estimated(count("Answers to see it", "How many answers raise it at least once, 95% of the time.")),
  },
  matches: { ...CELL, ...ISSUE, ...PASSAGE },
  unmatched: { ...CELL, ...PASSAGE },
  discovery: {
    ...CONDITION,
    k: always(count("Answers read", "The number of answers.")),
    issues_found: estimated(
      figure("Issues found", "How many issues k answers raise between them, on average over items."),
    ),
  },
  variance: VARIANCE,
  slices: { ...SLICE, ...CONDITION_FIGURES },
  ...REPEATED,
};

export const CATALOGUE = {
  id: ISSUE.issue,
  description: text("Description", "What the issue is."),
  patterns: text("Patterns", "The regular expressions that find it."),
};

export type IssueRow = RowOf<typeof COVERAGE_TABLES.issues>;
export type CellRow = RowOf<typeof COVERAGE_TABLES.cells>;
export type ConditionRow = RowOf<typeof COVERAGE_TABLES.conditions>;
export type DiscoveryRow = RowOf<typeof COVERAGE_TABLES.discovery>;
