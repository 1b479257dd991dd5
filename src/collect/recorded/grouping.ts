import { countIf, groupBy } from "../../base/collections.js";
import { ID, MODEL_NAME, OBSERVED, QUESTION, RUN, SETTING, SUBJECT } from "./column-names.js";

/** A column that nothing reads, with its value in each row. */
export interface Spare {
  name: string;
  values: (string | undefined)[];
}

/** The rows, by number, that would be taken for repeats of one another. */
export type Groupings = number[][];

export interface KnownParts {
  hasItem: boolean;
  hasCondition: boolean;
  /** Whether the user has already said which rows are repeats, by a `rep` that holds or by naming the condition. */
  settled: boolean;
}

export interface Grouping extends Spare {
  role: "item" | "condition";
}

const tallyOf = ({ values }: Spare, cell: number[]) =>
  [...groupBy(cell, (row) => values[row])].flatMap(([value, rows]) => (value === undefined ? [] : rows.length));

/** The spare columns that sort the answers into groups, which it would be wrong to pool. */
export function findGroupings(spares: Spare[], start: Groupings, known: KnownParts): Grouping[] {
  const found: Grouping[] = [];
  let [cells, { hasItem }] = [start, known];
  // Each finding splits the cells, so the likeliest go first, and a column that says the same is not found again.
  const rank = ({ name }: Spare) =>
    SUBJECT.test(name) ? 0 : ID.test(name) ? 1 : QUESTION.test(name) ? 2 : SETTING.test(name) ? 3 : 4;
  for (const spare of spares.toSorted((a, b) => rank(a) - rank(b))) {
    const role = roleOf(spare, cells, { ...known, hasItem });
    if (!role) continue;
    found.push({ ...spare, role });
    hasItem ||= role === "item";
    cells = cells.flatMap((cell) => [...groupBy(cell, (row) => spare.values[row]).values()]);
  }
  return found;
}

function roleOf(
  spare: Spare,
  cells: Groupings,
  { hasItem, hasCondition, settled }: KnownParts,
): Grouping["role"] | undefined {
  const { name, values } = spare;
  const kinds = new Set(values.filter((value) => value !== undefined));
  // One condition may be served by several snapshots of its model.
  if (name.startsWith("served")) return undefined;
  if (SUBJECT.test(name) && !hasCondition && kinds.size > 1) return "condition";
  // A blank beside a value is a setting too: with a rubric and without.
  if (!cells.some((cell) => cell.some((row) => values[row] !== values[cell[0]!]))) return undefined;
  if (SUBJECT.test(name)) return "condition";
  if (QUESTION.test(name) && !(hasItem && OBSERVED.test(name))) return "item";
  if (SETTING.test(name)) return hasItem || !name.includes("prompt") ? "condition" : "item";

  const split = cells.map((cell) => tallyOf(spare, cell)).filter(({ length }) => length > 1);
  const repeatsInCell = split.some((tally) => tally.some((rows) => rows > 1));
  const recurs = repeatsInCell || kinds.size <= countIf(values, Boolean) / 2;
  const namesModels = [...kinds].every((value) => /^\S{1,60}$/.test(value) && MODEL_NAME.test(value.toLowerCase()));
  if (!settled && namesModels && split.length > 0) return "condition";
  if (split.length === 0 || !recurs) return undefined;
  if (ID.test(name) && !RUN.test(name) && (repeatsInCell || !hasItem)) return "item";
  if (settled) return undefined;

  // Measurements fall unevenly. A design gives each of its levels as many calls.
  const even = split.filter((tally) => tally.every((rows) => rows === tally[0]));
  const numeric = [...kinds].every((value) => /^(?:-?[\d.,]+|true|false)$/i.test(value));
  if (OBSERVED.test(name)) {
    const crossed = cells.length > 1 && countIf(even, ({ length }) => length === kinds.size) === cells.length;
    return crossed && repeatsInCell && !numeric ? "condition" : undefined;
  }
  const countsRuns = RUN.test(name) || [...kinds].every((value) => /^\d+$/.test(value) && Number(value) <= kinds.size);
  if (!repeatsInCell && countsRuns) return undefined;
  if (!hasItem) return "item";
  return !numeric || even.length >= cells.length / 2 ? "condition" : undefined;
}
