import type { Format } from "../answers/format.js";
import { distinct } from "../base/collections.js";
import type { Condition, Params, Rubric, Way } from "../plan/types.js";
import type { Row, Value } from "../report/types.js";
import type { Answers } from "../stats/index.js";
import type { ChanceStage } from "./chances.js";
import type { RowOf } from "./columns.js";
import type { SAMPLES } from "./tables.js";

/** One row of the `samples` table. A kind may add columns of its own. */
export type Sample = RowOf<typeof SAMPLES> & Way["place"] & Row;

/** A condition. Answers recorded elsewhere bring only its name. */
export type ConditionFacts = Partial<Condition> & {
  name: string;
  format: Format;
  /** Those of `params` that the server is known to ignore. */
  ignores?: string[];
  /** Set where some of its figures come from token probabilities. */
  chances?: ChanceStage;
  /** Where the prompt was left out of a page, a name that is equal for conditions that ask the same. */
  asks?: string;
  /** In a comparison of versions, the rubric that this one gave each criterion, in their order. */
  rubrics?: (Rubric | null)[];
  /** Likewise, the criteria that it asked for in one answer, whether or not they are compared. */
  together?: string[];
};

/** What people say of an item. */
export interface Truth {
  gold?: unknown;
  /** One for each rater, null where that one left it blank. */
  ratings?: Value[];
  /** Set where there are raters, and yet gold is given and not their consensus. */
  goldGiven?: true;
}

export interface ItemFacts extends Truth {
  id: string;
  /** The truth on each criterion, in their order. */
  criteria?: Truth[];
  /** The columns that `by`, `cluster` and `keep` name. */
  columns?: Row;
  /** The fields that the prompts use, cut short where there is a great deal of text. */
  fields?: Record<string, string>;
}

/** One of the named values that an experiment reads. */
export interface Criterion<Settings = unknown> {
  name: string;
  /** Laid over the experiment's. */
  settings: Partial<Settings>;
  rubric?: Rubric;
}

export interface Criteria<Settings = unknown> {
  each: Criterion<Settings>[];
  /** Whether an answer holds one criterion, a value for each, or the names of those that apply. */
  form: "apart" | "together" | "set";
}

export type Limits = Record<string, { min?: number; max?: number }>;

/** A version, and the one that it is tested against. */
export interface VersionStep {
  baseline: string;
  version: string;
  /** Whether it ran on items that were picked from the baseline's, whose runs may be why they were picked. */
  picked?: boolean;
}

/** How the conditions of a comparison stand to each other. Pages of 0.1.0 have the first four fields only. */
export interface Versions {
  tried: number;
  /** For each condition, the number of the result that it came from. */
  sources: number[];
  /** The items whose text differs between the results. */
  edited: string[];
  /** Whether this is the fresh take that tests a chosen version. */
  confirming?: boolean;
  /** Whether that take is on items that no version was asked about. */
  unseen?: boolean;
  /** The latest edit last. Default: each version against the first. */
  steps?: VersionStep[];
  /** For each condition, the version that it must beat to be confirmed. Default: the first. */
  rivals?: string[];
  /** Versions that were stopped before their end. */
  unfinished?: string[];
  /** Versions that asked another model than the latest edit did. */
  otherModel?: string[];
  /** Results that are left out, as their answers are on another scale or catalogue. */
  leftOut?: string[];
  /** Criteria that are left out, as not every version has them. */
  unshared?: string[];
}

/** All that an analysis rests on. It is plain data, and travels inside pages and notebook outputs. */
export interface Evidence<Settings = unknown> {
  kind: string;
  name: string;
  title?: string;
  notes?: string;
  settings: Settings;
  /** Where there are any, each sample is one criterion's, and an answer that holds several is a sample of each. */
  criteria?: Criteria<Settings>;
  ways?: Way[];
  raters?: string[];
  /** Whether token probabilities were asked for. */
  probabilities?: boolean;
  /** Names of item columns. */
  cluster?: string;
  by?: string;
  /** The columns of the items and answers that the tables carry. */
  keep?: string[];
  against?: "baseline" | "all";
  conditions: ConditionFacts[];
  items: ItemFacts[];
  samples: Sample[];
  /** The ids of the items that `holdout` kept back. They are not among `items`. */
  heldOut?: string[];
  /** Samples that were planned and never drawn. */
  missing: number;
  /** Set for recorded answers whose format nobody named, so that no finding holds it against them. */
  formatAssumed?: boolean;
  /** Whether values came from the user's own `read`. */
  ownReader?: boolean;
  shuffle?: number;
  expect?: Limits;
  textLeftOut?: boolean;
  /** Present where the conditions are versions that `compare` brought together. */
  versions?: Versions;
}

/** One item under one condition. */
export interface Cell<V extends Value = Value> {
  item: string;
  condition: string;
  gold: unknown;
  facts: ItemFacts;
  samples: Sample[];
  /** The values of the readable samples. */
  values: V[];
  /** What the figures are computed from. */
  answers: Answers<V>;
}

/** The settings under which one criterion is read and analysed. */
export const settingsOf = <Settings>(settings: Settings, criterion?: Criterion<Settings>): Settings =>
  criterion ? { ...settings, ...criterion.settings } : settings;

/** Each condition's level of every factor. One that `perturb` added has none. */
export function factorColumns(conditions: readonly ConditionFacts[]): Map<string, Row> {
  const names = distinct(conditions.flatMap(({ factors = {} }) => Object.keys(factors)));
  return new Map(
    conditions.map(({ name, factors }) => [
      name,
      Object.fromEntries(names.map((each) => [each, factors?.[each] ?? null])),
    ]),
  );
}

/** Whether the samples name more than one value in a column. An absent value is no change. */
export function varies(samples: readonly Sample[], column: string): boolean {
  const first = samples.find((sample) => sample[column] !== null)?.[column];
  return samples.some((sample) => sample[column] !== null && sample[column] !== first);
}

/** Gives each row about an item that item's kept columns, and each row about a condition its factors. */
export function carryColumns({ items, conditions, keep }: Evidence, ...tables: Row[][]): void {
  if (!keep && !conditions.some(({ factors }) => factors)) return;
  const columns = new Map(items.map(({ id, columns }) => [id, columns]));
  const factors = factorColumns(conditions);
  for (const rows of tables) {
    for (const row of rows)
      Object.assign(row, { ...factors.get(row.condition as string), ...columns.get(row.item as string), ...row });
  }
}

/** The calls that one run of an item takes for its orders: two for a pair. */
export const ordersIn = (samples: readonly Sample[]): number => (samples[0]?.order ? 2 : 1);

/** Whether a sample gave nothing to count. Where silence is an answer, an empty one has a value. */
export const isLost = ({ status, value }: Sample): boolean => status !== "ok" && value === null;

/** The request fields that took effect. */
export const paramsInEffect = ({ params, ignores = [] }: ConditionFacts): Params | undefined =>
  params && Object.fromEntries(Object.entries(params).filter(([name]) => !ignores.includes(name)));
