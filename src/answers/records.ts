// The parts of an answer that have keys: JSON as models really write it, and Markdown tables.
import { jsonrepair } from "jsonrepair";
import { objectSpans, parseBareJson, parseJson } from "./json.js";
import { plain } from "./plain.js";

/** Repair takes more than linear time, so longer broken objects are left unread. */
const MAX_REPAIRED = 20_000;

/** A JSON object in an answer. Its value is undefined if it is past repair. */
export interface Embedded {
  start: number;
  end: number;
  value: unknown;
  /** The answer ends inside the object. The member that was being written is left out, as `8` may be half of `85`. */
  cutShort: boolean;
}

/** The outermost objects in a text, with Python's spelling, trailing commas and the like forgiven. */
export function embeddedObjects(text: string): Embedded[] {
  return Array.from(objectSpans(text), ({ start, end, closed, lastComma }) => {
    const source = text.slice(start, closed || /"\s*:\s*"[^"]*"$/.test(text.slice(-200)) ? end : lastComma);
    return { start, end, value: parseBareJson(source) ?? repaired(source), cutShort: !closed };
  });
}

function repaired(source: string): unknown {
  try {
    return source.length <= MAX_REPAIRED ? parseBareJson(jsonrepair(source)) : undefined;
  } catch {
    return undefined;
  }
}

/** All that has keys in an answer: the JSON that it is, or else the objects and table rows that it holds. */
export function records(answer: string): unknown[] {
  const json = parseJson(answer);
  if (json !== undefined) return [json];
  return [...embeddedObjects(answer).flatMap(({ value }) => value ?? []), ...tableRows(answer)];
}

/** Each row of each Markdown table, keyed by the table's header. */
function* tableRows(text: string): Generator<Record<string, string>> {
  let header: string[] | undefined;
  let previous: string[] = [];
  for (const [line] of text.matchAll(/.+/g)) {
    const cells = line.includes("|")
      ? line
          .trim()
          .replace(/^\||\|$/g, "")
          .split("|")
          .map(plain)
      : [];
    if (cells.length === 0) header = undefined;
    else if (cells.every((cell) => /^:?-+:?$/.test(cell))) header = previous;
    else if (header) yield Object.fromEntries(cells.map((cell, i) => [header![i] ?? "", cell]));
    previous = cells;
  }
}

export function isNested(value: unknown): value is object {
  return typeof value === "object" && value !== null;
}
