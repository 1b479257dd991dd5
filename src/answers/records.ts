// The parts of an answer that have keys: JSON as models really write it, and Markdown tables.
import { jsonrepair } from "jsonrepair";
import { objectSpans, parseBareJson, parseJson } from "./json.js";
import { ends, plain } from "./plain.js";

/** Repair takes more than linear time, so longer broken objects are left unread. */
const MAX_REPAIRED = 20_000;
/** A stray quotation mark hides the closing brace of an object that is whole. */
const ENDS_CLOSED = /\}\s*(?:```)?$/;

/** A JSON object in an answer. */
export interface Embedded {
  start: number;
  end: number;
  value: unknown;
  /** The answer ends inside the object. The member that was being written is left out, as `8` may be half of `85`. */
  cutShort: boolean;
}

/** The outermost objects in a text, with Python's spelling, trailing commas and the like forgiven. */
export function embeddedObjects(text: string): Embedded[] {
  return Array.from(objectSpans(text)).flatMap(({ start, end, closed, lastComma }): Embedded | [] => {
    const source = text.slice(start, end);
    const cutShort =
      !closed && !(ENDS_CLOSED.test(source.slice(-10)) && source.split("{").length === source.split("}").length);
    // A stray `{"` in a sentence opens nothing.
    if (cutShort && (/\n\n|```/.test(source) || /\w $/.test(text.slice(Math.max(0, start - 2), start)))) return [];
    const whole = cutShort && !/"\s*:\s*"[^"]*"$/.test(source.slice(-200)) ? text.slice(start, lastComma) : source;
    const value = parseBareJson(whole) ?? repaired(whole) ?? (cutShort ? {} : undefined);
    return value === undefined ? [] : { start, end, value, cutShort };
  });
}

/** The text with each of its objects replaced. */
export function rewriteObjects(text: string, objects: Embedded[], rewrite: (object: Embedded) => string): string {
  const upTo = objects.map((object, i) => text.slice(objects[i - 1]?.end, object.start) + rewrite(object));
  return upTo.join("") + text.slice(objects.at(-1)?.end);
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
  const text = ends(answer);
  return [...embeddedObjects(text).map(({ value }) => value), ...tableRows(text)];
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

/** A list or object with more members than this is data, and no verdict is looked for in it. */
const MAX_MEMBERS = 1000;

/** The members of a list or an object. */
export function membersOf(value: unknown): [key: string, value: unknown][] {
  if (!isNested(value)) return [];
  return (Array.isArray(value) ? value : Object.keys(value)).length > MAX_MEMBERS ? [] : Object.entries(value);
}

export function isNested(value: unknown): value is object {
  return typeof value === "object" && value !== null;
}
