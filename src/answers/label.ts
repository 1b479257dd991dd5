import { all, any, followedBy, type Place, pattern, precededBy } from "./context.js";
import { agreed, claims, type Tier, voidAlternatives, weigh } from "./evidence.js";
import { verdictFields } from "./fields.js";
import { parseJson } from "./json.js";
import { plain } from "./plain.js";
import {
  ANSWER_NAMES,
  aloneOnFirstLine,
  aloneOnLastLine,
  asserted,
  boxed,
  CLOSE,
  COLON,
  COPULA,
  concluding,
  marked,
  namedBy,
  OPEN,
  SENTENCE_START,
  startsAnswer,
} from "./signs.js";
import { labelKey } from "./spelling.js";
import { stripThinking } from "./thinking.js";
import { labelMentions, labelsByKey, offeredTogether } from "./words.js";

export { readOpenAnswer } from "./open.js";
export { labelKey };

/** Names for the quality that a label measures. */
const QUALITIES = pattern`
  (?<![a-z])(?:severity|sentiment|priority|category|class|classification|grade|rating|result|assessment|evaluation)
  |評価|分類|結果|重要度|深刻度|重大度|평가|분류|결과|심각도|등급|评价|分类|结果|类别|等级|严重程度|严重性`;
/** A noun that a label completes, as in `Assistant A`. */
const LEAD = pattern`(?:an? |the )?(?:(?:assistant|option|response|output|model|answer|choice) |アシスタント|助手|选项)?`;

const NAMES = pattern`${ANSWER_NAMES}|${QUALITIES}`;
const named = namedBy(NAMES, LEAD);

const chosen = any(
  precededBy(pattern`
    (?:\b(?:choose|chose|pick|select|prefer|vote(?: for)?|go with|(?:I|I'd|would) say)
      |\b(?:classif(?:y|ied)|label(?:l?ed)?|rated?|categori[sz]ed?|mark(?:ed)?|graded?|consider(?:ed)?|call)
        (?: (?:it|this|that|the)(?:(?: [a-z'-]{1,20}){0,4} as)?| as)
      |\b(?:better|best|correct|preferred|stronger) (?:one|option|response|output|assistant) is
    ):? ${LEAD}${OPEN}|(?:选择|选|判定为|归类为|属于) ?${LEAD}${OPEN}`),
  followedBy(pattern`
    ${CLOSE}(?:
      (?:'s \w{1,12})? (?:(?:is|was|seems|would be|provides|gives|does|performs) (?:an? |the )?(?:\w{2,12}ly |much |far )?
        (?:better|best|superior|preferable|preferred|stronger|winner|correct (?:answer|option|choice))|wins)\b
      |(?:の(?:回答|応答))?(?:の(?:方|ほう))?が(?:より)?(?:優れ|良い|正解)|と(?:判断|判定|分類)|を選
      |[이가] 더 (?:낫|좋|우수)|으?로 (?:판단|분류)|(?:的回答)?更(?:好|优|佳))`),
);

/** A label that a sentence merely begins with, as in `Major issues remain`, does not stand apart. */
const standsApart = followedBy(pattern`
  [)\]] |${CLOSE}(?: (?:issue|bug|problem|risk|severity|priority|sentiment))?
  (?:[.,:;!。、\n]|$| ?[(—–]| (?:-|because|since|it|they) )`);
const opensSentence = all(
  precededBy(pattern`${SENTENCE_START}(?:probably |likely |definitely )?${LEAD}${OPEN}`),
  standsApart,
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
    pattern`${CLOSE}(?! [a-z]{1,20} [a-z])| (?:as|due|is|for|with|but|and|or|to|rather|instead|given|based) `,
    "",
  ),
);

/** After `Severity: high`, a label in the explanation is not the verdict. */
const FIELD_WITH_ONE_WORD = new RegExp(pattern`^${NAMES}: \w{1,20}(?:\.|$)`, "im");
const noOtherVerdict = ([mention]: Place[]) => !FIELD_WITH_ONE_WORD.test(mention!.text);

const TIERS: Tier[] = [
  { name: "marker", holds: any(marked, boxed), prefer: [named.final, named.field, asserted, concluding] },
  { name: "final field", holds: all(claims(named.final), completesField) },
  { name: "field", holds: any(all(named.field, completesField), aloneOnFirstLine) },
  { name: "closing line", holds: aloneOnLastLine },
  { name: "statement", holds: claims(all(named.phrase, completesField), chosen), prefer: [concluding, startsAnswer] },
  { name: "opening", holds: claims(opensSentence), onlyIf: (mentions) => mentions.some(startsAnswer) },
  { name: "description", holds: claims(predicate, opensSentence), prefer: [concluding], onlyIf: noOtherVerdict },
];

const labelFields = verdictFields([ANSWER_NAMES, QUALITIES]);

/** Makes a reader that gives the label an answer settles on, in its declared spelling, or null. */
export function labelReader(labels: readonly string[]): (text: string) => string | null {
  const declared = new Set(labels);
  const byKey = labelsByKey(labels);
  const mentionsIn = labelMentions(byKey);

  const readBare = (text: string) => (declared.has(text) ? text : byKey.get(labelKey(text)));
  const readProse = (text: string) => {
    const mentions = mentionsIn(plain(text));
    voidAlternatives(mentions, offeredTogether);
    return weigh(mentions, TIERS);
  };

  return (text) => {
    if (declared.has(text)) return text;
    const answer = stripThinking(text).trim();
    const bare = readBare(answer);
    if (bare !== undefined) return bare;
    const json = parseJson(answer);
    if (json === undefined) return readProse(answer);
    const fields = labelFields(json, (value) => readBare(value) !== undefined);
    return agreed(fields.map((field) => readBare(field) ?? readProse(field)));
  };
}
