import { all, any, followedBy, not, pattern, precededBy, type TextPlace } from "./context.js";
import { emptyDeclarations } from "./declarations.js";
import { claims, markerTiers, type Tier, weigh } from "./evidence.js";
import { type Field, verdictFields } from "./fields.js";
import { numberMentions, onScale } from "./numbers.js";
import { ends, prose } from "./plain.js";
import { type Scale, statedScales } from "./scales.js";
import {
  aloneOnFirstLine,
  aloneOnLastLine,
  boxed,
  CLOSE,
  COLON,
  COPULA,
  concluding,
  endsAnswer,
  endsLine,
  LINE_START,
  marked,
  namedBy,
  OPEN,
  SENTENCE_START,
  startsAnswer,
} from "./signs.js";
import { asserted } from "./stance.js";
import { readVerdict } from "./verdict.js";

const BARE = /^\s*-?\d+(?:\.\d+)?\s*$/;
const NAMES = pattern`
  (?<![a-z])(?:score|rating|grade|bewertung|punktzahl|puntuación|calificación|nota)|оценка
  |評価点?|点数|得点|評点|採点|スコア|점수|평점|평가|총점|得分|评分|評分|分数|分數|打分|总分`;
const GENERAL_NAMES = pattern`(?<![a-z])(?:answer|result|verdict|value)`;
const ABOUT = pattern`(?:an? )?(?:(?:about|around|roughly|approximately|solid|strong|perfect|low|high|generous) )?`;
/** What may stand between a name and its number: a softening word, or the sum that leads to it. */
const LEAD = pattern`${ABOUT}|[-+*/×\d.() ]{3,60}= ?`;

const named = namedBy(NAMES, LEAD);
const general = namedBy(GENERAL_NAMES, LEAD);

const aboutSomethingElse = precededBy(pattern`
  \b(?:confidence|certainty|probability|lines?|error|status|max(?:imum)?|min(?:imum)?|passing|previous|reference)
  (?:[ _](?:possible )?(?:score|level|code|rating))?(?:${COLON}| ${COPULA}| of | )${OPEN}
  |(?:'s|\b(?:correct|reference|expected)) (?:final )?(?:answer|result)(?:${COLON}| ${COPULA})|(?:問題点|改善点|指摘|減点)は`);

const awarded = any(
  precededBy(pattern`
    (?:\b(?:rat(?:e[sd]?|ing)|scor(?:e[sd]?|ing)|grad(?:e[sd]?|ing)|giv(?:e|es|ing)|gave|assign(?:ed|ing)?|award(?:ed|ing)?|put)
      (?: (?:it|this|that|them|the|your)(?: [a-z'-]{1,20}){0,4}?(?<! lines?| in| on| of| for| with| to| step| item))?(?: as| at|:)?
    |\b(?:deserves?|earn(?:s|ing)?|merits?|warrants?|(?:gets|receives)(?= an? )|(?:I|I'd|would|I'll|will) (?:say|go with)|settle on)
    |${NAMES} of) ${ABOUT}${OPEN}|(?:给|給|打|评为|評為|得)[了出予它]? ?`),
  followedBy(pattern`
    (?<=[点점分])(?:です|でしょう|と(?:し|評価|判断|採点)|を(?:付|つ|与)|[がを]妥当|입니다|이다|을 ?(?:주|줍|부여|드)|으로 ?평가)
    | (?:is|seems|feels|would be) (?:fair|right|appropriate|my (?:score|rating))`),
  // The later parts of "8 for clarity and 6 for accuracy", so that the first is not taken for the whole.
  all(precededBy(pattern`(?:,| and| but) (?:an? )?`), followedBy(pattern` (?:for|on|in) `)),
  precededBy(pattern`\d[a-z ,]{0,30} and (?:its |the )?[a-z]{3,20} (?:an? )?(?=\d{1,3}(?:/\d{1,3})?\.(?!\d))`),
);

const outOfMaximum = any(
  precededBy(pattern`(?:満点中?|満点で|段階(?:評価)?[で中]|点中|만점에|만점 중)[、,]? ?`),
  ({ text, start, end }) => /\/|out of/.test(text.slice(start, end)),
);
const opensLine = all(
  precededBy(pattern`${LINE_START}${OPEN}`),
  followedBy(pattern`${CLOSE}(?:[.,:;] |[。、]| ?[-–—(]| (?:because|as|since|this|the|it|on a) |\n|$)`),
);
const endsSentence = followedBy(pattern`${CLOSE}(?:[.,;!。\n]|$| \(| [-–—] | because|です|입니다)`);
const criterion = all(
  precededBy(pattern`${SENTENCE_START}(?:[^\d:=.\n]{1,40}|[^:=.\n]{1,30} scale)${COLON}${OPEN}`),
  endsSentence,
);
const atAnEnd = any(precededBy(pattern`^[^\n]{0,90}\n?`), all(endsLine, followedBy(pattern`[^\n]{0,6}$`)));
const remark = all(
  precededBy(pattern`(?:${COPULA}|, |${SENTENCE_START}(?:probably |maybe )?)${ABOUT}${OPEN}`),
  endsSentence,
);

