import { pattern } from "./context.js";
import { isNested, membersOf } from "./records.js";
import { FINAL } from "./signs.js";

/** Keys that hold something other than the verdict, even when nothing else does. */
const ASIDE = new RegExp(pattern`
  confiden|probab|reason|explan|rationale|justif|feedback|comment|thought|thinking|error
  |^(?:why|note|notes|analysis|critique|line|ok|success|message|detail|refusal|type|default|options|choices|enum|input|question|prompt|scale|range)$
  |\b(?:id|index|code|found|http status|count|tokens|length|version|weight|attempts?|retries|step|seconds|ms|page|temperature)$`);
/** Keys for a verdict that is not this judge's last word, or for a limit of the scale. */
const NOT_THE_VERDICT =
  /^(?:max|maximum|min|minimum|out of|threshold|passing|expected|reference|gold|previous|draft|initial|example|num|n)\b|\b(?:max|min|possible|threshold)$/;
/** A status such as "pass" can be a label, but one such as 500 or "failed" tells of the call. */
const FAILURE = /^(?:error|exception)$|^status (?:error|failed|\d+)$/;

export interface Field {
  value: string;
  /** The members around the value that may state its scale, such as `"max_score": 10`. */
  beside: [key: string, value: unknown][];
}

/**
 * Makes a function that lists the fields of a JSON answer that may be its verdict. It takes the shallowest level that
 * has a final verdict or a key from `names` (best first); failing that, the only value that `fits`. In an object that
 * was cut short a better field may have been lost, so only a plainly named one at the top counts.
 */
export function verdictFields(
  names: string[],
): (json: unknown, fits: (value: string) => boolean, cutShort?: boolean) => Field[] {
  const known = `(?:${names.join("|")})`;
  const ranks = [`^${FINAL} ?${known}?$`, ...names.map((name) => `^(?:${name})$`), ` ${known}$`].map(
    (source) => new RegExp(source),
  );

  function fields(json: unknown, fits: (value: string) => boolean, beside: Field["beside"]): Field[] {
    if (!isNested(json)) return [{ value: json === null ? "" : String(json), beside }];
    if (Array.isArray(json)) return membersOf(json).flatMap(([, element]) => fields(element, fits, beside));
    const leaves: Field[] = [];
    const top = candidates(json, beside);
    for (let level = top; level.length > 0; level = level.flatMap(({ value }) => candidates(value, top[0]!.beside))) {
      const rank = ranks.find((name) => level.some(({ key }) => name.test(key)));
      if (rank) return level.flatMap(({ key, value, beside }) => (rank.test(key) ? fields(value, fits, beside) : []));
      for (const { key, value, beside } of level) {
        // An entry of a list, whose key is its index, is one of several things and no verdict.
        if (!isNested(value) && value !== null && !/^\d+$/.test(key)) leaves.push({ value: String(value), beside });
      }
    }
    const fitting = leaves.filter(({ value }) => fits(value));
    return fitting.length === 1 ? fitting : [];
  }

  return (json, fits, cutShort = false) => {
    const found = fields(json, cutShort ? () => false : fits, []);
    const top = candidates(json, []);
    const named = top.some(({ key, value }) => !isNested(value) && ranks.slice(0, -1).some((rank) => rank.test(key)));
    return named || !(cutShort || reportsFailure(json)) ? found : [];
  };
}

function reportsFailure(json: unknown): boolean {
  return entries(json).some(
    ([key, value]) => value && (FAILURE.test(key) || (!isNested(value) && FAILURE.test(`${key} ${value}`))),
  );
}

function candidates(object: unknown, around: Field["beside"]) {
  const all = entries(object);
  const beside = [...all, ...around]
    .filter(([key]) => /\b(?:max|maximum|scale|range|out of|possible)\b|\d\)$/.test(key))
    .slice(0, 10);
  return all
    .map(([key, value]) => ({ key: key.replace(/ ?\([^()]{0,40}\)$/, ""), value, beside }))
    .filter(({ key }) => !NOT_THE_VERDICT.test(key))
    .filter(({ key }) => !ASIDE.test(key) || /(?<!confidence|probability) (?:score|label|rating)$/.test(key));
}

/** Entries with their keys as lower-case words, so that `finalScore` and `final_score` are both "final score". */
function entries(value: unknown): [string, unknown][] {
  return membersOf(value).map(([key, inner]) => [
    key.replace(/(?<=[a-z])(?=[A-Z])|_|-(?!\d)/g, " ").toLowerCase(),
    inner,
  ]);
}
