import { max, sum } from "d3-array";
import { groupBy } from "../base/collections.js";
import { clip } from "../base/text.js";
import type { Cell, Evidence, Sample } from "../evidence/types.js";
import { categoryColour, chartSpec, panelLayout, panels, rowAxis, snap } from "../report/encodings.js";
import { percent } from "../report/figures.js";
import type { Spec, Value } from "../report/types.js";
import { clamp, isSampled, sharesOf } from "../stats/index.js";
import { labelled } from "./charts.js";
import { labelsOf } from "./sentences.js";

/** Squares in one chart. Drawing slows with their number, and more could not be told apart. */
const MOST_SQUARES = 800;
const MOST_IN_A_ROW = 100;
/** A square's seat is 1 wide. A bar of probabilities takes so many seats. */
const [SIDE, GAP, BAR] = [0.88, 0.6, 24];
const SEAT_PIXELS = 24;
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

interface Patch {
  from: number;
  to: number;
  label: string;
  said: string;
  gold?: true;
}

/** A row for each cell of `items`, coloured by its answers: a square for each sample, or a bar of its probabilities. */
export function answerGrid<C extends Cell>(
  evidence: Evidence,
  all: readonly C[],
  items: readonly string[],
  { names, nameOf, answerOf, groupSize = Infinity, goldOf }: Squares<C>,
): { spec: Spec; note: string } {
  const cells = all.filter(({ item }) => items.includes(item));
  const longest = max(cells, ({ answers, samples }) => (isSampled(answers) ? samples.length : undefined));
  const room = clamp(Math.floor(MOST_SQUARES / cells.length), 5, MOST_IN_A_ROW);
  const length = Math.min(longest ?? 0, groupSize < room ? room - (room % groupSize) : room);
  const place = (seat: number) => seat + (groupSize > 1 ? Math.floor(seat / groupSize) * GAP : 0);
  const end = length > 0 ? place(length - 1) + SIDE : BAR;
  const labelFor = (answer: Value, cell: C) => {
    const name = answer === null ? UNREADABLE : nameOf(answer, cell);
    return name !== undefined && (name === UNREADABLE || names.includes(name)) ? name : OTHER;
  };

  const squares = (cell: C): Patch[] =>
    cell.samples.slice(0, length).map((sample, seat) => {
      const label = labelFor(answerOf(sample), cell);
      const said = label === UNREADABLE ? sample.status : clip(String(sample.value ?? label), 40);
      return { from: place(seat), to: place(seat) + SIDE, label, said: `Rep ${sample.rep}: ${said}` };
    });
  const bar = (cell: C): Patch[] => {
    const byLabel = groupBy(sharesOf(cell.answers), ([answer]) => labelFor(answer, cell));
    let to = 0;
    return [...names, OTHER].flatMap((label) => {
      const share = sum(byLabel.get(label) ?? [], ([, chance]) => chance);
      to += share * end;
      return share > 0 ? { from: to - share * end, to, label, said: `${label}: ${percent(share)}` } : [];
    });
  };
  const gold = (cell: C): Patch[] => {
    const right = goldOf?.(cell) ?? null;
    const said = `Gold: ${clip(String(right), 40)}`;
    return right === null
      ? []
      : [{ from: end + 1, to: end + 1 + SIDE, label: labelFor(right, cell), said, gold: true }];
  };
  const values = cells.flatMap((cell) =>
    [...(isSampled(cell.answers) ? squares(cell) : bar(cell)), ...gold(cell)].map((patch) => ({
      item: cell.item,
      condition: cell.condition,
      ...patch,
      from: snap(patch.from, 0.001),
      to: snap(patch.to, 0.001),
    })),
  );

  const hasGold = values.some(({ gold }) => gold);
  const span = hasGold ? end + 2 : end;
  const others = [OTHER, UNREADABLE].filter((label) => values.some((value) => value.label === label));
  const fill = categoryColour("label", names, others, UNREADABLE);
  const conditions = labelsOf(evidence);
  // One item needs no panels: its conditions are the rows.
  const [row, rows, shown] =
    evidence.items.length === 1 ? ["condition", conditions, [""]] : ["item", items, conditions];
  const body = {
    width: Math.min(
      panelLayout(shown.length).width,
      Math.max(shown.length > 1 ? 150 : 0, Math.round(span * SEAT_PIXELS)),
    ),
    height: { step: rows.length > 10 ? 20 : 26 },
    mark: { type: "rect", stroke: "currentColor" },
    encoding: {
      x: { field: "from", type: "quantitative", axis: null, scale: { domain: [0, span], nice: false } },
      x2: { field: "to" },
      y: rowAxis(row, rows, { scale: { paddingInner: 0.2 } }),
      fill: { ...fill, legend: { ...fill.legend, symbolStrokeWidth: 0 } },
      strokeWidth: { condition: { test: "datum.gold", value: 2 }, value: 0 },
      description: { field: "said" },
    },
  };
  const notes = [
    hasGold && " The framed square at the end is gold.",
    length < (longest ?? 0) && ` The first ${length} of each are shown.`,
  ];
  return { spec: chartSpec(labelled(evidence, values), panels(shown, body)), note: notes.filter(Boolean).join("") };
}
