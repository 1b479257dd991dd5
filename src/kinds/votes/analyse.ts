import { byAccuracy, byAgreement } from "../../analysis/agreement.js";
import { byCondition, descending, meanRuns, summariser } from "../../analysis/cells.js";
import { hasManyItems } from "../../analysis/charts.js";
import type { Pairing } from "../../analysis/contrasts.js";
import { comparisons } from "../../analysis/contrasts.js";
import { discrimination } from "../../analysis/discrimination.js";
import { mainView } from "../../analysis/main-view.js";
import { answersRead } from "../../analysis/sentences.js";
import { slices } from "../../analysis/slices.js";
import { sources } from "../../analysis/sources.js";
import type { Analysis } from "../../analysis/types.js";
import { joined } from "../../analysis/types.js";
import { firstVote, labelRightness, labelValidityRow, validityOf } from "../../analysis/validity/labels.js";
import { ratedItem, unusableGold } from "../../analysis/validity/truth.js";
import { varianceSplit } from "../../analysis/variance.js";
import type { Cell, Evidence } from "../../evidence/types.js";
import type { Ballot, VotesSettings } from "./ballots.js";
import { ballots, isGraded, speller } from "./ballots.js";
import { accuracyChart, convergenceChart, votesChart } from "./charts.js";
import { VOTES_TABLES } from "./columns.js";
import { ENOUGH_VOTES, reliability, steadiness } from "./findings.js";
import { correctness, labelShares } from "./quantities.js";
import { accuracyRows, cellRow, conditionRow, convergenceRows, groupRows, shareRows } from "./tables.js";

const MAIN_COLUMNS = ["agreement", "alpha", "flipped_items", "accuracy_one", "accuracy", "kappa"];

export function analyse(evidence: Evidence<VotesSettings>, all: Cell[], pairing: Pairing): Analysis {
  const { settings } = evidence;
  const cells = ballots(all, settings);
  const rows = cells.map(cellRow);
  const summarise = summariser(cells, rows, (...given) => conditionRow(evidence, ...given));
  const groups = [...byCondition(evidence, cells)];
  const conditions = groups.map(([name, some]) => summarise(name, some));
  const convergence = groups.flatMap(([name, some]) => convergenceRows(evidence, name, some));
  const accuracy = groups.flatMap(([name, some]) => accuracyRows(evidence, name, some));
  const leastStableFirst = descending(rows, ({ lead }) => (lead === null ? null : -lead));

  const spell = speller(cells, settings);
  const rated = (cell: Cell) => ratedItem(evidence, cell, spell);
  const judge = (some: Cell[]) => validityOf(some.map(rated), settings.labels, settings.stop !== undefined);
  const right = labelRightness(evidence, cells, judge);
  const measures = [
    ...byAgreement<Ballot>("vote", ({ answers, measurable }) => (measurable ? answers : [])),
    byAccuracy((cell: Ballot) => (settings.stop ? firstVote(rated(cell)) : rated(cell))),
  ];
  const graded = cells.some(isGraded);
  const quantities = graded ? [correctness(cells)] : labelShares(cells, settings.labels);
  const figure = graded ? "accuracy_one" : "agreement";
  const votes = () => votesChart(evidence, cells, leastStableFirst);
  const curves = [() => accuracyChart(evidence, accuracy), () => convergenceChart(evidence, convergence)];
  const settling = meanRuns(cells) >= ENOUGH_VOTES ? ["votes_needed", "borderline"] : [];
  const steady = steadiness(evidence, conditions, cells, leastStableFirst, convergence);

  return joined(
    {
      tables: {
        cells: rows,
        conditions,
        shares: cells.flatMap((cell) => shareRows(cell, settings.labels)),
        groups: cells.flatMap(groupRows),
        convergence,
        accuracy,
      },
      views: [
        mainView(conditions, right, MAIN_COLUMNS, VOTES_TABLES.validity),
        {
          name: "cells",
          title: "Every item",
          caption: "The narrowest lead first. A dash under majority is a tie, or no readable vote.",
          columns: ["item", "condition", "majority", "tally", "lead", "agreement", ...settling, "gold", "correct"],
          rows: leastStableFirst,
        },
        {
          name: "convergence",
          title: "How many votes settle it",
          columns: ["condition", "k", "p_repeat", "p_majority"],
        },
        {
          name: "accuracy",
          title: "Accuracy by number of votes",
          columns: ["condition", "k", "accuracy", "pass_any", "pass_all"],
        },
      ],
      // Where there is gold and too many items to show, the first chart is one that has gold in it.
      charts: hasManyItems(evidence)
        ? [curves[0]!, ...(graded ? right.charts! : []), curves[1]!, votes]
        : [votes, ...curves, ...right.charts!],
      keyFigures: steady.keyFigures?.slice(0, 1),
      quantities: settings.stop ? [] : quantities,
      overview: { table: "conditions", column: "agreement" },
      warnings: unusableGold(evidence, spell, "is not among the labels"),
      methods: methods(settings),
    },
    { ...right, charts: [] },
    reliability(evidence, accuracy),
    { ...steady, keyFigures: steady.keyFigures?.slice(1) },
    discrimination(evidence, conditions, cells, "label", right.tables!.validity),
    comparisons(evidence, cells, measures, pairing),
    varianceSplit(evidence, settings.stop ? [] : quantities),
    sources(evidence, cells),
    slices(
      evidence,
      cells,
      (condition, some) => ({ ...labelValidityRow(condition, judge(some)), ...summarise(condition, some) }),
      MAIN_COLUMNS,
      { name: figure, declared: VOTES_TABLES.slices[figure] },
    ),
    { keyFigures: [answersRead(conditions)] },
  );
}

function methods({ stop, groupSize }: VotesSettings): string[] {
  if (stop)
    return [
      `Each item's votes ended once the rest could not change the majority${stop === "early" ? ", or on a decisive lead" : ""}.`,
    ];
  return [
    `Shares are over readable votes, with Wilson intervals; figures over items have t-intervals. Groups are disjoint runs of ${groupSize} votes, in which an unreadable vote keeps its seat and a tie stays a tie.`,
    "Figures for k sampled votes are averages over all the ways to pick k of those drawn, so none reaches past them. Agreement among runs is Krippendorff's nominal alpha.",
  ];
}
