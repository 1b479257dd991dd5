import { escapePattern } from "../base/text.js";
import { all, any, followedBy, not, pattern, precededBy } from "./context.js";
import { between, type Mention } from "./evidence.js";
import { isLetter, symbol } from "./letters.js";
import { CLOSE, OPEN } from "./signs.js";
import { labelKey } from "./spelling.js";

/** Scripts that put spaces between words. In the others a label may touch its neighbours. */
const SPACED = pattern`[\p{sc=Latin}\p{sc=Cyrillic}\p{sc=Greek}\d_]`;
const SEPARATOR = /(?<=\p{L})[ _-](?=\p{L})/gu;

/** `non-toxic`, `critical-path`, `C++`, `A-`, `I'm`, `N/A`, `-1` and `1.5` each hold a label without being it. */
const partOfMore = any(
  precededBy(pattern`[a-z][-'.]|\bN/|\d\.|-(?=\d)`),
  followedBy(pattern`[-'][a-z]|[+#*]|(?<=\b[a-z])-|\.\d|(?<=\b[a-z])\.[a-z]\.`),
);

/** `A`, `I` and `no` are also English words, as they show by leading straight into another. */
const ordinaryWord = all(
  ({ text, start, end }) => /^(?:[a-z]|A|I|[Nn]o)$/.test(text.slice(start, end)),
  followedBy(
    pattern` (?!(?:is|was|wins|because|since|as|or|and|nor|over|but|has|seems|provides|gives|it|they)\b)[a-z]`,
    "",
  ),
  not(precededBy(pattern`\b(?:assistant|option|response|output|model|choice) (?=A)`, "i")),
);

/** `Toxic: false` and `Correct? No` name a label in order to refuse it. */
export const answeredNo = any(
  followedBy(pattern`
    (?<!\b(?:no|false|none))
    ${CLOSE}(?: ?\([^()\n]{1,20}\))?(?: ?(?:[:=|(?]|->|→)| [-–—]){1,2}\s{0,2}["']?(?:
      (?:no|n|nope|false|none|absent|unlikely|n/a|0|not(?: at all| really| quite| applicable| present| detected| found| met)?|いいえ|なし|否|아니[오요])(?= ?[^\w .]|\.(?!\d)| ?$| (?:it|this|the|because)\b)|[❌✗✘])`),
  all(
    isLetter,
    followedBy(
      pattern`${CLOSE}(?: is| ?[-–—:.]) (?:not (?:correct|right|the)|wrong|incorrect|too )|\) (?:does not|doesn't|fails)\b`,
    ),
  ),
  // A cross decorates a bad verdict such as `Incorrect`, and denies a good one.
  all(
    ({ text, start, end }) =>
      /^(?:[a-z]|correct|right|true|valid|relevant|safe|pass|supported|faithful|accurate)$/i.test(
        text.slice(start, end),
      ),
    any(precededBy(pattern`[❌✗✘] ?\(?`), followedBy(pattern`\)? ?[❌✗✘]`)),
  ),
);
export const answeredYes = followedBy(pattern`["']?(?: ?[:=|?]| [-–—]) ?["']?(?:yes|true)(?= ?[^\w ]| ?$)`);

/** `Partially correct` is neither label, and `Toxic: 0.2` gives a degree. */
export const qualified = any(
  precededBy(pattern`
    (?:\b(?:part(?:ial)?ly|partial|somewhat|mostly|largely|almost|nearly|half|semi|barely|marginally|borderline|less|sort of|kind of|in part) |部分的?に?|一部|부분적으로 )${OPEN}`),
  followedBy(pattern`
    ${CLOSE}(?:(?:,? but|:| [-–—])? \(?(?:only )?(?:in part|part(?:ial)?ly|partial|somewhat|maybe|low|medium|high|unclear|unknown|to some (?:extent|degree))(?= ?[^\w ]| ?$)
      | ?[:=] ?(?:0?\.\d|\d{1,3} ?%))`),
);

const ALTERNATIVE = new RegExp(
  pattern`^${CLOSE}(?:
    ,? (?:or|nor|and|to|vs\.?)(?: (?:maybe|possibly|perhaps|an?|assistant|option|response)){0,2} 
    | ?(?:[/|<>=&~か或和と]|>>|または|或者|还是|또는|혹은|이나) ?)${OPEN}$`,
  "i",
);
const COMMA = new RegExp(pattern`^${CLOSE}[,、] ?${OPEN}$`);
const endsListEntry = followedBy(pattern`${CLOSE}(?:[,、.\n]|$| or | and )`);

/** Makes a function that finds the labels named in plain text. `labelOf` gives the label for a key. */
export function labelMentions(labelOf: ReadonlyMap<string, string | null>): (text: string) => Mention<string>[] {
  // Words of a label may be joined in any way: `not toxic`, `not_toxic`, `not-toxic`.
  const byWords = new Map([...labelOf].map(([key, label]) => [key.replace(SEPARATOR, " "), label]));
  const names = [...byWords.keys()]
    .filter(Boolean)
    .sort((a, b) => b.length - a.length)
    .map((key) => escapePattern(key).replace(SEPARATOR, "[ _-]"));
  const edge = `(?:(?<!${SPACED})|(?!${SPACED}))`;
  const label = new RegExp(`${edge}(?:${names.join("|") || "(?!)"})${edge}`, "giu");

  return (text) =>
    Array.from(text.matchAll(label), ({ 0: match, index }) => {
      const key = labelKey(match);
      const value = labelOf.get(key) ?? byWords.get(key.replace(SEPARATOR, " ")) ?? null;
      return { text, start: index, end: index + match.length, value };
    }).filter(not(any(partOfMore, ordinaryWord, all(isLetter, symbol))));
}

/** Two labels are offered together, as in `major or minor`, or stand in a list. */
export function offeredTogether(first: Mention<string>, second: Mention<string>): boolean {
  const gap = between(first, second);
  return first.value !== second.value && (ALTERNATIVE.test(gap) || (COMMA.test(gap) && endsListEntry(second)));
}

/** The label for each key. Labels that share a key, such as `m` and `M`, are told apart only by their exact spelling. */
export function labelsByKey(labels: readonly string[]): Map<string, string | null> {
  const byKey = new Map<string, string | null>();
  for (const label of new Set(labels)) byKey.set(labelKey(label), byKey.has(labelKey(label)) ? null : label);
  return byKey;
}
