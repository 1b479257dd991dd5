import { max } from "d3-array";
import { bandsFor } from "../../analysis/bands.js";
import { leastStable, matched } from "../../analysis/cells.js";
import { groupBy } from "../../base/collections.js";
import { list, quote } from "../../base/text.js";
import type { Evidence } from "../../evidence/types.js";
import {
  CHART_ROWS,
  chartSpec,
  conditionColour,
  counted,
  lanes,
  quantity,
  rowAxis,
  selectionNote,
  sizeByCount,
  snap,
  targetLine,
} from "../../report/encodings.js";
import { NEUTRAL } from "../../report/theme.js";
import type { Chart, Spec } from "../../report/types.js";
import type { CellRow, ScoreCell, ScoreSettings } from "./tables.js";

const WIDTH = 440;
/** Rows of dots in one chart, over all its conditions. */
const MOST_LANES = 40;

export function charts(evidence: Evidence<ScoreSettings>, cells: ScoreCell[], rows: CellRow[]): Chart[] {
  if (!cells.some(({ values }) => values.length > 0)) return [];
  const varied = rows.filter((row) => row.score_sd !== null);
  return [dots(evidence, cells, rows), ...(varied.length > 1 ? [spread(evidence, varied)] : [])];
}

function bandLayers(evidence: Evidence<ScoreSettings>): Spec[] {
  const [lo, hi] = evidence.settings.scale;
  const sorted = bandsFor(evidence).toSorted((a, b) => a.min - b.min);
  const edge = (i: number) => (i === 0 ? lo : i === sorted.length ? hi : (sorted[i - 1]!.max + sorted[i]!.min) / 2);
  const values = sorted.map(({ label }, i) => ({
    label,
    from: edge(i),
    to: edge(i + 1),
    middle: (edge(i) + edge(i + 1)) / 2,
    shade: i % 2 ? 0.06 : 0.18,
  }));
  const limit = { expr: `max(8, (datum.to - datum.from) * ${WIDTH / (hi - lo)})` };
  if (values.length === 0) return [];
  return [
    {
      data: { values },
      mark: { type: "rect", color: NEUTRAL, aria: false },
      encoding: {
        x: quantity("from", "Score"),
        x2: { field: "to" },
        opacity: { field: "shade", type: "quantitative", scale: null },
      },
    },
    {
      data: { values },
      mark: { type: "text", y: -8, limit, aria: false },
      encoding: { x: quantity("middle", "Score"), text: { field: "label" } },
    },
  ];
}

/** Names the bands where one is too narrow for its label, at about 6 pixels a character. */
function bandNote(evidence: Evidence<ScoreSettings>): string {
  const [lo, hi] = evidence.settings.scale;
  const bands = bandsFor(evidence).toSorted((a, b) => a.min - b.min);
  if (bands.length === 0) return "";
  const cut = bands.some(({ min, max, label }) => ((max - min) / (hi - lo)) * WIDTH < label.length * 6);
  return ` The shading shows the rubric's bands${
    cut
      ? `, from the left: ${list(
          bands.map(({ label }) => quote(label)),
          12,
        )}`
      : ""
  }.`;
}

