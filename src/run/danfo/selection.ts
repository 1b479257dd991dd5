import { shuffler } from "d3-array";
import { randomLcg } from "d3-random";
import {
  cellsFor,
  columnOf,
  columnsOf,
  DataFrame,
  derived,
  type Frame,
  mend,
  type Options,
  positionsOf,
  Series,
  taken,
} from "./frame.js";
import { isMissing, type Scalar, sortedPositions } from "./scalars.js";

// Picking and ordering rows. danfo's own take a row's label for its position, so that a query after a sort or another
// query picks the wrong rows, and they look up each label by a scan.

type Rows = Frame | Scalar[];
type SortOptions = Options & { ascending?: boolean };

const listOf = (rows: Rows) => (Array.isArray(rows) ? rows : columnsOf(rows)[0]!);

const isMask = (rows: Rows) => listOf(rows).every((cell) => typeof cell === "boolean" || isMissing(cell));

const positionsWhere = <T>(list: T[], test: (entry: T) => unknown) => [...list.keys()].filter((i) => test(list[i]!));

/** The positions that a mask picks. Anything else is left as it is. */
const unmasked = (frame: Frame, rows: Rows) =>
  listOf(rows).length > 0 && isMask(rows)
    ? positionsWhere(cellsFor(frame, rows), (cell) => cell === true)
    : listOf(rows);

/** The rows that a mask or a list of labels picks. A range such as "2:5" is left to `otherwise`. */
function located(frame: Frame, rows: Rows, otherwise: () => unknown): Frame {
  const positions = isMask(rows) ? (unmasked(frame, rows) as number[]) : positionsOf(frame, listOf(rows));
  return positions.includes(undefined as never) ? (otherwise() as Frame) : taken(frame, positions);
}

const withColumns = (frame: Frame, columns: string[], options?: Options) =>
  derived(
    frame,
    columns.map((name) => columnOf(frame, name)),
    {
      ...options,
      columns,
      dtypes: columns.map((name) => frame.dtypes[frame.columns.indexOf(name)]!),
    },
  );

const sorted = (frame: Frame, by: Scalar[], { ascending, inplace }: SortOptions = {}) =>
  taken(frame, sortedPositions(by, ascending), { inplace });

mend([DataFrame], (original) => ({
  iloc({ rows, columns }: { rows?: Rows; columns?: Scalar[] }) {
    return original.iloc!.call(this, { rows: rows ? unmasked(this, rows) : [...this.index.keys()], columns });
  },
  loc({ rows, columns }: { rows?: Rows; columns?: string[] }) {
    const isRange = columns?.length === 1 && columns[0]!.includes(":") && !this.columns.includes(columns[0]!);
    const names = isRange ? (original.loc!.call(taken(this, []), { columns }) as Frame).columns : columns;
    const frame = withColumns(this, names ?? this.columns);
    return rows ? located(frame, rows, () => original.loc!.call(frame, { rows })) : frame;
  },
  query(condition: Rows, options?: Options) {
    return taken(this, unmasked(this, condition) as number[], options);
  },
  sortValues(column: string, options?: SortOptions) {
    return sorted(this, columnOf(this, column), options);
  },
  sortIndex(options?: SortOptions) {
    return sorted(this, this.index, options);
  },
  dropNa({ axis = 1, inplace }: Options = {}) {
    const isWhole = (cells: Scalar[]) => !cells.some(isMissing);
    if (axis === 1) return taken(this, positionsWhere(this.$data as Scalar[][], isWhole), { inplace });
    return withColumns(
      this,
      this.columns.filter((name) => isWhole(columnOf(this, name))),
      { inplace },
    );
  },
}));

mend([Series], (original) => ({
  iloc(rows: Rows) {
    return original.iloc!.call(this, unmasked(this, rows));
  },
  loc(rows: Rows) {
    return located(this, rows, () => original.loc!.call(this, rows));
  },
  sortValues(options?: SortOptions) {
    return sorted(this, listOf(this), options);
  },
  argSort(options?: SortOptions) {
    return new Series(sortedPositions(listOf(this), options?.ascending));
  },
  dropDuplicates({ keep = "first", inplace }: Options & { keep?: "first" | "last" } = {}) {
    const entries = listOf(this).map((cell, position) => [cell, position] as const);
    const kept = new Map(keep === "last" ? entries : entries.reverse());
    return taken(
      this,
      [...kept.values()].sort((a, b) => a - b),
      { inplace },
    );
  },
}));

mend([DataFrame, Series], () => ({
  async sample(size = 5, { seed = 1 } = {}) {
    const { length } = this.index;
    if (size < 1 || size > length) throw new Error(`Cannot sample ${size} of ${length} rows.`);
    return taken(this, shuffler(randomLcg(seed))([...this.index.keys()]).slice(0, size));
  },
}));
