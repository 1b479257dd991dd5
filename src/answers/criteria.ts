import { obtain } from "../base/collections.js";
import { agreed } from "./evidence.js";
import { parseJson } from "./json.js";
import { ends } from "./plain.js";
import { membersOf, records } from "./records.js";
import { type NamedPart, nameKey, sectionFinder } from "./sections.js";
import { stripThinking } from "./thinking.js";

type Value = string | number;

export interface NamedReader {
  name: string;
  /** Reads the criterion's own part of an answer. */
  read(text: string): Value | null;
}

/** `clarity_score` and `Clarity (1-5)` are keys for the criterion `clarity`. */
const KEY_SUFFIX = /[ _-]?(?:score|rating|grade|label|verdict)$| ?\([^()]*\)$/i;
/** A line of at most three words states a value. Longer ones discuss the criterion. */
const isTerse = (line: string) => line.length <= 40 && /^\S+(?: \S+){0,2}$/.test(line);

/**
 * Makes a reader that finds each criterion's part of an answer, and gives the values read from those parts by name.
 * A criterion that is missing, unreadable or given two values is left out.
 */
export function criteriaReader(criteria: readonly NamedReader[]): (text: string) => Map<string, Value> {
  const byKey = new Map(criteria.map((criterion) => [nameKey(criterion.name), criterion]));
  const named = (name: string) => byKey.get(nameKey(name)) ?? byKey.get(nameKey(name.replace(KEY_SUFFIX, "")));
  const sectionsIn = sectionFinder(criteria.map(({ name }) => name));

  return (text) => {
    const answer = stripThinking(text).trim();
    const keyed = keyedParts(records(answer), named);
    const prose =
      keyed.size < criteria.length && parseJson(answer) === undefined ? sectionsIn(ends(answer)) : undefined;
    const values = new Map<string, Value>();
    for (const criterion of criteria) {
      const parts = keyed.get(criterion);
      const value = parts ? readKeyed(parts, criterion) : readSections(prose?.get(criterion.name) ?? [], criterion);
      if (value !== null) values.set(criterion.name, value);
    }
    return values;
  };
}

/** What stands under a criterion's name, as in `{"clarity": 4}`, or beside it, as in `{"name": "clarity", "score": 4}`. */
function keyedParts(roots: unknown[], named: (name: string) => NamedReader | undefined): Map<NamedReader, string[]> {
  const parts = new Map<NamedReader, string[]>();
  const add = (criterion: NamedReader, part: unknown) =>
    obtain(parts, criterion, () => []).push(typeof part === "string" ? part : JSON.stringify(part));

  function visit(node: unknown): void {
    const entries = membersOf(node);
    const owned = Array.isArray(node) ? [] : entries.filter(([key]) => named(key));
    for (const [key, value] of owned) add(named(key)!, value);
    const titles = owned.length > 0 ? [] : entries.filter(([, value]) => typeof value === "string" && named(value));
    if (titles.length === 1)
      add(named(String(titles[0]![1]))!, Object.fromEntries(entries.filter((entry) => entry !== titles[0])));
    else for (const [key, value] of entries) if (Array.isArray(node) || !named(key)) visit(value);
  }
  roots.forEach(visit);
  return parts;
}

function readKeyed(parts: string[], { read }: NamedReader): Value | null {
  return settle(parts.filter(isTerse).map((part) => read(part))) ?? settle(parts.map((part) => read(part)));
}

/** Judges often discuss each criterion and then list the values, so the list is believed first. */
function readSections(sections: NamedPart[], { read }: NamedReader): Value | null {
  const valueIn = ({ line, body, scale }: NamedPart) =>
    read(line + scale) ?? (body === line ? null : read(body + scale));
  const stated = sections.filter(({ line }) => isTerse(line)).map(valueIn);
  if (stated.length === 0) return settle(sections.map(valueIn));
  return stated.at(-1) === null ? null : settle(stated);
}

/** The one value among the parts that give any. */
function settle(values: (Value | null)[]): Value | null {
  return agreed(values.filter((value) => value !== null));
}