/** A judge that works through a sum also writes `Total: 10`, so that alone does not outrank `Score: 2`. */
const bareTotal = precededBy(pattern`(?:total|合計)${COLON}`);

/** `A score of 85 indicates…` may give the score, or explain a level of the rubric. */
const explained = all(
  precededBy(pattern`${NAMES} of ${OPEN}`),
  followedBy(
    pattern`${CLOSE} (?:(?:indicat|signifi|denot)es|(?:reflect|suggest|represent|show)s|means (?:that )?(?:the|this|it))\b`,
  ),
);
const finalField = all(claims(named.final), not(bareTotal));
const [marker, markerInSentence] = markerTiers(marked, named, finalField);
const statement = all(claims(named.phrase, awarded), not(explained));

const single = (mentions: TextPlace[]) => mentions.length === 1;

const TIERS: Tier[] = [
  marker,
  { name: "final field", holds: finalField },
  { name: "field", holds: any(named.field, bareTotal, aloneOnFirstLine) },
  { name: "closing line", holds: any(aloneOnLastLine, all(boxed, endsAnswer)) },
  markerInSentence,
  { name: "statement", holds: statement, prefer: [concluding], inferred: true, disputes: all(concluding, awarded) },
  // A judge quotes the final answer that it is grading, so these rank below what it says about the score.
  { name: "final answer", holds: claims(general.final, boxed), inferred: true },
  { name: "opening", holds: opensLine, onlyIf: (mentions) => mentions.some(startsAnswer) },
  {
    name: "fraction",
    holds: claims(outOfMaximum),
    prefer: [concluding],
    inferred: true,
    onlyIf: (m) => single(m) || m.some(concluding),
  },
  { name: "explanation", holds: explained, inferred: true, onlyIf: single },
  {
    name: "criterion",
    holds: any(criterion, general.field),
    inferred: true,
    onlyIf: (m) => single(m) && atAnEnd(m[0]!),
  },
  { name: "short remark", holds: claims(remark), inferred: true, onlyIf: (m) => single(m) && m[0]!.text.length <= 100 },
];

const scoreFields = verdictFields([NAMES, GENERAL_NAMES]);
const emptyScores = emptyDeclarations(NAMES);
const SCALE_KEY =
  /^(?:(?:score|rating|points|total|scale) )?(?:max|maximum|scale|range|out of|possible)(?: possible)?(?: (?:score|rating|points|value))?$/;
const isNumber = (value: string) => /^\s*-?\d[\d.,/ ]*$/.test(value);

/** The score that an answer gives, or null if it gives none, several, or one that is not on the scale. */
export function readScore(text: string, scale: Scale): number | null {
  if (BARE.test(text)) return onScale(Number(text), scale);
  return readVerdict(text, {
    name: "score",
    fromJson: (json, { namedOnly, cutShort }) =>
      scoreFields(json, (value) => !namedOnly && isNumber(value), cutShort).map((field) =>
        statesAnotherScale(field, scale) ? null : readProse(ends(field.value), scale),
      ),
    fromProse: (answer) => readProse(answer, scale),
  });
}

function readProse(answer: string, scale: Scale): number | null {
  if (BARE.test(answer)) return onScale(Number(answer), scale);
  const text = prose(answer);
  const mentions = numberMentions(text, scale).filter(not(aboutSomethingElse));
  return weigh(mentions, TIERS, emptyScores(text, mentions.filter(asserted)));
}

/** As `"max_score": 10`, `"scale": [1, 10]` or the key `Score (1-10)` does, when the scale ends at 5. */
function statesAnotherScale({ beside }: Field, scale: Scale): boolean {
  return beside.some(([key, value]) => {
    if (key.endsWith(")")) return statedScales(`${key}:`, scale).some(({ agrees }) => !agrees);
    const maximum =
      SCALE_KEY.test(key) &&
      JSON.stringify(value)
        .slice(0, 80)
        .replace(/\([^()]*\)/g, "")
        .match(/\d+(?:\.\d+)?/g);
    return maximum && Math.max(...maximum.map(Number)) !== scale[1];
  });
}
