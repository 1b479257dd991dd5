import { always, column, estimated } from "./columns.js";
import { CONDITION } from "./tables.js";

// The tables on how well a judge agrees with gold and with people.

const { text, count, figure, share, points } = column;

const GRADED = { ...CONDITION, n: always(count("Items with gold", "How many items have gold and an answer.")) };
const CALLS = { ...CONDITION, k: always(count("Calls", "How many calls are combined into one verdict.")) };
const HUMAN_ALPHA = { human_alpha: figure("People agree", "Krippendorff's alpha among the raters.") };

const SPEARMAN = estimated(figure("Ranks like gold", "Spearman's correlation of the mean score with gold."));
const ERROR = estimated(figure("Mean's miss", "How far the mean score lies from gold, on average."));
const RATER_ERROR = estimated(figure("Mean's miss against a rater", "How far the mean score lies from one rater's."));

export const SCORE_VALIDITY = {
  validity: {
    ...GRADED,
    pearson: estimated(figure("Pearson", "Pearson's correlation of the mean score with gold.")),
    spearman: SPEARMAN,
    kendall: estimated(figure("Kendall", "Kendall's tau-b of the mean score with gold.")),
    error: ERROR,
    bias: estimated(figure("Bias", "How far the judge lies above gold, on average.")),
    spearman_one: estimated(figure("One call ranks like gold", "Spearman's correlation of a single call with gold.")),
    error_one: estimated(figure("One call misses gold by", "How far a single call lies from gold, on average.")),
    error_constant: figure("A constant misses by", "The miss of a judge that always gives the median gold."),
    ...HUMAN_ALPHA,
    ceiling: estimated(
      figure("Two raters differ by", "How far two raters lie from each other. A judge can do better."),
    ),
    rater_error_one: estimated(figure("One call and a rater differ by", "How far a single call lies from one rater.")),
    rater_error: RATER_ERROR,
    ceiling_gap: estimated(
      figure("Gap to the raters", "`rater_error_one` less the ceiling: below 0 favours the judge."),
    ),
    ceiling_spearman: estimated(
      figure("A rater ranks like the others", "Spearman's correlation of each rater with the others' mean."),
    ),
    rater_spearman_one: estimated(
      figure("One call ranks like the others", "The same with a single call in that rater's place."),
    ),
    rater_spearman: estimated(
      figure("The mean ranks like the others", "The same with the mean score in that rater's place."),
    ),
  },
  by_calls: { ...CALLS, spearman: SPEARMAN, error: ERROR, rater_error: RATER_ERROR },
};

const ACCURACY = estimated(
  share("Majority is right", "The share of items whose majority is the gold label. A tie is wrong."),
);
const RATER_MATCH = estimated(share("Majority matches a rater", "The chance that the majority is one rater's label."));
const LABEL = { label: always(text("Label", "One of the possible answers.")) };

export const LABEL_VALIDITY = {
  validity: {
    ...GRADED,
    accuracy: ACCURACY,
    kappa: estimated(
      figure("Beyond chance (kappa)", "Cohen's kappa of the majority against gold: 0 is chance, and 1 perfect."),
    ),
    macro_f1: estimated(
      figure("Macro F1", "The mean F1 of the gold labels, so that a rare one counts as much as any."),
    ),
    accuracy_one: estimated(
      share("One call is right", "The chance that a single call gives the gold label. An unreadable one is wrong."),
    ),
    accuracy_min: share("Worst run", "The accuracy of the worst single run over the items."),
    accuracy_max: share("Best run", "The accuracy of the best single run over the items."),
    commonest: text("Commonest gold", "The commonest gold label."),
    always_commonest: share("Always that label", "The accuracy of a judge that always gives the commonest gold label."),
    ...HUMAN_ALPHA,
    ceiling: estimated(
      share("Two raters agree", "The chance that two raters give the same label. A judge can do better."),
    ),
    rater_match_one: estimated(
      share("One call matches a rater", "The chance that a single call gives one rater's label."),
    ),
    rater_match: RATER_MATCH,
    ceiling_gap: estimated(
      points("Gap to the raters", "`rater_match_one` less the ceiling: above 0 favours the judge."),
    ),
  },
  by_calls: { ...CALLS, accuracy: ACCURACY, rater_match: RATER_MATCH },
  classes: {
    ...CONDITION,
    ...LABEL,
    precision: estimated(share("Precision", "Of the items whose majority is this label, the share whose gold is.")),
    recall: estimated(share("Recall", "Of the items whose gold is this label, the share whose majority is.")),
    f1: estimated(figure("F1", "The harmonic mean of precision and recall.")),
    support: always(count("Items", "How many items have this gold label.")),
  },
  confusion: {
    ...CONDITION,
    gold: always(text("Gold", "The right label.")),
    label: text("Majority", "The judge's label. Null on a tie, or with no readable vote."),
    count: always(count("Items", "How many items have this gold and this majority.")),
  },
};
