import { obtain } from "../base/collections.js";
import { whole } from "../base/text.js";
import { legendLayout, literal, rowLabels, shortLabels } from "./chart/labels.js";
import { CATEGORY_COLOURS, colourAt, FAINT, NEUTRAL } from "./theme.js";
import type { Row, Spec, Unit } from "./types.js";

// Parts of Vega-Lite specs that the experiments' charts share. Users' text goes into data, domains and quoted strings only.

/** Rows that a chart can label. Past this it shows the least stable, or an aggregate. */
export const CHART_ROWS = 20;

const ROW_LABEL_PIXELS = 220;
const LEGEND_PIXELS = 640;

/** The plots of one chart, side by side. With the rows' labels they fill a page's column. */
const PLOT_PIXELS = 760;
const BETWEEN_PANELS = 28;

export function chartSpec(values: readonly object[], body: Spec): Spec {
  return { $schema: "https://vega.github.io/schema/vega-lite/v6.json", data: { values }, ...body };
}

/** How wide each of so many panels is, and how many stand in a row. */
export function panelLayout(count: number): { columns: number; width: number } {
  const columns = Math.ceil(count / Math.ceil(count / 4));
  return { columns, width: Math.floor((PLOT_PIXELS - BETWEEN_PANELS * (columns - 1)) / columns) };
}

/** `body` once for each of `names`, under that name. A layer with data of its own is drawn whole in every panel. */
export function panels(names: readonly string[], body: Spec, field = "condition"): Spec {
  const { columns, width } = panelLayout(names.length);
  if (names.length === 1) return { width, ...body };
  const header = { labelAnchor: "start", labelFontSize: 13, labelFontWeight: "bold", labelPadding: 6 };
  const labels = shortLabels(names, Math.min(width, 200) / 1.25);
  const labelExpr = `${literal(labels)}[indexof(${literal(names)}, datum.value)] || datum.value`;
  return {
    facet: { field, type: "nominal", title: null, sort: names, header: { ...header, labelExpr } },
    columns,
    spacing: BETWEEN_PANELS,
    resolve: { axis: { x: "independent" } },
    spec: { width, ...body },
  };
}

/** A condition has the same colour in every chart of its experiment. */
export function conditionColour(conditions: readonly string[]) {
  const legend = conditions.length > 1 ? legendLayout(conditions, LEGEND_PIXELS) : null;
  return {
    field: "condition",
    type: "nominal",
    title: null,
    scale: { domain: conditions, range: conditions.map((_, i) => colourAt(i)) },
    legend,
  };
}

/** Colours for `names`, and grey for `others`, of which one is `faint`. */
export function categoryColour(
  field: string,
  names: readonly string[],
  others: readonly string[] = [],
  faint = others.at(-1),
) {
  const domain = [...names, ...others];
  const range = [
    ...names.map((_, i) => colourAt(i, CATEGORY_COLOURS)),
    ...others.map((name) => (name === faint ? FAINT : NEUTRAL)),
  ];
  return { field, type: "nominal", title: null, scale: { domain, range }, legend: legendLayout(domain, LEGEND_PIXELS) };
}

/** A row for each name, in the order given. */
export function rowAxis(field: string, names: readonly string[], { scale, axis }: { scale?: Spec; axis?: Spec } = {}) {
  return {
    field,
    type: "nominal",
    title: null,
    scale: { domain: names, ...scale },
    axis: { ...rowLabels(names, ROW_LABEL_PIXELS), ...axis },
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
  quantity(field, title, { scale: { domain: [0, 1] }, axis: { format: ".0%", tickCount: 5 } });

export const countAxis = (field: string, title: string, most: number) =>
  quantity(field, title, {
    scale: { domain: [1, Math.max(2, most)], nice: false },
    axis: { format: "d", tickMinStep: 1, tickCount: Math.min(8, most) },
  });

export type TooltipLine = [field: string, label: string, unit?: Unit];

/** `formatOf` in Vega's expressions, which is what a spec can carry. */
const WRITTEN: Record<Unit, (value: string) => string> = {
  text: (x) => x,
  flag: (x) => `(${x} ? 'yes' : 'no')`,
  count: (x) => `format(${x}, ',.2~f')`,
  figure: (x) => `format(${x}, abs(${x}) < 1 ? '.2~r' : abs(${x}) < 100 ? '.3~r' : ',.0f')`,
  exact: (x) => `format(${x}, '.8~r')`,
  share: (x) => `format(${x}, ${x} > 0.9995 || ${x} < 0.0005 ? '.4~%' : ${x} > 0.99 || ${x} < 0.01 ? '.1~%' : '.0%')`,
  points: (x) => `format(${x} * 100, '+.2~r') + ' points'`,
  p: (x) => `(${x} < 0.001 ? '<0.001' : format(${x}, '.2~r'))`,
  ms: (x) => `(${x} < 1000 ? format(${x}, '.3~r') + ' ms' : format(${x} / 1000, '.3~r') + ' s')`,
};

/** The `description` channel, which is both a mark's tooltip and what a screen reader says. Nulls are passed over. */
export function tooltip(...lines: TooltipLine[]) {
  const parts = lines.map(([field, label, unit = "text"]) => {
    const [value, lo, hi] = ["", "_lo", "_hi"].map((end) => `datum[${JSON.stringify(field + end)}]`) as [
      string,
      string,
      string,
    ];
    const write = WRITTEN[unit];
    const interval = `(isValid(${lo}) && isValid(${hi}) ? ' (' + ${write(lo)} + ' to ' + ${write(hi)} + ')' : '')`;
    const line = [JSON.stringify(label ? `\n${label}: ` : "\n"), write(value), ...(unit === "text" ? [] : [interval])];
    return `(isValid(${value}) ? ${line.join(" + ")} : '')`;
  });
  return { value: { expr: `slice(${parts.join(" + ")}, 1)` } };
}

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
export function curveLayers(x: Spec, y: Spec & { field: string }, color: Spec, description?: Spec): Spec[] {
  const band = { x, y: { ...y, field: `${y.field}_lo` }, y2: { field: `${y.field}_hi` }, color };
  return [
    { mark: { type: "area", opacity: 0.15, aria: false }, encoding: band },
    { mark: { type: "line", aria: false }, encoding: { x, y, color } },
    { mark: { type: "circle", opacity: 1, size: 36 }, encoding: { x, y, color, ...(description && { description }) } },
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
