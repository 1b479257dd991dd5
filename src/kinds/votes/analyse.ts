import { agreementSentence, BY_AGREEMENT, shiftSentence } from "../../analysis/agreement.js";
import { byCondition, filled, leastStable } from "../../analysis/cells.js";
import { compareConditions, type Pairing } from "../../analysis/contrasts.js";
import { aboutEach, meanRuns, spoken } from "../../analysis/sentences.js";
import type { Analysis } from "../../analysis/types.js";
import { count, quote } from "../../base/text.js";
import type { Cell, Evidence } from "../../evidence/types.js";
import { charts } from "./charts.js";
import {
  accuracySentence,
  flipSentence,
  groupSentence,
  neededSentence,
  type Summary,
  unstableSentence,
} from "./findings.js";
import {
  accuracyRows,
  ballots,
  cellRow,
  conditionRow,
  convergenceRows,
  groupRows,
  oddVotes,
  shareRows,
  type VotesSettings,
} from "./tables.js";

export function analyse(evidence: Evidence<VotesSettings>, all: Cell[], pairing?: Pairing): Analysis {
  const { settings } = evidence;
  const cells = ballots(all, settings);
  const cellRows = cells.map(cellRow);
  const rowsUnder = byCondition(evidence, cellRows);
  const ks = oddVotes(cells);
  const summaries = [...byCondition(evidence, cells)].map(([condition, some]): Summary => {
    const rows = rowsUnder.get(condition)!;
    const row = conditionRow(condition, some, rows);
    return {
      condition,
      row,
      cells: some,
      rows,
      convergence: convergenceRows(condition, some, ks),
      accuracy: accuracyRows(condition, some, ks),
    };
  });
  const baseline = summaries[0]!;
  const compared = compareConditions(
    evidence,
    cells.filter(({ measurable }) => measurable),
    BY_AGREEMENT,
    pairing,
  );

  const each = (...sentences: ((summary: Summary, settings: VotesSettings) => string | undefined)[]) =>
    aboutEach(evidence, summaries, (summary) => sentences.map((sentence) => sentence(summary, settings)));
  const between = settings.stop ? [] : spoken(evidence, compared.contrasts);
  const findings = [
    ...each(flipSentence),
    ...each(neededSentence),
    ...between.flatMap((contrast) =>
      [agreementSentence(contrast, baseline.row.agreement, meanRuns(cells)), shiftSentence(contrast) ?? []].flat(),
    ),
    ...each(accuracySentence),
    ...each(groupSentence, unstableSentence),
  ];
  const unusable = new Map(
    cells.filter(({ gold, goldPlace }) => gold !== null && goldPlace === null).map(({ item, gold }) => [item, gold]),
  );
  const warnings =
    unusable.size === 0
      ? []
      : [
          `The gold of ${count(unusable.size, "item")}, such as ${quote(String([...unusable.values()][0]))}, is not among the labels, and was not used.`,
        ];

  const tables = {
    cells: cellRows,
    conditions: summaries.map(({ row }) => row),
    comparisons: compared.rows,
    shares: cells.flatMap((cell) => shareRows(cell, settings.labels)),
    groups: cells.flatMap(groupRows),
    convergence: summaries.flatMap(({ convergence }) => convergence),
    accuracy: summaries.flatMap(({ accuracy }) => accuracy),
  };
  return {
    findings,
    warnings,
    tables,
    contrasts: compared.contrasts,
    views: [
      {
        name: "conditions",
        title: "Conditions",
        caption: "Agreement is the chance that two votes on an item are the same. 95% intervals in brackets.",
        columns: filled(tables.conditions, [
          "condition",
          "items",
          "n",
          "n_ok",
          "agreement",
          "alpha",
          "flipped_items",
          "borderline_items",
          "majority_accuracy",
        ]),
        main: true,
      },
      compared.view,
      {
        name: "cells",
        title: "Cells",
        caption: "The least stable first. A dash under majority is a tie, or no readable vote.",
        columns: [
          "item",
          "condition",
          "n",
          "n_ok",
          "majority",
          ...filled(cellRows, ["modal_share", "groups_agree", "votes_needed", "borderline", "gold"]),
        ],
        rows: leastStable(cellRows, (row) => (row.agreement === null ? null : -row.agreement)),
        main: cellRows.length <= 10,
      },
      { name: "shares", title: "Label shares", columns: ["item", "condition", "label", "votes", "share"] },
      {
        name: "groups",
        title: "Group majorities",
        caption: "A dash is a tie, or no readable vote.",
        columns: ["item", "condition", "group", "majority"],
      },
      { name: "convergence", title: "Convergence", columns: ["condition", "k", "p_majority"] },
      { name: "accuracy", title: "Accuracy by number of votes", columns: ["condition", "k", "accuracy"] },
    ],
    charts: () => charts(evidence, cells, tables.convergence, tables.accuracy),
    methods: settings.stop
      ? [
          `Each item's votes ended once the rest could not change the majority${settings.stop === "early" ? ", or on a decisive lead" : ""}.`,
        ]
      : [
          `Shares are over readable votes, with Wilson intervals; figures over items have t-intervals. Groups are disjoint runs of ${settings.groupSize} votes, in which an unreadable vote keeps its seat and a tie stays a tie.`,
          "Convergence is the chance that k new votes, drawn at the observed shares, elect the commonest label outright. An item is borderline where the interval for its lead includes zero. Alpha is Krippendorff's, nominal.",
          ...(compared.rows.length > 0
            ? [
                "Conditions are paired by item and compared with sign-flip or permutation tests, with Holm's correction.",
              ]
            : []),
        ],
  };
}
