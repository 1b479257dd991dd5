import type { Calls, Preview } from "../collect/calls.js";
import type { Declarations, RowOf, Tables } from "../evidence/columns.js";
import type { SAMPLES } from "../evidence/tables.js";
import type { COVERAGE_TABLES } from "../kinds/coverage/columns.js";
import type { LOAD_TABLES } from "../kinds/load/columns.js";
import type { PAIRWISE_TABLES } from "../kinds/pairwise/columns.js";
import type { REPEAT_TABLES } from "../kinds/repeat/columns.js";
import type { SCORE_TABLES } from "../kinds/score/columns.js";
import type { VOTES_TABLES } from "../kinds/votes/columns.js";
import type { DataFrame } from "./frames.js";

export interface Summary {
  name: string;
  kind: string;
  /** The answer, in one or two plain sentences. */
  headline: string;
  /** At most eight claims, the most important first. */
  findings: string[];
  warnings: string[];
  /** Next steps for the author. */
  advice: string[];
  /** Expectations and pins that did not hold. */
  failures: string[];
  /** Whether every planned sample was drawn. */
  complete: boolean;
  calls: Calls;
  tables: { samples: RowOf<typeof SAMPLES>[] };
  /** Present on a dry run. */
  preview?: Preview;
}

/** A value that may be text or a number. As a union it could not be compared or added without a cast. */
// biome-ignore lint/suspicious/noExplicitAny: see above.
type Untyped = any;

/** The columns that options add to a row: the criterion, the order of a pair, factors and kept columns. */
type Added<Extra extends string> = { criterion?: string; order?: string } & { [Name in Extra]?: Untyped };

/** Each table as plain rows in `tables`, and as a DataFrame under its own name. */
export type Tabled<T extends Tables, Extra extends string = never> = {
  tables: { [Name in keyof T]: (RowOf<T[Name]> & Added<Extra>)[] };
} & { readonly [Name in keyof T]: DataFrame };

/** An experiment's outcome. `Extra` are the names of the columns that `grid`, `by`, `cluster` and `keep` add. */
export type Result<T extends Tables = { samples: typeof SAMPLES }, Extra extends string = never> = Omit<
  Summary,
  "tables"
> &
  Tabled<T, Extra>;

export type ScoreResult<Extra extends string = never> = Result<typeof SCORE_TABLES, Extra>;
export type VotesResult<Extra extends string = never> = Result<typeof VOTES_TABLES, Extra>;
export type PairwiseResult<Extra extends string = never> = Result<
  typeof PAIRWISE_TABLES,
  Extra | "system_a" | "system_b"
>;
export type CoverageResult<Extra extends string = never> = Result<typeof COVERAGE_TABLES, Extra>;
export type RepeatResult<Extra extends string = never> = Result<typeof REPEAT_TABLES, Extra>;
export type LoadResult = Result<typeof LOAD_TABLES>;

type EveryKind =
  | typeof SCORE_TABLES
  | typeof VOTES_TABLES
  | typeof PAIRWISE_TABLES
  | typeof COVERAGE_TABLES
  | typeof REPEAT_TABLES
  | typeof LOAD_TABLES;

type KeyOfAny<T> = T extends unknown ? keyof T : never;
type AtKey<T, Key> = T extends unknown ? (Key extends keyof T ? T[Key] : never) : never;
type OfOneType<T> = [string, number] extends [T, T] ? Untyped : T;
type Merged<T> = { [Key in KeyOfAny<T>]: OfOneType<AtKey<T, Key>> };
type AnyRow<C> = C extends Declarations ? RowOf<C> : never;

/** A result whose kind is known only when it runs, as from `history` or a study. It offers the tables and columns of all. */
export type AnyResult = Omit<Summary, "tables"> & {
  tables: { [Name in KeyOfAny<EveryKind>]: (Merged<AnyRow<AtKey<EveryKind, Name>>> & Added<never>)[] };
} & { readonly [Name in KeyOfAny<EveryKind>]: DataFrame };

/** The options whose values name further columns of the tables. */
export interface Naming<Kept extends string, Factor extends string = never> {
  grid?: { [Name in Factor]?: unknown };
  by?: Kept;
  cluster?: Kept;
  keep?: readonly Kept[];
}

/** The names, if the compiler knows them. Were any text a column, no typo would be caught. */
export type Known<Names extends string> = string extends Names ? never : Names;
