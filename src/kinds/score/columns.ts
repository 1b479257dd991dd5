import type { RowOf } from "../../evidence/columns.js";
import { always, column, estimated } from "../../evidence/columns.js";
import {
  CELLS,
  COMPARISONS,
  CONDITIONS,
  DISTRIBUTION,
  REPEATED,
  SAMPLES,
  SLICE,
  SOURCES,
  VARIANCE,
} from "../../evidence/tables.js";
import { SCORE_VALIDITY } from "../../evidence/validity-tables.js";
import { shareLost } from "../../evidence/worst-cases.js";

const { text, flag, figure, exact, share, p } = column;

const FIGURES = {
  score_mean: estimated(figure("Mean score", "The mean of the scores.")),
  score_sd: estimated(figure("Spread (SD)", "How far an item's score typically lies from its own mean.")),
  band_agreement: estimated(
    share("Same band", "The share of an item's scores that fall in its commonest band.", shareLost()),
  ),
  flip_chance: share("Gate flips", "The chance that two calls land on opposite sides of the threshold."),
};

const CONDITION_FIGURES = {
  ...CONDITIONS,
  ...FIGURES,
  flip_chance: estimated(FIGURES.flip_chance),
  generalisability: estimated(
    share(
      "Mean is about the item",
      "The share of the variance in an item's mean score that is the item's own, and no noise of the runs.",
    ),
  ),
  between_sd: figure("Spread between items", "The SD of the items' mean scores."),
  gold_rho: estimated(
    figure("Rank correlation with gold", "Spearman's correlation of the items' mean scores with gold."),
  ),
  gold_error: figure("Mean's miss against gold", "How far an item's mean score lies from gold, on average."),
};

export const SCORE_TABLES = {
  samples: { ...SAMPLES, value: exact("Score", "The score that was read from the answer.") },
  cells: {
    ...CELLS,
    ...FIGURES,
    score_min: exact("Lowest", "The lowest score."),
    score_max: exact("Highest", "The highest score."),
    score_range: exact("Range", "The highest score less the lowest."),
    could_differ: share(
      "Could still differ",
      "Where all scores were equal, the most that the chance of another could be.",
    ),
    band: text("Band", "The commonest band of the rubric. Null on a tie."),
    pass_share: estimated(share("Passes", "The share of scores at or above the threshold.", shareLost())),
    gold: figure("Gold", "The right score, or the raters' mean."),
    ...SOURCES,
  },
  conditions: {
    ...CONDITION_FIGURES,
    collapsed: always(
      flag("Collapsed", "Whether it is steadier than the baseline only because it no longer tells items apart."),
    ),
  },
  comparisons: {
    ...COMPARISONS,
    sd_ratio: estimated(figure("Ratio of spreads", "The condition's SD over the baseline's: below 1 is steadier.")),
    spread_p: p("p", "The test of that ratio, corrected for the number of comparisons."),
    sd_ratio_these: estimated(
      figure("Ratio on these items", "The same ratio, with its interval for these very items."),
    ),
    spread_p_these: p("p on these items", "The test of that ratio on these very items."),
    mean_shift: estimated(figure("Shift of the mean", "The condition's mean score less the baseline's.")),
    shift_p: p("p", "The test of that shift, corrected for the number of comparisons."),
    error_shift: estimated(
      figure("Change in the miss", "The change in how far one call lies from gold: below 0 is closer."),
    ),
    error_p: p("p", "The test of that change, corrected for the number of comparisons."),
  },
  ...SCORE_VALIDITY,
  distribution: { ...DISTRIBUTION, value: exact("Score", "A score that the judge may give.") },
  variance: VARIANCE,
  slices: { ...SLICE, ...CONDITION_FIGURES, ...SCORE_VALIDITY.validity, n: CONDITIONS.n },
  ...REPEATED,
};

export type CellRow = RowOf<typeof SCORE_TABLES.cells>;
export type ConditionRow = RowOf<typeof CONDITION_FIGURES>;
