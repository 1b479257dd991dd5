import type { Format } from "../answers/format.js";
import type { Condition } from "../plan/types.js";
import type { Value } from "../report/types.js";
import type { Status } from "./status.js";

/** One row of the `samples` table. A kind may add columns of its own. */
export interface Sample {
  [column: string]: Value;
  item: string;
  condition: string;
  rep: number;
  status: Status;
  /** Null where it was left out of a page. */
  text: string | null;
  value: Value;
  compliant: boolean | null;
  tool_calls: string | null;
  error: string | null;
  served_model: string | null;
  fingerprint: string | null;
  provider: string | null;
  prompt_hash: string | null;
  recorded_at: string | null;
  latency_ms: number | null;
  input_tokens: number | null;
  output_tokens: number | null;
  cached_tokens: number | null;
  /** Calls made for this sample, and those that a gateway says it added. */
  attempts: number | null;
  gateway_retries: number | null;
  batch: boolean;
}

/** A condition. Answers recorded elsewhere bring only its name. */
export type ConditionFacts = Partial<Condition> & { name: string; format: Format };

export interface ItemFacts {
  id: string;
  gold?: unknown;
  /** The fields that the prompts use, cut short where there is a great deal of text. */
  fields?: Record<string, string>;
}

export type Limits = Record<string, { min?: number; max?: number }>;

/** All that an analysis rests on. It is plain data, and travels inside pages and notebook outputs. */
export interface Evidence<Settings = unknown> {
  kind: string;
  name: string;
  notes?: string;
  settings: Settings;
  conditions: ConditionFacts[];
  items: ItemFacts[];
  samples: Sample[];
  /** Samples that were planned and never drawn. */
  missing: number;
  /** Whether values came from the user's own `read`. */
  ownReader?: boolean;
  shuffle?: number;
  expect?: Limits;
  textLeftOut?: boolean;
  /** Present where the conditions are versions that `compare` brought together. */
  versions?: {
    tried: number;
    /** For each condition, the number of the result that it came from. */
    sources: number[];
    /** The items whose text differs between the results. */
    edited: string[];
    /** Whether this is the fresh take that tests a chosen version. */
    confirming?: boolean;
  };
}

/** One item under one condition. */
export interface Cell<V extends Value = Value> {
  item: string;
  condition: string;
  gold: unknown;
  samples: Sample[];
  /** The values of the readable samples. */
  values: V[];
}
