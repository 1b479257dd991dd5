import { obtain } from "../base/collections.js";
import { whole } from "../base/text.js";
import { CATEGORY_COLOURS, CONDITION_COLOURS, NEUTRAL } from "./theme.js";
import type { Row, Spec } from "./types.js";

// Parts of Vega-Lite specs that the experiments' charts share. Users' text goes into data and domains only.

/** Rows that a chart can label. Past this it shows the least stable, or an aggregate. */
export const CHART_ROWS = 20;

const LEGEND_CHARACTERS = 60;

export function chartSpec(values: readonly object[], body: Spec): Spec {
  return { $schema: "https://vega.github.io/schema/vega-lite/v6.json", data: { values }, ...body };
}

/** Names go on one line if they fit, and else in as many columns as the longest allows. */
function legendFor(names: readonly string[]) {
  const widths = names.map((name) => Buffer.byteLength(name) + 5);
  const fits = widths.reduce((sum, width) => sum + width, 0) <= LEGEND_CHARACTERS;
  return {
    columns: fits ? names.length : Math.max(1, Math.floor(LEGEND_CHARACTERS / Math.max(...widths))),
    labelLimit: 380,
  };
}

/** A condition has the same colour in every chart of its experiment. */
export function conditionColour(conditions: readonly string[]) {
  const legend = conditions.length > 1 ? legendFor(conditions) : null;
  return {
    field: "condition",
    type: "nominal",
    title: null,
    scale: { domain: conditions, range: CONDITION_COLOURS },
    legend,
  };
}

/** Colours for `names`, and grey for `others`. */
export function categoryColour(field: string, names: readonly string[], others: readonly string[] = []) {
  const domain = [...names, ...others];
  const range = [
    ...names.map((_, i) => CATEGORY_COLOURS[i % CATEGORY_COLOURS.length]),
    ...others.map((_, i) => (i ? "#d4d4d4" : NEUTRAL)),
  ];
  return { field, type: "nominal", title: null, scale: { domain, range }, legend: legendFor(domain) };
}

/** A long name loses its middle, since names tend to differ at their ends. */
const SHORTENED = "length(datum.label) > 32 ? slice(datum.label, 0, 15) + '…' + slice(datum.label, -16) : datum.label";

/** A row for each name, in the order given. */
export function rowAxis(field: string, names: readonly string[], { scale, axis }: { scale?: Spec; axis?: Spec } = {}) {
  return {
    field,
    type: "nominal",
    title: null,
    scale: { domain: names, ...scale },
    axis: { labelExpr: SHORTENED, labelLimit: 240, ...axis },
  };
}

/** A lane within each row for each condition. */
export const lanes = (conditions: readonly string[]) => ({
  field: "condition",
  type: "nominal",
  scale: { domain: conditions },
});

export const quantity = (field: string, title: string, rest: Spec = {}) => ({
  field,
  type: "quantitative",
  title,
  ...rest,
});

export const shareAxis = (field: string, title: string) =>
  quantity(field, title, { scale: { domain: [0, 1] }, axis: { format: "%", tickCount: 5 } });

export const countAxis = (field: string, title: string, most: number) =>
  quantity(field, title, {
    scale: { domain: [1, Math.max(2, most)], nice: false },
    axis: { format: "d", tickMinStep: 1, tickCount: Math.min(8, most) },
  });

/** Dots whose area is in proportion to `count`. */
export function sizeByCount(field: string, most: number, largest = 220) {
  return {
    field,
    type: "quantitative",
    legend: null,
    scale: { domain: [0, most], range: [14, most > 1 ? largest : 60] },
  };
}

/** A dashed rule across the chart at `value`, with its label. */
export function targetLine(axis: "x" | "y", value: number, label: string): Spec[] {
  const common = { data: { values: [{ value, label }] } };
  const position = { [axis]: { field: "value", type: "quantitative" } };
  const place = axis === "x" ? { y: "height", dy: -6, dx: 4, align: "left" } : { x: 4, dy: -7, align: "left" };
  return [
    { ...common, mark: { type: "rule", strokeDash: [4, 3], aria: false }, encoding: position },
    { ...common, mark: { type: "text", ...place, aria: false }, encoding: { ...position, text: { field: "label" } } },
  ];
}

/** A line with points for each condition, over a band where the rows have `_lo` and `_hi`. */
export function curveLayers(x: Spec, y: Spec & { field: string }, color: Spec): Spec[] {
  const band = { x, y: { ...y, field: `${y.field}_lo` }, y2: { field: `${y.field}_hi` }, color };
  return [
    { mark: { type: "area", opacity: 0.15, aria: false }, encoding: band },
    { mark: { type: "line", aria: false }, encoding: { x, y, color } },
    { mark: { type: "circle", opacity: 1, size: 36 }, encoding: { x, y, color } },
  ];
}

/** Equal rows merged into one with a `count`, so that a chart's size does not grow with the data. */
export function counted<T extends Row>(rows: Iterable<T>): (T & { count: number })[] {
  const merged = new Map<string, T & { count: number }>();
  for (const row of rows) obtain(merged, JSON.stringify(row), () => ({ ...row, count: 0 })).count++;
  return [...merged.values()];
}

/** `value` on a grid of `step`. */
export const snap = (value: number, step: number): number => Number((Math.round(value / step) * step).toPrecision(6));

export function selectionNote(shown: number, total: number, what: string): string {
  return shown < total ? ` These are the ${shown} least stable of ${whole(total)} ${what}.` : "";
}
