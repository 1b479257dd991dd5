import { answerGrid } from "../../analysis/answer-grid.js";
import { curveChart, itemsToShow, titled } from "../../analysis/charts.js";
import type { Evidence } from "../../evidence/types.js";
import { targetLine } from "../../report/encodings.js";
import { CATEGORY_COLOURS } from "../../report/theme.js";
import type { Chart } from "../../report/types.js";
import { tally } from "../../stats/index.js";
import type { Ballot, VotesSettings } from "./ballots.js";
import type { AccuracyRow, CellRow, ConvergenceRow } from "./columns.js";
import { VOTES_TABLES } from "./columns.js";

const RANKS = ["commonest", "second", "third"];

export function votesChart(
  evidence: Evidence<VotesSettings>,
  cells: Ballot[],
  leastStableFirst: CellRow[],
): Chart | undefined {
  if (cells.length === 0) return undefined;
  const { labels, groupSize, stop } = evidence.settings;
  const { items, note: selection } = itemsToShow(evidence, leastStableFirst);
  const seen = [...tally(cells.flatMap(({ item, values }) => (items.includes(item) ? values : []))).keys()];
  // In an open set, items share no labels, so a colour means a rank within the item.
  const ranked = !labels && seen.length > CATEGORY_COLOURS.length;
  const { spec, note } = answerGrid(evidence, cells, items, {
    names: ranked
      ? RANKS
      : labels && labels.length <= CATEGORY_COLOURS.length
        ? labels
        : seen.slice(0, CATEGORY_COLOURS.length),
    nameOf: (vote, { values }) =>
      ranked ? RANKS[[...tally(values).keys()].indexOf(vote as string)] : (vote as string),
    answerOf: ({ value }) => value,
    groupSize: stop ? undefined : groupSize,
    goldOf: ({ right }) => right,
  });
  return {
    title: "Every vote",
    caption: `Each square is one vote, in the order drawn${stop ? "" : `, in groups of ${groupSize}`}.${note}${selection}`,
    spec,
  };
}

export const convergenceChart = (evidence: Evidence, rows: ConvergenceRow[]): Chart | undefined =>
  titled(
    "How many votes settle it",
    "The chance that two separate groups of so many votes reach the same verdict, with its 95% interval.",
    curveChart(
      evidence,
      rows,
      "Votes in a group",
      "p_repeat",
      VOTES_TABLES.convergence.p_repeat,
      ...targetLine("y", 0.95, "95%"),
    ),
  );

export const accuracyChart = (evidence: Evidence, rows: AccuracyRow[]): Chart | undefined =>
  titled(
    "What more votes buy",
    "How often the majority of so many votes is the gold label, with its 95% interval. A tie counts as wrong.",
    curveChart(
      evidence,
      rows.filter(({ k }) => k % 2 === 1),
      "Votes",
      "accuracy",
      VOTES_TABLES.accuracy.accuracy,
    ),
  );
