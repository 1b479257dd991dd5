// The figures of one cell, each with its uncertainty.
import { extent, sum } from "d3-array";
import { countIf } from "../base/collections.js";
import {
  type Answers,
  countOf,
  type Distribution,
  isSampled,
  MOST_WORTH,
  massOf,
  scaledCalls,
  sharesOf,
} from "./answers.js";
import { tCritical, Z } from "./distributions.js";
import { type Bounds, clamp, type Estimate, UNBOUNDED, withoutInterval } from "./estimate.js";
import { meanOverItems } from "./items.js";
import type { CellFigure } from "./measured.js";
import { countEach, wilson } from "./shares.js";
import { bonettSd, meanOf, sampleVariance } from "./spread.js";

type Chances<T> = ReadonlyMap<T, number>;

const expected = <T>(chances: Chances<T>, of: (value: T) => number) => sum(chances, ([value, p]) => p * of(value));

/**
 * A figure of a distribution. `score` gives each value's part in it: the figure is the expected score, and one more
 * answer would pull it towards that answer's score. `worst` is the furthest that a value not seen could pull it.
 */
function fromCalls<T>(
  distribution: Distribution<T>,
  score: (chances: Chances<T>) => (value: T) => number,
  worst: (figure: number) => number,
): CellFigure {
  const shares = sharesOf(distribution);
  const scoreOf = score(shares);
  const value = expected(shares, scoreOf);
  const each = scaledCalls(distribution).map((call) => expected(call, score(call)));
  const betweenCalls = sampleVariance(each) / each.length;
  const variance = betweenCalls + expected(shares, (x) => (scoreOf(x) - value) ** 2) / MOST_WORTH;
  // Satterthwaite's rule, since only the part between calls is estimated.
  const df = betweenCalls > 0 ? Math.min(MOST_WORTH, (each.length - 1) * (variance / betweenCalls) ** 2) : MOST_WORTH;
  return { value, variance, df: Math.round(df), slack: (1 - massOf(distribution)) * worst(value) };
}

/** How far from `centre` a score could lie: on the scale, or without one among the scores seen. */
function furthest(distribution: Distribution<number>, centre: number, scale?: Bounds): number {
  const [min = centre, max = centre] =
    scale && Number.isFinite(scale[1] - scale[0]) ? scale : extent(sharesOf(distribution).keys());
  return Math.max(centre - min, max - centre);
}

/** The mean of one or more scores. */
export function averageOf(scores: Answers<number>, scale?: Bounds): CellFigure {
  if (!isSampled(scores))
    return fromCalls(
      scores,
      () => (x) => x,
      (centre) => furthest(scores, centre, scale),
    );
  return { value: meanOf(scores), variance: sampleVariance(scores) / scores.length, df: scores.length - 1, slack: 0 };
}

/** The variance of two or more scores. For samples, its own variance is the jackknife's. */
export function varianceOf(scores: Answers<number>, scale?: Bounds): CellFigure {
  if (!isSampled(scores)) {
    const centreOf = (chances: Chances<number>) => expected(chances, (x) => x);
    const squaredResidual = (chances: Chances<number>) => {
      const centre = centreOf(chances);
      return (x: number) => (x - centre) ** 2;
    };
    return fromCalls(scores, squaredResidual, () => furthest(scores, centreOf(sharesOf(scores)), scale) ** 2);
  }
  const n = scores.length;
  const value = sampleVariance(scores);
  // Two scores leave nothing to drop. The square of an estimate is on average no less than its variance.
  if (n < 3 || value === 0) return { value, variance: value ** 2, df: n - 1, slack: 0 };
  const centre = meanOf(scores);
  const variance = (n * sampleVariance(scores.map((x) => (x - centre) ** 2))) / (n - 2) ** 2;
  return { value, variance, df: n - 1, slack: 0 };
}

/** The chance that two of two or more answers are equal. For samples, its variance is the jackknife's. */
export function agreementOf<T>(answers: Answers<T>): CellFigure {
  if (!isSampled(answers)) {
    return fromCalls(
      answers,
      (chances) => (value) => chances.get(value) ?? 0,
      (agreement) => 2 * agreement,
    );
  }
  const n = answers.length;
  let [squares, cubes] = [0, 0];
  for (const count of countEach(answers).values()) {
    squares += count ** 2;
    cubes += count ** 3;
  }
  const value = (squares - n) / (n * (n - 1));
  // For two answers, the chance that they differ bounds the variance.
  const variance = n < 3 ? 1 - value : (4 * (cubes - squares ** 2 / n)) / (n * (n - 1) * (n - 2) ** 2);
  return { value, variance, df: n - 1, slack: 0 };
}

/** A distribution's figure with room for both the variation between calls and the missing mass. */
function withSlack({ value, variance, df, slack }: CellFigure, [min, max]: Bounds): Estimate {
  const reach = slack + (df < MOST_WORTH ? tCritical(df) : Z) * Math.sqrt(variance);
  if (reach < 1e-12) return withoutInterval(value);
  return { value, lo: clamp(value - reach, min, max), hi: clamp(value + reach, min, max) };
}

/** A cell's mean score, with an interval inside `scale`. Null if it has no answers. */
export function meanOfAnswers(scores: Answers<number>, scale?: Bounds): Estimate | null {
  if (isSampled(scores)) return meanOverItems(scores, scale);
  return countOf(scores) > 0 ? withSlack(averageOf(scores, scale), scale ?? UNBOUNDED) : null;
}

/** The SD of a cell's scores. `scale` bounds where missing probability mass could lie. Null for under two samples. */
export function sampleSd(scores: Answers<number>, scale?: Bounds): Estimate | null {
  if (isSampled(scores)) return bonettSd(scores);
  if (countOf(scores) === 0) return null;
  const figure = varianceOf(scores, scale);
  const value = Math.sqrt(figure.value);
  const { hi } = withSlack(figure, [0, Infinity]);
  if (hi === null) return withoutInterval(value);
  // Missing mass lowers a variance most when it lies at the mean.
  const { lo } = withSlack({ ...figure, slack: (1 - massOf(scores)) * figure.value }, [0, Infinity]);
  return { value, lo: Math.sqrt(lo ?? figure.value), hi: Math.sqrt(hi) };
}

/** The share of a cell's answers that pass `test`. Null if it has no answers. */
export function shareOf<T>(answers: Answers<T>, test: (value: T) => boolean): Estimate | null {
  if (isSampled(answers)) return wilson(countIf(answers, test), answers.length);
  if (countOf(answers) === 0) return null;
  const figure = fromCalls(
    answers,
    () => (value) => Number(test(value)),
    (share) => Math.max(share, 1 - share),
  );
  return withSlack({ ...figure, value: Math.min(1, figure.value) }, [0, 1]);
}

/** The answers with each value replaced, such as a score by its band. Values that become equal are joined. */
export function mapAnswers<T, U>(answers: Answers<T>, replace: (value: T) => U): Answers<U> {
  if (isSampled(answers)) return answers.map(replace);
  const calls = answers.calls.map((call) => {
    const joined = new Map<U, number>();
    for (const [value, chance] of call) {
      const key = replace(value);
      joined.set(key, (joined.get(key) ?? 0) + chance);
    }
    return joined;
  });
  return { calls };
}
