import { countIf, groupBy, isRecord, obtain } from "../../base/collections.js";
import { InputError } from "../../base/errors.js";
import { fold, list } from "../../base/text.js";
import type { Sample } from "../../evidence/types.js";
import type { ColumnsOption } from "../../plan/row-source.js";
import { type InputRow, textOf } from "../../plan/rows.js";
import { GOLD, ID, OBSERVED, PEOPLE_OR_CHOICES } from "./column-names.js";
import { findGroupings, type Grouping, type Spare } from "./grouping.js";
import { columnsLine, namedIn } from "./layout.js";
import { likelyText } from "./wide.js";

/** Names end up in tables and pages, so a column of sentences is never offered as one. */
const isProse = ({ values }: Spare) => values.some((value) => value && /\S\s+\S+\s+\S|[?\n]|^.{60}/.test(value));

/** Every two columns are compared, so their number is capped. */
const MOST_COMPARED = 30;

const quoted = (names: string[]) => list(names.map((name) => `"${name}"`));

/**
 * Watches the columns that nothing reads, and refuses a file in which they could change the result. `guessed` are the
 * columns that it is being read with, which are the `given` ones unless those found no text.
 */
export function ambiguityCheck(claimed: ReadonlySet<string>, given: ColumnsOption, guessed: ColumnsOption) {
  const spares = new Map<string, Spare>();
  const cellOf: Sample[][] = [];
  function note(name: string, value: unknown): void {
    if (claimed.has(name)) return;
    obtain(spares, name, () => ({ name, values: [] })).values[cellOf.length] = textOf(value).trim() || undefined;
  }
  return {
    add(row: InputRow, cell: Sample[]): void {
      for (const [name, value] of row) {
        if (claimed.has(name)) continue;
        if (isRecord(value)) for (const key of Object.keys(value)) note(`${name}.${fold(key)}`, value[key]);
        else note(name, value);
      }
      cellOf.push(cell);
    },

    settle(has: Record<"item" | "condition" | "gold" | "rep", boolean>): void {
      const cells = spares.size > 0 ? [...groupBy(cellOf.keys(), (row) => cellOf[row]).values()] : [];
      const misplaced = guessed.text === undefined ? answersBeside([...spares.values()], cells, cellOf) : undefined;
      const text = misplaced ?? guessed.text;
      const texts = namedIn({ text });
      const groupings = findGroupings(
        [...spares.values()].filter(({ name }) => !texts.includes(name)),
        cells,
        { hasItem: has.item, hasCondition: has.condition, settled: has.rep || given.condition !== undefined },
      );
      if (text === given.text && groupings.length === 0) return;

      const gold = has.gold ? given.gold : [...spares.keys()].find((name) => GOLD.test(name));
      const causes = [
        misplaced && `has one "text" for each item, and looks as if its answers are in ${quoted(texts)}.`,
        !misplaced && text !== given.text && `has no "text" column.`,
        groupings.length > 0 && `has answers that differ in ${quoted(groupings.map(({ name }) => name))}.`,
      ];
      const said = causes.filter(Boolean).join(" It ");
      throw new InputError(`${said} ${advice({ ...given, text, gold }, groupings, has, Boolean(misplaced))}`);
    },
  };
}

/** The columns that may be the answers, where `text` is the same in all the rows of each cell, as an input would be. */
function answersBeside(spares: Spare[], cells: number[][], cellOf: Sample[][]): ColumnsOption["text"] {
  const isSteady = ([row]: number[]) => cellOf[row!]!.every(({ text }, _, [first]) => text === first!.text);
  if (!cells.every(isSteady)) return undefined;
  const unrepeated = cells.every(({ length }) => length === 1);
  const varies = ({ values }: Spare) => cells.some((cell) => cell.some((row) => values[row] !== values[cell[0]!]));
  const names = spares.filter((spare) => unrepeated || varies(spare)).map(({ name }) => name);
  const asksSomething = unrepeated && cellOf.every(([sample]) => /\s/.test(sample!.text!));
  return likelyText(["text", ...names]) ?? (asksSomething ? alike(spares) : undefined);
}

/** Runs of any name give themselves away by holding the same values as each other. */
function alike(spares: Spare[]): string[] | undefined {
  const open = spares.filter(({ name }) => ![PEOPLE_OR_CHOICES, OBSERVED, GOLD, ID].some((known) => known.test(name)));
  const agree = (a: Spare, b: Spare) =>
    a !== b &&
    countIf(a.values.keys(), (row) => a.values[row] && a.values[row] === b.values[row]) > a.values.length / 3;
  const runs = open.slice(0, MOST_COMPARED).filter((a, _, all) => all.some((b) => agree(a, b)));
  return runs.length > 0 ? runs.map(({ name }) => name) : undefined;
}

function advice(
  base: ColumnsOption,
  groupings: Grouping[],
  has: Record<"item" | "condition", boolean>,
  misplaced: boolean,
): string {
  const columns = { ...base };
  const unnamed = groupings.find((grouping) => grouping.role === "condition" && isProse(grouping));
  for (const grouping of groupings) {
    const role = grouping.role === "item" && isProse(grouping) ? "input" : grouping.role;
    const present = role !== "input" && has[role] && !(role === "item" && base.input) ? role : [];
    columns[role] = [columns[role] ?? present, grouping.name].flat();
  }
  const ignore = [base.ignore ?? [], ...groupings.map(({ name }) => name)].flat();
  return [
    unnamed
      ? `Give each "${unnamed.name}" a short name, in a "condition" column.`
      : `Say which column is which, in answers: { file, columns }. Perhaps:\n  ${columnsLine(columns)}`,
    groupings.length > 0 && `To count them all as repeats, use ignore: ${JSON.stringify(ignore)} in \`columns\`.`,
    misplaced && `If "text" is the answer, use text: "text" in \`columns\`.`,
  ]
    .filter(Boolean)
    .join("\n");
}
