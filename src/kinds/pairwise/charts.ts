import { sum } from "d3-array";
import { intervalChart, labelled, titled } from "../../analysis/charts.js";
import { called, labelsOf } from "../../analysis/sentences.js";
import { distinct, groupBy } from "../../base/collections.js";
import { whole } from "../../base/text.js";
import type { Evidence } from "../../evidence/types.js";
import { categoryColour, chartSpec, quantity, rowAxis, shareAxis, snap, tooltip } from "../../report/encodings.js";
import { CONDITION_COLOURS, FAINT } from "../../report/theme.js";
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

const OUTCOMES = ["same verdict", "leans to the first slot", "leans to the second slot"];

/** For each condition, how often the two orders agree, and which slot gains where they do not. */
export function ordersChart(evidence: Evidence, rows: CellRow[]): Chart | undefined {
  const both = rows.filter(({ position_consistency }) => position_consistency !== null);
  if (both.length === 0) return undefined;
  // The first slot wins twice where a wins when first and loses when second. Ties count as half of each.
  const toFirst = ({ win_first, win_second }: CellRow) => {
    const [first, second] = [win_first! * (1 - win_second!), (1 - win_first!) * win_second!];
    return first + second > 0 ? first / (first + second) : 0;
  };
  const values = [...groupBy(both, ({ condition }) => condition)].flatMap(([condition, pairs]) => {
    const same = sum(pairs, (pair) => pair.position_consistency);
    const first = sum(pairs, (pair) => (1 - pair.position_consistency!) * toFirst(pair));
    const totals = [same, first, pairs.length - same - first];
    return totals.flatMap((total, place) =>
      total > 1e-9 ? { condition, outcome: OUTCOMES[place]!, place, share: snap(total / pairs.length, 1e-6) } : [],
    );
  });
  const encoding = {
    x: shareAxis("share", "Share of pairs"),
    y: rowAxis("condition", labelsOf(evidence), { axis: { labels: evidence.conditions.length > 1 } }),
    color: categoryColour("outcome", OUTCOMES),
    order: { field: "place" },
    description: tooltip(["outcome", ""], ["share", "Share of pairs", "share"]),
  };
  return {
    title: "What the order changes",
    caption: "Each pair is judged in both orders. A judge that ignores the order gives the same verdict in both.",
    spec: chartSpec(labelled(evidence, values), { width: 680, height: { step: 28 }, mark: "bar", encoding }),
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
