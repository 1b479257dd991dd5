// Whether a judge's labels agree with people's.
import { extent, mean, range } from "d3-array";
import { countIf } from "../base/collections.js";
import { krippendorffAlpha } from "./agreement.js";
import { isSampled, sharesOf } from "./answers.js";
import { accuracyOf, type ClassFigures, classesOf, confusionOf, kappaOf, macroF1Of } from "./confusion.js";
import type { Estimate } from "./estimate.js";
import { chanceOverItems } from "./items.js";
import {
  type AgainstRaters,
  againstRaters,
  betweenRaters,
  clustersOf,
  goldLabel,
  overPresent,
  type RatedItem,
  ratingsOf,
  readable,
  usualRuns,
} from "./rated.js";
import { tally } from "./shares.js";
import { winChances } from "./subsets.js";
import { seatsOf, voteCell, votesDrawn } from "./votes.js";

/** What the majority of k calls achieves, averaged over every group of k of an item's votes. */
export interface LabelCurvePoint {
  k: number;
  accuracy: Estimate | null;
  /** The chance of matching a rater, which `raterMatch.ceiling` compares with. */
  raterMatch: Estimate | null;
}

export interface LabelValidity<T> {
  /** The items with gold and an answer, readable or not. */
  n: number;
  /** These three, `classes` and `confusion` are of each item's majority against gold. A tie is wrong. */
  accuracy: Estimate | null;
  kappa: Estimate | null;
  macroF1: Estimate | null;
  /** The chance that a single call is right. An unreadable one is wrong. */
  accuracyOne: Estimate | null;
  /** The accuracy of the worst and of the best run over the items. Null without two sampled runs. */
  accuracyRange: [number, number] | null;
  /** The commonest gold label, and the accuracy of always giving it. */
  alwaysCommonest: { label: T; accuracy: number } | null;
  /** Krippendorff's nominal alpha among the raters. */
  humanAlpha: number | null;
  /** The chance of matching a rater. A gap above zero favours the judge. */
  raterMatch: AgainstRaters;
  classes: ClassFigures<T>[];
  /** The combinations that occur. `label` is null for a tie or no readable answer. */
  confusion: { gold: T; label: T | null; count: number }[];
  curve: LabelCurvePoint[];
}

/** The curve ends here, and for token probabilities at the second. */
const [MOST_VOTES, STAND_IN_VOTES] = [41, 15];

/** An item's votes: their majority, and the chance that k of them elect a given label. */
function ballotOf<T>(item: RatedItem<T>, most: number) {
  const votes = readable(item);
  const cell = voteCell(votes, isSampled(item.answers) ? countIf(item.answers, (vote) => vote === null) : 0);
  const labels = [...sharesOf(votes).keys()];
  const [first = 0, second = 0] = cell.counts;
  const drawn = votesDrawn(cell);
  const curves: number[][] = [];
  return {
    voted: seatsOf(cell) > 0,
    winner: first > second ? labels[0]! : null,
    elects(label: T, k: number): number | undefined {
      const index = labels.indexOf(label);
      if (k > drawn) return undefined;
      if (index < 0) return 0;
      curves[index] ??= winChances(cell, index, Math.min(most, drawn));
      return curves[index][k];
    },
  };
}

function rangeOverRuns<T>(items: readonly RatedItem<T>[], gold: (T | null)[], runs: number): [number, number] | null {
  const accuracies = range(runs).map((rep) =>
    mean(items, (item, i) => {
      const { answers } = item;
      const chances = isSampled(answers) ? undefined : sharesOf(answers);
      if (gold[i] === null || chances?.size === 0) return undefined;
      if (!isSampled(answers)) return chances!.get(gold[i]!) ?? 0;
      return rep < answers.length ? Number(answers[rep] === gold[i]) : undefined;
    }),
  );
  const [worst, best] = extent(accuracies, (accuracy) => accuracy);
  return runs < 2 || worst === undefined ? null : [worst, best];
}

/** One condition's labels against gold and against the raters. Each of `labels` gets a class, even if it never occurs. */
export function labelValidity<T>(items: readonly RatedItem<T>[], labels: readonly T[] = []): LabelValidity<T> {
  const clusters = clustersOf(items);
  const runs = usualRuns(items);
  const most = Math.min(MOST_VOTES, runs ?? STAND_IN_VOTES);
  const ballots = items.map((item) => ballotOf(item, most));
  const ratings = items.map(ratingsOf);
  const gold = items.map(goldLabel);
  const verdicts = ballots.flatMap(({ voted, winner }, i) =>
    voted && gold[i] !== null ? { gold: gold[i]!, label: winner, cluster: items[i]!.cluster } : [],
  );

  const matches = (k: number) => ballots.map(({ elects }, i) => mean(ratings[i]!, (rating) => elects(rating, k)));
  const curve = range(1, most + 1, 2).map((k) => {
    const hits = ballots.map(({ elects }, i) => (gold[i] === null ? null : elects(gold[i]!, k)));
    return {
      k,
      accuracy: overPresent(hits, clusters, chanceOverItems),
      raterMatch: overPresent(matches(k), clusters, chanceOverItems),
    };
  });
  const ceiling = ratings.map((each) => betweenRaters(each, (a, b) => Number(a === b)));
  const all = ballots.map(({ voted, winner }, i) =>
    voted ? mean(ratings[i]!, (rating) => Number(rating === winner)) : null,
  );
  const [commonest] = tally(verdicts.map((verdict) => verdict.gold));
  return {
    n: verdicts.length,
    accuracy: accuracyOf(verdicts),
    kappa: kappaOf(verdicts),
    macroF1: macroF1Of(verdicts),
    accuracyOne: curve[0]!.accuracy,
    accuracyRange: rangeOverRuns(items, gold, runs ?? 0),
    alwaysCommonest: commonest ? { label: commonest[0], accuracy: commonest[1] / verdicts.length } : null,
    humanAlpha: krippendorffAlpha(ratings, "nominal"),
    raterMatch: againstRaters({ ceiling, one: matches(1), all }, [0, 1], clusters),
    classes: classesOf(verdicts, labels),
    confusion: confusionOf(verdicts),
    curve: curve.filter(({ accuracy, raterMatch }) => accuracy ?? raterMatch),
  };
}
