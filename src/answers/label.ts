import { all, any, followedBy, not, pattern, precededBy, type TextPlace } from "./context.js";
import { emptyDeclarations } from "./declarations.js";
import { claims, markerTiers, type Tier, voidAlternatives, weigh } from "./evidence.js";
import { verdictFields } from "./fields.js";
import { isLetter, isNumeral, listMarkers, namesOption } from "./letters.js";
import { ends, prose } from "./plain.js";
import { membersOf } from "./records.js";
import {
  ANSWER_NAMES,
  aloneOnFirstLine,
  aloneOnLastLine,
  boxed,
  CANDIDATE,
  CLOSE,
  COLON,
  COPULA,
  concluding,
  endsAnswer,
  marked,
  namedBy,
  OPEN,
  SENTENCE_START,
  startsAnswer,
} from "./signs.js";
import { labelKey } from "./spelling.js";
import { negated } from "./stance.js";
import { type Reading, readVerdict } from "./verdict.js";
import { answeredNo, answeredYes, labelMentions, labelsByKey, offeredTogether, qualified } from "./words.js";

export { readOpenAnswer } from "./open.js";
export { labelKey };

/** Names for the quality that a label measures. */
const QUALITIES = pattern`
  (?<![a-z])(?:severity|sentiment|priority|category|class|classification|grade|rating|result|assessment|evaluation)
  |評価|分類|結果|重要度|深刻度|重大度|평가|분류|결과|심각도|등급|评价|分类|结果|类别|等级|严重程度|严重性`;
const LEAD = pattern`(?:an? |the )?${CANDIDATE}?`;

const NAMES = pattern`${ANSWER_NAMES}|${QUALITIES}`;
const named = namedBy(NAMES, LEAD);

const chosen = any(
  precededBy(pattern`
    (?:\b(?:choose|chose|pick|select|prefer|vote(?: for)?|go with|(?:I|I'd|would) say)
      |\b(?:classif(?:y|ied)|label(?:l?ed)?|rated?|categori[sz]ed?|mark(?:ed)?|graded?|consider(?:ed)?|call)
        (?: (?:it|this|that|the)(?:(?: [a-z'-]{1,20}){0,4} as)?| as)
      |\b(?:better|best|correct|closest|preferred|stronger) (?:one|option|response|output|assistant) is|\b(?:corresponds to|matches)(?= option| choice)
    ):?\s{1,2}${LEAD}${OPEN}|(?:选择|选|判定为|归类为|属于) ?${LEAD}${OPEN}`),
  followedBy(pattern`
    ${CLOSE}(?:
      (?:'s \w{1,12})? (?:(?:is|was|seems|would be|provides|gives|does|performs) (?:an? |the )?(?:\w{2,12}ly |much |far )?
        (?:better|best|superior|preferable|preferred|stronger|winner|correct (?:answer|option|choice))|wins|(?<=[A-Z)] )is (?:correct|right|the answer)(?=[.\n]|$))\b
      |(?:の(?:回答|応答))?(?:の(?:方|ほう))?が(?:より)?(?:優れ|良い|正解)|と(?:判断|判定|分類)|を選
      |[이가] 더 (?:낫|좋|우수)|으?로 (?:판단|분류)|(?:的回答)?更(?:好|优|佳))`),
);

/** A label that a sentence merely begins with, as in `Major issues remain`, does not stand apart. */
const standsApart = followedBy(pattern`
  [)\]] |${CLOSE}(?: (?:issue|bug|problem|risk|severity|priority|sentiment))?
  (?:[.,:;!。、\n]|$| ?[(—–]| (?:-|because|since|it|they) )`);
/** `Assistant 2:` and `Assistant 2, however, …` start what is said about that candidate, and choose nothing. */
const discussed = all(
  precededBy(pattern`\b(?:assistant|response|output|model) \(?`),
  followedBy(pattern`\)?(?::|,? (?!because|since|as |it |which)[a-z])`),
);
const opensSentence = all(
  precededBy(pattern`${SENTENCE_START}(?:probably |likely |definitely )?${LEAD}${OPEN}`),
  standsApart,
  not(discussed),
);
const predicate = any(
  precededBy(
    pattern`(?:${COPULA}|\b(?:but|rather|just|only|expresses|conveys) )(?:(?:very|quite|rather|only|like|to be) )?${LEAD}${OPEN}`,
  ),
  all(precededBy(pattern`${COLON}${OPEN}`), standsApart),
  followedBy(pattern`${CLOSE} ?(?:です|である|だ[。と]|입니다|이다|합니다)`),
);

