// What makes answers vary: the item, the condition, the two together, or the run (Cronbach et al. 1972).
import { mean, sum, transpose } from "d3-array";
import { groupBy } from "../base/collections.js";
import { type Answers, countOf } from "./answers.js";
import { type Estimate, withoutInterval } from "./estimate.js";
import { averageOf, varianceOf } from "./figures.js";
import { type Clusters, jackknife } from "./jackknife.js";
import { interval } from "./measured.js";
import { runNoise } from "./planning.js";
import { meanOf, sampleVariance } from "./spread.js";

/** A row for each item, with its answers under each condition. */
export type AnswerTable = readonly (readonly Answers<number>[])[];

/** The variance from each source, none below zero. */
export interface VarianceSplit {
  /** The items answered under every condition. Only they are used. */
  items: number;
  item: number;
  /** One for each factor, in the order given. */
  factors: number[];
  /** Of items with conditions, and of factors with each other. It includes the run where that is null. */
  interaction: number;
  /** Null if no cell has repeats. */
  run: number | null;
}

/** The analysis of variance of a table of means, with items as rows. */
function twoWay(means: number[][]) {
  const rows = means.map((row) => meanOf(row));
  const columns = transpose<number>(means).map((column) => meanOf(column));
  const grand = meanOf(rows);
  const squares = sum(means, (row, i) => sum(row, (x, j) => (x - rows[i]! - columns[j]! + grand) ** 2));
  const residual = columns.length > 1 ? squares / ((rows.length - 1) * (columns.length - 1)) : 0;
  return { rows, columns, residual, ofColumns: Math.max(0, sampleVariance(columns) - residual / rows.length) };
}

/**
 * Splits the variance of single answers. `factors` gives, for each factor of a grid, its level in each condition; by
 * default the condition is the one factor. Null for under two complete items, or one condition without repeats.
 */
export function splitVariance(table: AnswerTable, factors?: readonly (readonly unknown[])[]): VarianceSplit | null {
  const complete = table.filter((row) => row.every((cell) => countOf(cell) > 0));
  const items = complete.length;
  if (items < 2) return null;
  const means = complete.map((row) => row.map((cell) => averageOf(cell).value));
  const { rows, columns, residual } = twoWay(means);
  const noise = runNoise(complete.flat());
  if (columns.length === 1) {
    if (!noise) return null;
    const item = Math.max(0, sampleVariance(rows) - noise.ofMean);
    return { items, item, factors: (factors ?? []).map(() => 0), interaction: 0, run: noise.ofRun };
  }

  const grand = meanOf(columns);
  const unexplained = columns.map((column) => column - grand);
  let df = columns.length - 1;
  const ofFactors = (factors ?? [[...columns.keys()]]).map((levels) => {
    const groups = [...groupBy(levels.keys(), (j) => levels[j]).values()];
    const byLevel = twoWay(means.map((row) => groups.map((group) => mean(group, (j) => row[j])!)));
    for (const [level, group] of groups.entries())
      for (const j of group) unexplained[j]! -= byLevel.columns[level]! - grand;
    df -= groups.length - 1;
    return byLevel.ofColumns;
  });
  const amongFactors = df > 0 ? sum(unexplained, (x) => x ** 2) / df - residual / items : 0;
  return {
    items,
    item: Math.max(0, sampleVariance(rows) - residual / columns.length),
    factors: ofFactors,
    interaction: Math.max(0, residual - (noise?.ofMean ?? 0)) + Math.max(0, amongFactors),
    run: noise?.ofRun ?? null,
  };
}

/** The share of the variance of a k-run mean that is the item's own, whichever condition it is asked under. */
export function generalisabilityAcross({ item, interaction, run }: VarianceSplit, k: number): number | null {
  const total = item + interaction + (run ?? 0) / k;
  return total > 0 ? item / total : null;
}

/**
 * The share of the variance of a k-run mean that is the item's own, under one condition. The interval is the
 * jackknife's for the log of the F ratio. Null unless two items have repeats and something varies.
 */
export function generalisability(all: readonly Answers<number>[], k: number, clusters?: Clusters): Estimate | null {
  const cells = all.filter((cell) => countOf(cell) > 1);
  if (cells.length < 2) return null;
  const means = cells.map((cell) => averageOf(cell).value);
  const centre = meanOf(means);
  const { ofRun, ofMean } = runNoise(cells)!;
  if (sampleVariance(means) === 0) return ofRun > 0 ? withoutInterval(0) : null;
  if (ofRun === 0) return withoutInterval(1);
  const logRatio = jackknife(
    cells.map((cell, i) => [1, means[i]! - centre, (means[i]! - centre) ** 2, varianceOf(cell).value]),
    ([m = 0, total = 0, squares = 0, within = 0]) => Math.log((squares - total ** 2 / m) / (m - 1) / (within / m)),
    clusters?.filter((_, i) => countOf(all[i]!) > 1),
  )!;
  const share = (log: number) => 1 - 1 / (1 + k * Math.max(0, Math.exp(log) - ofMean / ofRun));
  const { value, lo, hi } = interval(logRatio);
  return hi === null || share(hi) === 0
    ? withoutInterval(share(value))
    : { value: share(value), lo: share(lo!), hi: share(hi) };
}
