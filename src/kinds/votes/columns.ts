import type { RowOf } from "../../evidence/columns.js";
import { always, column, estimated } from "../../evidence/columns.js";
import {
  BY_ACCURACY,
  BY_AGREEMENT,
  CELL,
  CELLS,
  COMPARISONS,
  CONDITION,
  CONDITIONS,
  DISTRIBUTION,
  REPEATED,
  SAMPLES,
  SLICE,
  SOURCES,
  VARIANCE,
} from "../../evidence/tables.js";
import { LABEL_VALIDITY } from "../../evidence/validity-tables.js";
import { majorityHolds, pairsLost } from "../../evidence/worst-cases.js";

const { text, flag, count, share } = column;

const VOTES = { k: always(count("Votes", "The number of votes. No row has more than were drawn.")) };
const AGREEMENT = share("Two votes agree", "The chance that two votes on an item are the same.", pairsLost);

const CONDITION_FIGURES = {
  ...CONDITIONS,
  agreement: estimated(AGREEMENT),
  flipped_items: count(
    "Items that flipped",
    "How many items got more than one label or, by token probabilities, give a second one a chance of 1%.",
  ),
  borderline_items: count(
    "Borderline items",
    "How many items have a lead that could be chance. It means little below 25 votes.",
  ),
  groups_agree_share: estimated(
    share("Groups agree", "The share of items on which all groups of votes have the same majority."),
  ),
  majority_accuracy: estimated(
    share("Majority is right", "The share of items whose majority is the gold label. A tie is wrong."),
  ),
};

export const VOTES_TABLES = {
  samples: { ...SAMPLES, value: text("Vote", "The label that was read from the answer.") },
  cells: {
    ...CELLS,
    majority: text("Majority", "The label with the most votes. Null on a tie."),
    tally: always(text("Tally", "The votes for each label, the commonest first.")),
    lead: share("Lead", "How far the commonest label is ahead of the next, as a share of all votes."),
    agreement: AGREEMENT,
    groups: always(count("Groups", "How many whole groups the votes make.")),
    groups_tied: always(count("Tied groups", "How many of the groups have no majority.")),
    groups_agree: flag("Groups agree", "Whether all groups have the same majority."),
    votes_needed: estimated(
      count(
        "Votes needed",
        "How many votes elect the commonest label 95% of the time. It means little below 25 votes.",
      ),
    ),
    borderline: flag("Borderline", "Whether the lead could be chance. It means little below 25 votes."),
    gold: text("Gold", "The right label, or the raters' strict majority."),
    correct: flag("Right", "Whether the majority is the gold label.", majorityHolds),
    ...SOURCES,
  },
  conditions: CONDITION_FIGURES,
  comparisons: {
    ...COMPARISONS,
    ...BY_AGREEMENT,
    ...BY_ACCURACY,
  },
  shares: {
    ...CELL,
    label: always(text("Label", "One of the possible answers.")),
    votes: always(count("Votes", "How many votes it got.")),
    share: estimated(share("Share", "Its share of the readable votes.")),
  },
  groups: {
    ...CELL,
    group: always(count("Group", "The group's number, from 0.")),
    majority: text("Majority", "The group's majority. Null on a tie, or with no readable vote."),
  },
  convergence: {
    ...CONDITION,
    ...VOTES,
    p_repeat: estimated(
      share(
        "Two groups agree",
        "The chance that two separate groups of k votes elect the same label. It takes 2k votes.",
      ),
    ),
    p_majority: estimated(
      share(
        "Elects the commonest",
        "The chance that k votes elect the item's commonest label. Few votes overstate it.",
      ),
    ),
  },
  accuracy: {
    ...CONDITION,
    ...VOTES,
    accuracy: estimated(
      share("Majority is right", "The chance that the majority of k votes is the gold label. A tie is wrong."),
    ),
    pass_any: estimated(share("Any is right", "pass@k: the chance that at least one of k votes is right.")),
    pass_all: estimated(share("All are right", "pass^k: the chance that all k votes are right.")),
  },
  ...LABEL_VALIDITY,
  distribution: DISTRIBUTION,
  variance: VARIANCE,
  slices: { ...SLICE, ...CONDITION_FIGURES, ...LABEL_VALIDITY.validity, n: CONDITIONS.n },
  ...REPEATED,
};

export type CellRow = RowOf<typeof VOTES_TABLES.cells>;
export type ConditionRow = RowOf<typeof VOTES_TABLES.conditions>;
export type ConvergenceRow = RowOf<typeof VOTES_TABLES.convergence>;
export type AccuracyRow = RowOf<typeof VOTES_TABLES.accuracy>;