function dots(evidence: Evidence<ScoreSettings>, cells: ScoreCell[], rows: CellRow[]): Chart {
  const { scale, threshold } = evidence.settings;
  const conditions = evidence.conditions.map(({ name }) => name);
  const byItem = groupBy(rows, ({ item }) => item);
  const most = Math.max(1, Math.min(CHART_ROWS, Math.floor(MOST_LANES / conditions.length)));
  const all = [...byItem.keys()];
  const items =
    all.length > most ? leastStable(all, (item) => max(byItem.get(item)!, (row) => row.score_sd)).slice(0, most) : all;

  const range = scale[1] - scale[0];
  const step = 10 ** Math.floor(Math.log10(range / 100));
  const shown = cells.filter(({ item }) => items.includes(item));
  const values = counted(
    shown.flatMap(({ item, condition, values }) =>
      values.map((score) => ({ item, condition, score: snap(score, step) })),
    ),
  );
  const bands = bandLayers(evidence);
  const encoding = {
    x: quantity("score", "Score", {
      scale: { domain: scale, nice: false, zero: false },
      axis: {
        grid: bands.length === 0,
        tickCount: range > 2 ? Math.min(10, range) : 5,
      },
    }),
    y: rowAxis("item", items, {
      scale: { paddingInner: 0.25, paddingOuter: 0.4 },
      axis: { grid: true, tickBand: "extent", labelPadding: 10 },
    }),
    yOffset: lanes(conditions),
    color: conditionColour(conditions),
    size: sizeByCount("count", max(values, ({ count }) => count) ?? 1),
  };
  return {
    title: "Score spread",
    caption: `Every score is a dot, larger where it came up more often.${bandNote(evidence)}${selectionNote(items.length, all.length, "items")}`,
    spec: chartSpec(values, {
      width: WIDTH,
      height: Math.max(56, items.length * (conditions.length * 14 + 12)),
      layer: [
        ...bands,
        ...(threshold === undefined ? [] : targetLine("x", threshold, "threshold")),
        { mark: { type: "circle", opacity: 0.8 }, encoding },
      ],
    }),
  };
}

function spread(evidence: Evidence, rows: CellRow[]): Chart {
  const conditions = evidence.conditions.map(({ name }) => name);
  const color = conditionColour(conditions);
  const byItem = groupBy(rows, ({ item }) => item);
  const top = max(rows, (row) => row.score_sd) || 1;

  if (byItem.size <= CHART_ROWS) {
    const items = leastStable([...byItem.keys()], (item) => byItem.get(item)![0]!.score_sd);
    const place = {
      x: quantity("sd", "SD of the item's scores", { scale: { domain: [0, top], nice: true } }),
      y: rowAxis("item", items),
    };
    return {
      title: "Spread by item",
      caption:
        conditions.length > 1
          ? `Further left is steadier. Items are in order of their spread under ${quote(conditions[0]!)}.`
          : "Further left is steadier.",
      spec: chartSpec(
        rows.map(({ item, condition, score_sd }) => ({ item, condition, sd: snap(score_sd!, 0.001) })),
        {
          width: WIDTH,
          layer: [
            { mark: { type: "line", color: NEUTRAL, aria: false }, encoding: { ...place, detail: { field: "item" } } },
            {
              mark: { type: "point", filled: true, opacity: 0.9, size: 80 },
              encoding: { ...place, color, shape: { ...color, scale: { domain: conditions } } },
            },
          ],
        },
      ),
    };
  }

  const step = Number((top / 25).toPrecision(1));
  const axis = (field: string, title: string) =>
    quantity(field, title, { scale: { domain: [0, top + step], nice: false } });
  const groups = groupBy(rows, ({ condition }) => condition);
  const pairs = conditions
    .slice(1)
    .flatMap((name) => matched(groups.get(conditions[0]!) ?? [], groups.get(name) ?? []));
  if (pairs.length === 0) {
    const values = counted(rows.map(({ condition, score_sd }) => ({ condition, sd: snap(score_sd!, step) })));
    const encoding = { x: axis("sd", "SD of an item's scores"), y: quantity("count", "Items"), color };
    return {
      title: "Spread by item",
      caption: "How many items have each SD.",
      spec: chartSpec(values, { mark: { type: "bar", size: 11 }, encoding }),
    };
  }
  const values = counted(
    pairs.map(([a, b]) => ({
      condition: b.condition,
      before: snap(a.score_sd!, step),
      after: snap(b.score_sd!, step),
    })),
  );
  const place = { x: axis("before", "SD under the baseline"), y: axis("after", "SD under the other condition") };
  return {
    title: "Spread by item, before against after",
    caption: `Items below the diagonal are steadier than under ${quote(conditions[0]!)}. Larger dots hold more items.`,
    spec: chartSpec(values, {
      width: 340,
      height: 340,
      layer: [
        {
          data: { values: [0, top].map((sd) => ({ before: sd, after: sd })) },
          mark: { type: "line", color: NEUTRAL, aria: false },
          encoding: place,
        },
        {
          mark: { type: "circle", opacity: 0.6 },
          encoding: { ...place, color, size: sizeByCount("count", max(values, ({ count }) => count)!) },
        },
      ],
    }),
  };
}
