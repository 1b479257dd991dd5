// What surrounds a verdict, whether it is a score or a label. Every pattern expects `plain` text.
import { all, any, followedBy, pattern, precededBy, type Sign } from "./context.js";

/** Emoji and other pictures, by their UTF-16 units. */
const PICTURES = pattern`[\u2600-\u27bf\u2b00-\u2bff\ud83c-\ud83e\udc00-\udfff]{1,10}`;
/** Brackets, quotes and pictures that may open before a value, and close after it. */
export const OPEN = pattern`(?:${PICTURES} ?)?(?:(?:[$]{1,2} ?)?\\boxed\{ ?)?[[("'「『【$]{0,3}`;
export const CLOSE = pattern`[\])}"'」』】$]{0,4}(?: ?${PICTURES})?`;
/** The start of a line, with its bullet or heading mark. */
export const LINE_START = pattern`(?:^|\n)(?:(?:#{1,6}|[-*•>|]|\d{1,2}[.)]) )?`;
export const SENTENCE_START = pattern`${LINE_START}|[.!?] |。 ?`;
/** One character that does not end a sentence. */
export const IN_SENTENCE = pattern`[^.!?。\n]|\.(?=\d)`;
/** Words that mark a verdict as the last one, or as the one for the whole. */
export const FINAL = pattern`
  \b(?:final|overall|total|revised|corrected|updated)|総合|最終|合計|최종|종합|총|最终|综合|总体|总|總`;
/** Names for a verdict that is not a score. */
export const ANSWER_NAMES = pattern`
  (?<![a-z])(?:answer|verdict|label|decision|choice|winner|judge?ment|prediction|conclusion)
  |答え|回答|解答|正解|判定|結論|ラベル|정답|답변|답|판정|결론|答案|结论|标签`;

/** A noun that a label completes, as in `Assistant A`. */
export const CANDIDATE = pattern`(?:assistant|option|response|output|model|answer|choice|letter) |アシスタント|助手|选项`;

const MARKER = pattern`result|score|rating|answer|final_answer|final_score|verdict|label|grade|decision`;
/** A remark between a name and its value, such as the scale in `Score (1-5): 4`. */
const ASIDE = pattern`(?: ?[([][^()[\]\n]{1,40}[)\]]| out of \d{1,4}| ?/\d{1,4}
  |,? (?:on an? |on the |from |between )(?=[^:\n]{0,16}\d)[^:\n]{1,30}| \d-\d{1,3})?`;
export const COLON = pattern`${ASIDE}["'\]】]? ?(?::|=|\||->|→| [-–—] ) ?\n{0,2}`;
const ADVERB = pattern`(?:\w{2,12}ly|therefore|thus|still|now|also|just) `;
export const COPULA = pattern`
  (?:\b(?:is|are|be|remains|seems|looks|appears)|'s)(?: ${ADVERB}?|: ?\n{0,2})|(?:は|은|는|为|為|是)[,、:]? ?`;

export const boxed = all(precededBy(pattern`\\boxed\{ ?\(?`), followedBy(pattern`\)? ?\}|[.):] [^{}\n]{1,60}\}`));

/** `[[X]]`, `[RESULT] X` or `<score>X</score>`. */
export const marked = any(
  all(precededBy(pattern`\[\[ ?${CANDIDATE}?`), followedBy(pattern` ?\]\]`)),
  all(precededBy(pattern`<${MARKER}>\s{0,2}${CANDIDATE}?${OPEN}`), followedBy(pattern`${CLOSE}\.?\s{0,2}(?:</|$)`)),
  precededBy(pattern`\[result\]:?\s{0,2}(?:${MARKER}:? )?${CANDIDATE}?${OPEN}`),
);

export const startsAnswer = precededBy(pattern`^(?:#{1,6} |- )?${OPEN}`);
export const endsLine = followedBy(pattern`${CLOSE}[.。!]?${CLOSE}(?:\n|$)`);
export const endsAnswer = followedBy(pattern`(?:\}|\\[)\]]|\s){0,4}${CLOSE}[.。!]?$`);
export const aloneOnFirstLine = all(startsAnswer, endsLine);
/** A line after a colon belongs to whatever the colon follows. */
export const aloneOnLastLine = all(endsAnswer, precededBy(pattern`[^:\n]\n{1,2}(?:#{1,6} )?${OPEN}`));

/** More words follow on the line, so a marker here may only be talked about. */
export const midSentence = all(precededBy(pattern`[a-z] ${OPEN}`), followedBy(pattern`${CLOSE}[.,]? [a-z]`));

/** The sentence sums up. */
export const concluding = precededBy(pattern`
  (?:${FINAL}|\b(?:therefore|thus|hence|in conclusion|in summary|all in all|on balance)\b
    |したがって|よって|以上より|結論|따라서|결론|因此|所以|综上)
  ${IN_SENTENCE}{0,100}`);

export type NamingSigns = Record<"final" | "field" | "phrase", Sign>;

/** The ways in which one of `names`, such as "score" or "verdict", can introduce a value. */
export function namedBy(names: string, lead: string): NamingSigns {
  const value = pattern`${lead}${OPEN}`;
  return {
    /** `Final score: X`, `Overall: X`, `the final answer is X` */
    final: precededBy(pattern`
      (?:${FINAL}(?:[ _]?(?:[a-z]{1,15} )?${names})?${COLON}|${FINAL}[ _]?${names}(?: ?${COPULA}| of |\n{1,2}| ))${value}`),
    /** `Score: X`, or X under the heading `Score`; but not `Clarity score: X` */
    field: precededBy(pattern`
      (?:(?<![\w-] ?)(?:(?:my|the|your) )?${names}${COLON}|(?:${LINE_START}|\n)[[【]?${names}[\]】]?\n{1,2})${value}`),
    /** `Clarity score: X`, `the rating for this answer is X` */
    phrase: precededBy(pattern`
      ${names}(?:${COLON}|(?: (?:for|of|here|I)\b[a-z' ]{0,40}?| would| should| must| will)?${ASIDE} ?${COPULA})${value}`),
  };
}
