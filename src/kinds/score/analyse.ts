import { bandsFor } from "../../analysis/bands.js";
import { byCondition, descending, summariser } from "../../analysis/cells.js";
import { hasManyItems } from "../../analysis/charts.js";
import type { Pairing } from "../../analysis/contrasts.js";
import { comparisons } from "../../analysis/contrasts.js";
import { discrimination } from "../../analysis/discrimination.js";
import { mainView } from "../../analysis/main-view.js";
import { answersRead, keyFigure } from "../../analysis/sentences.js";
import { slices } from "../../analysis/slices.js";
import { sources } from "../../analysis/sources.js";
import type { Analysis, Quantity } from "../../analysis/types.js";
import { joined } from "../../analysis/types.js";
import { scoreRightness, scoreValidityRow } from "../../analysis/validity/scores.js";
import { ratedItem, unusableGold } from "../../analysis/validity/truth.js";
import { varianceSplit } from "../../analysis/variance.js";
import { memoise } from "../../base/collections.js";
import type { Cell, Evidence } from "../../evidence/types.js";
import { rounded } from "../../report/figures.js";
import { scoreValidity } from "../../stats/index.js";
import { SCORE_TABLES } from "./columns.js";
import { dotsChart } from "./dots-chart.js";
import { collapse, isCollapsed, steadiness } from "./findings.js";
import { scoreMeasures } from "./measures.js";
import { goldChart, spreadChart } from "./summary-charts.js";
import type { ScoreCell, ScoreSettings } from "./tables.js";
import { cellRow, conditionRow, goldScore } from "./tables.js";

const CELL_COLUMNS = [
  ...["item", "condition", "n_ok", "score_mean", "score_sd", "score_range", "modal_share"],
  ...["band_agreement", "flip_chance", "gold"],
];
const MAIN_COLUMNS = ["score_mean", "score_sd", "alpha", "flip_chance", "error_one", "spearman"];

export function analyse(evidence: Evidence<ScoreSettings>, all: Cell[], pairing: Pairing): Analysis {
  const { settings } = evidence;
  const cells = all as ScoreCell[];
  const bands = memoise((condition: string) => bandsFor(evidence, condition));
  const rows = cells.map((cell) => cellRow(cell, settings, bands(cell.condition)));
  const summarise = summariser(cells, rows, (...given) => conditionRow(evidence, ...given));
  const conditions = [...byCondition(evidence, cells)].map(([name, some]) => summarise(name, some));
  const collapsed = conditions.filter((row) => isCollapsed(conditions[0]!, row));
  const leastStableFirst = descending(rows, (row) => row.score_sd);

  const asScore = (written: unknown) => goldScore(written, settings);
  const rated = memoise((cell: ScoreCell) => ratedItem(evidence, cell, asScore));
  const right = scoreRightness(evidence, cells, rated, settings.scale);
  const graded = right.tables!.validity!.length > 0;
  const scores: Quantity = {
    name: "the score",
    unit: "figure",
    range: settings.scale[1] - settings.scale[0],
    cells,
    numbersOf: (place) => cells[place]!.answers,
  };
  const dots = () => dotsChart(evidence, cells, leastStableFirst);
  const against = () => goldChart(evidence, rows);
  const figure = graded ? "error_one" : "score_sd";

  return joined(
    {
      tables: { cells: rows, conditions: conditions.map((row) => ({ ...row, collapsed: collapsed.includes(row) })) },
      views: [
        mainView(conditions, right, MAIN_COLUMNS, SCORE_TABLES.validity),
        {
          name: "cells",
          title: "Every item",
          caption: "The least stable first.",
          columns: CELL_COLUMNS,
          rows: leastStableFirst,
        },
      ],
      charts: hasManyItems(evidence) ? [against, () => spreadChart(evidence, rows), dots] : [dots, against],
      quantities: [scores],
      overview: {
        table: "conditions",
        column: conditions.some(({ score_sd }) => score_sd !== null) ? "score_sd" : "score_mean",
      },
      warnings: unusableGold(evidence, asScore, "is no score on the scale"),
      methods: methods(settings),
    },
    steadiness(evidence, conditions, cells, rows),
    { ...right, keyFigures: right.keyFigures?.slice(0, 1) },
    discrimination(evidence, conditions, cells, "score", right.tables!.validity),
    { keyFigures: right.keyFigures?.slice(1) },
    ...collapsed.map((row) => collapse(evidence, conditions[0]!, row)),
    comparisons(evidence, cells, scoreMeasures(settings, rated), pairing),
    varianceSplit(evidence, [scores]),
    sources(evidence, cells),
    slices(
      evidence,
      cells,
      (condition, some) => ({
        ...scoreValidityRow(condition, scoreValidity(some.map(rated), settings.scale)),
        ...summarise(condition, some),
      }),
      MAIN_COLUMNS,
      { name: figure, declared: SCORE_TABLES.slices[figure] },
    ),
    { keyFigures: [keyFigure("Mean score", conditions, "score_mean", rounded), answersRead(conditions)] },
  );
}

function methods({ scale, threshold }: ScoreSettings): string[] {
  return [
    `Scores run from ${scale[0]} to ${scale[1]}; an ambiguous or out-of-range answer is counted as unparsed and left out of the figures.`,
    "Spread is the sample SD with Bonett's interval, and over items the root of the mean variance with a t-interval. Agreement among runs is Krippendorff's interval alpha.",
    ...(threshold === undefined
      ? []
      : [
          `A score of ${threshold} or more passes; the flip chance is the chance that two calls fall on opposite sides.`,
        ]),
  ];
}
