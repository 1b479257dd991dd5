import { extent, sum } from "d3-array";
import { itemsToShow, labelled } from "../../analysis/charts.js";
import { labelsOf } from "../../analysis/sentences.js";
import { likely } from "../../analysis/sources.js";
import { groupBy, isPresent } from "../../base/collections.js";
import type { Evidence } from "../../evidence/types.js";
import type { Band } from "../../plan/types.js";
import {
  chartSpec,
  conditionColour,
  panels,
  quantity,
  rowAxis,
  snap,
  targetLine,
  tooltip,
} from "../../report/encodings.js";
import { exact } from "../../report/figures.js";
import { NEUTRAL } from "../../report/theme.js";
import type { Chart, Spec } from "../../report/types.js";
import type { Bounds } from "../../stats/index.js";
import { isSampled, sharesOf } from "../../stats/index.js";
import type { CellRow } from "./columns.js";
import type { ScoreCell, ScoreSettings } from "./tables.js";
import { goldScore } from "./tables.js";

const ROW_PIXELS = 24;

/** Every score of every item, in a panel for each condition, over that condition's own bands. */
export function dotsChart(
  evidence: Evidence<ScoreSettings>,
  cells: ScoreCell[],
  leastStableFirst: CellRow[],
): Chart | undefined {
  if (cells.every(({ values }) => values.length === 0)) return undefined;
  const { scale, threshold } = evidence.settings;
  const { items: chosen, note } = itemsToShow(evidence, leastStableFirst);
  const shown = cells.filter(({ item }) => chosen.includes(item));
  const golds = new Map(shown.map(({ item, gold }) => [item, goldScore(gold, evidence.settings)]));
  const items = note ? chosen : chosen.toSorted((a, b) => (golds.get(a) ?? Infinity) - (golds.get(b) ?? Infinity) || 0);

  const marks = shown.flatMap(({ item, condition, answers, values }) => {
    const drawn = new Set(likely(answers));
    const shares = [...sharesOf(answers)].filter(([score]) => drawn.has(score));
    const [from, to] = extent(shares, ([score]) => score);
    const gold = golds.get(item);
    return [
      ...(from === undefined ? [] : [{ mark: "range", item, condition, from, to }]),
      ...thinned(shares, scale).map(([score, share]) => {
        return {
          mark: "dot",
          item,
          condition,
          score,
          share,
          count: isSampled(answers) ? Math.round(share * values.length) : null,
        };
      }),
      ...(isPresent(gold) ? [{ mark: "gold", item, condition, score: gold }] : []),
    ];
  });
  const bands = evidence.conditions.flatMap(({ name, rubric }) => bandMarks(name, rubric?.bands ?? [], scale));
  // A blank label in each panel that has no bands keeps the panels' titles in line.
  const spacers = evidence.conditions.flatMap(({ name, rubric }) =>
    bands.length > 0 && !rubric?.bands.length ? { ...bands[0]!, condition: name, label: "\u00a0", shade: 0 } : [],
  );

  const conditions = labelsOf(evidence);
  const range = scale[1] - scale[0];
  const x = (field: string) =>
    quantity(field, "Score", {
      scale: { domain: scale, nice: false, zero: false },
      axis: { grid: false, tickCount: range > 2 ? Math.min(5, range) : 5 },
    });
  const y = rowAxis("item", items, { scale: { paddingOuter: 0.3 }, axis: { labelPadding: 12 } });
  const color = { ...conditionColour(conditions), legend: null };
  const layer = (mark: string, body: Spec) => ({ transform: [{ filter: { field: "mark", equal: mark } }], ...body });
  const limit = { expr: "max(8, scale('x', datum.to) - scale('x', datum.from))" };
  const sampled = shown.map(({ answers }) => isSampled(answers));
  const hasGold = marks.some(({ mark }) => mark === "gold");
  const layers = [
    bands.length > 0 && [
      layer("band", {
        mark: { type: "rect", color: NEUTRAL, aria: false },
        encoding: { x: x("from"), x2: { field: "to" }, opacity: { field: "shade", type: "quantitative", scale: null } },
      }),
      layer("band", {
        mark: { type: "text", y: -8, limit, aria: false },
        encoding: { x: x("middle"), text: { field: "label" } },
      }),
    ],
    threshold !== undefined && targetLine("x", threshold, "").slice(0, 1),
    layer("range", {
      mark: { type: "rule", opacity: 0.35, strokeWidth: 2, aria: false },
      encoding: { x: x("from"), x2: { field: "to" }, y, color },
    }),
    layer("dot", {
      mark: { type: "circle", opacity: 0.75 },
      encoding: {
        x: x("score"),
        y,
        color,
        size: {
          field: "share",
          type: "quantitative",
          legend: null,
          scale: { domain: [0, 1], range: sampled.includes(false) ? [4, 420] : [30, 300] },
        },
        description: tooltip(
          ["item", ""],
          ["score", "Score", "exact"],
          ["count", "Calls", "count"],
          ["share", "Share", "share"],
        ),
      },
    }),
    hasGold &&
      layer("gold", {
        mark: { type: "tick", color: "currentColor", opacity: 1, thickness: 2, size: 16 },
        encoding: { x: x("score"), y, description: tooltip(["item", ""], ["score", "Gold", "figure"]) },
      }),
  ];
  const caption = [
    sampled.includes(false)
      ? `Each dot is a possible score, larger where it is likelier${sampled.includes(true) ? " or came up more often" : ""}.`
      : "Each dot is a score, larger where it came up more often.",
    hasGold && "The bar is gold.",
    threshold !== undefined && `The dashed line is the pass mark of ${exact(threshold)}.`,
    bands.length > 0 &&
      (conditions.length > 1
        ? "Each panel is shaded by its own rubric's bands."
        : "The shading shows the rubric's bands."),
  ];
  return {
    title: "Every score",
    caption: caption.filter(Boolean).join(" ") + note,
    spec: chartSpec(
      labelled(evidence, [...bands, ...spacers, ...marks]),
      panels(conditions, { height: Math.max(48, items.length * ROW_PIXELS), layer: layers.flat().filter(Boolean) }),
    ),
  };
}

/** Scores too near to tell apart are one dot, so that a chart's size does not grow with the runs. */
function thinned(shares: [score: number, share: number][], [lo, hi]: Bounds): [number, number][] {
  const step = 10 ** Math.floor(Math.log10((hi - lo) / 100));
  return [...groupBy(shares, ([score]) => snap(score, step))].map(([score, near]) => [
    score,
    sum(near, ([, share]) => share),
  ]);
}

function bandMarks(condition: string, bands: readonly Band[], [lo, hi]: Bounds) {
  const sorted = bands.toSorted((a, b) => a.min - b.min);
  const edge = (i: number) => (i === 0 ? lo : i === sorted.length ? hi : (sorted[i - 1]!.max + sorted[i]!.min) / 2);
  return sorted.map(({ label }, i) => {
    const [from, to] = [edge(i), edge(i + 1)];
    return { mark: "band", condition, label, from, to, middle: (from + to) / 2, shade: i % 2 ? 0.04 : 0.14 };
  });
}
