import { groupBy, obtain } from "../../base/collections.js";
import { InputError } from "../../base/errors.js";
import { clip, fold, numberIfPlain, quoteId } from "../../base/text.js";
import type { Sample } from "../../evidence/types.js";
import { DEFAULT_CONDITION } from "../../plan/conditions.js";
import { type InputRow, nameIn } from "../../plan/rows.js";
import type { Factors, Item } from "../../plan/types.js";
import type { ColumnRole, Layout } from "./layout.js";

export type Place = Pick<Sample, "item" | "condition" | "rep" | "criterion" | "order">;

interface Placed {
  item: Item;
  /** Each condition's cells: one for each criterion and order. */
  cells: Map<string, Map<string, Sample[]>>;
}

const ignoring = (column: string) =>
  `If that column means something else, use ignore: "${column}" in answers: { file, columns }.`;

/** Finds the place of each row in turn. `hasInput` if an `input` column is known to hold what was asked. */
export function places(layout: Layout, hasInput: boolean) {
  const items = new Map<string, Placed>();
  const conditions = new Map<string, string>();
  const factors = new Map<string, Factors>();
  const filled = new Set<ColumnRole>();
  const blankAt = new Map<ColumnRole, number>();

  /** A part is filled in every row or in none: a blank among names is a merged cell or a slip. */
  function nameOf(row: InputRow, number: number, role: ColumnRole): string | undefined {
    const columns = layout[role];
    const name =
      columns.length > 1
        ? columns.flatMap((column) => nameIn(row, column) ?? []).join(" / ") || undefined
        : columns[0] && nameIn(row, columns[0]);
    if (name !== undefined) filled.add(role);
    else if (!blankAt.has(role)) blankAt.set(role, number);
    if (!filled.has(role) || !blankAt.has(role)) return name;
    throw new InputError(
      name === undefined
        ? `has no ${role}, though others do. Fill it in.`
        : `has its ${role}, but answer ${blankAt.get(role)} has no ${role}. Fill it in.`,
    );
  }

  /** Items that are known by their input alone are numbered, which keeps that text out of the tables. */
  function itemOf(row: InputRow, number: number): Placed {
    const [id, input] = [nameOf(row, number, "item"), nameOf(row, number, "input")];
    return obtain(items, input === undefined ? (id ?? "1") : JSON.stringify([id, input]), (key) => {
      const asked = input ?? (hasInput ? nameIn(row, "input") : undefined);
      const fields = new Map(asked === undefined ? [] : [["input", asked]]);
      return { item: { id: input === undefined ? key : String(items.size + 1), gold: null, fields }, cells: new Map() };
    });
  }

  // Several columns that make up the condition are its factors, as in a grid.
  const hasFactors =
    layout.condition.length > 1 && !layout.condition.includes("condition") && layout.conditionOf.size === 0;
  const levelsIn = (row: InputRow) =>
    Object.fromEntries(layout.condition.map((column) => [column, numberIfPlain(nameIn(row, column) ?? "")]));

  const allCells = () =>
    [...items.values()].flatMap(({ cells }) =>
      [...conditions.keys()].flatMap((name) => [...(cells.get(name)?.values() ?? [])]),
    );

  return {
    /** `heading` is the condition of a wide sheet's column. */
    of(row: InputRow, number: number, heading?: string): { item: Item; cell: Sample[]; at: Place } {
      const { item, cells } = itemOf(row, number);
      const own = nameOf(row, number, "condition");
      const name = own && heading ? `${own} / ${heading}` : (own ?? heading ?? DEFAULT_CONDITION);
      const condition = obtain(conditions, name, () => name);
      if (hasFactors) obtain(factors, name, () => levelsIn(row));
      const criterion = nameOf(row, number, "criterion");
      const order = nameOf(row, number, "order")?.toLowerCase();
      if (order !== undefined && order !== "ab" && order !== "ba")
        throw new InputError(`has the order "${clip(order, 40)}". Use ab or ba. ${ignoring(layout.order[0]!)}`);
      const ways = obtain(cells, condition, () => new Map<string, Sample[]>());
      const cell = obtain(ways, criterion ? `${order} ${criterion}` : (order ?? ""), () => []);

      const given = nameOf(row, number, "rep");
      const rep = given === undefined ? cell.length : Number(given.replace(/,0+$/, ""));
      if (!Number.isInteger(rep) || rep < 0) throw new InputError(`has the rep "${clip(given!, 40)}". Use 0, 1, 2…`);
      const at: Place = { item: item.id, condition, rep };
      if (criterion) at.criterion = criterion;
      if (order) at.order = order;
      return { item, cell, at };
    },

    /** Which parts the rows named. A `rep` counts if it tells each cell's answers apart. */
    named: () => ({
      item: filled.has("item") || filled.has("input"),
      condition: filled.has("condition") || layout.conditionOf.size > 0,
      rep: filled.has("rep") && !allCells().some(repeatedRep),
    }),

    settle() {
      checkSpellings([...conditions.keys()]);
      const cells = allCells();
      const twice = cells.map(repeatedRep).find(Boolean);
      if (twice) {
        throw new InputError(
          `item ${quoteId(twice.item)} has rep ${twice.rep} twice under "${twice.condition}". Remove the copy, or add the item or condition that tells them apart.`,
        );
      }
      return {
        items: [...items.values()].map(({ item }) => item),
        conditions: [...conditions.keys()],
        factors,
        samples: cells.flat(),
      };
    },
  };
}

/** Puts a cell in `rep` order, and finds a sample whose `rep` is taken. */
const repeatedRep = (cell: Sample[]) =>
  cell.sort((a, b) => a.rep - b.rep).find(({ rep }, i) => rep === cell[i - 1]?.rep);

function checkSpellings(conditions: string[]): void {
  const spellings = groupBy(conditions, (name) => fold(name.normalize("NFKC")).replace(/\.$/, ""));
  const alike = [...spellings.values()].find(({ length }) => length > 1);
  if (!alike) return;
  throw new InputError(
    `has the conditions "${alike[0]}" and "${alike[1]}". Spell one condition one way, or tell the two apart.`,
  );
}
