import { type Format, keepsFormat } from "../answers/format.js";
import { stripThinking } from "../answers/thinking.js";
import { obtain } from "../base/collections.js";
import { messageOf } from "../base/errors.js";
import { isAnswer, isFailure } from "../evidence/status.js";
import type { Evidence, Sample } from "../evidence/types.js";
import type { ToolCall } from "../models/reply.js";
import { statelessFlags } from "../plan/option-parts.js";
import type { SharedOptions } from "../plan/options.js";
import type { Value } from "../report/types.js";

/** What an answer says: undefined if it cannot be read, and null for free text, which has no one value. */
export type Reader = (text: string) => Value | undefined;

export const freeText: Reader = (text) => (stripThinking(text).trim() ? null : undefined);

/** The user's own `read`, if there is one. What it extracts still has to be a value that `convert` accepts. */
export function withOwnReader(read: SharedOptions["read"], convert: Reader): Reader {
  if (read === undefined) return convert;
  const expression =
    typeof read === "function" ? undefined : new RegExp(read, typeof read === "string" ? "" : statelessFlags(read));
  return (text) => {
    const answer = stripThinking(text).trim();
    const match = expression?.exec(answer);
    const extracted =
      typeof read === "function"
        ? read(answer)
        : match && (match.slice(1).find((group) => group !== undefined) ?? match[0]);
    if (extracted === null || extracted === undefined || Number.isNaN(extracted)) return undefined;
    return convert(typeof extracted === "object" ? JSON.stringify(extracted) : String(extracted));
  };
}

export function toFormat(option: string | RegExp): Format {
  if (option instanceof RegExp) return { pattern: option.source, flags: statelessFlags(option) };
  return option === "bare" || option === "json" || option === "free" ? option : { pattern: option };
}

/** The text to read a value from: the answer, or where there is none, the arguments of its tool calls. */
export function answerIn(text: string, calls: readonly ToolCall[] | undefined): string {
  return calls && !text.trim() ? calls.map((call) => call.arguments).join("\n") : text;
}

type Reading = Pick<Sample, "status" | "value" | "compliant">;

/** Reads samples, each distinct text once. `problems` collects what a user's reader threw. */
export function sampleReader(
  evidence: Pick<Evidence, "conditions">,
  reader: Reader,
  problems: string[] = [],
): (sample: Sample) => Reading {
  const formats = new Map(
    evidence.conditions.map(({ name, format }) => [name, { format, known: new Map<string, Reading>() }]),
  );

  function read(text: string, format: Format): Reading {
    if (!text.trim()) return { status: "empty", value: null, compliant: false };
    let value: Value | undefined;
    try {
      value = reader(text);
    } catch (error) {
      problems.push(messageOf(error));
    }
    const compliant = keepsFormat(text, format, typeof value === "boolean" ? String(value) : (value ?? null));
    return { status: value === undefined ? "unparsed" : "ok", value: value ?? null, compliant };
  }

  return (sample) => {
    if (!isAnswer(sample.status))
      return { status: sample.status, value: null, compliant: isFailure(sample.status) ? null : false };
    const { format, known } = formats.get(sample.condition)!;
    return obtain(
      known,
      answerIn(sample.text ?? "", sample.tool_calls === null ? undefined : JSON.parse(sample.tool_calls)),
      (text) => read(text, format),
    );
  };
}

/** A `reread` for a kind whose values come from a built-in reader. It runs no pattern from the page. */
export function rereadWith(evidence: Evidence, reader: Reader): (sample: Sample) => Partial<Sample> {
  const read = sampleReader({ conditions: evidence.conditions.map(({ name }) => ({ name, format: "free" })) }, reader);
  return (sample) => {
    const { status, value } = read(sample);
    return { status, value };
  };
}
