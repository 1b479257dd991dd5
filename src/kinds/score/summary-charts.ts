import { max, tickStep } from "d3-array";
import { hasManyItems, labelled } from "../../analysis/charts.js";
import { labelsOf } from "../../analysis/sentences.js";
import { distinct } from "../../base/collections.js";
import type { Evidence } from "../../evidence/types.js";
import {
  chartSpec,
  conditionColour,
  counted,
  panelLayout,
  panels,
  quantity,
  sizeByCount,
  snap,
  tooltip,
} from "../../report/encodings.js";
import { NEUTRAL } from "../../report/theme.js";
import type { Chart, Row } from "../../report/types.js";
import type { CellRow } from "./columns.js";
import type { ScoreSettings } from "./tables.js";

// Charts that sum up any number of items.

const BINS = 20;

/** How many items have each spread. */
export function spreadChart(evidence: Evidence, rows: CellRow[]): Chart | undefined {
  const varied = rows.filter(({ score_sd }) => score_sd !== null);
  if (varied.length === 0) return undefined;
  const step = tickStep(0, max(varied, ({ score_sd }) => score_sd) || 1, BINS);
  const bins = counted(
    varied.map(({ condition, score_sd }) => ({
      condition,
      from: snap(Math.floor(score_sd! / step + 1e-9) * step, step),
    })),
  );
  const values = bins.map((bin) => ({ ...bin, to: snap(bin.from + step, step) }));
  const conditions = labelsOf(evidence);
  const encoding = {
    x: quantity("from", "SD of an item's scores", { bin: "binned", axis: { tickCount: 5 } }),
    x2: { field: "to" },
    y: quantity("count", "Items", { axis: { tickMinStep: 1 } }),
    color: { ...conditionColour(conditions), legend: null },
    description: tooltip(["from", "SD from", "exact"], ["to", "Up to", "exact"], ["count", "Items", "count"]),
  };
  return {
    title: "Spread by item",
    caption: "How many items have each spread. Further left is steadier.",
    spec: chartSpec(labelled(evidence, values), panels(conditions, { height: 170, mark: "bar", encoding })),
  };
}

/** Each item's mean score against its gold. */
export function goldChart(evidence: Evidence<ScoreSettings>, rows: CellRow[]): Chart | undefined {
  const graded = rows.filter(({ gold, score_mean }) => gold !== null && score_mean !== null);
  if (distinct(graded.map(({ item }) => item)).length < 3) return undefined;
  const { scale } = evidence.settings;
  const conditions = labelsOf(evidence);
  const step = tickStep(scale[0], scale[1], BINS / Math.sqrt(Math.ceil(conditions.length / 4)));
  const values: (Row & { count: number })[] = hasManyItems(evidence)
    ? counted(
        graded.map(({ condition, gold, score_mean }) => ({
          condition,
          gold: snap(gold!, step),
          mean: snap(score_mean!, step),
        })),
      )
    : graded.map(({ item, condition, gold, score_mean }) => ({ item, condition, gold, mean: score_mean, count: 1 }));
  const truth = evidence.raters ? "People's score" : "Gold";
  const near = hasManyItems(evidence) ? ", about" : "";
  const axis = (field: string, title: string) =>
    quantity(field, title, { scale: { domain: scale, nice: false, zero: false, padding: 8 }, axis: { tickCount: 5 } });
  const place = { x: axis("gold", truth), y: axis("mean", "The judge's mean score") };
  const side = Math.min(300, panelLayout(conditions.length).width);
  const layer = [
    {
      data: { values: scale.map((end) => ({ gold: end, mean: end })) },
      mark: { type: "line", color: NEUTRAL, strokeWidth: 1, aria: false },
      encoding: place,
    },
    {
      mark: { type: "circle", opacity: 0.65 },
      encoding: {
        ...place,
        color: { ...conditionColour(conditions), legend: null },
        size: sizeByCount("count", max(values, ({ count }) => count)!),
        description: tooltip(
          ["item", ""],
          ["gold", truth + near, "figure"],
          ["mean", `Mean score${near}`, "figure"],
          ["count", "Items", "count"],
        ),
      },
    },
  ];
  return {
    title: evidence.raters ? "The judge against the raters" : "The judge against gold",
    caption: `A perfect judge would lie on the diagonal.${near && " Larger dots hold more items."}`,
    spec: chartSpec(labelled(evidence, values), panels(conditions, { width: side, height: side, layer })),
  };
}
