import * as danfo from "danfojs-node";
import { type Indexed, labelName, nameIndex } from "../../plan/frame-labels.js";
import { inOrder, type Scalar } from "./scalars.js";

// One view of danfo's DataFrame and Series, as a list of columns, and the means to replace their methods.

export interface Frame extends Indexed {
  index: Scalar[];
  dtypes: string[];
  $isSeries: boolean;
  $data: Scalar[] | Scalar[][];
  $dataIncolumnFormat: Scalar[] | Scalar[][];
  $index: Scalar[];
  $columns: string[];
  $dtypes: string[];
  $setIndex(index?: Scalar[]): void;
  $setColumnNames(names?: string[]): void;
  $setInternalColumnDataProperty?(): void;
}

export interface Options {
  inplace?: boolean;
  /** As in danfo, 0 is down each column and 1, the default, is along each row. */
  axis?: 0 | 1;
}

// biome-ignore lint/suspicious/noExplicitAny: each method declares its own parameters.
type Methods = Record<string, (this: Frame, ...args: any[]) => unknown>;

interface FrameClass {
  new (data?: unknown, options?: object): Frame;
  prototype: Methods;
}

// The exported classes are thin subclasses. Methods return their parents, so it is those that we mend and export.
export const DataFrame: FrameClass = Object.getPrototypeOf(danfo.DataFrame);
export const Series: FrameClass = Object.getPrototypeOf(danfo.Series);
export const NDframe: FrameClass = Object.getPrototypeOf(DataFrame);

/** Replaces methods. `methods` is given danfo's own, to build on. */
export function mend(classes: FrameClass[], methods: (original: Methods) => Methods): void {
  for (const { prototype } of classes) {
    const original = Object.create(Object.getPrototypeOf(prototype), Object.getOwnPropertyDescriptors(prototype));
    Object.assign(prototype, methods(original));
  }
}

/** A method for each entry of a table. */
export const methodsFor = <T>(table: Record<string, T>, method: (entry: T, name: string) => Methods[string]): Methods =>
  Object.fromEntries(Object.entries(table).map(([name, entry]) => [name, method(entry, name)]));

export const transposed = (lines: readonly Scalar[][], length = lines[0]?.length ?? 0): Scalar[][] =>
  Array.from({ length }, (_, i) => lines.map((line) => line[i] ?? null));

export function columnsOf(frame: Frame): Scalar[][] {
  if (frame.$isSeries) return [frame.$data as Scalar[]];
  return frame.columns.map((_, i) => (frame.$dataIncolumnFormat as Scalar[][])[i] ?? []);
}

export function columnOf(frame: Frame, name: string): Scalar[] {
  const cells = columnsOf(frame)[frame.columns.indexOf(name)];
  if (!cells) throw new Error(`There is no column "${name}". The columns are ${frame.columns.join(", ")}.`);
  return cells;
}

interface Shape {
  index?: Scalar[];
  columns?: string[];
  dtypes?: string[];
}

/** A frame like `source` that holds these columns, or with `inplace`, `source` itself changed. */
export function derived(source: Frame, cells: Scalar[][], { inplace, ...shape }: Shape & Options = {}): Frame {
  const { index = source.index, columns = source.columns, dtypes } = shape;
  const options = { index, columns, dtypes, config: source.config };
  const frame = source.$isSeries
    ? new Series(cells[0], options)
    : new DataFrame(transposed(cells, index.length), options);
  if (!inplace) return frame;
  Object.assign(source, frame).$setInternalColumnDataProperty?.();
  return source;
}

/** The rows at these positions. Where a position is undefined, the row is all missing values. */
export function taken(frame: Frame, positions: (number | undefined)[], options: Shape & Options = {}): Frame {
  const at = (cells: Scalar[]) => positions.map((position) => cells[position ?? -1] ?? null);
  return derived(frame, columnsOf(frame).map(at), { index: at(frame.index), dtypes: frame.dtypes, ...options });
}

export function positionsOf(frame: Frame, labels: readonly Scalar[]): (number | undefined)[] {
  const positions = new Map(frame.index.map((label, position) => [label, position]));
  return labels.map((label) => positions.get(label));
}

const reindexed = (frame: Frame, index: Scalar[]): Frame => taken(frame, positionsOf(frame, index), { index });

/**
 * Whether rows are to be matched by index, as pandas does. Unrelated row numbers, as from two queries, are not: pandas
 * would match nothing, and danfo's users expect a match by position.
 */
function matchByIndex(first: Frame, other: Frame): boolean {
  if (labelName(first) && labelName(other)) return true;
  return first.index.length === other.index.length && !positionsOf(first, other.index).includes(undefined);
}

/** The frames with their rows in step. */
export function aligned(frames: Frame[]): Frame[] {
  const [first] = frames as [Frame];
  const inStep = ({ index }: Frame) =>
    index.length === first.index.length && index.every((at, i) => at === first.index[i]);
  if (frames.every(inStep) || !frames.every((frame) => matchByIndex(first, frame))) return frames;
  const index = [...new Set(frames.flatMap(({ index }) => index))].sort(inOrder);
  return frames.map((frame) => reindexed(frame, index));
}

/** A list or a Series as one cell for each row of `frame`. */
export function cellsFor(frame: Frame, given: Frame | Scalar[]): Scalar[] {
  const cells = Array.isArray(given)
    ? given
    : columnsOf(matchByIndex(frame, given) ? reindexed(given, frame.index) : given)[0]!;
  if (cells.length !== frame.index.length)
    throw new Error(`Got ${cells.length} values for ${frame.index.length} rows.`);
  return cells;
}

export const labelledSeries = (name: string, cells: Scalar[], index: Scalar[], indexName: string | undefined): Frame =>
  nameIndex(new Series(cells, { index, columns: [name] }), indexName);
