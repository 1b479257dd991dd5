// An answer that declares a verdict which cannot be used has no verdict. Whatever it said earlier does not stand in.
import { pattern, type TextPlace } from "./context.js";
import { COLON, COPULA, FINAL } from "./signs.js";
import { SECOND_THOUGHT, setAside } from "./stance.js";

/** Where an answer declares its verdict, as after `Grade:` or `the final answer is`, up to the end of the sentence. */
export interface Declaration extends TextPlace {
  name: string;
  final: boolean;
  /** It may be about something else: a facet beside the label, or the "final answer" of the work being graded. */
  tangential: boolean;
}

/** A few words stand where a value should. More are an explanation, unless they decline. */
const FEW_WORDS = /^\S*(?: \S+){0,2} ?$/;
const DECLINES =
  /\b(?:cannot|can't|unable|impossible|not (?:applicable|possible|enough)|none|neither|insufficient|unknown|unclear)\b/i;
const LETTER_OR_BLANK = /^[^a-z\d]{0,3}[a-z]?[^a-z\d]{0,3}$/i;
const FACET = /^(?:severity|priority|sentiment)$/;
const RESULT_OF_WORK = /^(?:answer|\\boxed\{)$/;

/** Makes a function that lists the declarations under `names` in which none of the `usable` places lies. */
export function emptyDeclarations(names: string): (text: string, usable: TextPlace[]) => Declaration[] {
  const finalField = pattern`(?<final>${FINAL})[ _]?(?<finalName>${names})(?:${COLON}|(?<copula> ${COPULA}))`;
  const field = pattern`(?<![\w-] ?)(?<name>${names})${COLON}`;
  const lastWord = pattern`\bfinal: |${SECOND_THOUGHT}[^\n]{0,60}?(?=I (?:cannot|can't) (?:rate|score|grade|decide|answer))`;
  const closingLetter = pattern`\b(?<stated>answer) is (?=\(?[a-z]\)?\.?$)`;
  const closingMarker = pattern`(?<=(?:^|\n|: )\$?)(?<marker>\[\[|\\boxed\{|\[result\] ?|<${names}>)(?=[^\n]{0,40}$)`;
  // One that opens a quotation is someone else's.
  const declaration = new RegExp(
    pattern`
      (?<!["「](?:\w{1,12} )?)(?:${finalField}|${field}|(?<last>${lastWord})|${closingLetter}|${closingMarker})
      (?=(?<content>(?:[^.\n]|\.(?=\S)){0,200}))`,
    "gi",
  );

  return (text, usable) => {
    let next = 0;
    return Array.from(text.matchAll(declaration)).flatMap(({ 0: lead, index, groups = {} }) => {
      const { content = "", copula, final, last } = groups;
      const place = { text, start: index + lead.length, end: index + lead.length + content.length };
      while (next < usable.length && usable[next]!.start < place.start) next++;
      if ((next < usable.length && usable[next]!.start <= place.end) || setAside(place)) return [];

      const noValue = LETTER_OR_BLANK.test(content) || DECLINES.test(content);
      // `The final score is fair` talks about the verdict, and `Final score: fair` gives it.
      if (!noValue && (copula || !FEW_WORDS.test(content))) return [];
      const name = (groups.finalName ?? groups.name ?? groups.stated ?? groups.marker ?? "").toLowerCase().trim();
      const tangential = FACET.test(name) || (RESULT_OF_WORK.test(name) && !noValue);
      return { ...place, name, tangential, final: Boolean(final ?? last) };
    });
  };
}

/**
 * Whether an empty declaration takes a verdict back. A later one does if it has the same name, or is the final one.
 * A verdict that was only `inferred` from a sentence also yields to any later one, and to an earlier final one.
 */
export function retracts(
  { start, name, final, tangential }: Declaration,
  verdict: TextPlace,
  inferred: boolean,
): boolean {
  if (start <= verdict.start) return inferred && final && !tangential;
  const sameName = verdict.text
    .slice(Math.max(0, verdict.start - 25), verdict.start)
    .toLowerCase()
    .includes(name);
  return sameName || (!tangential && (final || inferred));
}
