import { bandsFor } from "../../analysis/bands.js";
import { byCondition, filled, leastStable } from "../../analysis/cells.js";
import { compareConditions, type Pairing } from "../../analysis/contrasts.js";
import { aboutEach, spoken } from "../../analysis/sentences.js";
import type { Analysis } from "../../analysis/types.js";
import { isPresent, memoise } from "../../base/collections.js";
import { count, quote } from "../../base/text.js";
import type { Cell, Evidence } from "../../evidence/types.js";
import { charts } from "./charts.js";
import { collapseWarning, contrastSentences, gateSentence, goldSentence, spreadSentence } from "./findings.js";
import { BY_SPREAD, cellRow, conditionRow, goldScore, type ScoreCell, type ScoreSettings } from "./tables.js";

/** Below this many runs, a rare outlier usually goes unseen. */
const FEW_RUNS = 20;

export function analyse(evidence: Evidence<ScoreSettings>, all: Cell[], pairing?: Pairing): Analysis {
  const { settings } = evidence;
  const cells = all as ScoreCell[];
  const bands = memoise((condition: string) => bandsFor(evidence, condition));
  const cellRows = cells.map((cell) => cellRow(cell, settings, bands(cell.condition)));
  const rowsUnder = byCondition(evidence, cellRows);
  const conditions = [...byCondition(evidence, cells)].map(([name, some]) =>
    conditionRow(name, some, rowsUnder.get(name)!, settings),
  );
  const baseline = conditions[0]!;
  const rowOf = (name: string) => conditions.find(({ condition }) => condition === name)!;
  const compared = compareConditions(evidence, cells, BY_SPREAD, pairing);

  const findings = [
    ...spoken(evidence, compared.contrasts).flatMap((contrast) =>
      contrastSentences(contrast, baseline, rowOf(contrast.condition)),
    ),
    ...aboutEach(evidence, conditions, (row) => [spreadSentence(row, rowsUnder.get(row.condition)!)]),
    ...aboutEach(evidence, conditions, (row) => [
      gateSentence(row, rowsUnder.get(row.condition)!, settings.threshold),
      goldSentence(row),
    ]),
  ];

  const collapses = conditions.map((row) => collapseWarning(baseline, row));
  const warnings = collapses.filter(isPresent);
  const unusable = evidence.items.filter(({ gold }) => isPresent(gold) && goldScore(gold, settings) === null);
  if (unusable.length > 0) {
    warnings.push(
      `The gold of ${count(unusable.length, "item")}, such as ${quote(String(unusable[0]!.gold))}, is no score on the scale, and was not used.`,
    );
  }
  if (cellRows.some((row) => row.score_sd_lo !== null && row.n_ok < FEW_RUNS)) {
    findings.push(
      `With under ${FEW_RUNS} runs a rare outlier usually goes unseen, so an item's SD and its interval may be too low.`,
    );
  }

  const shown = [
    "item",
    "condition",
    "n",
    "n_ok",
    "score_mean",
    "score_sd",
    "score_range",
    "distinct",
    "modal_share",
    "band_agreement",
    "flip_chance",
    "gold",
  ];
  return {
    findings,
    warnings,
    tables: {
      cells: cellRows,
      conditions: conditions.map((row, i) => ({ ...row, collapsed: collapses[i] !== undefined })),
      comparisons: compared.rows,
    },
    contrasts: compared.contrasts,
    views: [
      {
        name: "conditions",
        title: "Conditions",
        caption:
          "Score sd is the spread of one item's scores; between sd is how far items lie apart. 95% intervals in brackets.",
        columns: filled(conditions, [
          "condition",
          "n",
          "n_ok",
          "score_mean",
          "score_sd",
          "between_sd",
          "alpha",
          "band_agreement",
          "flip_chance",
          "gold_rho",
        ]),
        main: true,
      },
      compared.view,
      {
        name: "cells",
        title: "Cells",
        caption: "The least stable first.",
        columns: filled(cellRows, shown),
        rows: leastStable(cellRows, (row) => row.score_sd),
      },
    ],
    charts: () => charts(evidence, cells, cellRows),
    methods: [
      `Scores run from ${settings.scale[0]} to ${settings.scale[1]}; an ambiguous or out-of-range answer is counted as unparsed and left out of the figures.`,
      "Spread is the sample SD with Bonett's interval, and over items the root of the mean variance with a t-interval. Agreement is Krippendorff's interval alpha.",
      ...(settings.threshold === undefined
        ? []
        : [
            `A score of ${settings.threshold} or more passes; the flip chance is the chance that two calls fall on opposite sides.`,
          ]),
      ...(compared.rows.length === 0
        ? []
        : [
            "Conditions are paired by item and compared with a sign-flip test or, with too few items for that, a permutation test within items, with Holm's correction.",
          ]),
    ],
  };
}
