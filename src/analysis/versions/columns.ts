import { always, column } from "../../evidence/columns.js";
import { CELL, COMPARISONS } from "../../evidence/tables.js";

const { text, flag, figure, share, points, p, value } = column;

const TROUBLE = {
  ...CELL,
  text: text("Text", "The start of the item's text."),
  answers: always(text("Answers", "The groups into which its answers fall, each with its share.")),
  gold: value("Gold", "The right answer, or the raters' consensus."),
};

/** What a comparison adds to the main table. */
export const STANDING = {
  model: text("Model", "The model that the version asked."),
  standing: text("Standing", "Whether it is the latest version or the best, or why it cannot win."),
};

/** The tables that a comparison of versions adds to those of its kind. */
export const VERSIONS = {
  changes: {
    ...CELL,
    baseline: COMPARISONS.baseline,
    sd_ratio: figure("Ratio of spreads", "For scores, the item's SD over its SD under the baseline."),
    agreement_shift: points("Change in agreement", "For other answers, the change in the chance that two match."),
    spread_q: p("q", "The false discovery rate at which that change would be flagged."),
    mean_shift: figure("Shift of the mean", "For scores, the change in the item's mean."),
    label_shift: share("Answers that moved", "For other answers, the share that went to another label."),
    shift_q: p("q", "The false discovery rate at which that shift would be flagged."),
    moved: always(flag("Moved", "Whether either is flagged at 5%.")),
  },
  unstable: {
    ...TROUBLE,
    score_sd: figure("Spread (SD)", "For scores, the item's SD."),
    disagreement_rate: share("Answers differ", "For other answers, the chance that two differ."),
    one_answer: value("One answer", "Its lowest score, or its commonest answer."),
    another_answer: value("Another answer", "Its highest score, or its next commonest answer."),
    straddles: text("Across", "The band boundaries between them."),
  },
  wrong: {
    ...TROUBLE,
    miss: figure("Miss", "For scores, the item's mean less its gold."),
  },
};
