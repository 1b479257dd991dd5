import { maxIndex, minIndex } from "d3-array";
import { labelName, nameIndex } from "../../plan/frame-labels.js";
import {
  aligned,
  columnsOf,
  DataFrame,
  derived,
  type Frame,
  labelledSeries,
  mend,
  methodsFor,
  type Options,
  Series,
  transposed,
} from "./frame.js";
import {
  modes,
  OPERATORS,
  type Operator,
  REDUCTIONS,
  rounded,
  SCANS,
  type Scalar,
  tally,
  toNumber,
} from "./scalars.js";

// Reductions and arithmetic. danfo's own mishandle missing values, and some compute in single precision.

const cellsOf = (series: Frame) => columnsOf(series)[0]!;

const linesOf = (frame: Frame, axis: number) => (axis === 0 ? columnsOf(frame) : (frame.$data as Scalar[][]));

/** A Series with one figure for each column, or for each row. */
function perLine(frame: Frame, name: string, figures: Scalar[], axis: number): Frame {
  if (axis === 0) return labelledSeries(name, figures, frame.columns, "column");
  return labelledSeries(name, figures, frame.index, labelName(frame));
}

const reduced = (frame: Frame, name: string, reduce: (cells: Scalar[]) => Scalar, axis = 1) =>
  perLine(frame, name, linesOf(frame, axis).map(reduce), axis);

const { count, mean, std, min, median, max } = REDUCTIONS;
const SUMMARY = { count, mean, std, min, median, max, variance: REDUCTIONS.var };

function described(frame: Frame): Frame {
  const isNumeric = (_: unknown, i: number) => frame.$isSeries || ["int32", "float32"].includes(frame.dtypes[i]!);
  const summaries = columnsOf(frame)
    .filter(isNumeric)
    .map((cells) => Object.values(SUMMARY).map((reduce) => reduce(cells.map(toNumber))));
  const shape = { index: Object.keys(SUMMARY), columns: frame.columns.filter(isNumeric) };
  return nameIndex(derived(frame, summaries, shape), "statistic");
}

type Operand = Frame | Scalar[] | Scalar;

const isFrame = (operand: Operand): operand is Frame => operand instanceof DataFrame || operand instanceof Series;

/** `values` in the order of `names`, if they are labelled by just those. Otherwise they match by position. */
function byName<T>(values: T[], labels: Scalar[], names: string[]): T[] {
  if (values.length !== names.length) throw new Error(`Got ${values.length} values for ${names.length} columns.`);
  return names.every((name) => labels.includes(name)) ? names.map((name) => values[labels.indexOf(name)]!) : values;
}

/** The frame, and for each of its columns what to combine it with: another column, or one value. */
function operands(frame: Frame, other: Operand, axis = 1): [Frame, (Scalar[] | Scalar)[]] {
  if (!isFrame(other) && !Array.isArray(other)) return [frame, frame.columns.map(() => other)];
  const isRow = axis === 1 && !frame.$isSeries;
  if (Array.isArray(other)) return [frame, isRow ? byName(other, [], frame.columns) : frame.columns.map(() => other)];
  if (other.$isSeries && isRow) return [frame, byName(cellsOf(other), other.index, frame.columns)];
  const [left, right] = aligned([frame, other]) as [Frame, Frame];
  return [
    left,
    right.$isSeries ? left.columns.map(() => cellsOf(right)) : byName(columnsOf(right), right.columns, left.columns),
  ];
}

function combined(frame: Frame, other: Operand, operate: Operator, { axis, inplace }: Options = {}): Frame {
  const [left, rights] = operands(frame, other, axis);
  const columns = columnsOf(left).map((cells, column) => {
    const right = rights[column]!;
    if (!Array.isArray(right)) return cells.map((cell) => operate(cell, right));
    if (right.length !== cells.length) throw new Error(`Got ${right.length} values for ${cells.length} rows.`);
    return cells.map((cell, row) => operate(cell, right[row]!));
  });
  return derived(frame, columns, { inplace, index: left.index });
}

/** Runs `change` down each column, or along each row. */
function changed(frame: Frame, change: (cells: Scalar[]) => Scalar[], down: boolean, inplace?: boolean): Frame {
  const columns = down
    ? columnsOf(frame).map(change)
    : transposed((frame.$data as Scalar[][]).map(change), frame.columns.length);
  return derived(frame, columns, { inplace });
}

const CHANGES: Record<string, Operator> = {
  diff: OPERATORS.sub,
  pctChange: (now, before) => toNumber(now) / toNumber(before) - 1,
};

mend([DataFrame, Series], () => ({
  ...methodsFor(
    OPERATORS,
    (operate) =>
      function (other: Operand, options?: Options) {
        return combined(this, other, operate, options);
      },
  ),
  ...methodsFor(
    SCANS,
    (scan) =>
      function ({ axis, inplace }: Options = {}) {
        return changed(this, scan, this.$isSeries || axis === 0, inplace);
      },
  ),
  abs(options?: Options) {
    return changed(this, (cells) => cells.map(toNumber).map(Math.abs), true, options?.inplace);
  },
  round(places = 1, options?: Options) {
    return changed(this, (cells) => cells.map((cell) => rounded(cell, places)), true, options?.inplace);
  },
  describe() {
    return described(this);
  },
}));

mend([DataFrame], () => ({
  ...methodsFor(
    REDUCTIONS,
    (reduce, name) =>
      function (options?: Options) {
        return reduced(this, name, reduce, options?.axis);
      },
  ),
  // For a number of periods, danfo's axes are the other way round: the default compares each row with an earlier one.
  ...methodsFor(
    CHANGES,
    (change) =>
      function (other: Operand, options: Options = {}) {
        if (typeof other !== "number") return combined(this, other, change, options);
        const sinceEarlier = (cells: Scalar[]) => cells.map((cell, i) => change(cell, cells[i - other] ?? null));
        return changed(this, sinceEarlier, options.axis !== 0, options.inplace);
      },
  ),
  mode({ axis, keep = 0 }: Options & { keep?: number } = {}) {
    return reduced(this, "mode", (cells) => modes(cells)[keep] ?? REDUCTIONS.mode(cells), axis);
  },
  nUnique(axis?: 0 | 1) {
    return reduced(this, "nUnique", (cells) => tally(cells).length, axis);
  },
  apply(compute: (cells: Scalar[]) => Scalar | Scalar[], { axis = 1 }: Options = {}) {
    const results = linesOf(this, axis).map((cells) => compute([...cells]));
    if (!results.every(Array.isArray)) return perLine(this, "value", results as Scalar[], axis);
    return derived(this, axis === 0 ? results : transposed(results, this.columns.length));
  },
}));

const SERIES_REDUCTIONS: Record<string, (cells: Scalar[]) => unknown> = {
  ...REDUCTIONS,
  mode: modes,
  nUnique: (cells) => tally(cells).length,
  argMax: (cells) => maxIndex(cells),
  argMin: (cells) => minIndex(cells),
};

mend([Series], () => ({
  ...methodsFor(
    SERIES_REDUCTIONS,
    (reduce) =>
      function () {
        return reduce(cellsOf(this));
      },
  ),
  valueCounts() {
    const [labels, counts] = transposed(tally(cellsOf(this)), 2);
    // "0" is danfo's name for a Series that was given none.
    return labelledSeries("count", counts!, labels!, this.columns[0] === "0" ? "value" : this.columns[0]);
  },
}));
