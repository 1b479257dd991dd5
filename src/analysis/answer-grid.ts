import { max } from "d3-array";
import { clip } from "../base/text.js";
import type { Cell, Evidence, Sample } from "../evidence/types.js";
import { categoryColour, chartSpec, panelLayout, panels, rowAxis } from "../report/encodings.js";
import type { Spec, Value } from "../report/types.js";
import { clamp } from "../stats/index.js";
import { labelled } from "./charts.js";
import { labelsOf } from "./sentences.js";

/** Squares in one chart. Drawing slows with their number, and more could not be told apart. */
const MOST_SQUARES = 800;
const MOST_IN_A_ROW = 100;
const GAP = 0.6;
const [OTHER, UNREADABLE] = ["(other)", "(unreadable)"];

export interface Squares<C> {
  /** The names that get a colour. */
  names: readonly string[];
  /** Which name an answer falls under. */
  nameOf(answer: Value, cell: C): string | undefined;
  answerOf(sample: Sample): Value;
  groupSize?: number;
  /** The cell's right answer, to be drawn beside it. */
  goldOf?(cell: C): Value;
}

/** A row of squares for each cell of `items`, one for each sample, coloured by its answer. */
export function answerGrid<C extends Cell>(
  evidence: Evidence,
  all: readonly C[],
  items: readonly string[],
  { names, nameOf, answerOf, groupSize = Infinity, goldOf }: Squares<C>,
): { spec: Spec; note: string } {
  const cells = all.filter(({ item }) => items.includes(item));
  const longest = max(cells, ({ samples }) => samples.length)!;
  const room = clamp(Math.floor(MOST_SQUARES / cells.length), 5, MOST_IN_A_ROW);
  const length = Math.min(longest, groupSize < room ? room - (room % groupSize) : room);
  const place = (seat: number) => Number((seat + (groupSize > 1 ? Math.floor(seat / groupSize) * GAP : 0)).toFixed(1));
  const labelFor = (answer: Value, cell: C) => {
    const name = answer === null ? UNREADABLE : nameOf(answer, cell);
    return name !== undefined && (name === UNREADABLE || names.includes(name)) ? name : OTHER;
  };

  const end = place(length - 1) + 1;
  const values = cells.flatMap((cell) => {
    const { item, condition } = cell;
    const squares = cell.samples.slice(0, length).map((sample, seat) => {
      const label = labelFor(answerOf(sample), cell);
      const said = label === UNREADABLE ? sample.status : clip(String(sample.value ?? label), 40);
      return { item, condition, from: place(seat), label, said: `Run ${sample.rep}: ${said}`, gold: false };
    });
    const gold = goldOf?.(cell) ?? null;
    if (gold === null) return squares;
    return [
      ...squares,
      {
        item,
        condition,
        from: end + 1,
        label: labelFor(gold, cell),
        said: `Gold: ${clip(String(gold), 40)}`,
        gold: true,
      },
    ];
  });
  const hasGold = values.some(({ gold }) => gold);
  const span = hasGold ? end + 2 : end;
  const others = [OTHER, UNREADABLE].filter((label) => values.some((value) => value.label === label));
  const conditions = labelsOf(evidence);
  // One item needs no panels: its conditions are the rows.
  const [row, rows, shown] =
    evidence.items.length === 1 ? ["condition", conditions, [""]] : ["item", items, conditions];
  const body = {
    width: Math.min(panelLayout(shown.length).width, Math.max(shown.length > 1 ? 150 : 0, Math.round(span * 22))),
    height: { step: 20 },
    mark: { type: "rect", stroke: "currentColor" },
    encoding: {
      x: { field: "from", type: "quantitative", axis: null, scale: { domain: [0, span], nice: false } },
      x2: { field: "to" },
      y: rowAxis(row, rows, { scale: { paddingInner: 0.2 } }),
      fill: categoryColour("label", names, others),
      strokeWidth: { condition: { test: "datum.gold", value: 2 }, value: 0 },
      description: { field: "said" },
    },
  };
  const spec = chartSpec(labelled(evidence, values), {
    transform: [{ calculate: "datum.from + 0.88", as: "to" }],
    ...panels(shown, body),
  });
  const notes = [
    hasGold && " The framed square at the end is gold.",
    length < longest && ` The first ${length} of each are shown.`,
  ];
  return { spec, note: notes.filter(Boolean).join("") };
}
