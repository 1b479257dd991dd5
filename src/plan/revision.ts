import type { Node } from "yaml";
import { requireModule } from "../base/package.js";
import { clip, fold, printable } from "../base/text.js";
import type { Rubric } from "./types.js";

// A model's changes to a rubric. It rewrites texts and never the bands' ends, so whatever it says, the rubric stays valid.

const HEADING = " Proposed by a model. Check each change, then run it as one more version.";

/** What can be rewritten: the instructions, and each band's description. */
export const partsOf = ({ bands }: Rubric): string[] => ["instructions", ...bands.map(({ label }) => label)];

/** The place among the parts that a model means. It may name a band as the rubric's text does, such as "0-19 (Poor)". */
function placeOf({ bands }: Rubric, part: unknown): number {
  const spellings = bands.map(({ min, max, label }) => {
    const span = min === max ? `${min}` : `${min}-${max}`;
    return [label, span, `${span} (${label})`, `band ${label}`];
  });
  return [["instructions"], ...spellings].findIndex((names) => names.map(fold).includes(fold(String(part))));
}

/** The revised rubric with each reason as a comment, or undefined if nothing in it would change. */
export function revisionYaml(rubric: Rubric, changes: readonly Record<string, unknown>[]): string | undefined {
  const yaml = requireModule("yaml") as typeof import("yaml");
  const { name, instructions, bands } = rubric;
  const texts = [instructions, ...bands.map(({ description }) => description)];
  const comments = new Map<number, string>();
  for (const { part, reason, text } of changes) {
    const place = placeOf(rubric, part);
    // A small model copies the example's dots.
    if (place < 0 || comments.has(place) || typeof text !== "string" || !/\p{L}/u.test(text)) continue;
    if (text.trim() === texts[place]) continue;
    const why = typeof reason === "string" && /\p{L}/u.test(reason) ? reason : "The model gave no reason.";
    const lines = [`Why: ${why}`, ...(texts[place] ? [`Was: ${texts[place]}`] : [])];
    comments.set(place, lines.map((line) => ` ${printable(clip(line, 400))}`).join("\n"));
    texts[place] = printable(text.trim());
  }
  if (comments.size === 0) return undefined;

  const revised = bands.map(({ min, max, label }, i) => ({ min, max, label, description: texts[i + 1] }));
  const document = new yaml.Document({ name, instructions: texts[0], bands: bands.length > 0 ? revised : undefined });
  document.commentBefore = HEADING;
  const pairs = (document.contents as import("yaml").YAMLMap<Node>).items;
  for (const [place, comment] of comments) {
    const node =
      place === 0 ? pairs.find(({ key }) => String(key) === "instructions")!.key : document.getIn(["bands", place - 1]);
    (node as Node).commentBefore = comment;
  }
  return document.toString({ lineWidth: 0 });
}
