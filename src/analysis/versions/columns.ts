import { always, column } from "../../evidence/columns.js";
import { CELL } from "../../evidence/tables.js";

const { text, flag, figure, share, points, p, value } = column;

/** The tables that a comparison of versions adds to those of its kind. */
export const VERSIONS = {
  changes: {
    ...CELL,
    sd_ratio: figure("Ratio of spreads", "For scores, the item's SD over its SD under the baseline."),
    agreement_shift: points("Change in agreement", "For other answers, the change in the chance that two match."),
    spread_q: p("q", "The false discovery rate at which that change would be flagged."),
    mean_shift: figure("Shift of the mean", "For scores, the change in the item's mean."),
    label_shift: share("Answers that moved", "For other answers, the share that went to another label."),
    shift_q: p("q", "The false discovery rate at which that shift would be flagged."),
    moved: always(flag("Moved", "Whether either is flagged at 5%.")),
  },
  unstable: {
    ...CELL,
    score_sd: figure("Spread (SD)", "For scores, the item's SD."),
    disagreement_rate: share("Answers differ", "For other answers, the chance that two differ."),
    one_answer: value("One answer", "One of its two most distant answers."),
    another_answer: value("Another answer", "The other of the two."),
    straddles: text("Across", "The band boundaries between them."),
  },
};
