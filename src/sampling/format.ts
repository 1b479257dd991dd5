import { isRecord } from "../base/collections.js";
import type { Reply } from "../models/reply.js";
import type { ModelInfo } from "../plan/model-types.js";
import type { Definition, Request } from "../plan/types.js";

// The lines of the call log. docs/call-log.md describes them for users.

export const LOG_VERSION = 1;

/** Every line has a `type`, and an `id` under which a copy of it is known. */
export interface Line {
  type: string;
  id: string;
}

/** What tells one sample from another. */
export interface SampleKey {
  request: string;
  take: string;
  rep: number;
  concurrency?: number;
  ordinal?: number;
}

/** One call, and when it began. */
export interface Attempt extends Reply {
  id: string;
  at: string;
  latency_ms?: number;
  /** The limit that a time-out ran into. */
  timeout_s?: number;
  /** On a time-out that may have been an outage. It is data only if a `slow` line has its id. */
  unconfirmed?: true;
  batch?: string;
}

export interface RunLine extends Line, Definition {
  at: string;
  /** The version of llm-retest that wrote it, from 0.2.0 on. */
  release?: string;
  /** The id of its `items` or `edit` line. */
  items?: string;
  /** The options that shape the analysis, for `history`. */
  options: Record<string, unknown>;
}

export type ItemRow = Record<string, unknown>;

/** The rows from `from` up to but not including `to` of other logged items, each with the fields in `set` replaced. */
export interface Span {
  of: string;
  from: number;
  to: number;
  set?: ItemRow;
}

export interface LineTypes {
  request: Request;
  attempt: Attempt & SampleKey;
  run: Omit<RunLine, "type">;
  /** A run drew all its samples. Its id is the run's. */
  end: { id: string };
  items: { id: string; rows: ItemRow[] };
  /** Items that are put together from others. */
  edit: { id: string; spans: Span[] };
  check: { id: string; passed: boolean; output: string };
  /** A vector, or a call that failed. */
  embedding: { id: string; model: string; embedder?: string; vector?: number[]; error?: string };
  /** An embedding model. `inherits` says that the vectors which 0.1.0 logged under its name are its own. */
  embedder: { id: string; model: ModelInfo; inherits?: true };
  /** The server turned out to be up, so the time-out with this id was a slow answer. */
  slow: { id: string };
  /** A file was uploaded for the Batch API, then made a batch, then collected: a line for each step. */
  batch: {
    id: string;
    file: string;
    /** The name of the experiment that sent it. */
    name?: string;
    samples?: SampleKey[];
    at?: string;
    batch?: string;
    /** The provider said again and again that it has no such batch. */
    lost?: true;
    collected?: true;
  };
  /** A load level began. */
  level: { id: string; at: string; experiment: string; take: string; setup: string; level: number; attempt: number };
}

const OUTCOMES = new Set(["answered", "truncated", "refused", "timeout", "cached", "error", "cancelled"]);

/** Whether a parsed line has what its readers rely on. Types that we do not know pass. */
export function isSound(line: unknown): line is Line {
  if (!isRecord(line) || line.v !== LOG_VERSION || typeof line.type !== "string" || typeof line.id !== "string")
    return false;
  const hasText = (...keys: string[]) => keys.every((key) => typeof line[key] === "string");
  if (line.type === "run")
    return hasText("experiment", "take", "at") && Array.isArray(line.conditions) && isRecord(line.options);
  if (line.type === "items") return Array.isArray(line.rows);
  if (line.type === "edit") return Array.isArray(line.spans) && line.spans.every(isRecord);
  if (line.type !== "attempt") return true;
  return hasText("request", "take", "at", "text") && Number.isInteger(line.rep) && OUTCOMES.has(line.outcome as string);
}

/** Every line starts like this, and since quotes inside strings are escaped, no text can. */
export const LINE_START = /(?=\{"v":\d+,"type":")/;

export function formatLine(type: string, fields: object): string {
  return `${JSON.stringify({ v: LOG_VERSION, type, ...fields })}\n`;
}
