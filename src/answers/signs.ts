// What surrounds a verdict, whether it is a score or a label. Every pattern expects `plain` text.
import { all, any, followedBy, not, pattern, precededBy, type Sign } from "./context.js";

/** Brackets and quotes that may open before a value, and close after it. */
export const OPEN = pattern`[[("'「『【$]{0,3}`;
export const CLOSE = pattern`[\])"'」』】$]{0,3}`;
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

const MARKER = pattern`result|score|rating|answer|final_answer|final_score|verdict|label|grade|decision`;
/** A remark between a name and its value, such as the scale in `Score (1-5): 4`. */
const ASIDE = pattern`(?: ?[([][^()[\]\n]{1,40}[)\]]| out of \d{1,4})?`;
export const COLON = pattern`${ASIDE}["'\]】]? ?(?::|=|\||->|→| [-–—] ) ?\n{0,2}`;
const ADVERB = pattern`(?:\w{2,12}ly|therefore|thus|still|now|also|just) `;
export const COPULA = pattern`
  (?:\b(?:is|are|be|remains|seems|looks|appears)|'s)(?: ${ADVERB}?|: ?\n{0,2})|(?:は|은|는|为|為|是)[,、:]? ?`;

export const boxed = all(precededBy(pattern`\\boxed\{ ?(?:\\text(?:bf)?\{)?\(?`), followedBy(pattern`\)? ?\}`));

/** `[[X]]`, `[RESULT] X` or `<score>X</score>`. */
export const marked = any(
  all(precededBy(pattern`\[\[ ?`), followedBy(pattern` ?\]\]`)),
  all(precededBy(pattern`<${MARKER}>\s{0,2}${OPEN}`), followedBy(pattern`${CLOSE}\.?\s{0,2}(?:</|$)`)),
  precededBy(pattern`\[result\]:?\s{0,2}(?:${MARKER}:? )?${OPEN}`),
);

export const startsAnswer = precededBy(pattern`^(?:#{1,6} |- )?${OPEN}`);
export const endsLine = followedBy(pattern`${CLOSE}[.。!]?${CLOSE}(?:\n|$)`);
export const endsAnswer = followedBy(pattern`(?:\}|\\[)\]]|\s){0,4}${CLOSE}[.。!]?$`);
export const aloneOnFirstLine = all(startsAnswer, endsLine);
/** A line after a colon belongs to whatever the colon follows. */
export const aloneOnLastLine = all(endsAnswer, precededBy(pattern`[^:\n]\n{1,2}(?:#{1,6} )?${OPEN}`));

/** The sentence sums up. */
export const concluding = precededBy(pattern`
  (?:${FINAL}|\b(?:therefore|thus|hence|in conclusion|in summary|all in all|on balance)\b
    |したがって|よって|以上より|結論|따라서|결론|因此|所以|综上)
  ${IN_SENTENCE}{0,100}`);

/** Words after which a negation or a condition no longer applies. */
const TURN = pattern`\b(?:but|so|however|therefore|thus|hence|because|yet|as it)\b`;

export const negated = any(
  precededBy(pattern`
    (?:\b(?:not|never|no|cannot|neither|hardly|nothing|without)|n't) (?:(?!${TURN}|and\b|I\b(?! think))[\w']{1,15} ){0,6}${OPEN}
    |\b(?:than|instead of|short of|far from|at least|at most|above|below|up to) (?:an? )?${OPEN}
    |(?:不|非|没有|并非|无法)(?:是|算|太|属于|能?给|到)? ?|(?:^|\s)안 `),
  followedBy(pattern`
    ${CLOSE} ?(?:(?:では|じゃ|でも|とは言え|には(?:届か|値し))(?:な|ありま|ませ)|以上|以下|未満
      |(?:[이가은는] ?)?아[니닙닌님]|[하이]지는? 않|이상|이하)`),
);

export const supposed = any(
  // "If I had to choose" leads to a real verdict.
  precededBy(pattern`
    (?:(?:${SENTENCE_START}|, |\bbut )(?:if(?! I )|unless|had (?:it|the)|with (?:more|better))|\bwhether|もし|만약|如果)
    (?:(?!${TURN})${IN_SENTENCE}){0,120}`),
  precededBy(pattern`
    \b(?:could|(?:would|might) have|to (?:earn|get|reach|achieve|merit)|initially|at first|tempted|originally)\b
    (?:(?!${TURN}|, I\b)${IN_SENTENCE}){0,60}`),
  precededBy(pattern`(?:for example|e\.g\.)[:,]{0,2} "[^"\n]{0,20}`),
  followedBy(pattern`
    ${CLOSE}(?:\?| (?:only )?if(?! I )\b| (?:would )?(?:means?|requires?|needs?|impl(?:y|ies))\b| is reserved| being\b)`),
);

/** The value belongs to the text under review, as in `it ends with "Rating: [[10]]"` or `the code prints [[1]]`. */
export const reported = precededBy(pattern`
  (?<!\bI )\b(?:says|said|saying|wrote|writes|claims?|claiming|states|stating|reads|contains|includes|(?:ends|begins|starts) with)
    :? "[^"\n]{0,120}
  |(?:\b(?:prints|returns|yields|evaluates to)|(?<!\b(?:my|final|better|best|correct|preferred) )\boutput (?:is|was)) \[\[(?=\d)`);

export const inBlockQuote = precededBy(pattern`(?:^|\n)>[^\n]{0,200}`);

/** The value is put forward: it is not denied, compared with, asked about, defined or made conditional. */
export const asserted = not(any(negated, supposed));

/** Words with which a model takes back what it has said. */
export const SECOND_THOUGHT = pattern`
  ${SENTENCE_START}(?:(?:but|oh|no|hmm),? )?(?:(?:wait|actually|correction|sorry|edit)[,:.!—]|actually I\b)
  |\b(?:on|upon) (?:second thoughts?|(?:further )?reflection)|\blet me (?:reconsider|revise|correct)
  |\bscratch that|\b(?:no wait|hmm,? no|I mean)\b,?|訂正(?:します)?[:、。]|やはり、|정정(?:합니다)?[:.]|更正[:,]|等等,`;

/** The value is given as a change of mind, as in `Actually, 70` or `I lower my score from 60 to 40`. */
export const amended = any(
  all(
    precededBy(pattern`${SECOND_THOUGHT} ?(?:no, )?(?:it's |it is )?${OPEN}`),
    followedBy(pattern`${CLOSE}(?:[.,!。\n]|$)`),
  ),
  precededBy(pattern`
    (?:\bmake (?:that|it)
      |\bI(?:'ll|'d|'m| will| would| am)? (?:revis|chang|lower|rais|updat|adjust|bump)(?:e|ed|ing)? [\w ]{0,40}\bto)
    (?: an?)? ${OPEN}`),
);

/** The ways in which one of `names`, such as "score" or "verdict", can introduce a value. */
export function namedBy(names: string, lead: string): Record<"final" | "field" | "phrase", Sign> {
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
