import { max } from "d3-array";
import { clip } from "../base/text.js";
import type { Cell, Evidence, Sample } from "../evidence/types.js";
import { categoryColour, chartSpec, rowAxis } from "../report/encodings.js";
import type { Spec, Value } from "../report/types.js";

/** Squares in one chart. Drawing slows with their number, and more could not be told apart. */
const MOST_SQUARES = 800;
const MOST_IN_A_ROW = 100;
const GAP = 0.6;

/** The shortest name that tells a cell from the others. */
export function cellName(
  { items, conditions }: Evidence,
  { item, condition }: Pick<Cell, "item" | "condition">,
): string {
  if (conditions.length === 1) return item;
  return items.length === 1 ? condition : `${item} · ${condition}`;
}

/** A row of squares for each cell, one for each sample, coloured by which of `names` its answer falls under. */
export function answerGrid<C extends Cell>(
  evidence: Evidence,
  cells: readonly C[],
  names: readonly string[],
  groupSize: number,
  nameOf: (answer: Value, cell: C) => string | undefined,
  answerOf: (sample: Sample) => Value = ({ value }) => value,
): { spec: Spec; note: string } {
  const longest = max(cells, ({ samples }) => samples.length)!;
  const room = Math.min(MOST_IN_A_ROW, Math.floor(MOST_SQUARES / cells.length));
  const length = Math.min(longest, groupSize < room ? room - (room % groupSize) : room);
  const place = (seat: number) => seat + (groupSize > 1 ? Math.floor(seat / groupSize) * GAP : 0);

  const values = cells.flatMap((cell) =>
    cell.samples.slice(0, length).map((sample, seat) => {
      const answer = answerOf(sample);
      const name = answer === null ? undefined : nameOf(answer, cell);
      const label = answer === null ? "(unreadable)" : name !== undefined && names.includes(name) ? name : "(other)";
      const said = `rep ${sample.rep}: ${answer === null ? sample.status : clip(String(sample.value ?? label), 40)}`;
      return { cell: cellName(evidence, cell), from: Number(place(seat).toFixed(1)), label, said };
    }),
  );
  const others = ["(other)", "(unreadable)"].filter((label) => values.some((value) => value.label === label));
  const span = place(length - 1) + 1;
  const spec = chartSpec(values, {
    width: Math.min(420, Math.round(span * 20)),
    height: { step: 20 },
    transform: [{ calculate: "datum.from + 0.88", as: "to" }],
    mark: "rect",
    encoding: {
      x: { field: "from", type: "quantitative", axis: null, scale: { domain: [0, span], nice: false } },
      x2: { field: "to" },
      y: rowAxis(
        "cell",
        cells.map((cell) => cellName(evidence, cell)),
        { scale: { paddingInner: 0.2 } },
      ),
      color: categoryColour("label", names, others),
      description: { field: "said" },
    },
  });
  return { spec, note: length < longest ? ` The first ${length} of each are shown.` : "" };
}
