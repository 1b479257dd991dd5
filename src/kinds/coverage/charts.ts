import { max } from "d3-array";
import { cellName } from "../../analysis/answer-grid.js";
import { leastStable } from "../../analysis/cells.js";
import type { Evidence } from "../../evidence/types.js";
import {
  CHART_ROWS,
  chartSpec,
  conditionColour,
  countAxis,
  curveLayers,
  quantity,
  rowAxis,
  selectionNote,
} from "../../report/encodings.js";
import { NEUTRAL } from "../../report/theme.js";
import type { Chart, Row } from "../../report/types.js";
import type { Sighting } from "./tables.js";

const MOST_ANSWERS = 40;

export function charts(evidence: Evidence, cells: Sighting[], discovery: Row[]): Chart[] {
  if (discovery.length === 0) return [];
  const color = conditionColour(evidence.conditions.map(({ name }) => name));
  const x = countAxis("k", "Answers read", max(discovery, ({ k }) => k as number)!);
  return [
    matrix(evidence, cells),
    {
      title: "Discovery curve",
      caption:
        "The issues that so many answers raise between them, on average over items. Where it still climbs, more answers would find more.",
      spec: chartSpec(discovery, { layer: curveLayers(x, quantity("issues_found", "Issues found"), color) }),
    },
  ];
}

function matrix(evidence: Evidence, cells: Sighting[]): Chart {
  const all = cells.flatMap((cell) =>
    cell.issues.map(({ id, raised }) => ({
      cell,
      raised,
      name: cells.length > 1 ? `${cellName(evidence, cell)} · ${id}` : id,
    })),
  );
  const doubt = ({ raised }: (typeof all)[number]) =>
    raised.filter(Boolean).length * raised.filter((found) => !found).length;
  const shown = all.length > CHART_ROWS ? leastStable(all, doubt).slice(0, CHART_ROWS) : all;
  const values = shown.flatMap(({ cell, raised, name }) =>
    raised.slice(0, MOST_ANSWERS).map((found, i) => ({
      issue: name,
      answer: i + 1,
      rep: cell.answers[i]!.rep,
      condition: cell.condition,
      raised: found === null ? "undecided" : found ? "yes" : "no",
    })),
  );
  const answers = max(values, ({ answer }) => answer) ?? 1;
  const color = conditionColour(evidence.conditions.map(({ name }) => name));
  return {
    title: "Answers × issues",
    caption: `A filled square is an answer that raised the issue.${answers === MOST_ANSWERS ? ` Up to ${MOST_ANSWERS} answers are shown.` : ""}${selectionNote(shown.length, all.length, "issues")}`,
    spec: chartSpec(values, {
      width: { step: Math.min(26, Math.floor(340 / answers)) },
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
        y: rowAxis(
          "issue",
          shown.map(({ name }) => name),
          { scale: { paddingInner: 0.15 } },
        ),
        color: { condition: { test: { field: "raised", equal: "yes" }, ...color }, value: NEUTRAL },
        opacity: {
          field: "raised",
          type: "nominal",
          legend: null,
          scale: { domain: ["yes", "undecided", "no"], range: [1, 0.6, 0.18] },
        },
        tooltip: [{ field: "rep" }],
      },
    }),
  };
}
