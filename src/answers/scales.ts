// Which scale a number is given on. A score on another scale than the one asked for is never rescaled.
import { followedBy, pattern, precededBy, type TextPlace } from "./context.js";
import { between } from "./evidence.js";
import { CLOSE, SENTENCE_START } from "./signs.js";

export type Scale = readonly [number, number];

export const TO = pattern` ?(?:[-–—~〜]|to|through|から|에서|부터|到|至) ?`;
const WORDS: Record<string, number> = { zero: 0, one: 1, three: 3, four: 4, five: 5, seven: 7, ten: 10 };
const END = pattern`\d{1,4}(?:\.\d{1,2})?(?!\d)|\b(?:three|four|five|seven|ten)\b`;
const NUMBER = new RegExp(pattern`(?:(?<![\d)] ?|[a-z])-)?\d+(?:\.\d+)?|\b(?:${Object.keys(WORDS).join("|")})\b`, "g");
const GLOSS = pattern`(?: \([^()\n]{1,20}\))?`;
const SPAN = pattern`(?:(?<!\d)-?[01](?:\.0)?|\b(?:zero|one))${GLOSS}${TO}${END}|-\d{1,3}${TO}\+?${END}`;

const STATEMENT = new RegExp(
  pattern`
    \bscale(?: of| from| is|:)? \(?(?:${SPAN}|${END}(?!${TO}\d))
    |${SPAN}(?:[- ]point)?(?: [a-z]{3,10})? scale|(?<!\d)${END}[- ](?:point|star)(?: [a-z]{3,10})? scale
    |[([](?:from |range:? )?(?:${SPAN}|[01] ?[=:] ?[a-z ]{1,20}[,;] ${END} ?[=:])[a-z ]{0,20}[)\]](?= ?[:=|]| is )|(?<=\d ?)[([](?:range:? )?[01]${TO}(?:5|10|100)[)\]]
    |(?<=(?:score|rating|grade|range:?) (?:from |between )?)(?:${SPAN}|[01] and ${END})(?= ?[:)]| is )
    |(?:(?<=\d )(?:von|sur|de|su|из) |\bout of (?:a (?:possible|maximum of) )?|(?<=[a-z)\]}] ?|\()/ ?)${END}
    |\bmax(?:imum)?(?:[ _]possible)?(?:[ _](?:score|points|rating))?(?::| is| of| =)? ${END}
    |[满滿]分[为是]?${END}|(?<!\d)${END}(?:点満点|点中|段階|점 ?만점|分制)`,
  "gi",
);

/** A place where an answer says what scale it uses. */
export interface StatedScale extends TextPlace {
  agrees: boolean;
}

/** Judges say "1 to 10" and "0 to 10" of the same scale, so the low ends may differ by one. */
export function statedScales(text: string, [low, high]: Scale): StatedScale[] {
  return Array.from(text.matchAll(STATEMENT), ({ 0: words, index }) => {
    const numbers = words
      .toLowerCase()
      .match(NUMBER)!
      .map((number) => WORDS[number] ?? Number(number));
    const agrees = numbers.at(-1) === high && (numbers.length === 1 || Math.abs(numbers[0]! - low) <= 1);
    return { text, start: index, end: index + words.length, agrees };
  });
}

const JOINS_EARLIER = new RegExp(
  pattern`^\}?${CLOSE}(?: ?\([^()\n]{1,40}\))?(?:,| [-–—])? ?[([]?(?:(?:on|using|in) (?:a|an|the) (?:[a-z]{3,10} )?)?$`,
  "i",
);
const JOINS_LATER = /^(?:(?![.!?。]\s|[.!?。]$)[^\n]){0,60}\n{0,2}$/;
const opensSentence = precededBy(pattern`
  ${SENTENCE_START}\(?(?:(?:I(?:'ll| will| am)? )?(?:us(?:e|ed|ing)|on|rating|scoring|(?:rate|score|grade)d? on) (?:a |the )?)?`);
const endsSentence = followedBy(pattern`\)?(?:[.\n]|$)`);

/**
 * Makes a function that tells whether a number is on another scale, going by the statement next to it, or else by
 * those that are sentences of their own, such as `Scale: 1-10`. Numbers must be asked about in order.
 */
export function onAnotherScale(stated: StatedScale[]): (number: TextPlace) => boolean {
  const general = stated.filter((scale) => opensSentence(scale) && endsSentence(scale));
  const byDefault = general.length > 0 && !general.some(({ agrees }) => agrees);
  let next = 0;
  return (number) => {
    while (next < stated.length && stated[next]!.start < number.end) next++;
    const [before, after] = [stated[next - 1], stated[next]];
    if (after && after.start - number.end < 80 && JOINS_EARLIER.test(between(number, after))) return !after.agrees;
    const gap = before && number.start - before.end < 80 ? between(before, number) : undefined;
    // A maximum that follows another number, as in `3 out of 4 tests`, belongs to that number.
    return gap !== undefined && JOINS_LATER.test(gap) && !followsNumber(before!) ? !before!.agrees : byDefault;
  };
}

const followsNumber = precededBy(pattern`(?:\d|\b(?:one|two|three|four|five|six|seven|eight|nine))${CLOSE} ?\(?`);
