import { all, any, pattern, precededBy } from "./context.js";
import { emptyDeclarations } from "./declarations.js";
import { agreed, claims, type Mention, type Tier, weigh } from "./evidence.js";
import { withoutOuterFence } from "./fences.js";
import { verdictFields } from "./fields.js";
import { parseJson } from "./json.js";
import { ends, plain, withoutTypesetting } from "./plain.js";
import { embeddedObjects } from "./records.js";
import { ANSWER_NAMES, boxed, COLON, COPULA, concluding, marked, namedBy } from "./signs.js";
import { labelKey, undecorated } from "./spelling.js";
import { asserted } from "./stance.js";
import { stripThinking } from "./thinking.js";

const MAX_LENGTH = 200;
const MAX_WORDS = 6;
/** One word or number, which needs no further reading. */
const BARE = /^(?:[A-Za-z]{1,40}|-?\d{1,200}(?:\.\d{1,200})?)$/;

/** Each alternative captures a value. Those after a name are looked at, not consumed, as they may hold a marker. */
const CANDIDATE = new RegExp(
  pattern`
    \\boxed\{((?:[^{}]|\{(?:[^{}]|\{(?:[^{}]|\{[^{}]{0,40}\}){0,60}\}){0,100}\}){1,${MAX_LENGTH}})\}
    |\[\[([^[\]\n]{1,${MAX_LENGTH}})\]\]
    |(?<!#)#### ?(-?[$]?\d[^\s]{0,40}(?= ?$|\n)|[^\s]{1,40}$)
    |<(?:final_)?answer>\s{0,2}([^<]{1,${MAX_LENGTH}})(?=</)
    |(?:${ANSWER_NAMES}(?!")(?:${COLON}|(?: would| must| should)? ?${COPULA}|\n{1,2})|\[result\]:? )
      (?=([^\n]{1,${MAX_LENGTH}}?)(?:(?<!\b(?:Mr|Mrs|Dr|St|[a-z]\.[a-z]))[.!](?:\s|$)|。|\n|$|,? (?:because|since|as it|which)\b))
    |${COPULA}(?:option )?(\([A-Z]\))(?! (?:or|and) \()`,
  "dgi",
);

/** `(B) the heron` and `B. the heron` are both option B. */
const OPTION =
  /^(\([A-Za-z]\)|[A-Z](?=\) )|[A-H](?=\. [^\n]))(?=$|[ .:)])(?![^\n]*\([A-Z]\))(?![\s\S]*\n\(?[A-Z][.)] )/;
const NOT_A_VALUE = new RegExp(
  pattern`
    ^(?:I|I'm|sorry|unfortunately|let's|let me|not|either|unclear|as follows|below)\b[ ,]|^(?:unclear|as follows)$
    | or |\S (?:is|are|was|were) \S|[?:]$|\\boxed|[。、]|ません|없습니다|无法|抱歉`,
  "i",
);
const NO_ANSWER = / or |^(?:I (?:cannot|can't|don't|am unable)|unclear|not (?:sure|possible|enough))\b/i;

const named = namedBy(ANSWER_NAMES, "");
const namesOption = all(precededBy(pattern`${COPULA}(?:option )?`), ({ text, start, end }) =>
  /^\([A-Z]\)$/.test(text.slice(start, end)),
);

/** GSM8K's way to give the answer. A heading such as `#### 1. Set up` has more on its line. */
const afterHashes = precededBy("#### ?");
const finalField = claims(named.final);

const TIERS: Tier[] = [
  {
    name: "marker",
    holds: any(marked, boxed, afterHashes),
    since: all(finalField, ({ text, start, end }) => !/\\boxed|\[\[/.test(text.slice(start, end))),
    prefer: [precededBy(pattern`final answer[^\d]{0,40}`), asserted, concluding],
  },
  { name: "final field", holds: finalField },
  { name: "field", holds: any(named.field, claims(named.phrase)), prefer: [concluding] },
  { name: "option", holds: claims(namesOption), prefer: [concluding], onlyIf: () => true },
];

const emptyAnswers = emptyDeclarations("answer");
const answerFields = verdictFields([ANSWER_NAMES, "result|value|output|response"]);

/** The answer to a question with no list of labels, as the model spelled it; null for prose that marks none. */
export function readOpenAnswer(text: string): string | null {
  if (BARE.test(text)) return text;
  const answer = withoutOuterFence(stripThinking(text));
  if (BARE.test(answer)) return answer;
  const json = parseJson(answer);
  // A list is one answer, not a choice of several.
  if (typeof json === "object" && !Array.isArray(json)) return agreedSpelling(jsonAnswers(json));
  const objects = embeddedObjects(ends(answer));
  const fromObjects = () => agreedSpelling(objects.flatMap(({ value, cutShort }) => jsonAnswers(value, cutShort)));
  if (objects[0]?.start === 0 && objects[0].end === answer.length) return fromObjects();
  const prose = plain(ends(answer));
  const mentions = candidates(prose);
  if (mentions.length === 0) return objects.length > 0 ? fromObjects() : asValue(prose);
  // A sentence after `Answer:` is working, but a choice of two or a last word that declines leaves no answer.
  const offered = mentions.filter(({ value, start, end }) => value !== null || NO_ANSWER.test(prose.slice(start, end)));
  const key = weigh(
    offered,
    TIERS,
    emptyAnswers(prose, mentions).filter(({ final }) => final),
  );
  return key === null ? fromObjects() : mentions.findLast(({ value }) => value === key)!.spelling;
}

function jsonAnswers(json: unknown, cutShort = false): string[] {
  return answerFields(json, () => true, cutShort).map(({ value }) => asOption(undecorated(ends(value))));
}

function agreedSpelling(answers: string[]): string | null {
  return agreed(answers.map(labelKey)) ? answers[0]! : null;
}

function candidates(text: string): (Mention<string> & { spelling: string | null })[] {
  return Array.from(text.matchAll(CANDIDATE), ({ indices }) => {
    const [start, end] = indices!.slice(1).find(Boolean)!;
    const spelling = asValue(text.slice(start, end));
    return { text, start, end, spelling, value: spelling && labelKey(spelling) };
  });
}

function asOption(text: string): string {
  return OPTION.exec(withoutTypesetting(text).trim())?.[1] ?? text;
}

/** The text if it is short and reads as a value, not as a sentence, a refusal or a choice of two. */
function asValue(text: string): string | null {
  const value = asOption(undecorated(text)).replace(/(?<=.)(?:です|である|입니다|이다)$/, "");
  if (value.length > MAX_LENGTH || value.includes("\n") || !/[\p{L}\p{N}\p{S}]/u.test(value)) return null;
  const words = value.match(/(?<![\\\p{L}])\p{L}{2,}/gu)?.length ?? 0;
  return words > MAX_WORDS || NOT_A_VALUE.test(value) ? null : value;
}
