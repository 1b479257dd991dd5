// Whether an answer puts a value forward as its own verdict, or denies, supposes, quotes or takes it back.
import { all, any, followedBy, not, pattern, precededBy } from "./context.js";
import { CLOSE, COLON, COPULA, IN_SENTENCE, OPEN, SENTENCE_START } from "./signs.js";

/** Words after which a negation or a condition no longer applies. */
const TURN = pattern`\b(?:but|so|however|therefore|thus|hence|because|yet|as it)\b`;
const WORD_IN_CLAUSE = pattern`(?!${TURN}|and\b|I\b(?! think))[\w'-]{1,15} `;
/** A list may stand between a denied subject and its verb, as in `none of the facts, dates or names are relevant`. */
const LIST = pattern`(?:${WORD_IN_CLAUSE}{0,4}[\w-]{1,15}, (?:[\w-]{1,15}, ){0,4}(?=(?:[\w-]{1,15} )?(?:or|and) )(?:[\w-]{1,15} ){1,2})?`;

export const negated = any(
  precededBy(pattern`
    (?:\b(?:not|never|no(?! doubt)|cannot|hardly|scarcely|without|fails? to|unlikely to)|n't) ${WORD_IN_CLAUSE}{0,6}${OPEN}
    |(?:\b(?:none|nothing|neither|nor|nobody|(?<!no |without (?:a )?)doubt|doubtful|(?:false|wrong|untrue) (?:that|to)|disagree that|(?:little|few|half|part|some) of)
      |${SENTENCE_START}(?:no(?! doubt)|not)|(?:\bnot|n't) (?:think|believe|say|sure)) ${LIST}${WORD_IN_CLAUSE}{0,14}${OPEN}
    |\b(?:than|instead of|short of|far from|anything but|opposite of|at least|at most|above|below|up to) (?:an? )?${OPEN}
    |(?:不|非|没有|并非|无法)(?:是|算|太|属于|完全|能?给|到)? ?|(?:^|\s)안 `),
  followedBy(pattern`
    ${CLOSE} ?(?:(?:では|じゃ|でも|とは言え|には(?:届か|値し))(?:な|ありま|ませ)|以上|以下|未満
      |(?:[이가은는] ?)?아[니닙닌님]|[하이]지는? 않|이상|이하)`),
);

export const supposed = any(
  // "If I had to choose" leads to a real verdict.
  precededBy(pattern`
    (?:(?:${SENTENCE_START}|, |\bbut )(?:if(?! I )|unless|suppose|assuming|had (?:it|the)|with (?:more|better))|\b(?:whether|(?:unclear|unsure|know|tell) if|thinks|believes)|もし|만약|如果)
    (?:(?!${TURN})${IN_SENTENCE}){0,120}`),
  precededBy(pattern`
    \b(?:could|(?:would|might) have|to (?:earn|get|reach|achieve|merit)|initially|at first|tempted|originally)\b
    (?:(?!${TURN}|, I\b)${IN_SENTENCE}){0,60}`),
  precededBy(pattern`\b(?:may|might) be ${OPEN}`),
  followedBy(pattern`
    ${CLOSE}(?:\?| at first| (?:only )?if(?! I )\b| (?:would )?(?:means?|requires?|needs?|impl(?:y|ies))\b| would (?:indicate|suggest|reflect)| is reserved| being\b)`),
);

/** The value is put forward: it is not denied, compared with, asked about, defined or made conditional. */
export const asserted = not(any(negated, supposed));

/** What may stand between the words that set a value aside and the value: a field's name, a marker, or both. */
const DECLARED = pattern`\{?(?:(?:\w{1,12} )?\w{1,12}${COLON})?(?:\[result\]:? |<\w{1,12}>)?${OPEN}`;

/** The value belongs to the text under review, as in `it ends with "Rating: [[10]]"` or `the code prints [[1]]`. */
const reported = precededBy(pattern`
  (?<!\bI(?:'ll| will| would| am)? )\b(?:says|said|saying|wrote|writes|claims?|claimed|claiming|states|stating|reads|contains|includes|asks for|demands
    |(?:end|begin|start|close|open|conclude)(?:s|d|ed) with)(?: the (?:line|text|words|marker))?
    (?::? "[^"\n]{0,120}|:? '[^'\n]{0,40}| (?:\w{1,12}: ${OPEN}|\[\[|\[result\] |\\boxed\{))
  |(?:\b(?:prints|returns|yields|evaluates to)|(?<!\b(?:my|final|better|best|correct|preferred) )\boutput (?:is|was)) \[\[(?=\d)
  |\b(?:student|author|user|candidate|writer)'s (?:own )?(?:final )?\w{1,12}(?:${COLON}| ${COPULA})${OPEN}(?=\d|[a-z]\b)`);

/** The value is a first try or an illustration, as in `Draft: [[A]]` or `a perfect essay would get 10`. */
const provisional = precededBy(pattern`
  (?:\b(?:draft|initial|preliminary|tentative|provisional|first (?:guess|pass|impression|thought|attempt))
    (?: (?!final)\w{1,12})?(?:${COLON}| (?:is|was|of) )
  |\b(?:(?<!for )example|format)(?: \w{1,12})?: |(?:for example|e\.g\.)[:,]{0,2} "
  |\b(?:an?|only an?|any) (?:[\w-]{1,15} ){1,4}would (?:get|earn|score|receive|deserve|merit|be (?:rated|given|scored|graded|labell?ed))(?: an?)? 
  )${DECLARED}`);

/** The value is never the verdict, however it is marked. */
export const setAside = any(reported, provisional);

/** The value is in a quotation. Some models quote their own verdict, so it counts where nothing outside is one. */
export const quoted = any(
  precededBy(pattern`(?:^|\n)>[^\n]{0,200}`),
  all(
    precededBy(pattern`[a-z][,:]? ["'](?:[\w {]{1,30}: ${OPEN}|\[\[|\[result\] |\\boxed\{)`),
    followedBy(pattern`[^"'\n]{0,40}["']`),
  ),
);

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
