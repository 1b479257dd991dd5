// A letter names an option only now and then. More often it is a variable, a unit or the mark of a list's entry.
import { all, any, followedBy, pattern, precededBy, type Sign } from "./context.js";
import { CANDIDATE, OPEN } from "./signs.js";

export const isLetter: Sign = ({ text, start, end }) => end - start === 1 && /[a-z]/i.test(text[start]!);

export const isNumeral: Sign = ({ text, start, end }) => /^\d+$/.test(text.slice(start, end));

const OPERATOR = pattern`[=≡≈≠≤≥∝∈∧∨⊃∩∪×·÷^+*→↔⇒]|\\(?:cap|cup|times|cdot|to|land|lor|equiv)\b`;

/** The letter is part of a formula, as in `A = w * h`, `C(6, 2)`, `I₂` or `20 °C`, or is the numeral in `(i) First`. */
export const symbol = any(
  followedBy(pattern`(?<=\(i)\),? \S`, ""),
  followedBy(
    pattern`[(\[{^²³¹⁰-₟′]|'\(|(?<=I)(?:,| and) I[IV]| ?${OPERATOR} ?[^\s*]|/\d| [-/<>] (?:\d{1,9}(?:\.\d{1,9})?|[a-z])(?: ?[=).]|$)`,
  ),
  precededBy(
    pattern`[\\°]|[a-z]\((?=.[,)])(?<!${CANDIDATE}\(|\bis\(|answer\()|\S ?${OPERATOR} ?(?<!(?:answer|verdict|label|choice|grade) ?[=→⇒] ?)|\d `,
  ),
);

const SHORT = 40;

/** The letter or numeral is called an option, is a capital in brackets, or is nearly all that the answer says. */
export const namesOption = any(
  precededBy(pattern`${CANDIDATE}${OPEN}`),
  precededBy(pattern`\((?=[A-Z]\))`, ""),
  all(
    ({ text }) => text.length <= SHORT,
    precededBy(
      pattern`(?:^(?:\d{1,3}[.)] )?|: |\b(?:it|that|this)(?: is|'s| must be) |\b(?:probably|likely|definitely|think) |[^\0-\x7f] ?)${OPEN}`,
    ),
  ),
);

const ENTRY =
  /(?<=(?:^|\n)(?:[-*] )?\(?)([A-Za-z]|ii|II|\d{1,2})(?=[.):] )|(?<=(?<!output|response|option|assistant) \()([a-z]|ii)(?=\) )/gi;

/** Makes a sign for the marks of a text's lists: those that count on from the mark before, or up to the one after. */
export function listMarkers(text: string): Sign {
  const marks = Array.from(text.matchAll(ENTRY)).filter(({ 2: inline }) => inline === inline?.toLowerCase());
  const starts = new Set<number>();
  marks.forEach((mark, i) => {
    const next = marks[i + 1];
    if (next && follows(mark[0], next[0])) starts.add(mark.index).add(next.index);
  });
  return ({ start }) => starts.has(start);
}

function follows(mark: string, next: string): boolean {
  if (/\d/.test(mark)) return Number(next) === Number(mark) + 1;
  return /^ii$/i.test(next) ? /^i$/i.test(mark) : next.charCodeAt(0) === mark.charCodeAt(0) + 1;
}
