import { greatest } from "d3-array";
import { groupBy } from "../../base/collections.js";
import { labelName, nameIndex } from "../../plan/frame-labels.js";
import { aligned, columnOf, columnsOf, DataFrame, type Frame, Series, transposed } from "./frame.js";
import { keysInOrder, type Scalar } from "./scalars.js";

// danfo's `concat` writes into its first frame, and its `merge` joins keys as text, so that "a_b", "c" meets "a", "b_c".

/** For each row, its values in these columns. */
export const keysOf = (frame: Frame, names: string[]): Scalar[][] =>
  transposed(
    names.map((name) => columnOf(frame, name)),
    frame.index.length,
  );

/** The positions of each distinct key, under its JSON. */
export const positionsByKey = (keys: Scalar[][]): Map<string, number[]> =>
  groupBy(keys.keys(), (position) => JSON.stringify(keys[position]));

/** A repeated name gets a number, as in danfo. */
function numbered(names: string[], separator: string): string[] {
  return names.map((name, i) => {
    const earlier = names.slice(0, i).filter((other) => other === name).length;
    return earlier > 0 ? `${name}${separator}${earlier}` : name;
  });
}

export function concat({ dfList, axis }: { dfList: Frame[]; axis: 0 | 1 }): Frame {
  if (axis === 1) {
    const frames = aligned(dfList);
    const longest = greatest(frames, ({ index }) => index.length)!;
    const { index } = longest;
    const columns = numbered(
      frames.flatMap(({ columns }) => columns),
      "",
    );
    return nameIndex(
      new DataFrame(transposed(frames.flatMap(columnsOf), index.length), { index, columns }),
      labelName(longest),
    );
  }
  const columns = [...new Set(dfList.flatMap(({ columns }) => columns))];
  if (dfList.length > 0 && dfList.every(({ $isSeries }) => $isSeries))
    return new Series(
      dfList.flatMap(({ values }) => values),
      { columns: columns.slice(0, 1) },
    );
  const rows = dfList.flatMap((frame) => {
    const cells = columns.map((name) => (frame.columns.includes(name) ? columnOf(frame, name) : []));
    return transposed(cells, frame.index.length);
  });
  return new DataFrame(rows, { columns });
}

const JOINS = ["inner", "left", "right", "outer"];

/** Positions in two frames. A row that has no match has no second. */
type Pair = [number | undefined, number | undefined];

function matches(keys: Scalar[][], others: Scalar[][]): Pair[] {
  const positions = positionsByKey(others);
  return keys.flatMap((key, i) => (positions.get(JSON.stringify(key)) ?? [undefined]).map((other): Pair => [i, other]));
}

export function merge({ left, right, on, how }: { left: Frame; right: Frame; on: string[]; how: string }): Frame {
  if (!JOINS.includes(how)) throw new Error(`\`how\` must be one of ${JOINS.join(", ")}.`);
  const [leftKeys, rightKeys] = [keysOf(left, on), keysOf(right, on)];
  const keyOf = ([l, r]: Pair) => (l === undefined ? rightKeys[r!]! : leftKeys[l]!);
  const fromRight = () => matches(rightKeys, leftKeys).map(([r, l]): Pair => [l, r]);

  let pairs = how === "right" ? fromRight() : matches(leftKeys, rightKeys);
  if (how === "inner") pairs = pairs.filter(([, r]) => r !== undefined);
  if (how === "outer")
    pairs = [...pairs, ...fromRight().filter(([l]) => l === undefined)].sort((a, b) => keysInOrder(keyOf(a), keyOf(b)));

  const rest = [left, right].flatMap((frame, side) =>
    frame.columns.flatMap((name) => (on.includes(name) ? [] : { name, side, cells: columnOf(frame, name) })),
  );
  const rows = pairs.map((pair) => [...keyOf(pair), ...rest.map(({ side, cells }) => cells[pair[side] ?? -1])]);
  return new DataFrame(rows, { columns: numbered([...on, ...rest.map(({ name }) => name)], "_") });
}
