import { greatest } from "d3-array";
import { estimateIn } from "../../analysis/cells.js";
import type { Contrast } from "../../analysis/contrasts.js";
import {
  alphaClause,
  effectText,
  isClear,
  littleProof,
  runsAdvice,
  sampleSize,
  scopeNote,
  tooFew,
} from "../../analysis/sentences.js";
import { countIf } from "../../base/collections.js";
import { count, quote, quoteId, whole } from "../../base/text.js";
import { exact, figure, percent, signed, withInterval } from "../../report/figures.js";
import { runsToDetectShift, runsToDetectSpread } from "../../stats/index.js";
import type { CellRow, ConditionRow } from "./tables.js";

const runsIn = ({ n_ok, items }: ConditionRow) => Math.round(n_ok / items);

export function spreadSentence(row: ConditionRow, cells: CellRow[]): string {
  const sd = estimateIn(row, "score_sd");
  if (!sd) return tooFew(row, "the spread");
  const size = sampleSize(row, "score");
  if (sd.value === 0)
    return `no item's score ever changed (${size}). ${littleProof(runsIn(row))}${alphaClause(row.alpha)}`;
  const widest = greatest(cells, (cell) => cell.score_range ?? 0)!;
  const range = `from ${exact(widest.score_min!)} to ${exact(widest.score_max!)}`;
  return row.items === 1
    ? `the score ranged ${range}, with an SD of ${withInterval(sd, figure, size)}.`
    : `an item's score varies with an SD of ${withInterval(sd, figure, size)}; the widest, ${quoteId(widest.item)}, ranged ${range}.${alphaClause(row.alpha)}`;
}

export function gateSentence(row: ConditionRow, cells: CellRow[], threshold: number | undefined): string | undefined {
  const flips = estimateIn(row, "flip_chance");
  if (!flips || threshold === undefined) return undefined;
  const straddling = countIf(cells, (cell) => cell.flip_chance);
  if (straddling === 0)
    return `no item fell on both sides of the threshold of ${exact(threshold)} in ${count(runsIn(row), "run")}.`;
  const items = row.items > 1 ? `; ${whole(straddling)} of ${count(row.items, "item")} fell on both sides` : "";
  return `a gate at ${exact(threshold)} flips on ${withInterval(flips, percent)} of re-runs${items}.`;
}

export function goldSentence(row: ConditionRow): string | undefined {
  if (row.gold_error === null) return undefined;
  const rho = estimateIn(row, "gold_rho");
  return `mean scores miss gold by ${figure(row.gold_error)} on average${rho ? `, with a rank correlation of ${withInterval(rho)}` : ""}.`;
}

export function contrastSentences(
  { condition, baseline, steadiness: spread, shift }: Contrast,
  before: ConditionRow,
  after: ConditionRow,
): string[] {
  const [name, base] = [quote(condition), quote(baseline)];
  if (spread.p === null && shift.p === null)
    return [`${name} cannot be compared with ${base}: they share too few readable, independent scores.`];
  const runs = runsIn(after);
  const sentences: string[] = [];

  const ratio = spread.effect?.value;
  if (before.score_sd === 0 && after.score_sd === 0)
    sentences.push(`Neither ${base} nor ${name} varied, so their spreads cannot be told apart.`);
  else if (isClear(spread)) {
    const verb = (ratio ?? Infinity) < 1 ? "narrowed" : "widened";
    sentences.push(
      `${name} ${verb} the spread of ${base}: the SD ratio is ${effectText(spread, figure, 1)}.${scopeNote(spread)}`,
    );
  } else if (spread.p !== null) {
    const advice = ratio ? runsAdvice(runsToDetectSpread(ratio), spread, runs) : " More runs could tell.";
    sentences.push(
      `The data cannot tell whether ${name} changed the spread of ${base}: the SD ratio is ${effectText(spread, figure, 1)}.${advice}`,
    );
  }

  const moved = effectText(shift, signed(figure));
  if (isClear(shift))
    sentences.push(
      `${name} ${shift.effect!.value < 0 ? "lowered" : "raised"} the mean score: the shift is ${moved}.${scopeNote(shift)}`,
    );
  else if (shift.effect) {
    const needed = runsToDetectShift(shift.effect.value, Math.max(before.score_sd ?? 0, after.score_sd ?? 0));
    sentences.push(
      `${name} shows no clear shift in the mean score: ${moved}.${shift.effect.value ? runsAdvice(needed, shift, runs) : ""}`,
    );
  }
  return sentences;
}

/** A judge that gives everything 70 has no spread and no use. */
export function collapseWarning(before: ConditionRow, after: ConditionRow): string | undefined {
  if (before.score_sd === null || after.score_sd === null || !before.between_sd || after.between_sd === null)
    return undefined;
  const [was, is] = [before.alpha ?? 0, after.alpha ?? 0];
  const blurred = after.between_sd < before.between_sd / 2 && is < 0.667 && was >= 0.2;
  if (after.score_sd >= before.score_sd || !(blurred || (is < 0.667 && was - is >= 0.25))) return undefined;
  return (
    `${quote(after.condition)} looks steadier only because it no longer tells items apart: the SD between items fell from ` +
    `${figure(before.between_sd)} to ${figure(after.between_sd)}${after.alpha === null ? "" : `, and alpha from ${figure(was)} to ${figure(is)}`}.`
  );
}
