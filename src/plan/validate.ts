import type * as z from "zod";
import { distinct, isRecord } from "../base/collections.js";
import { InputError, type OptionPath } from "../base/errors.js";
import { LIMITS } from "../base/limits.js";
import { clip, list } from "../base/text.js";
import { suggest } from "./suggest.js";

type Issue = z.core.$ZodIssue;

const TYPE_NAMES: Record<string, string> = {
  string: "text",
  number: "a number",
  int: "a whole number",
  boolean: "true or false",
  array: "a list",
  tuple: "a list",
  object: "a map of options",
  record: "a map of names",
};

const REQUEST_FIELDS = ["temperature", "seed", "max_tokens", "max_completion_tokens", "top_p", "tools"];

/** `input` as `schema` reads it, or an InputError for the first thing wrong with it. */
export function validate<S extends z.ZodType>(schema: S, input: unknown): z.output<S> {
  const parsed = schema.safeParse(input, { reportInput: true, jitless: true, error: wording });
  if (parsed.success) return parsed.data;
  throw explain(parsed.error.issues, []);
}

/** Words an issue while the schema that raised it is at hand. */
function wording(issue: z.core.$ZodRawIssue): string | undefined {
  if (issue.code === "unrecognized_keys") {
    const key = issue.keys[0]!;
    if (REQUEST_FIELDS.includes(key)) return `unknown option. Request fields go under params: { ${key}: … }.`;
    if (key === "apiKey") return "keys stay out of options. Name an environment variable in apiKeyEnv.";
    if (key === "headers")
      return "headers stay out of options, since they hold keys. Name an environment variable for each in headersEnv.";
    return `unknown option. ${suggest(key, Object.keys((issue.inst as z.ZodObject).shape))}`;
  }
  if (issue.code === "invalid_type") {
    const type = TYPE_NAMES[issue.expected] ?? issue.expected;
    return issue.input === undefined ? `is missing. Give ${type}.` : `must be ${type}, not ${shown(issue.input)}.`;
  }
  if (issue.code === "invalid_value")
    return `cannot be ${shown(issue.input)}. ${suggest(String(issue.input), issue.values.map(String))}`;
  if (issue.code === "too_small" || issue.code === "too_big") {
    const bound = issue.code === "too_small" ? `at least ${issue.minimum}` : `at most ${issue.maximum}`;
    if (issue.origin === "string") return "must not be empty.";
    if (issue.origin === "array") return `must list ${bound}.`;
    return issue.inclusive === false ? `must be above ${issue.minimum}.` : `must be ${bound}.`;
  }
  return undefined;
}

function explain(issues: readonly Issue[], base: OptionPath): InputError {
  // A misspelt option also leaves the right one missing; the misspelling is the cause.
  const issue = issues.find(({ code }) => code === "unrecognized_keys") ?? issues[0]!;
  const path = [...base, ...(issue.path as OptionPath)];
  if (issue.code === "unrecognized_keys") return new InputError(issue.message, [...path, issue.keys[0]!]);
  if (issue.code !== "invalid_union") return new InputError(issue.message, path);

  const otherType = ([first]: Issue[]) =>
    first?.path.length === 0 && /invalid_type|invalid_value|custom/.test(first.code);
  const meant = issue.errors.find((branch) => !otherType(branch));
  if (meant) return explain(meant, path);
  const types = distinct(
    issue.errors.map(([first]) => (first?.code === "invalid_type" ? TYPE_NAMES[first.expected] : null)),
  );
  if (path.at(-1) === "model" && typeof issue.input === "function")
    return new InputError("takes a function as { name, call }.", path);
  const problem = issue.input === undefined ? "is missing" : `cannot be ${shown(issue.input)}`;
  return new InputError(`${problem}. Give ${list(types, 9, "or") || "one of the documented forms"}.`, path);
}

function shown(value: unknown): string {
  if (Array.isArray(value)) return "a list";
  if (isRecord(value)) return "a map";
  return typeof value === "string" ? `"${clip(value, 40)}"` : clip(String(value), 40);
}

/** Refuses data nested so deeply, or so circularly, that working on it would overflow the stack. */
export function checkNesting(value: unknown, what: string, depth = 0): void {
  if (typeof value !== "object" || value === null) return;
  if (depth >= LIMITS.nesting) throw new InputError(`${what} is nested more than ${LIMITS.nesting} levels deep.`);
  for (const child of Object.values(value)) checkNesting(child, what, depth + 1);
}
