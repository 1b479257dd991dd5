import { all, any, followedBy, not, pattern, precededBy } from "./context.js";
import { between, type Mention, voidAlternatives } from "./evidence.js";
import { onAnotherScale, type Scale, statedScales, TO } from "./scales.js";
import { CLOSE, OPEN, startsAnswer } from "./signs.js";

const WORDS = ["zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"];
const WORD = pattern`\b(?:${WORDS.join("|")})\b`;
const DIGITS = pattern`\d{1,20}(?:[.,]\d{1,20}){0,3}|\.\d{1,20}`;
const UNIT = pattern` ?(?:点|점|分|(?:points?|pts|stars?)\b)`;
const HAN = "零一二三四五六七八九十";
/** These are also words, such as 十分 for "very", so they count only where they fill a field. */
const HAN_NUMERAL = pattern`(?<=^|: ?)[${HAN}](?=[分点]?(?:[。\n]|$))`;

/** A number with its unit and maximum; or `N/A`, which declines to give one. */
const NUMBER = new RegExp(
  pattern`
    (?<![A-Za-z\d]|\d[.,]|\w\.(?=\d{1,20}\.\d))
    (?<number>(?:(?<![\w)\]%点점分])[-+])?(?:(?<![\w.])|(?!\.))${DIGITS}(?:e[-+]?\d{1,2})?|${WORD}(?= out of| stars?\b|[.\n]|$)|${HAN_NUMERAL}|N/A)
    (?![A-Za-z\d]|[.,]\d)
    (?<half> ?½| 1/2| and a half)?(?<percent> ?(?:%|percent\b))?${UNIT}?
    (?:(?: ?/ ?| (?:out )?of (?:a possible )?)(?<maximum>${DIGITS}|${WORD})${UNIT}?
      | \((?:out of |/)(?<bracketed>${DIGITS})\))?`,
  "gi",
);

const describesScale = any(
  precededBy(pattern`
    \b(?:(?:scale|range|band)(?: of| from)?|(?<!\d(?:[- ]point)? )(?:scale|range|band):) \(?(?:${DIGITS}(?: \([^()\n]{1,20}\))?${TO})?|[满滿]分[为是]? ?|/ ?|\bout of `),
  followedBy(pattern`(?:${TO}${DIGITS})?\)?(?:[- ]point)? (?:scale|range|band)\b| ?(?:満点|만점|段階|制)|中 ?\d`),
);

/** A list starts at 1, so a first line such as `4. Clear and correct` opens with a score. */
const numbersAList = all(
  followedBy(pattern`[.)] \S`),
  any(precededBy(pattern`\n`), (place) => startsAnswer(place) && place.text.slice(place.start, place.end) === "1"),
);

/** In `Score: 80 - 5 = 75`, only the result is a score. */
const isOperand = followedBy(pattern`\)? ?[-+*/×][-+*/×\d.() ]{1,60}= ?\d`);

/** A number before a noun counts things, unless it has just been named as the score. */
const countsThings = all(
  any(
    followedBy(
      pattern`[ -](?!(?:
        because|as|since|for|due|given|on|in|with|based|and|but|or|to|out|is|was|would|seems|feels|overall|here|if
        |which|though|although|considering|from|at|so|rather|instead|reflects
      )\b)[a-z]{2}`,
      "",
    ),
    followedBy(pattern`[つ個件行回番箇年人개가번줄个条处次项](?! ?(?:적절|맞))`),
  ),
  not(precededBy(pattern`(?:score|rating|\[result\]):? (?<!\w (?:score|rating) )|(?:score|rating|grade) of `)),
);

const isNoScore = any(describesScale, numbersAList, isOperand, countsThings);
const ALTERNATIVE = new RegExp(
  pattern`^${CLOSE}(?:${TO}|,? (?:or|maybe|perhaps)(?: maybe| even)?(?: an?)? | ?(?:か|または|或者?|또는|혹은|이나) ?)${OPEN}$`,
  "i",
);
const afterBetween = precededBy(pattern`\bbetween (?:an? )?${OPEN}`);

/** The numbers in plain text that could be a score. One that is off the scale, or on another scale, has no value. */
export function numberMentions(text: string, scale: Scale): Mention<number>[] {
  const mentions: Mention<number>[] = [];
  const statements = statedScales(text, scale);
  const elsewhere = onAnotherScale(statements);
  let next = 0;
  for (const { 0: match, index, groups } of text.matchAll(NUMBER)) {
    while (next < statements.length && statements[next]!.end <= index) next++;
    if (next < statements.length && statements[next]!.start <= index) continue;
    const written = toNumber(groups!.number!) + (groups!.half ? 0.5 : 0);
    const maximum = groups!.maximum ?? groups!.bracketed ?? (groups!.percent && "100");
    const mention = { text, start: index, end: index + match.length, value: onScale(written, scale) };
    if (maximum ? toNumber(maximum) !== scale[1] : elsewhere(mention)) mention.value = null;
    mentions.push(mention);
  }
  voidAlternatives(mentions, (low, high) => {
    const gap = between(low, high);
    if (/^ and (?:an? )?$/.test(gap)) return afterBetween(low);
    // In `85 - 2 issues are missed`, the dash opens an explanation.
    return ALTERNATIVE.test(gap) && !(/^ [-–—] $/.test(gap) && countsThings(high));
  });
  return mentions.filter(not(isNoScore));
}

export function onScale(number: number, [low, high]: Scale): number | null {
  // Adding 0 turns -0 into 0.
  return number >= low && number <= high ? number + 0 : null;
}

/** A comma before three digits groups thousands; any other is a decimal comma. */
function toNumber(written: string): number {
  const word = Math.max(WORDS.indexOf(written.toLowerCase()), HAN.indexOf(written));
  return word >= 0 ? word : Number(written.replace(/(?<!^0),(?=\d{3}(?!\d))/g, "").replace(",", "."));
}
