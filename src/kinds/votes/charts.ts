import type { Squares } from "../../analysis/answer-grid.js";
import { answerGrid } from "../../analysis/answer-grid.js";
import { curveChart, itemsToShow, titled } from "../../analysis/charts.js";
import { distinct, memoise } from "../../base/collections.js";
import type { Evidence } from "../../evidence/types.js";
import { targetLine } from "../../report/encodings.js";
import { CATEGORY_COLOURS } from "../../report/theme.js";
import type { Chart } from "../../report/types.js";
import { isSampled, sharesOf, tally } from "../../stats/index.js";
import type { Ballot, VotesSettings } from "./ballots.js";
import type { AccuracyRow, CellRow, ConvergenceRow } from "./columns.js";
import { VOTES_TABLES } from "./columns.js";

const RANKS = ["commonest", "second", "third"];
const AGAINST_GOLD = ["right", "commonest mistake", "second mistake"];

/** In an open set, items share no labels. So a colour means a rank within the item, after its gold if all have one. */
function byRank(cells: Ballot[]): Pick<Squares<Ballot>, "names" | "nameOf" | "goldOf"> {
  const graded = cells.every(({ right }) => right !== null);
  const names = graded ? AGAINST_GOLD : RANKS;
  const ranking = memoise(({ right, answers }: Ballot) =>
    distinct([graded ? right : null, ...sharesOf(answers).keys()]),
  );
  return {
    names,
    nameOf: (vote, cell) => names[ranking(cell).indexOf(vote as string)],
    goldOf: ({ right }) => (graded ? null : right),
  };
}

export function votesChart(
  evidence: Evidence<VotesSettings>,
  cells: Ballot[],
  leastStableFirst: CellRow[],
): Chart | undefined {
  if (cells.length === 0) return undefined;
  const { labels, groupSize, stop } = evidence.settings;
  const { items, note: selection } = itemsToShow(evidence, leastStableFirst);
  const shown = cells.filter(({ item }) => items.includes(item));
  const seen = [
    ...tally(
      shown.flatMap(({ values, answers }) => (isSampled(answers) ? values : [...sharesOf(answers).keys()])),
    ).keys(),
  ];
  const most = CATEGORY_COLOURS.length;
  const byLabel = {
    names: labels && labels.length <= most ? labels : seen.slice(0, most),
    nameOf: String,
    goldOf: ({ right }: Ballot) => right,
  };
  const { spec, note } = answerGrid(evidence, cells, items, {
    ...(!labels && seen.length > most ? byRank(shown) : byLabel),
    answerOf: ({ value }) => value,
    groupSize: stop ? undefined : groupSize,
  });
  const sampled = shown.map(({ answers }) => isSampled(answers));
  const caption = [
    sampled.includes(true) &&
      `Each square is one vote, in the order drawn${stop ? "" : `, in groups of ${groupSize}`}.`,
    sampled.includes(false) && "A bar is an item's whole probability, divided among the labels.",
  ];
  return {
    title: sampled.includes(true) ? "Every vote" : "The chance of each label",
    caption: caption.filter(Boolean).join(" ") + note + selection,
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
