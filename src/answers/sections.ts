import { obtain } from "../base/collections.js";
import { escapePattern } from "../base/text.js";
import { all, any, followedBy, pattern, precededBy, type TextPlace } from "./context.js";
import { prose } from "./plain.js";
import { embeddedObjects, rewriteObjects } from "./records.js";

/** What a text says under a name: the rest of the name's line, and all up to the next name or heading. */
export interface NamedPart {
  line: string;
  body: string;
  /** A line that restates the scale beside the name, as in `Clarity (1-10)`, to be read after the value; or "". */
  scale: string;
}

const SUFFIX = pattern`(?:[ _-]?(?:score|rating|grade|label|verdict))?`;
/** A bracket that holds no value, such as the scale in `Clarity (1-5): 4`. */
const ASIDE = pattern`(?: ?\((?:[^()\n\d]{1,60}|[^()\n\d]{0,20}\d{1,3} ?(?:[-–%]|to )[^()\n]{0,20}|out of \d{1,3})\)(?= ?[:=|\n]))?`;
const MARK = pattern`(?:(?:#{1,6}|[-*•+>|]|\(?\d{1,2}[.)]|[a-z][.)]|\p{So}\ufe0f?) ){0,3}`;
const INTRO = pattern`(?:(?:score|rating) for |criterion(?: \d{1,2})?: )?["'[【]?`;
const NAME_END = pattern`[?.)"'\]】]{0,2}${SUFFIX}${ASIDE}`;

const opensLine = precededBy(pattern`(?:^|\n)${MARK}${INTRO}`, "iu");
const isHead = any(
  all(opensLine, followedBy(pattern`${NAME_END}(?: ?(?:[:=|(\n→]|->|$)| [-–—] | \[{0,2}-?\d)`)),
  all(
    precededBy(pattern`(?:[,;.|/:(、。] ?|\d |\band )${INTRO}`),
    followedBy(pattern`${NAME_END}(?: ?[:=]|(?: -| is)? \(?\d)`),
  ),
  all(precededBy("<"), followedBy(pattern`${SUFFIX}>`)),
);
const LEAD_IN = new RegExp(pattern`^${NAME_END}(?: ?(?:[:=|>→]|->)| [-–—] | is )?\s*`, "i");
const SCALE = /\((?:out of )?(\d{1,3}(?: ?(?:[-–]|to) ?\d{1,3})?)\)/;
/** What is left at the end of a section by the start of the next, or by a closing tag. */
const TAIL = new RegExp(pattern`(?:\n${MARK}${INTRO}|</[^<>]{1,80}>[\s\S]{0,40}|[,;|/、]? ?(?:and )?)$`, "iu");

/** The fields that a section may hold. Any other starts a section about something else. */
const OWN_FIELD =
  /^(?:my |the )?(?:score|rating|grade|label|verdict|answer|reason|explan|rationale|justif|feedback|comment|analysis|assess|evaluat|evidence|note|strength|weakness)/i;
const SUMMARY = /^(?:overall|total|final|average|mean|summary|in summary|conclusion)\b|^(?:総合|合計|종합|总)/i;
const TITLE = new RegExp(pattern`\n(${MARK})([^\n:]{1,60})(?=(:|\n|$))`, "giu");

/** The spelling under which `Tone & Style`, `tone_and_style` and `toneStyle` are one name. */
export function nameKey(name: string): string {
  return words(name).join("") || name;
}

function words(name: string): string[] {
  const found = name
    .slice(0, 400)
    .replace(/(?<=\p{Ll})(?=\p{Lu})/gu, " ")
    .toLowerCase()
    .match(/[\p{L}\p{M}\p{N}]+[+#]*/gu);
  return found?.filter((word) => word !== "and") ?? [];
}

/** Makes a function that lists the sections of a text under each of the names, however it spells them. */
export function sectionFinder(names: readonly string[]): (text: string) => Map<string, NamedPart[]> {
  const longestFirst = names.toSorted((a, b) => b.length - a.length);
  const spellings = longestFirst.map(
    (name) => words(name).map(escapePattern).join("(?:[^\\p{L}\\p{N}\\n]|and){0,5}") || escapePattern(name),
  );
  const anyName = new RegExp(spellings.map((spelling) => `(${spelling})`).join("|") || "(?!)", "giu");

  return (answer) => {
    // What JSON holds is read by its keys, and its strings are never prose.
    const text = prose(rewriteObjects(answer, embeddedObjects(answer), () => "\n"));
    const heads: (TextPlace & { name: string })[] = [];
    for (const match of text.matchAll(anyName)) {
      const place = { text, start: match.index, end: match.index + match[0].length };
      if (isHead(place)) heads.push({ ...place, name: longestFirst[match.indexOf(match[0], 1) - 1]! });
    }
    const fields = recurringTitles(text);
    const sections = new Map<string, NamedPart[]>();
    heads.forEach((head, i) => {
      obtain(sections, head.name, () => []).push(section(head, text.slice(head.end, heads[i + 1]?.start), fields));
    });
    return sections;
  };
}

function section({ text, start }: TextPlace, following: string, fields: Set<string>): NamedPart {
  const before = text.slice(Math.max(0, start - 20), start);
  const own = following.slice(0, endOfSection(following, shape(before.slice(before.lastIndexOf("\n") + 1)), fields));
  const body = own.replace(LEAD_IN, "").replace(TAIL, "").trim();
  const span = SCALE.exec(LEAD_IN.exec(own)![0])?.[1];
  return { line: body.split("\n", 1)[0]!.replace(/ ?\|$/, ""), body, scale: span ? `\nScale: ${span}` : "" };
}

/** A section ends at a summary, or at a title that is marked as its own title was, unless that is one of its `fields`. */
function endOfSection(following: string, ownShape: string, fields: Set<string>): number {
  for (const { 1: mark = "", 2: title = "", 3: end, index } of following.matchAll(TITLE)) {
    if (fields.has(title) || (end !== ":" && !/^[#\d]/.test(mark) && title.includes(" "))) continue;
    const sibling = shape(mark) === ownShape && (end === ":" || /^[#\d]/.test(mark)) && !OWN_FIELD.test(title);
    if (sibling || SUMMARY.test(title)) return index;
  }
  return following.length;
}

/** A summary title that comes more than once, such as `Final score`, is a field that each section has. */
function recurringTitles(text: string): Set<string> {
  const seen = new Set<string>();
  const titles = Array.from(text.matchAll(TITLE), (match) => match[2]!).filter((title) => SUMMARY.test(title));
  return new Set(titles.filter((title) => seen.has(title) || !seen.add(title)));
}

const shape = (mark: string) => mark.replace(/\d+/g, "0");
