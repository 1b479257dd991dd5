import { closest, distance } from "fastest-levenshtein";
import { fold, list } from "../base/text.js";

/** What to tell someone who wrote `word` where one of `known` belongs. */
export function suggest(word: string, known: readonly string[]): string {
  if (known.length === 0) return "";
  const folded = known.map(fold);
  const nearest = closest(fold(word), folded);
  return distance(fold(word), nearest) <= Math.max(2, word.length / 3)
    ? `Did you mean "${known[folded.indexOf(nearest)]}"?`
    : `Use one of: ${list(known, 40, "or")}.`;
}
