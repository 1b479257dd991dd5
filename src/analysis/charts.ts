import { max } from "d3-array";
import { distinct, isPresent, memoise } from "../base/collections.js";
import { whole } from "../base/text.js";
import type { Column } from "../evidence/columns.js";
import type { Evidence } from "../evidence/types.js";
import {
  CHART_ROWS,
  chartSpec,
  conditionColour,
  countAxis,
  curveLayers,
  lanes,
  panelLayout,
  quantity,
  rowAxis,
  selectionNote,
  shareAxis,
  tooltip,
} from "../report/encodings.js";
import type { Chart, Row, Spec } from "../report/types.js";
import { labelOf, labelsOf } from "./sentences.js";

// Charts that several kinds draw from their tables.

/** Rows for a chart, where a condition goes by its label. */
export function labelled<R extends object>(evidence: Evidence, rows: readonly R[]): R[] {
  const label = memoise((name: string) => labelOf(evidence, name));
  return rows.map((row) => ({ ...row, condition: label((row as Row).condition as string) }));
}

/** The rows with only these columns, and the ends of their intervals. */
function narrowed(rows: readonly Row[], ...names: string[]): Row[] {
  const kept = names.flatMap((name) => [name, `${name}_lo`, `${name}_hi`]);
  return rows.map((row) => Object.fromEntries(kept.filter((name) => name in row).map((name) => [name, row[name]!])));
}

const axisFor = (name: string, { label, unit }: Pick<Column, "label" | "unit">) =>
  unit === "share" ? shareAxis(name, label) : quantity(name, label, { axis: { tickCount: 6 } });

/** Rows that a chart of intervals can hold. */
const MOST_INTERVALS = 40;

/** A dot with its interval for each condition, in a row for each value of `row`. Undefined if no row has the figure. */
export function intervalChart(
  evidence: Evidence,
  rows: readonly Row[],
  name: string,
  declared: Column,
): Spec | undefined {
  const names = distinct(rows.map(({ row }) => String(row))).slice(0, MOST_INTERVALS);
  const having = rows.filter((row) => isPresent(row[name]) && names.includes(String(row.row)));
  if (having.length === 0) return undefined;
  const conditions = labelsOf(evidence);
  const x = axisFor(name, declared);
  const place = {
    y: rowAxis("row", names, { axis: { grid: true, tickBand: "extent" } }),
    yOffset: lanes(conditions),
    color: conditionColour(conditions),
  };
  const description = tooltip(["row", ""], ["condition", ""], [name, declared.label, declared.unit]);
  return chartSpec(labelled(evidence, narrowed(having, "row", "condition", name)), {
    width: 680,
    height: names.length * (conditions.length * 12 + 22),
    layer: [
      {
        mark: { type: "rule", strokeWidth: 2, opacity: 0.6, aria: false },
        encoding: { ...place, x: { ...x, field: `${name}_lo` }, x2: { field: `${name}_hi` } },
      },
      { mark: { type: "circle", opacity: 1, size: 70 }, encoding: { ...place, x, description } },
    ],
  });
}

/** A line for each condition, over `k`, with any further layers. Undefined if there would be no line. */
export function curveChart(
  evidence: Evidence,
  rows: readonly Row[],
  over: string,
  name: string,
  declared: Pick<Column, "label" | "unit">,
  ...layers: Spec[]
): Spec | undefined {
  const having = rows.filter((row) => isPresent(row[name]));
  const most = max(having, ({ k }) => k as number) ?? 0;
  if (most < 2) return undefined;
  const description = tooltip(["condition", ""], ["k", over, "count"], [name, declared.label, declared.unit]);
  return chartSpec(labelled(evidence, narrowed(having, "condition", "k", name)), {
    width: 680,
    layer: [
      ...curveLayers(
        countAxis("k", over, most),
        axisFor(name, declared),
        conditionColour(labelsOf(evidence)),
        description,
      ),
      ...layers,
    ],
  });
}

/** A chart, if there is a spec for it. */
export const titled = (title: string, caption: string, spec: Spec | undefined): Chart | undefined =>
  spec && { title, caption, spec };

/** Up to this many items are all shown. */
const ALL_ITEMS = 30;
/** Rows of marks in one chart, over all its rows of panels. */
const MOST_ROWS = 48;

/**
 * The items that a chart with a panel for each condition shows: all in their own order if they fit, and else those that
 * come first in `leastStableFirst`, as in the table.
 */
export function itemsToShow(
  evidence: Evidence,
  leastStableFirst: readonly { item: string }[],
): { items: string[]; note: string } {
  const { conditions } = evidence;
  const room = Math.max(
    3,
    Math.floor(MOST_ROWS / Math.ceil(conditions.length / panelLayout(conditions.length).columns)),
  );
  const ranked = distinct(leastStableFirst.map(({ item }) => item));
  if (ranked.length <= Math.min(ALL_ITEMS, room))
    return { items: evidence.items.map(({ id }) => id).filter((id) => ranked.includes(id)), note: "" };
  const items = ranked.slice(0, Math.min(CHART_ROWS, room));
  // With one answer a cell, no item is less stable than another.
  const repeated = evidence.probabilities || distinct(evidence.samples.map(({ rep }) => rep)).length > 1;
  const note = repeated
    ? selectionNote(items.length, ranked.length, "items")
    : ` These are ${items.length} of ${whole(ranked.length)} items.`;
  return { items, note };
}

/** Whether there are too many items for a chart to show each. */
export const hasManyItems = ({ items }: Evidence): boolean => items.length > ALL_ITEMS;
