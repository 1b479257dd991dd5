import { deviation, extent, mean } from "d3-array";
import { cellColumns, clustersOf, conditionColumns, meanRuns, overItems, sameness } from "../../analysis/cells.js";
import { likely, sourceColumns } from "../../analysis/sources.js";
import { readScore } from "../../answers/score.js";
import { isPresent } from "../../base/collections.js";
import { estimateColumns, estimateIn } from "../../evidence/columns.js";
import type { Cell, Evidence } from "../../evidence/types.js";
import { bandOf } from "../../plan/rubric.js";
import type { Band } from "../../plan/types.js";
import type { Bounds, Estimate } from "../../stats/index.js";
import {
  couldStillDiffer,
  countOf,
  generalisability,
  isSampled,
  krippendorffAlpha,
  mapAnswers,
  meanOfAnswers,
  pairAgreement,
  sampleSd,
  shareOf,
  sharesOf,
  spearman,
} from "../../stats/index.js";
import type { CellRow, ConditionRow } from "./columns.js";

export interface ScoreSettings {
  scale: [number, number];
  threshold?: number;
}

export type ScoreCell = Cell<number>;

export const goldScore = (gold: unknown, { scale }: ScoreSettings): number | null =>
  typeof gold === "number"
    ? gold >= scale[0] && gold <= scale[1]
      ? gold
      : null
    : isPresent(gold)
      ? readScore(String(gold), scale)
      : null;

export function cellRow(cell: ScoreCell, settings: ScoreSettings, bands: Band[]): CellRow {
  const { values, answers } = cell;
  const { scale, threshold } = settings;
  const several = countOf(answers) > 1;
  const [min = null, max = null] = extent(likely(answers));
  const inBands = bands.length > 0 ? mapAnswers(answers, (value) => bandOf(bands, value)?.label ?? null) : [];
  const [first, second] = sharesOf(inBands);
  const passes = threshold === undefined ? [] : mapAnswers(answers, (value) => value >= threshold);
  const agreement = pairAgreement(passes);
  return {
    item: cell.item,
    condition: cell.condition,
    ...cellColumns(cell),
    ...estimateColumns("score_mean", meanOfAnswers(answers, scale)),
    ...estimateColumns("score_sd", sampleSd(answers, scale)),
    score_min: min,
    score_max: max,
    score_range: several ? max! - min! : null,
    could_differ: several && min === max && isSampled(answers) ? couldStillDiffer(values.length) : null,
    band: first && first[1] !== second?.[1] ? first[0] : null,
    ...estimateColumns("band_agreement", sameness(inBands).modal),
    ...estimateColumns("pass_share", shareOf(passes, Boolean)),
    flip_chance: agreement === null ? null : 1 - agreement,
    gold: goldScore(cell.gold, settings),
    ...sourceColumns(cell),
  };
}

/** `rows` are those of `cells`. */
export function conditionRow(
  evidence: Evidence<ScoreSettings>,
  condition: string,
  cells: ScoreCell[],
  rows: CellRow[],
): ConditionRow {
  const alpha = krippendorffAlpha(
    cells.map(({ answers }) => answers),
    "interval",
  );
  const meanOf = (name: "score_mean" | "flip_chance" | "band_agreement", bounds: Bounds) =>
    overItems(evidence, cells, (_, i) => rows[i]![name], bounds);
  const isGraded = (_: unknown, i: number) => rows[i]!.gold !== null && rows[i]!.score_mean !== null;
  const graded = rows.filter(isGraded);
  return {
    ...conditionColumns(condition, cells, alpha),
    ...estimateColumns("score_mean", meanOf("score_mean", evidence.settings.scale)),
    ...estimateColumns("score_sd", typicalSd(evidence, cells, rows)),
    ...estimateColumns(
      "generalisability",
      generalisability(
        cells.map(({ answers }) => answers),
        meanRuns(cells),
        clustersOf(evidence, cells),
      ),
    ),
    between_sd: deviation(rows, (row) => row.score_mean) ?? null,
    ...estimateColumns("band_agreement", meanOf("band_agreement", [0, 1])),
    ...estimateColumns("flip_chance", meanOf("flip_chance", [0, 1])),
    ...estimateColumns(
      "gold_rho",
      spearman(
        graded.map((row) => row.score_mean!),
        graded.map((row) => row.gold!),
        clustersOf(evidence, cells.filter(isGraded)),
      ),
    ),
    gold_error: mean(graded, (row) => Math.abs(row.score_mean! - row.gold!)) ?? null,
  };
}

/** The root of the mean variance within items. */
function typicalSd(evidence: Evidence, cells: ScoreCell[], rows: CellRow[]): Estimate | null {
  const repeated = rows.filter(({ score_sd }) => score_sd !== null);
  if (repeated.length === 1) return estimateIn(repeated[0]!, "score_sd");
  const variance = overItems(evidence, cells, (_, i) => (rows[i]!.score_sd === null ? null : rows[i]!.score_sd! ** 2));
  const root = (value: number | null) => (value === null ? null : Math.sqrt(Math.max(0, value)));
  return variance && { value: root(variance.value)!, lo: root(variance.lo), hi: root(variance.hi) };
}
