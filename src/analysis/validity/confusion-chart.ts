import { sum } from "d3-array";
import { distinct, groupBy } from "../../base/collections.js";
import type { RowOf } from "../../evidence/columns.js";
import type { Evidence } from "../../evidence/types.js";
import type { LABEL_VALIDITY } from "../../evidence/validity-tables.js";
import { rowLabels } from "../../report/chart/labels.js";
import { textWidth } from "../../report/chart/text-width.js";
import { chartSpec, conditionColour, panelLayout, panels, rowAxis, tooltip } from "../../report/encodings.js";
import type { Chart } from "../../report/types.js";
import { labelled } from "../charts.js";
import { labelsOf } from "../sentences.js";

const NO_MAJORITY = "(none)";

/** Gold against the judge's majority, in a panel for each condition. */
export function confusionChart(
  evidence: Evidence,
  rows: RowOf<typeof LABEL_VALIDITY.confusion>[],
  labels: string[],
): Chart | undefined {
  const golds = labels.filter((label) => rows.some(({ gold }) => gold === label));
  if (golds.length < 2) return undefined;
  const values = [...groupBy(rows, ({ condition, gold }) => JSON.stringify([condition, gold])).values()].flatMap(
    (alike) => {
      const total = sum(alike, ({ count }) => count);
      return alike.map((row) => ({ ...row, label: row.label ?? NO_MAJORITY, share: row.count / total }));
    },
  );
  const given = distinct([...labels, ...values.map(({ label }) => label)]);
  const conditions = labelsOf(evidence);
  const width = Math.min(panelLayout(conditions.length).width, Math.max(150, given.length * 92));
  // A phone's panel is the narrowest that the labels must fit.
  const upright = given.every((label) => textWidth(label) <= Math.min(width, 210) / given.length);
  const place = {
    x: {
      ...rowAxis("label", given, { axis: { ...rowLabels(given, 90), labelAngle: upright ? 0 : -40 } }),
      title: "The judge's majority",
    },
    y: { ...rowAxis("gold", golds), title: "Gold" },
  };
  const layer = [
    {
      mark: "rect",
      encoding: {
        ...place,
        color: { ...conditionColour(conditions), legend: null },
        opacity: { field: "share", type: "quantitative", legend: null, scale: { domain: [0, 1], range: [0.05, 0.7] } },
        description: tooltip(
          ["gold", "Gold"],
          ["label", "Majority"],
          ["count", "Items", "count"],
          ["share", "Of that gold", "share"],
        ),
      },
    },
    { mark: { type: "text", aria: false }, encoding: { ...place, text: { field: "count" } } },
  ];
  return {
    title: "Which labels it confuses",
    caption: "How many items with each gold label got each majority. A perfect judge fills the diagonal alone.",
    spec: chartSpec(
      labelled(evidence, values),
      panels(conditions, { width, height: golds.length * (golds.length > 5 ? 28 : 48), layer }),
    ),
  };
}
