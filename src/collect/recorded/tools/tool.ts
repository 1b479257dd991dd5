import type * as z from "zod";
import { InputError } from "../../../base/errors.js";
import { validate } from "../../../plan/validate.js";

/** One answer, under the columns of our own `samples` table. Any others are there for `columns` and `by` to name. */
export interface ToolRow {
  [column: string]: unknown;
  text: unknown;
  status: string;
  /** The user's own variables or metadata, which become columns too. */
  extra?: Record<string, unknown> | null;
}

export interface ToolRows {
  file?: string;
  customId?: string;
  /** Takes what the user should know of the file, and that is no error. */
  notices: Set<string>;
}

/** Another tool, whose results can be read as answers. */
export interface Tool {
  /** Whether this is its whole document, or one of its lines. */
  wrote(record: Record<string, unknown>): boolean;
  /** Whether its items have no id, and are told apart by their `input`. */
  unnamed?: true;
  rows(records: Iterable<unknown>, reading: ToolRows): Iterable<ToolRow>;
}

/** `record` as `schema` reads it. `what` names it in an error. */
export function shaped<S extends z.ZodType>(schema: S, record: unknown, what: string): z.output<S> {
  try {
    return validate(schema, record);
  } catch (error) {
    throw error instanceof InputError
      ? new InputError(`${what} is not as that tool writes it: ${error.message}`)
      : error;
  }
}

/** A gold is one value, so a choice of several is left out. */
export function onlyTarget(targets: unknown[], { notices }: ToolRows): unknown {
  if (targets.length > 1) notices.add("Some items accept several targets. They are left without a gold.");
  return targets.length === 1 ? targets[0] : undefined;
}

let collator: Intl.Collator | undefined;

/** Puts `q2` before `q10`. */
export function byId(a: unknown, b: unknown): number {
  collator ??= new Intl.Collator("en", { numeric: true });
  return collator.compare(String(a), String(b));
}
