import { cellColumns, conditionColumns } from "../../analysis/cells.js";
import { sourceColumns } from "../../analysis/sources.js";
import { estimateColumns } from "../../evidence/columns.js";
import type { Ranking } from "../../stats/index.js";
import { correct, krippendorffAlpha, summarisePairs } from "../../stats/index.js";
import type { CellRow, ConditionRow, MatchupRow, RankRow } from "./columns.js";
import type { Duel } from "./verdicts.js";

export function cellRow(duel: Duel): CellRow {
  const { winner, win, winFirst, winSecond, positionConsistency, positionBias, orderEffect, agreement } = duel.figures;
  const gold = duel.pair.gold ?? null;
  return {
    item: duel.item,
    condition: duel.condition,
    ...cellColumns(duel),
    winner,
    win_a: win,
    win_first: winFirst,
    win_second: winSecond,
    position_consistency: positionConsistency,
    position_bias: positionBias,
    order_effect: orderEffect,
    agreement,
    gold,
    correct: gold === null ? null : winner === gold,
    ...sourceColumns(duel),
  };
}

/** `family` is the number of conditions whose position bias is tested together. */
export function conditionRow(condition: string, cells: Duel[], family: number): ConditionRow {
  const summary = summarisePairs(cells.map(({ pair }) => pair));
  const [bias] = correct([summary.positionBias], family - 1);
  return {
    ...conditionColumns(
      condition,
      cells,
      krippendorffAlpha(
        cells.map(({ answers }) => answers),
        "nominal",
      ),
    ),
    ...estimateColumns("win_a", summary.winA),
    ...estimateColumns("tie_share", summary.tieShare),
    ...estimateColumns("position_consistency", summary.positionConsistency),
    ...estimateColumns("first_share", summary.firstShare),
    ...estimateColumns("position_bias", bias!.effect),
    position_p: bias!.p,
    ...estimateColumns("order_effect", summary.orderEffect),
    ...estimateColumns("agreement", summary.agreement),
    ...estimateColumns("accuracy", summary.accuracy),
    ...estimateColumns("accuracy_both", summary.accuracyBoth),
  };
}

export function rankRows(condition: string, ranking: Ranking | null): RankRow[] {
  return (ranking?.systems ?? []).map(({ system, strength, winRate, rank, rankLo, rankHi, pFirst }) => ({
    condition,
    system,
    ...estimateColumns("strength", strength),
    ...estimateColumns("win_rate", winRate),
    rank,
    rank_lo: rankLo,
    rank_hi: rankHi,
    p_first: pFirst,
  }));
}

export const matchupRows = (condition: string, ranking: Ranking | null): MatchupRow[] =>
  (ranking?.matchups ?? []).map(({ system, opponent, winRate }) => ({
    condition,
    system,
    opponent,
    win_rate: winRate,
  }));
