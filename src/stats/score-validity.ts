// Whether a judge's scores agree with people's.
import { max, mean, median, range, sum } from "d3-array";
import { countIf, isPresent } from "../base/collections.js";
import { krippendorffAlpha } from "./agreement.js";
import { type Answers, countOf, drawn, isSampled, sharesOf } from "./answers.js";
import { kendallOf, pearsonOf, spearmanOf, type Variable } from "./correlation.js";
import { type Bounds, type Estimate, UNBOUNDED } from "./estimate.js";
import { averageOf } from "./figures.js";
import { coefficient, gapBetween, type Influenced, meanFigure, measure } from "./influence.js";
import type { Clusters } from "./jackknife.js";
import { interval } from "./measured.js";
import { seededRandom } from "./random.js";
import {
  type AgainstRaters,
  againstRaters,
  betweenRaters,
  clustersOf,
  goldScore,
  meanWithin,
  overPresent,
  type PerItem,
  type RatedItem,
  ratingsOf,
  readable,
  usualRuns,
} from "./rated.js";

/** What the mean of k calls achieves, averaged over separate groups of k runs. */
export interface ScoreCurvePoint {
  k: number;
  spearman: Estimate | null;
  /** The mean distance from gold. */
  error: Estimate | null;
  /** The mean distance from each rater, which `raterError.ceiling` compares with. */
  raterError: Estimate | null;
}

export interface ScoreValidity {
  /** The items with gold and a readable score. */
  n: number;
  /** These three, `error` and `bias` are of each item's mean score against gold. */
  pearson: Estimate | null;
  spearman: Estimate | null;
  kendall: Estimate | null;
  error: Estimate | null;
  /** Above zero, the judge is more generous than gold. */
  bias: Estimate | null;
  /** The same for a single call. */
  spearmanOne: Estimate | null;
  errorOne: Estimate | null;
  /** The error of always answering the median gold. */
  errorConstant: number | null;
  /** Krippendorff's interval alpha among the raters. */
  humanAlpha: number | null;
  /** The mean distance from each rater. A gap below zero favours the judge. */
  raterError: AgainstRaters;
  /** Spearman's correlation with the mean of the other raters, as each rater is left out. A gap above zero favours the judge. */
  raterSpearman: AgainstRaters;
  curve: ScoreCurvePoint[];
}

/** How many runs stand in for token probabilities, where no cell was sampled. */
const STAND_IN_RUNS = 20;

/** More groups of runs would cost time, and hardly change their average. */
const MOST_GROUPS = 50;

const CURVE = [1, 2, 3, 5, 10, 20, 50, 100];

const distance = (a: number, b: number) => Math.abs(a - b);

/** The mean distance of the scores from each of the targets. */
function meanDistance(scores: Answers<number>, targets: readonly number[]): number | undefined {
  const shares = sharesOf(scores);
  if (shares.size === 0) return undefined;
  return mean(targets, (target) => sum(shares, ([score, share]) => share * distance(score, target)));
}

/** For any k, a column of means for each separate group of k runs. */
function runGroups(items: readonly RatedItem<number>[], runs: number): (k: number) => Variable[] {
  const random = seededRandom("runs");
  const byRep = items.map(({ answers }) => (isSampled(answers) ? answers : drawn(answers, runs, random)));
  return (k) =>
    range(Math.min(MOST_GROUPS, Math.floor(runs / k))).map((group) =>
      byRep.map((scores) => (k === 1 ? scores[group] : mean(scores.slice(group * k, (group + 1) * k))) ?? null),
    );
}

