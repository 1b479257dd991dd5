import { distance } from "fastest-levenshtein";
import { InputError } from "../base/errors.js";
import { requireModule } from "../base/package.js";

// A schema may hold keywords of its own, which validators ignore. But a misspelt `required` would pass everything.

/** Words of OpenAPI, Pydantic and other drafts that are close to a standard one, and no slip. */
const NO_SLIP =
  /^(?:x-.*|examples?|\$?id|\$defs|\$(?:dynamicA|a)nchor|enumNames|uuid\d|name-email|iri(?:-reference)?|idn-.*)$/;
const LATER_KEYWORDS =
  /^(?:prefixItems|unevaluated(?:Items|Properties)|dependent(?:Required|Schemas)|m(?:in|ax)Contains)$/;

const bare = (word: string) => word.toLowerCase().replace(/[_-]/g, "");
const letters = (word: string) => [...word].sort().join("");

/** The known word that `word` is a slip for: a letter or two off, two letters swapped, or cut short as `min` is. */
function meant(word: string, known: readonly string[]): string | undefined {
  if (known.includes(word) || NO_SLIP.test(word)) return undefined;
  const typed = bare(word);
  const off = (other: string) => (letters(typed) === letters(bare(other)) ? 0 : distance(typed, bare(other)));
  return (
    known.toSorted((a, b) => off(a) - off(b)).find((other) => off(other) <= (typed.length > 5 ? 2 : 1)) ??
    known.find((other) => typed.length >= 3 && bare(other).startsWith(typed))
  );
}

export function checkSpelling(schema: Record<string, unknown>, keywords: string[], formats: string[]): void {
  const traverse = requireModule("json-schema-traverse") as typeof import("json-schema-traverse");
  traverse(schema, (part: Record<string, unknown>, pointer: string) => {
    const refuse = (problem: string) => {
      throw new InputError(`is not a valid JSON Schema: at #${pointer}, ${problem}`);
    };
    for (const key of Object.keys(part).filter((key) => !keywords.includes(key))) {
      if (LATER_KEYWORDS.test(key)) refuse(`"${key}" belongs to a later draft than $schema names. Remove $schema.`);
      const keyword = meant(key, keywords);
      if (keyword) refuse(`"${key}" is an unknown keyword. Did you mean "${keyword}"?`);
    }
    const format = typeof part.format === "string" && meant(part.format, formats);
    if (format) refuse(`"${part.format}" is an unknown format. Did you mean "${format}"?`);
  });
  const keys = Object.keys(schema);
  if (keys.length > 0 && !keys.some((key) => keywords.includes(key)))
    throw new InputError(`is not a valid JSON Schema: "${keys[0]}" is an unknown keyword, so any answer would fit.`);
}
