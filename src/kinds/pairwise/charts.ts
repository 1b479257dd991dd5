import { max } from "d3-array";
import { intervalChart, labelled, titled } from "../../analysis/charts.js";
import { called, labelsOf } from "../../analysis/sentences.js";
import { distinct, groupBy } from "../../base/collections.js";
import { whole } from "../../base/text.js";
import type { Evidence } from "../../evidence/types.js";
import {
  chartSpec,
  conditionColour,
  panelLayout,
  panels,
  quantity,
  rowAxis,
  shareAxis,
  sizeByCount,
  snap,
  tooltip,
} from "../../report/encodings.js";
import { CONDITION_COLOURS, FAINT, NEUTRAL } from "../../report/theme.js";
import type { Chart } from "../../report/types.js";
import type { CellRow, MatchupRow, RankRow } from "./columns.js";
import { PAIRWISE_TABLES } from "./columns.js";

/** Systems that a chart can label. Past this it shows the strongest. */
const MOST_SYSTEMS_SHOWN = 20;

const strongest = (ranking: readonly RankRow[]) =>
  distinct(ranking.map(({ system }) => system)).slice(0, MOST_SYSTEMS_SHOWN);

function systemsNote(ranking: readonly RankRow[]): string {
  const all = distinct(ranking.map(({ system }) => system)).length;
  return all > MOST_SYSTEMS_SHOWN ? ` These are the ${MOST_SYSTEMS_SHOWN} strongest of ${whole(all)} systems.` : "";
}

/** Each pair's share of wins in one order against the other. */
export function ordersChart(evidence: Evidence, rows: CellRow[]): Chart | undefined {
  const both = rows.filter(({ win_first, win_second }) => win_first !== null && win_second !== null);
  if (both.length === 0) return undefined;
  const places = groupBy(both, ({ condition, win_first, win_second }) =>
    JSON.stringify([condition, snap(win_first!, 0.05), snap(win_second!, 0.05)]),
  );
  const values = [...places].map(([place, alike]) => {
    const [condition, first, second] = JSON.parse(place);
    return { condition, first, second, count: alike.length, item: alike.length === 1 ? alike[0]!.item : null };
  });
  const conditions = labelsOf(evidence);
  const axis = (field: string, title: string) => ({
    ...shareAxis(field, title),
    scale: { domain: [0, 1], padding: 22 },
    axis: { format: ".0%", values: [0, 0.5, 1] },
  });
  const place = { x: axis("first", "a wins when first"), y: axis("second", "a wins when second") };
  const side = Math.min(300, panelLayout(conditions.length).width);
  const layer = [
    {
      data: { values: [0, 1].map((end) => ({ first: end, second: end })) },
      mark: { type: "line", color: NEUTRAL, strokeWidth: 1, aria: false },
      encoding: place,
    },
    {
      mark: { type: "circle", opacity: 0.7 },
      encoding: {
        ...place,
        color: { ...conditionColour(conditions), legend: null },
        size: sizeByCount("count", max(values, ({ count }) => count)!, 1100),
        description: tooltip(
          ["item", ""],
          ["count", "Pairs", "count"],
          ["first", "a wins when first, about", "share"],
          ["second", "a wins when second, about", "share"],
        ),
      },
    },
  ];
  return {
    title: "Does the order matter?",
    caption:
      "Pairs on the diagonal get the same verdict in both orders. Below it the first slot wins, and above it the second. Larger dots hold more pairs.",
    spec: chartSpec(labelled(evidence, values), panels(conditions, { width: side, height: side, layer })),
  };
}

export function rankingChart(evidence: Evidence, ranking: RankRow[]): Chart | undefined {
  const systems = strongest(ranking);
  const rows = ranking.filter(({ system }) => systems.includes(system)).map((row) => ({ ...row, row: row.system }));
  const caption = `Further right is stronger, and lines are 95% intervals. A gap of 1 means winning about 73% of the time.${systemsNote(ranking)}`;
  return titled("The ranking", caption, intervalChart(evidence, rows, "strength", PAIRWISE_TABLES.ranking.strength));
}

/** Each system's share of wins against each other, under the first condition that has a ranking. */
export function matchupChart(evidence: Evidence, ranking: RankRow[], matchups: MatchupRow[]): Chart | undefined {
  const systems = strongest(ranking);
  if (systems.length < 3) return undefined;
  const { condition } = ranking[0]!;
  const values = matchups.filter(
    (row) => row.condition === condition && systems.includes(row.system) && systems.includes(row.opponent),
  );
  const side = Math.min(48, Math.floor(560 / systems.length));
  const place = {
    x: { ...rowAxis("opponent", systems, { axis: { labelAngle: -40, labelLimit: 120 } }), title: "Against" },
    y: rowAxis("system", systems),
  };
  const color = quantity("win_rate", "Wins", {
    legend: null,
    scale: { domain: [0, 0.5, 1], range: [CONDITION_COLOURS[1], FAINT, CONDITION_COLOURS[0]], interpolate: "lab" },
  });
  const layer = [
    {
      mark: { type: "rect", opacity: 0.7 },
      encoding: {
        ...place,
        color,
        description: tooltip(["system", ""], ["opponent", "Against"], ["win_rate", "Wins", "share"]),
      },
    },
    {
      mark: { type: "text", aria: false },
      transform: [{ calculate: "round(datum.win_rate * 100)", as: "percent" }],
      encoding: { ...place, text: { field: "percent" } },
    },
  ];
  return {
    title: "Who beats whom",
    caption: `The percentage of wins of each row's system against each column's${evidence.conditions.length > 1 ? `, under ${called(evidence, condition)}` : ""}.${systemsNote(ranking)}`,
    spec: chartSpec(
      values.map(({ condition: _, ...row }) => row),
      { width: side * systems.length, height: Math.min(30, side) * systems.length, layer },
    ),
  };
}