function raterSpearman(
  items: readonly RatedItem<number>[],
  singles: Variable[],
  means: Variable,
  clusters?: Clusters,
): AgainstRaters {
  const totals = items.map((item) => ({ sum: sum(ratingsOf(item)), count: ratingsOf(item).length }));
  const leftOut = range(max(items, ({ ratings }) => ratings?.length) ?? 0).flatMap((rater) => {
    const own = items.map(({ ratings }) => ratings?.[rater] ?? null);
    const others = totals.map(({ sum, count }, i) =>
      isPresent(own[i]) && count > 1 ? (sum - own[i]) / (count - 1) : null,
    );
    const ceiling = spearmanOf(own, others);
    if (!ceiling) return [];
    const human = means.includes(null)
      ? spearmanOf(
          own.map((rating, i) => (means[i] === null ? null : rating)),
          others,
        )
      : ceiling;
    const all = spearmanOf(means, others);
    const one = meanFigure(singles.map((scores) => spearmanOf(scores, others)));
    return { ceiling, one, all, gapOne: gapBetween(human, one), gapAll: gapBetween(human, all) };
  });
  const over = (name: keyof AgainstRaters) => meanFigure(leftOut.map((figures) => figures[name]));
  const gap = (figure: Influenced | null) => figure && interval(measure(figure, clusters), [-2, 2]);
  return {
    ceiling: coefficient(over("ceiling"), clusters),
    one: coefficient(over("one"), clusters),
    all: coefficient(over("all"), clusters),
    gapOne: gap(over("gapOne")),
    gapAll: gap(over("gapAll")),
  };
}

/** One condition's scores against gold and against the raters. Unreadable scores are left out. */
export function scoreValidity(
  items: readonly RatedItem<number>[],
  [lowest, highest]: Bounds = UNBOUNDED,
): ScoreValidity {
  const width = highest - lowest;
  const clusters = clustersOf(items);
  const scores = items.map(readable);
  const ratings = items.map(ratingsOf);
  const gold = items.map(goldScore);
  const golds = gold.map((value) => (value === null ? [] : [value]));
  const means = scores.map((cell) => (countOf(cell) > 0 ? averageOf(cell).value : null));
  const runs = usualRuns(items) ?? STAND_IN_RUNS;
  const groupsOf = runGroups(items, runs);

  const distances: Bounds = [0, width];
  const overall = (values: PerItem, bounds = distances) => overPresent(values, clusters, meanWithin(bounds));
  const ofOne = (targets: number[][]) => scores.map((cell, i) => meanDistance(cell, targets[i]!));
  const ofGroups = (columns: Variable[], targets: number[][]) =>
    targets.map((those, i) =>
      mean(columns, ({ [i]: score }) => (isPresent(score) ? mean(those, (x) => distance(score, x)) : null)),
    );
  const curve = [...CURVE.filter((k) => k < runs), runs].map((k) => {
    const columns = groupsOf(k);
    const error = (targets: number[][]) => overall(k === 1 ? ofOne(targets) : ofGroups(columns, targets));
    const spearman = coefficient(meanFigure(columns.map((column) => spearmanOf(column, gold))), clusters);
    return { k, spearman, error: error(golds), raterError: error(ratings) };
  });

  const misses = means.map((value, i) => (value === null || gold[i] === null ? null : value - gold[i]!));
  const judged = gold.filter((_, i) => misses[i] !== null);
  const middle = median(judged)!;
  const ceiling = ratings.map((each) => betweenRaters(each, distance));
  return {
    n: countIf(misses, isPresent),
    pearson: coefficient(pearsonOf(means, gold), clusters),
    spearman: coefficient(spearmanOf(means, gold), clusters),
    kendall: coefficient(kendallOf(means, gold), clusters),
    error: overall(ofGroups([means], golds)),
    bias: overall(misses, [-width, width]),
    spearmanOne: curve[0]!.spearman,
    errorOne: curve[0]!.error,
    errorConstant: mean(judged, (value) => distance(value!, middle)) ?? null,
    humanAlpha: krippendorffAlpha(ratings, "interval"),
    raterError: againstRaters({ ceiling, one: ofOne(ratings), all: ofGroups([means], ratings) }, distances, clusters),
    raterSpearman: raterSpearman(items, groupsOf(1), means, clusters),
    curve: judged.length > 0 ? curve : [],
  };
}
