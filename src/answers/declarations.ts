// An answer that declares a verdict which cannot be used has no verdict. Whatever it said earlier does not stand in.
import { type Place, pattern } from "./context.js";
import { COLON, COPULA, FINAL } from "./signs.js";
import { SECOND_THOUGHT, setAside } from "./stance.js";

/** Where an answer declares its verdict, as after `Grade:` or `the final answer is`, up to the end of the sentence. */
export interface Declaration extends Place {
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
export function emptyDeclarations(names: string): (text: string, usable: Place[]) => Declaration[] {
  const declaration = new RegExp(
    pattern`
      (?:(?<final>${FINAL})[ _]?(?<finalName>${names})(?:${COLON}|(?<copula> ${COPULA}))|(?<![\w-] ?)(?<name>${names})${COLON}|(?<last>\bfinal: 
        |${SECOND_THOUGHT}[^\n]{0,60}?(?=I (?:cannot|can't) (?:rate|score|grade|decide|answer)))|\b(?<stated>answer) is (?=\(?[a-z]\)?\.?$))
      (?=(?<content>(?:[^.\n]|\.(?=\S)){0,200}))
      |(?<=(?:^|\n|: )\$?)(?<marker>\[\[|\\boxed\{|\[result\] ?|<${names}>)(?=(?<marked>[^\n]{0,40})$)`,
    "gi",
  );
  return (text, usable) => {
    let next = 0;
    return Array.from(text.matchAll(declaration)).flatMap(({ 0: lead, index, groups }) => {
      const content = groups!.content ?? groups!.marked!;
      const place = { text, start: index + lead.length, end: index + lead.length + content.length };
      while (next < usable.length && usable[next]!.start < place.start) next++;
      const filled = next < usable.length && usable[next]!.start <= place.end;
      const name = (groups!.finalName ?? groups!.name ?? groups!.stated ?? groups!.marker ?? "").toLowerCase().trim();
      const noValue = LETTER_OR_BLANK.test(content) || DECLINES.test(content);
      // `The final score is fair` talks about the verdict, and `Final score: fair` gives it.
      if (
        filled ||
        setAside(place) ||
        /["「]/.test(text[index - 1] ?? "") ||
        !(noValue || (!groups!.copula && FEW_WORDS.test(content)))
      )
        return [];
      const tangential = FACET.test(name) || (RESULT_OF_WORK.test(name) && !noValue);
      return { ...place, name, tangential, final: Boolean(groups!.final ?? groups!.last) };
    });
  };
}

/**
 * Whether an empty declaration takes a verdict back. A later one does if it has the same name, or is the final one.
 * A verdict that was only `inferred` from a sentence also yields to any later one, and to an earlier final one.
 */
export function retracts({ start, name, final, tangential }: Declaration, verdict: Place, inferred: boolean): boolean {
  if (start <= verdict.start) return inferred && final && !tangential;
  const sameName = verdict.text
    .slice(Math.max(0, verdict.start - 25), verdict.start)
    .toLowerCase()
    .includes(name);
  return sameName || (!tangential && (final || inferred));
}
