// How many items and runs a study needs, from a pilot.
import { mean } from "d3-array";
import { type AnswerPair, type Answers, countOf } from "./answers.js";
import { withAtLeast } from "./comparison.js";
import { chiSquaredQuantile, normalQuantile, Z } from "./distributions.js";
import { averageOf, varianceOf } from "./figures.js";
import { overItems } from "./items.js";
import type { Clusters } from "./jackknife.js";

/** What an item's figure varies by. With k runs its variance is `item + run / k`. */
export interface VarianceParts {
  /** The part that no number of runs removes. */
  item: number;
  /** The variance of one run, summed over the conditions. Null if the pilot had no repeats: `item` then includes it. */
  run: number | null;
  /** The degrees of freedom behind them: one less than the pilot's items, or its clusters. */
  df: number;
}

/** The typical variance of one run, and of a cell's mean. Null if no cell has repeats. */
export function runNoise(cells: readonly Answers<number>[]): { ofRun: number; ofMean: number } | null {
  const ofRun = mean(cells, (cell) => (countOf(cell) > 1 ? varianceOf(cell).value : undefined));
  return ofRun === undefined ? null : { ofRun, ofMean: ofRun * mean(cells, (cell) => 1 / countOf(cell))! };
}

function partsOf(values: number[], conditions: Answers<number>[][], clusters?: Clusters): VarianceParts | null {
  if (values.length < 2) return null;
  const { variance, df } = overItems(values, clusters);
  if (df === 0) return null;
  let [item, run] = [variance * values.length, null as number | null];
  for (const noise of conditions.map(runNoise)) {
    if (!noise) continue;
    item -= noise.ofMean;
    run = (run ?? 0) + noise.ofRun;
  }
  return { item: Math.max(0, item), run, df };
}

/** The parts of the difference between two conditions' means. Null for under two items or clusters. */
export function varianceParts(all: readonly AnswerPair<number>[], allClusters?: Clusters): VarianceParts | null {
  const { pairs, clusters } = withAtLeast(1, all, allClusters);
  const differences = pairs.map(([baseline, other]) => averageOf(other).value - averageOf(baseline).value);
  return partsOf(differences, [pairs.map(([baseline]) => baseline), pairs.map(([, other]) => other)], clusters);
}

/** The parts of one condition's mean. Null for under two items or clusters. */
export function variancePartsOfMean(all: readonly Answers<number>[], clusters?: Clusters): VarianceParts | null {
  const cells = all.filter((cell) => countOf(cell) > 0);
  const means = cells.map((cell) => averageOf(cell).value);
  return partsOf(
    means,
    [cells],
    clusters?.filter((_, i) => countOf(all[i]!) > 0),
  );
}

/** A difference to show, with this chance (80% by default), or the full width of a 95% interval to reach. */
export type Goal = { detect: number; power?: number } | { width: number };

/** With fewer, no result speaks for items like these. */
export const FEWEST_TO_PLAN = 6;

/** The items needed at so many runs in each cell. The pilot's variance is raised to its 80% bound, to allow for luck. */
export function planSize({ pilot, runs, ...goal }: { pilot: VarianceParts; runs: number } & Goal): number {
  const luck = pilot.df / chiSquaredQuantile(0.2, pilot.df);
  const standardError = "detect" in goal ? goal.detect / (Z + normalQuantile(goal.power ?? 0.8)) : goal.width / (2 * Z);
  const variance = pilot.item + (pilot.run ?? 0) / runs;
  // The 2 is for using t in place of the normal.
  return Math.max(FEWEST_TO_PLAN, Math.ceil((luck * variance) / standardError ** 2 + 2));
}

/**
 * The runs, from 1 to `most`, that reach any goal at the least cost (Cochran 1977). `itemCost` is what one more item
 * costs apart from its calls, in units of one run of it under all the conditions.
 */
export function cheapestRuns({ item, run }: VarianceParts, itemCost: number, most: number): number {
  if (!run || itemCost === 0) return 1;
  const best = Math.min(most, Math.max(1, Math.sqrt((itemCost * run) / item)));
  const cost = (runs: number) => (itemCost + runs) * (item + run / runs);
  return cost(Math.floor(best)) <= cost(Math.ceil(best)) ? Math.floor(best) : Math.ceil(best);
}
