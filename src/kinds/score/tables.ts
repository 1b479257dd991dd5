import { deviation, extent, mean } from "d3-array";
import { cellColumns, columns, conditionColumns, sameness } from "../../analysis/cells.js";
import type { Yardstick } from "../../analysis/contrasts.js";
import { readScore } from "../../answers/score.js";
import { countIf, isPresent } from "../../base/collections.js";
import type { Cell } from "../../evidence/types.js";
import { bandOf } from "../../plan/rubric.js";
import type { Band } from "../../plan/types.js";
import {
  compareMeans,
  compareSpread,
  couldStillDiffer,
  flipChance,
  krippendorffAlpha,
  majority,
  meanOverItems,
  sampleSd,
  spearman,
  wilson,
} from "../../stats/index.js";

export interface ScoreSettings {
  scale: [number, number];
  threshold?: number;
}

export type ScoreCell = Cell<number>;
export type CellRow = ReturnType<typeof cellRow>;
export type ConditionRow = ReturnType<typeof conditionRow>;

export const goldScore = (gold: unknown, { scale }: ScoreSettings): number | null =>
  isPresent(gold) ? readScore(String(gold), scale) : null;

export function cellRow(cell: ScoreCell, settings: ScoreSettings, bands: Band[]) {
  const { values } = cell;
  const { scale, threshold } = settings;
  const several = values.length > 1;
  const [min = null, max = null] = extent(values);
  const inBands = bands.length > 0 ? values.map((value) => bandOf(bands, value)?.label ?? null) : [];
  const passes = threshold === undefined ? null : countIf(values, (value) => value >= threshold);
  return {
    item: cell.item,
    condition: cell.condition,
    ...cellColumns(cell),
    ...columns("score_mean", meanOverItems(values, scale)),
    ...columns("score_sd", sampleSd(values)),
    score_min: min,
    score_max: max,
    score_range: several ? max! - min! : null,
    could_differ: several && min === max ? couldStillDiffer(values.length) : null,
    band: majority(inBands),
    ...columns("band_agreement", sameness(inBands).modal),
    ...columns("pass_share", passes === null ? null : wilson(passes, values.length)),
    flip_chance: passes === null ? null : flipChance(passes, values.length),
    gold: goldScore(cell.gold, settings),
  };
}

export function conditionRow(condition: string, cells: ScoreCell[], rows: CellRow[], { scale }: ScoreSettings) {
  const alpha = krippendorffAlpha(
    cells.map(({ values }) => values),
    "interval",
  );
  const overItems = (column: "score_mean" | "flip_chance" | "band_agreement", bounds: [number, number]) => {
    const values = rows.map((row) => row[column]).filter(isPresent);
    return meanOverItems(values, bounds);
  };
  const graded = rows.filter((row) => row.gold !== null && row.score_mean !== null);
  return {
    ...conditionColumns(condition, cells, alpha),
    ...columns("score_mean", overItems("score_mean", scale)),
    ...columns("score_sd", typicalSd(cells, rows)),
    between_sd: deviation(rows, (row) => row.score_mean) ?? null,
    ...columns("band_agreement", overItems("band_agreement", [0, 1])),
    ...columns("flip_chance", overItems("flip_chance", [0, 1])),
    ...columns(
      "gold_rho",
      spearman(
        graded.map((row) => row.score_mean!),
        graded.map((row) => row.gold!),
      ),
    ),
    gold_error: mean(graded, (row) => Math.abs(row.score_mean! - row.gold!)) ?? null,
  };
}

/** The root of the mean variance within items. */
function typicalSd(cells: ScoreCell[], rows: CellRow[]) {
  const repeated = cells.filter(({ values }) => values.length > 1);
  if (repeated.length === 1) return sampleSd(repeated[0]!.values);
  const variances = rows.flatMap(({ score_sd }) => (score_sd === null ? [] : score_sd ** 2));
  const variance = meanOverItems(variances);
  const root = (value: number | null) => (value === null ? null : Math.sqrt(Math.max(0, value)));
  return variance && { value: root(variance.value)!, lo: root(variance.lo), hi: root(variance.hi) };
}

export const BY_SPREAD: Yardstick<ScoreCell, number> = {
  steadiness: { effect: "sd_ratio", p: "spread_p", test: compareSpread, answers: ({ values }) => values },
  shift: { effect: "mean_shift", p: "shift_p", test: compareMeans, answers: ({ values }) => values },
};
