import type { RowOf } from "../../evidence/columns.js";
import { always, column, estimated } from "../../evidence/columns.js";
import {
  BY_ACCURACY,
  BY_AGREEMENT,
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

const { text, flag, count, figure, share, points, p } = column;

const FIGURES = {
  win_a: share("a wins", "How often a wins, over both orders. A tie is half a win."),
  position_consistency: share("Same in both orders", "The chance that one call in each order names the same outcome."),
  position_bias: points(
    "Gain from being first",
    "What the first slot adds to an answer's share of wins: 50 points if it always wins.",
  ),
  order_effect: share(
    "Flips due to order",
    "How much more often two calls disagree in different orders than in the same one.",
  ),
  agreement: share("Same on a re-run", "The chance that two calls in the same order agree."),
};

const CONDITION_FIGURES = {
  ...CONDITIONS,
  win_a: estimated(FIGURES.win_a),
  tie_share: estimated(share("Ties", "The share of verdicts that are a tie.")),
  position_consistency: estimated(FIGURES.position_consistency),
  first_share: estimated(share("Picks the first", "The first slot's share of the calls that are no tie.")),
  position_bias: estimated(FIGURES.position_bias),
  position_p: p("p", "The test of whether the judge favours a slot."),
  order_effect: estimated(FIGURES.order_effect),
  agreement: estimated(FIGURES.agreement),
  accuracy: estimated(
    share("One call is right", "The chance that a call names the gold outcome. An unreadable one is wrong."),
  ),
  accuracy_both: estimated(share("Right in both orders", "The chance that one call in each order are both right.")),
};

const SYSTEM = { system: always(text("System", "Who wrote the answers.")) };

export const PAIRWISE_TABLES = {
  samples: {
    ...SAMPLES,
    order: always(text("Order", '"ab" where a stood first, and "ba" where b did.')),
    value: text("Verdict", "The label that the judge gave, which names a slot."),
    outcome: text("Outcome", 'The answer that it names: "a", "b" or "tie".'),
  },
  cells: {
    ...CELLS,
    winner: text("Winner", 'The answer with more wins over both orders, or "tie".'),
    win_first: share("a wins when first", "How often a wins from the first slot."),
    win_second: share("a wins when second", "How often a wins from the second slot."),
    ...FIGURES,
    gold: text("Gold", "The right outcome, or the raters' strict majority."),
    correct: flag("Right", "Whether the winner is the gold outcome."),
    ...SOURCES,
  },
  conditions: {
    ...CONDITION_FIGURES,
    winner_changes: share(
      "A re-run changes the winner",
      "The chance that two runs on these same pairs rank different systems first.",
    ),
  },
  comparisons: {
    ...COMPARISONS,
    ...BY_AGREEMENT,
    ...BY_ACCURACY,
  },
  ranking: {
    ...CONDITION,
    ...SYSTEM,
    strength: estimated(figure("Strength", "The Bradley–Terry strength, as a natural log with a mean of 0.")),
    win_rate: estimated(share("Wins", "The system's share of the wins in its own pairs.")),
    rank: estimated(
      always(count("Rank", "From 1. The interval has the ranks that it could take on prompts like these.")),
    ),
    p_first: share("Chance of first", "The chance that it ranks first on prompts like these. It is no test."),
  },
  matchups: {
    ...CONDITION,
    ...SYSTEM,
    opponent: always(text("Against", "The other system.")),
    win_rate: always(share("Wins", "The system's share of the wins against it.")),
  },
  ...LABEL_VALIDITY,
  distribution: { ...DISTRIBUTION, order: always(text("Order", '"ab" where a stood first, and "ba" where b did.')) },
  variance: VARIANCE,
  slices: { ...SLICE, ...CONDITION_FIGURES },
  ...REPEATED,
};

export type CellRow = RowOf<typeof PAIRWISE_TABLES.cells>;
export type ConditionRow = RowOf<typeof CONDITION_FIGURES>;
export type RankRow = RowOf<typeof PAIRWISE_TABLES.ranking>;
export type MatchupRow = RowOf<typeof PAIRWISE_TABLES.matchups>;
