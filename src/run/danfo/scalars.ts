import { max, mean, median, min, rollup, sum, variance } from "d3-array";

// What pandas does with one column of values. Nothing here knows danfo.

export type Scalar = string | number | boolean | Date | null;

export const isMissing = (cell: unknown): boolean => cell === null || cell === undefined || Number.isNaN(cell);

export const present = (cells: readonly Scalar[]): Scalar[] => cells.filter((cell) => !isMissing(cell));

/** danfo's name for a column's type. Despite the names, numbers are doubles. */
export function dtypeOf(cells: readonly Scalar[]): string | undefined {
  const known = present(cells);
  if (known.length === 0) return undefined;
  if (known.every((cell) => typeof cell === "boolean")) return "boolean";
  if (known.every((cell) => cell instanceof Date)) return "datetime";
  if (!known.every((cell) => typeof cell === "number" || typeof cell === "boolean")) return "string";
  return cells.every(Number.isInteger) ? "int32" : "float32";
}

/** Ascending or descending, with missing values last either way, and numbers before text. */
export function inOrder(a: Scalar, b: Scalar, ascending = true): number {
  if (isMissing(a) || isMissing(b)) return Number(isMissing(a)) - Number(isMissing(b));
  const order = Number(typeof a === "string") - Number(typeof b === "string") || Number(a! > b!) - Number(a! < b!);
  return ascending ? order : -order;
}

export function keysInOrder(a: readonly Scalar[], b: readonly Scalar[]): number {
  return a.reduce<number>((order, cell, i) => order || inOrder(cell, b[i]!), 0);
}

/** The positions of the cells, once sorted. Ties keep their order. */
export const sortedPositions = (cells: readonly Scalar[], ascending?: boolean): number[] =>
  [...cells.keys()].sort((a, b) => inOrder(cells[a]!, cells[b]!, ascending));

/** Each value with its count, commonest first. */
export function tally(cells: readonly Scalar[]): [Scalar, number][] {
  const counts = rollup(
    present(cells),
    ({ length }) => length,
    (cell) => cell,
  );
  return [...counts].sort(([, a], [, b]) => b - a);
}

export function modes(cells: readonly Scalar[]): Scalar[] {
  const counts = tally(cells);
  return counts.flatMap(([cell, n]) => (n === counts[0]![1] ? [cell] : [])).sort(inOrder);
}

export function toNumber(cell: Scalar | undefined): number {
  if (typeof cell === "string")
    throw new TypeError(
      `${JSON.stringify(cell.slice(0, 40))} is text, not a number. Select the numeric columns first.`,
    );
  return Number(cell ?? Number.NaN);
}

type Reduction = (cells: readonly Scalar[]) => Scalar;

const overNumbers =
  (reduce: (numbers: number[]) => number | undefined): Reduction =>
  (cells) =>
    reduce(present(cells).map(toNumber)) ?? Number.NaN;

export const REDUCTIONS = {
  count: (cells) => present(cells).length,
  sum: overNumbers(sum),
  mean: overNumbers(mean),
  median: overNumbers(median),
  var: overNumbers(variance),
  std: overNumbers((numbers) => Math.sqrt(variance(numbers) ?? Number.NaN)),
  min: (cells) => min(cells as number[]) ?? Number.NaN,
  max: (cells) => max(cells as number[]) ?? Number.NaN,
  mode: (cells) => modes(cells)[0] ?? Number.NaN,
} satisfies Record<string, Reduction>;

/** A missing value stays missing, and the running figure passes over it. */
const running = (step: (sofar: number, next: number) => number) => (cells: readonly Scalar[]) => {
  let sofar: number | undefined;
  return cells.map(toNumber).map((next) => {
    if (Number.isNaN(next)) return next;
    sofar = sofar === undefined ? next : step(sofar, next);
    return sofar;
  });
};

export const SCANS = {
  cumSum: running((a, b) => a + b),
  cumProd: running((a, b) => a * b),
  cumMin: running(Math.min),
  cumMax: running(Math.max),
};

export type Operator = (a: Scalar, b: Scalar) => Scalar;

const arithmetic =
  (operate: (a: number, b: number) => number): Operator =>
  (a, b) =>
    operate(toNumber(a), toNumber(b));

const comparison =
  (holds: (a: number, b: number) => boolean): Operator =>
  (a, b) =>
    !isMissing(a) && !isMissing(b) && holds(a as number, b as number);

const eq = comparison((a, b) => a.valueOf() === b.valueOf());

export const OPERATORS = {
  add: arithmetic((a, b) => a + b),
  sub: arithmetic((a, b) => a - b),
  mul: arithmetic((a, b) => a * b),
  div: arithmetic((a, b) => a / b),
  divNoNan: arithmetic((a, b) => (b === 0 ? 0 : a / b)),
  pow: arithmetic((a, b) => (a === 1 ? 1 : a ** b)),
  // As in Python, a remainder has the sign of the divisor.
  mod: arithmetic((a, b) => (a % b) + ((a % b) * b < 0 ? b : 0)),
  minimum: arithmetic(Math.min),
  maximum: arithmetic(Math.max),
  lt: comparison((a, b) => a < b),
  le: comparison((a, b) => a <= b),
  gt: comparison((a, b) => a > b),
  ge: comparison((a, b) => a >= b),
  eq,
  ne: (a, b) => !eq(a, b),
} satisfies Record<string, Operator>;

/** Halves go to the even neighbour, as in NumPy. */
export function rounded(cell: Scalar, places: number): Scalar {
  if (typeof cell !== "number") return cell;
  const scaled = cell * 10 ** places;
  return (Math.abs(scaled % 1) === 0.5 ? 2 * Math.round(scaled / 2) : Math.round(scaled)) / 10 ** places;
}
