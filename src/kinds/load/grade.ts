import { stringify } from "safe-stable-stringify";
import { parseJson } from "../../answers/json.js";
import { stripThinking } from "../../answers/thinking.js";
import { isRecord } from "../../base/collections.js";
import { isFailure } from "../../evidence/status.js";
import type { Sample } from "../../evidence/types.js";
import type { JsonSchema } from "../../plan/json-schema.js";

export interface Grading {
  ignoreWhitespace?: boolean;
  ignoreOrder?: boolean;
}

export const FAILURES = [
  "wrong",
  "bad schema",
  "not JSON",
  "empty",
  "truncated",
  "refused",
  "timeout",
  "error",
] as const;

export type Grade = "pass" | (typeof FAILURES)[number];

function canonical(value: unknown, grading: Grading): unknown {
  if (typeof value === "string") return grading.ignoreWhitespace ? value.replace(/\s+/g, "") : value;
  if (isRecord(value))
    return Object.fromEntries(Object.entries(value).map(([key, child]) => [key, canonical(child, grading)]));
  if (!Array.isArray(value)) return value;
  const children = value.map((child) => canonical(child, grading));
  return grading.ignoreOrder ? children.map((child) => stringify(child)).sort() : children;
}

/** By code alone and with no partial credit: the answer parses, fits the schema, and matches the truth. */
export function grade(
  { status, text }: Pick<Sample, "status" | "text">,
  gold: unknown,
  grading: Grading,
  schema?: Pick<JsonSchema, "problem">,
): Grade {
  if (isFailure(status)) return status === "timeout" ? status : "error";
  if (status === "refused") return status;
  const answer = stripThinking(text ?? "").trim();
  if (!answer) return "empty";
  if (status === "truncated") return status;
  const value = schema ? parseJson(answer) : answer;
  if (value === undefined) return "not JSON";
  if (schema?.problem(value)) return "bad schema";
  return stringify(canonical(value, grading)) === stringify(canonical(gold, grading)) ? "pass" : "wrong";
}
