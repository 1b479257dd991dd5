import { Utils } from "danfojs-node";
import { nameIndex } from "../../plan/frame-labels.js";
import {
  cellsFor,
  columnOf,
  columnsOf,
  DataFrame,
  derived,
  type Frame,
  mend,
  NDframe,
  type Options,
  Series,
  transposed,
} from "./frame.js";
import { dtypeOf, isMissing, type Scalar } from "./scalars.js";

// Every value enters a frame through `store`. danfo would guess types from the first 500 values, take "007" for a
// number, keep a null that later adds as 0, and share rows between frames.

/** Keeps a copy of the data. A missing value is NaN among numbers, and null elsewhere. */
function store(frame: Frame, data: Scalar[] | Scalar[][], declared: string[] = []): void {
  const given =
    frame.$isSeries || (data.length > 0 && !Array.isArray(data[0]))
      ? [Array.from(data as Scalar[])]
      : transposed(data as Scalar[][], data.length > 0 ? undefined : declared.length);
  frame.$dtypes = given.map((cells, i) => {
    const dtype = dtypeOf(cells);
    if (!dtype) return declared[i] && (cells.length === 0 || declared[i] !== "int32") ? declared[i] : "float32";
    return dtype === "int32" && declared[i] === "float32" ? "float32" : dtype;
  });
  const columns = given.map((cells, i) => {
    const missing = frame.$dtypes[i] === "float32" ? Number.NaN : null;
    return cells.map((cell) => (isMissing(cell) ? missing : cell));
  });
  frame.$dataIncolumnFormat = frame.$isSeries ? columns[0]! : columns;
  frame.$data = frame.$isSeries ? columns[0]! : transposed(columns, data.length);
}

interface Load<Data> {
  data: Data;
  index?: Scalar[];
  columns?: string[];
  dtypes?: string[];
}

mend([NDframe], (original) => {
  function loadArrayIntoNdframe(this: Frame, { data, index, columns, dtypes }: Load<Scalar[][]>) {
    store(this, data, dtypes ?? []);
    this.$setIndex(index && [...index]);
    this.$setColumnNames(columns && [...columns]);
  }
  return {
    loadArrayIntoNdframe,
    /** Rows are read by key. danfo reads them by position, which swaps values where a row lacks a key. */
    loadObjectIntoNdframe(load: Load<Record<string, Scalar>[]>) {
      if (!Array.isArray(load.data)) return original.loadObjectIntoNdframe!.call(this, load);
      const found = new Set<string>();
      for (const row of load.data) for (const key in row) found.add(key);
      const keys = load.columns?.every((name) => found.has(name)) ? load.columns : [...found];
      const data = load.data.map((row) => keys.map((key) => row[key] ?? null));
      return loadArrayIntoNdframe.call(this, { ...load, data, columns: load.columns ?? keys });
    },
    $setValues(data: Scalar[][], ...checks: boolean[]) {
      original.$setValues!.call(this, data, ...checks);
      store(this, data);
    },
  };
});

// A list that starts with `undefined` is a list all the same.
const { is1DArray } = Utils.prototype;
Utils.prototype.is1DArray = (list) =>
  is1DArray(list) || (Array.isArray(list) && list.length > 0 && list[0] === undefined);

/** A column of one of these names is reached by `column(name)`, since the frame cannot work without the property. */
const RESERVED = ["values", "index", "columns", "shape", "dtypes", "config"];

const CASTS: Record<string, (cell: Scalar) => Scalar> = {
  float32: (cell) => (cell === "" ? null : Number(cell)),
  int32: (cell) => (cell === "" ? null : Math.trunc(Number(cell))),
  string: String,
  boolean: Boolean,
};

function cast(frame: Frame, name: string, dtype: string, options?: Options): Frame {
  const convert = CASTS[dtype];
  if (!convert) throw new Error(`There is no type "${dtype}". The types are ${Object.keys(CASTS).join(", ")}.`);
  const at = frame.columns.indexOf(name);
  const cells = columnOf(frame, name).map((cell) => (isMissing(cell) ? null : convert(cell)));
  return derived(frame, columnsOf(frame).with(at, cells), { ...options, dtypes: frame.dtypes.with(at, dtype) });
}

function withColumn(
  frame: Frame,
  name: string,
  values: Frame | Scalar[],
  options: Options & { atIndex?: number | string } = {},
): Frame {
  const { atIndex = frame.columns.length, inplace } = options;
  const replaced = frame.columns.includes(name) ? 1 : 0;
  const before = replaced ? name : atIndex;
  if (typeof before === "string") columnOf(frame, before);
  const at = typeof before === "string" ? frame.columns.indexOf(before) : before;
  const cells = columnsOf(frame).toSpliced(at, replaced, cellsFor(frame, values));
  return derived(frame, cells, { inplace, columns: frame.columns.toSpliced(at, replaced, name) });
}

mend([DataFrame], (original) => ({
  $setInternalColumnDataProperty() {
    for (const name of this.columns.filter((name) => !RESERVED.includes(name))) {
      Object.defineProperty(this, name, {
        configurable: true,
        get: () => original.$getColumnData!.call(this, name),
        set: (values) => withColumn(this, name, values, { inplace: true }),
      });
    }
  },
  addColumn(name: string, values: Frame | Scalar[], options?: Options) {
    return withColumn(this, name, values, options);
  },
  asType(name: string, dtype: string, options?: Options) {
    return cast(this, name, dtype, options);
  },
  /** danfo's own writes into the frame that it was called on. */
  fillNa(values: unknown, options?: Options) {
    return original.fillNa!.call(options?.inplace ? this : derived(this, columnsOf(this)), values, options);
  },
  setIndex(options: Options & { column?: string }) {
    return nameIndex((original.setIndex!.call(this, options) as Frame) ?? this, options.column ?? "index");
  },
  transpose(options?: Options) {
    const shape = { index: this.columns, columns: this.index.map(String) };
    return nameIndex(derived(this, this.$data as Scalar[][], { ...options, ...shape }), undefined);
  },
}));

Object.defineProperty(DataFrame.prototype, "T", {
  get() {
    return DataFrame.prototype.transpose!.call(this);
  },
});

mend([Series], () => ({
  asType(dtype: string, options?: Options) {
    return cast(this, this.columns[0]!, dtype, options);
  },
  setIndex(index: Scalar[], options?: Options) {
    return nameIndex(derived(this, columnsOf(this), { ...options, index }), "index");
  },
}));

mend([DataFrame, Series], () => ({
  resetIndex(options?: Options) {
    return nameIndex(derived(this, columnsOf(this), { ...options, index: [...this.index.keys()] }), undefined);
  },
}));
