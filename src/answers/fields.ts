import { isNested } from "./records.js";
import { FINAL } from "./signs.js";

/** Keys that hold something other than the verdict, even when nothing else does. */
const ASIDE = /confiden|probab|reason|explan|rationale|justif|feedback|comment|thought|error|^(?:why|id|line|index)$/;

/**
 * Makes a function that lists the values in a JSON answer that may be its verdict. It takes the shallowest level that
 * has a final verdict or a key from `names` (best first); failing that, the only value that `fits`.
 */
export function verdictFields(names: string[]): (json: unknown, fits: (value: string) => boolean) => string[] {
  const known = `(?:${names.join("|")})`;
  const ranks = [`^${FINAL} ?${known}?$`, ...names.map((name) => `^(?:${name})$`), ` ${known}$`].map(
    (source) => new RegExp(source),
  );
  return function fields(json, fits): string[] {
    if (!isNested(json)) return [json === null ? "" : String(json)];
    if (Array.isArray(json)) return json.flatMap((element) => fields(element, fits));
    const leaves: string[] = [];
    for (let level = entries(json); level.length > 0; level = level.flatMap(([, value]) => entries(value))) {
      const rank = ranks.find((name) => level.some(([key]) => name.test(key)));
      if (rank) return level.flatMap(([key, value]) => (rank.test(key) ? fields(value, fits) : []));
      for (const [, value] of level) if (!isNested(value) && value !== null) leaves.push(String(value));
    }
    const fitting = leaves.filter(fits);
    return fitting.length === 1 ? fitting : [];
  };
}

/** Entries with their keys as lower-case words, so that `finalScore` and `final_score` are both "final score". */
function entries(value: unknown): [string, unknown][] {
  if (!isNested(value)) return [];
  return Object.entries(value)
    .map(([key, inner]): [string, unknown] => [
      key
        .replace(/ ?\([^()]*\)$/, "")
        .replace(/(?<=[a-z])(?=[A-Z])|[_-]/g, " ")
        .toLowerCase(),
      inner,
    ])
    .filter(([key]) => !ASIDE.test(key) || /(?<!confidence|probability) (?:score|label|rating)$/.test(key));
}