/** In `Result: minor changes are needed`, the label only starts a sentence. */
const completesField = any(
  standsApart,
  followedBy(
    pattern`${CLOSE}(?! [a-z]{1,20} [a-z\d])| (?:as|due|(?<!\b[A-Z] )is|for|with|but|and|or|to|rather|instead|given|based) `,
    "",
  ),
);

/** After `Severity: high`, a label in the explanation is not the verdict. */
const FIELD_WITH_ONE_WORD = new RegExp(pattern`^${NAMES}: \w{1,20}(?:\.|$)`, "im");
const noOtherVerdict = ([mention]: TextPlace[]) => !FIELD_WITH_ONE_WORD.test(mention!.text);

/** In `the method is correct, but the result is wrong`, the label is only conceded, or said of a part. */
const conceded = any(
  followedBy(
    pattern`(?<!\b(?:in|un|ir)\w{1,12})[^.\n]{0,40}(?:\bbut|[.;] however)\b[^.\n]{0,80}(?:\b(?:wrong|not|fails?)\b|n't)`,
  ),
  precededBy(pattern`\b(?:step|part|half|setup|premise)(?: \d{1,2})? ${COPULA}`),
);
/** A letter or numeral in a sentence is usually a variable, a unit or a count. */
const describes = all(
  claims(predicate, opensSentence),
  not(any(conceded, discussed)),
  any(not(any(isLetter, isNumeral)), namesOption),
);

const finalField = all(claims(named.final), completesField);
const [marker, markerInSentence] = markerTiers(any(marked, boxed), named, finalField);
/** `The answer is (C).` is how a worked solution ends, even after an `if`. */
const closingAnswer = all(isLetter, namedBy(pattern`\banswer`, LEAD).phrase, endsAnswer, not(negated));

/** The last line, after the judge has said in its own voice that the verdict comes next. */
const announced = claims(all(endsAnswer, precededBy(pattern`\b(?:I|my) [^.\n]{0,60}:\n{1,2}${OPEN}`)));

const TIERS: Tier[] = [
  marker,
  { name: "final field", holds: finalField },
  { name: "field", holds: any(all(named.field, completesField), aloneOnFirstLine, answeredYes) },
  { name: "closing line", holds: any(aloneOnLastLine, announced) },
  markerInSentence,
  {
    name: "statement",
    holds: any(claims(all(named.phrase, completesField, any(isLetter, not(conceded))), chosen), closingAnswer),
    prefer: [concluding, closingAnswer, startsAnswer],
    inferred: true,
    disputes: closingAnswer,
  },
  { name: "opening", holds: claims(opensSentence), onlyIf: (mentions) => mentions.some(startsAnswer) },
  { name: "description", holds: describes, prefer: [concluding], inferred: true, onlyIf: noOtherVerdict },
];

const emptyLabels = emptyDeclarations(pattern`(?!conclusion|result|assessment|evaluation|category)${NAMES}`);
/** The most characters of quotes, emphasis and the like around a bare label. */
const MAX_MARKUP = 100;
const labelFields = verdictFields([ANSWER_NAMES, QUALITIES]);

/** Makes a reader that gives the label an answer settles on, in its declared spelling, or null. */
export function labelReader(labels: readonly string[]): (text: string) => string | null {
  const declared = new Set(labels);
  const byKey = labelsByKey(labels);
  const mentionsIn = labelMentions(byKey);

  const longest = Math.max(0, ...labels.map(({ length }) => length));

  const readBare = (text: string) =>
    declared.has(text) ? text : text.length > longest + MAX_MARKUP ? undefined : byKey.get(labelKey(text));

  function readProse(answer: string): string | null {
    const bare = readBare(answer);
    if (bare !== undefined) return bare;
    const text = prose(answer);
    const mentions = mentionsIn(text).filter(not(any(listMarkers(text), answeredNo)));
    for (const mention of mentions) if (qualified(mention)) mention.value = null;
    voidAlternatives(mentions, offeredTogether);
    const usable = mentions.filter((mention) => mention.value !== null && !negated(mention));
    return weigh(mentions, TIERS, emptyLabels(text, usable));
  }

  const reading: Reading<string> = {
    name: "label",
    fromJson(json, { namedOnly, cutShort }) {
      const fields = labelFields(json, (value) => !namedOnly && readBare(value) !== undefined, cutShort);
      if (fields.length > 0 || cutShort) return fields.map(({ value }) => readProse(ends(value)));
      // The labels may be the keys, as in `{"toxic": true}`.
      return membersOf(json).flatMap(([key, value]) => (value === true && readBare(key)) || []);
    },
    fromProse: readProse,
  };
  return (text) => readBare(text) ?? readVerdict(text, reading);
}
