import type { Model, ModelInfo } from "./model-types.js";

export interface Message {
  role: "system" | "developer" | "user" | "assistant";
  content: string;
}

export type Params = Record<string, unknown>;

export interface Band {
  min: number;
  max: number;
  label: string;
  description?: string;
}

export interface Rubric {
  name?: string;
  instructions?: string;
  /** Empty for a rubric of plain text. */
  bands: Band[];
}

export interface Item {
  id: string;
  gold: unknown;
  /** Every column, under its folded name. */
  fields: Map<string, unknown>;
  /** Which of its ways this is, where an item is asked in several. */
  way?: Way["place"];
}

/** An item as the user's own functions get it. */
export const itemRecord = ({ id, fields }: Item): Record<string, unknown> => ({ ...Object.fromEntries(fields), id });

/** One of the ways in which every cell is asked, such as one criterion or one order of a pair. */
export interface Way {
  /** The columns that tell its samples from those of the other ways. */
  place: { criterion?: string; order?: string };
  /** Template fields that it fills: with a text, or from another column of the item. */
  fills: Record<string, string | { column: string }>;
}

/** One way of asking, fully resolved: what the log's run line and the report hold. */
export interface Condition {
  name: string;
  label?: string;
  /** Its level of each factor of a grid. */
  factors?: Factors;
  model: ModelInfo;
  /** Templates. */
  messages: Message[];
  rubric: Rubric | null;
  params: Params;
  take: string;
  concurrency?: number;
  /** Sample `rep` is drawn with the seed `seedPerRep + rep`. */
  seedPerRep?: number;
  /** Set on the conditions that `perturb` adds. */
  perturbation?: string;
  /** Set where the condition names its own take: `past` if that is an earlier one, which is never drawn on. */
  ownTake?: "open" | "past";
}

export interface Request {
  id: string;
  endpoint: string;
  model: string;
  version?: string;
  messages: Message[];
  params: Params;
}

export interface PlannedCell {
  item: Item;
  condition: Condition;
  model: Model;
  promptHash: string;
  /** Tells apart the cells of one experiment that render the same request. */
  ordinal: number;
  request(rep: number): Request;
}

/** An experiment's resolved definition: all that is needed to find its samples in the log again. */
export interface Definition {
  /** What ties the versions of an experiment together: its name, if it has one. */
  experiment: string;
  name: string;
  kind: string;
  take: string;
  conditions: Condition[];
}

/** A condition's level of each factor. */
export type Factors = Record<string, string | number>;
