import { max, mean } from "d3-array";
import { answerGrid } from "../../analysis/answer-grid.js";
import { byCondition, leastStable } from "../../analysis/cells.js";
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
  shareAxis,
  sizeByCount,
  snap,
} from "../../report/encodings.js";
import type { Chart } from "../../report/types.js";
import { LEVELS, type RepeatSettings } from "./levels.js";
import type { CellRow, Probe } from "./tables.js";

const RANKS = ["commonest", "second", "third", "fourth"];
/** Fewer items than this show no relation between length and stability. */
const FEWEST_FOR_LENGTH = 5;

export function charts(evidence: Evidence<RepeatSettings>, cells: Probe[], rows: CellRow[]): Chart[] {
  const repeated = rows.filter((row) => row.modal_share !== null);
  if (repeated.length === 0) return [];
  const conditions = evidence.conditions.map(({ name }) => name);
  const color = conditionColour(conditions);

  const shown =
    cells.length > CHART_ROWS
      ? leastStable(cells, ({ variants, values }) => (variants[0] ? -variants[0].length / values.length : null)).slice(
          0,
          CHART_ROWS,
        )
      : cells;
  const rankOf = (key: unknown, { variants }: Probe) => RANKS[variants.findIndex(([first]) => first!.exact === key)];
  const ranks = RANKS.slice(
    0,
    max(shown, ({ variants }) => variants.length),
  );
  const grid = answerGrid(evidence, shown, ranks, Infinity, rankOf, ({ exact }) => exact ?? null);

  const levels = LEVELS.filter(({ column }) => evidence.settings.levels.includes(column));
  const shares = [...byCondition(evidence, repeated)].flatMap(([condition, some]) =>
    levels.flatMap(({ name, suffix }) => {
      const share = mean(some, (row) => row[`modal_share${suffix}`] as number);
      return share === undefined ? [] : { condition, level: name, share: snap(share, 0.001) };
    }),
  );
  const lengths = counted(
    repeated.map(({ condition, chars_mean, modal_share }) => ({
      condition,
      length: Number(chars_mean!.toPrecision(2)),
      share: snap(modal_share!, 0.05),
    })),
  );

  return [
    {
      title: "Outputs in the order drawn",
      caption: `Each square is one run, coloured by which exact text it gave.${grid.note}${selectionNote(shown.length, cells.length, "cells")}`,
      spec: grid.spec,
    },
    {
      title: "Sameness by level",
      caption: "The share of outputs that equal the commonest, averaged over items.",
      spec: chartSpec(shares, {
        height: levels.length * (conditions.length * 13 + 12),
        mark: "bar",
        encoding: {
          x: shareAxis("share", "Modal share"),
          y: rowAxis(
            "level",
            levels.map(({ name }) => name),
          ),
          yOffset: lanes(conditions),
          color,
        },
      }),
    },
    ...(evidence.items.length < FEWEST_FOR_LENGTH
      ? []
      : [
          {
            title: "Stability against length",
            caption: "Each item's modal share by exact text. Larger dots hold more items.",
            spec: chartSpec(lengths, {
              mark: { type: "circle", opacity: 0.55 },
              encoding: {
                x: quantity("length", "Mean output length in characters", { scale: { type: "log" } }),
                y: shareAxis("share", "Modal share"),
                color,
                size: sizeByCount("count", max(lengths, ({ count }) => count)!),
              },
            }),
          },
        ]),
  ];
}
