import { max } from "d3-array";
import { answerGrid } from "../../analysis/answer-grid.js";
import { byCondition } from "../../analysis/cells.js";
import { intervalChart, itemsToShow, labelled, titled } from "../../analysis/charts.js";
import { labelsOf } from "../../analysis/sentences.js";
import { countIf, isPresent } from "../../base/collections.js";
import { column } from "../../evidence/columns.js";
import type { Evidence } from "../../evidence/types.js";
import {
  chartSpec,
  conditionColour,
  counted,
  quantity,
  shareAxis,
  sizeByCount,
  snap,
  tooltip,
} from "../../report/encodings.js";
import type { Chart } from "../../report/types.js";
import { wilson } from "../../stats/index.js";
import type { CellRow } from "./columns.js";
import type { RepeatSettings } from "./levels.js";
import { LEVELS } from "./levels.js";
import type { Probe } from "./tables.js";

const RANKS = ["commonest", "second", "third", "fourth"];
/** Fewer items than this show no relation between length and stability. */
const FEWEST_FOR_LENGTH = 5;

const isRepeated = ({ modal_share }: CellRow) => modal_share !== null;

export function outputsChart(evidence: Evidence, cells: Probe[], leastStableFirst: CellRow[]): Chart | undefined {
  if (!leastStableFirst.some(isRepeated)) return undefined;
  const { items, note: selection } = itemsToShow(evidence, leastStableFirst);
  const { spec, note } = answerGrid(evidence, cells, items, {
    names: RANKS.slice(
      0,
      max(cells, ({ item, variants }) => (items.includes(item) ? variants.length : 0)),
    ),
    nameOf: (key, { variants }) => RANKS[variants.findIndex(([first]) => first!.exact === key)],
    answerOf: ({ exact }) => exact ?? null,
  });
  return {
    title: "Every output",
    caption: `Each square is one run, in the order drawn, coloured by which exact text it gave.${note}${selection}`,
    spec,
  };
}

export function levelsChart(evidence: Evidence<RepeatSettings>, rows: CellRow[]): Chart | undefined {
  const levels = LEVELS.filter(({ column }) => evidence.settings.levels.includes(column));
  const shares = [...byCondition(evidence, rows)].flatMap(([condition, some]) =>
    levels.map(({ name, suffix }) => {
      const modal = some.map((row) => row[`modal_share${suffix}`]).filter(isPresent);
      const changed = wilson(
        countIf(modal, (share) => (share as number) < 1),
        modal.length,
      );
      return {
        condition,
        row: name,
        share: changed?.value ?? null,
        share_lo: changed?.lo ?? null,
        share_hi: changed?.hi ?? null,
      };
    }),
  );
  const declared = column.share(
    "Items that changed at least once",
    "Each row compares outputs in its own way. Lines are 95% intervals.",
  );
  return titled("How many items change", declared.meaning, intervalChart(evidence, shares, "share", declared));
}

export function lengthChart(evidence: Evidence, rows: CellRow[]): Chart | undefined {
  const values = counted(
    rows.filter(isRepeated).map(({ condition, chars_mean, modal_share }) => ({
      condition,
      length: Number(chars_mean!.toPrecision(2)),
      share: snap(modal_share!, 0.05),
    })),
  );
  if (evidence.items.length < FEWEST_FOR_LENGTH || values.length === 0) return undefined;
  return {
    title: "Stability against length",
    caption: "How often an item gave its commonest text. Larger dots hold more items.",
    spec: chartSpec(labelled(evidence, values), {
      mark: { type: "circle", opacity: 0.55 },
      encoding: {
        x: quantity("length", "Mean output length in characters", { scale: { type: "log" } }),
        y: shareAxis("share", "Commonest text"),
        color: conditionColour(labelsOf(evidence)),
        size: sizeByCount("count", max(values, ({ count }) => count)!),
        description: tooltip(
          ["condition", ""],
          ["length", "Length, about", "count"],
          ["share", "Commonest text, about", "share"],
          ["count", "Items", "count"],
        ),
      },
    }),
  };
}
