import { agreed } from "./evidence.js";
import { parseJson } from "./json.js";
import { ends } from "./plain.js";
import { embeddedObjects, rewriteObjects } from "./records.js";
import { stripThinking } from "./thinking.js";

/** How one kind of verdict is read. */
export interface Reading<T> {
  /** The name under which prose gives such a verdict, as in `Score: 7`. */
  name: string;
  /** The verdicts that JSON offers, each null if it is unusable. With `namedOnly`, none is taken for merely fitting. */
  fromJson(json: unknown, how: { namedOnly: boolean; cutShort: boolean }): (T | null)[];
  fromProse(text: string): T | null;
}

/** Before an object that is the whole answer, there is room for a line such as `Here is the JSON:`. */
const MAX_PREAMBLE = 80;

/**
 * The verdict of an answer, once its reasoning is removed. JSON is read by its keys and never as prose. An object
 * inside prose stands there for the field that it amounts to, and is weighed like any other.
 */
export function readVerdict<T>(text: string, { name, fromJson, fromProse }: Reading<T>): T | null {
  const whole = stripThinking(text).trim();
  const json = parseJson(whole);
  if (json !== undefined) return agreed(fromJson(json, { namedOnly: false, cutShort: false }));
  const answer = ends(whole);
  return fromProse(
    rewriteObjects(answer, embeddedObjects(answer), ({ start, end, value, cutShort }) => {
      const alone = start <= MAX_PREAMBLE && answer.length - end <= "\n```\n".length;
      const verdicts = fromJson(value, { namedOnly: !alone, cutShort });
      if (verdicts.length === 0) return cutShort ? `\nFinal ${name}: N/A` : "{}";
      return `{${name}: ${agreed(verdicts) ?? "N/A"}}\n`;
    }),
  );
}
