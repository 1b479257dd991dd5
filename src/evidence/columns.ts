import { isPresent, memoise } from "../base/collections.js";
import type { Row, Unit, Value } from "../report/types.js";
import type { Estimate } from "../stats/index.js";
import type { Cell } from "./types.js";

// A column is declared once. Row types, number formats, headers, tooltips, gates and the docs' reference follow from it.

/** The range in which a cell's figure could lie had its lost samples been answers. Null if anywhere. */
export type WorstCase = (value: number, cell: Cell) => [lowest: number, highest: number] | null;

export interface Column<T extends Value = Value, Interval extends boolean = boolean> {
  unit: Unit;
  /** The header, in plain words. */
  label: string;
  /** One sentence, for tooltips and the docs. */
  meaning: string;
  /** Whether the ends of a 95% interval stand beside it, in `_lo` and `_hi`. */
  interval: Interval;
  /** Without one, a gate on the column fails wherever a sample was lost. */
  worstCase?: WorstCase;
  /** Whether its values are names of conditions, which readers see as their labels. */
  namesConditions?: boolean;
  /** Never set: it carries the type of the values. */
  type?: T;
}

export type Declarations = Record<string, Column>;

/** A kind's tables, by name. */
export type Tables = Record<string, Declarations>;

type Ends<C extends Declarations> = {
  [Name in keyof C & string]: C[Name]["interval"] extends true ? `${Name}_lo` | `${Name}_hi` : never;
}[keyof C & string];

/** A row of the table that `C` declares. */
export type RowOf<C extends Declarations> = {
  [Name in keyof C | Ends<C>]: Name extends keyof C ? (C[Name] extends Column<infer T> ? T : never) : number | null;
};

const ofUnit =
  <T extends Value>(unit: Unit) =>
  (label: string, meaning: string, worstCase?: WorstCase): Column<T | null, false> => ({
    unit,
    label,
    meaning,
    interval: false,
    worstCase,
  });

/** The builders, each named for its unit. A figure that cannot be computed is null. */
export const column = {
  text: ofUnit<string>("text"),
  flag: ofUnit<boolean>("flag"),
  count: ofUnit<number>("count"),
  figure: ofUnit<number>("figure"),
  exact: ofUnit<number>("exact"),
  share: ofUnit<number>("share"),
  points: ofUnit<number>("points"),
  p: ofUnit<number>("p"),
  ms: ofUnit<number>("ms"),
  /** A score, a label or whatever else the kind reads. */
  value: ofUnit<string | number | boolean>("exact"),
  condition: (label: string, meaning: string): Column<string, false> => ({
    ...always(column.text(label, meaning)),
    namesConditions: true,
  }),
};

/** The column with an interval. */
export const estimated = <T extends Value>(declared: Column<T>): Column<T, true> => ({ ...declared, interval: true });

/** The column, known never to be null. */
export const always = <T extends Value>(declared: Column<T, false>) => declared as Column<NonNullable<T>, false>;

/** Made once for each name: a key that is built anew for each row has to be looked up anew. */
const endsOf = memoise((name: string) => [`${name}_lo`, `${name}_hi`] as const);

/** An estimate as its three columns. */
export function estimateColumns<Name extends string>(name: Name, estimate: Estimate | null | undefined) {
  const [lo, hi] = endsOf(name);
  const row: Row = {};
  row[name] = estimate?.value ?? null;
  row[lo] = estimate?.lo ?? null;
  row[hi] = estimate?.hi ?? null;
  return row as Record<Name | `${Name}_lo` | `${Name}_hi`, number | null>;
}

/** The estimate that `estimateColumns` stored. */
export function estimateIn(row: Row, name: string): Estimate | null {
  const [value, lo, hi] = [row[name], row[`${name}_lo`] ?? null, row[`${name}_hi`] ?? null] as (number | null)[];
  return isPresent(value) ? { value, lo: lo ?? null, hi: hi ?? null } : null;
}

/** Every key of a row, with the ends of intervals as columns of their own. */
export function withEnds(columns: Declarations): Declarations {
  const end = (declared: Column, which: string): Column => ({
    unit: declared.unit,
    label: `${declared.label}, ${which} end`,
    meaning: `The ${which} end of its 95% interval.`,
    interval: false,
  });
  return Object.fromEntries(
    Object.entries(columns).flatMap(([name, declared]): [string, Column][] =>
      declared.interval
        ? [
            [name, declared],
            [`${name}_lo`, end(declared, "lower")],
            [`${name}_hi`, end(declared, "upper")],
          ]
        : [[name, declared]],
    ),
  );
}
