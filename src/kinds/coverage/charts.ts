import { max } from "d3-array";
import { descending } from "../../analysis/cells.js";
import { curveChart, labelled, titled } from "../../analysis/charts.js";
import { labelsOf } from "../../analysis/sentences.js";
import { countIf, distinct } from "../../base/collections.js";
import type { Evidence } from "../../evidence/types.js";
import {
  CHART_ROWS,
  categoryColour,
  chartSpec,
  panelLayout,
  panels,
  rowAxis,
  selectionNote,
} from "../../report/encodings.js";
import type { Chart } from "../../report/types.js";
import { clamp } from "../../stats/index.js";
import type { DiscoveryRow } from "./columns.js";
import { COVERAGE_TABLES } from "./columns.js";
import type { Sighting } from "./tables.js";

const MOST_SQUARES = 800;
const MOST_ANSWERS = 40;

export const discoveryChart = (evidence: Evidence, discovery: DiscoveryRow[]): Chart | undefined =>
  titled(
    "What more answers find",
    "The issues that so many answers raise between them, on average over items. Where it still climbs, more answers would find more.",
    curveChart(evidence, discovery, "Answers read", "issues_found", COVERAGE_TABLES.discovery.issues_found),
  );

/** Which answers raise which issues, in a panel for each condition. */
export function issuesChart(evidence: Evidence, cells: Sighting[]): Chart | undefined {
  const all = cells.flatMap((cell) =>
    cell.issues.map(({ id, raised }) => ({
      cell,
      raised,
      name: evidence.items.length > 1 ? `${cell.item} · ${id}` : id,
    })),
  );
  const doubt = ({ raised }: (typeof all)[number]) => countIf(raised, Boolean) * countIf(raised, (found) => !found);
  const conditions = labelsOf(evidence);
  const answers = Math.min(MOST_ANSWERS, max(all, ({ raised }) => raised.length) ?? 0);
  if (answers === 0) return undefined;
  const room = clamp(Math.floor(MOST_SQUARES / (answers * conditions.length)), 3, CHART_ROWS);
  const every = distinct(all.map(({ name }) => name));
  const names = every.length > room ? distinct(descending(all, doubt).map(({ name }) => name)).slice(0, room) : every;

  const values = all
    .filter(({ name }) => names.includes(name))
    .flatMap(({ cell: { item, condition, read }, raised, name }) =>
      raised.slice(0, answers).map((found, i) => {
        const state = found === null ? "undecided" : found ? "raised" : "not raised";
        return { item, condition, issue: name, answer: i + 1, state, said: `Run ${read[i]!.rep}: ${state}` };
      }),
    );
  const others = ["undecided", "not raised"].filter(
    (state) => state === "not raised" || values.some((value) => value.state === state),
  );
  const body = {
    width: Math.min(panelLayout(conditions.length).width, Math.max(120, answers * 26)),
    height: { step: 22 },
    mark: "rect",
    encoding: {
      x: {
        field: "answer",
        type: "ordinal",
        title: "Answer",
        scale: { paddingInner: 0.12 },
        axis: { labelAngle: 0, labelOverlap: true },
      },
      y: rowAxis("issue", names, { scale: { paddingInner: 0.15 } }),
      color: categoryColour("state", ["raised"], others),
      description: { field: "said" },
    },
  };
  return {
    title: "Which answers raise which issues",
    caption: `Each column is one answer, and a coloured square is an issue that it raised.${answers === MOST_ANSWERS ? ` Up to ${MOST_ANSWERS} answers are shown.` : ""}${selectionNote(names.length, every.length, "issues")}`,
    spec: chartSpec(labelled(evidence, values), panels(conditions, body)),
  };
}
