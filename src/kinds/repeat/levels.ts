import { stringify } from "safe-stable-stringify";
import { parseJson } from "../../answers/json.js";
import { normalise, withLongNumbersQuoted } from "../../answers/normalise.js";
import { stripThinking } from "../../answers/thinking.js";
import { memoise } from "../../base/collections.js";
import { digest } from "../../base/hash.js";
import { isFailure } from "../../evidence/status.js";
import type { Sample } from "../../evidence/types.js";
import type { ToolCall } from "../../models/reply.js";

/** The levels of sameness, strictest first. A sample has a column for each: equal entries mean the same output. */
export const LEVELS = [
  { column: "exact", suffix: "", name: "exact text" },
  { column: "normalized", suffix: "_normalized", name: "normalised" },
  { column: "value", suffix: "_fields", name: "fields" },
  { column: "behaviour", suffix: "_behaviour", name: "behaviour" },
  { column: "meaning", suffix: "_meaning", name: "meaning" },
] as const;

export type Sameness = (typeof LEVELS)[number];

export interface RepeatSettings {
  /** The columns of the levels that were measured. */
  levels: Sameness["column"][];
  fields?: string[];
  /** Those of `fields` that no output had. */
  unseen?: string[];
  schema?: Record<string, unknown>;
  embedding?: { model: string; threshold: number };
}

const callsIn = ({ tool_calls }: Sample): ToolCall[] => (tool_calls ? JSON.parse(tool_calls) : []);

/**
 * What the model put out, without its thinking. A truncated answer counts, since leaving it out would hide a difference;
 * an empty one does not, since silence is no agreement.
 */
export function outputOf(sample: Sample, clean: (text: string) => string = (text) => text): string | null {
  if (isFailure(sample.status) || sample.text === null) return null;
  const parts = [stripThinking(sample.text)].filter((text) => text.trim()).map(clean);
  return [...parts, ...callsIn(sample).map((call) => `${call.name}(${clean(call.arguments)})`)].join("\n") || null;
}

/** The columns that follow from a sample's text. */
export function textColumns(): (sample: Sample) => Pick<Sample, "exact" | "normalized" | "chars"> {
  const key = memoise((output: string | null) => output && digest(output).slice(0, 12));
  const normalised = memoise(normalise);
  return (sample) => {
    const output = outputOf(sample);
    return {
      exact: key(output),
      normalized: output && key(outputOf(sample, normalised) ?? " "),
      chars: output?.length ?? null,
    };
  };
}

/** The JSON text that a sample gave: its tool calls' arguments if it made any, or else its answer. */
export function jsonTexts(sample: Sample): string[] {
  const calls = callsIn(sample);
  return calls.length > 0 ? calls.map((call) => call.arguments) : [stripThinking(sample.text ?? "")];
}

function at(value: unknown, [step, ...rest]: string[]): unknown {
  if (step === undefined || typeof value !== "object" || value === null) return step === undefined ? value : undefined;
  if (step !== "*") return Object.hasOwn(value, step) ? at((value as Record<string, unknown>)[step], rest) : undefined;
  const found = Object.values(value).map((child) => at(child, rest));
  return found.length > 0 && found.every((each) => each === undefined) ? undefined : found;
}

/** The chosen fields as one comparable text, or null if the sample has none of them. `seen` gains those that it has. */
export function pickFields(sample: Sample, fields: readonly string[], seen: Set<string>): string | null {
  const calls = callsIn(sample);
  const picks = jsonTexts(sample).map((text, i) => {
    const json = parseJson(withLongNumbersQuoted(text));
    const call = calls[i] && { name: calls[i].name, arguments: json };
    const picked = fields.flatMap((field) => {
      const path = field.split(/[.[\]]+/).filter(Boolean);
      const value = [at(json, path), at(call, path)].find((value) => value !== undefined);
      return value === undefined ? [] : [[field, value] as const];
    });
    for (const [field] of picked) seen.add(field);
    const chosen = picked.length > 0 ? Object.fromEntries(picked) : undefined;
    // The same arguments to another tool are another decision.
    return call ? { [call.name]: chosen ?? {} } : chosen;
  });
  return picks.some(Boolean) ? stringify(picks.length > 1 ? picks : picks[0])! : null;
}
