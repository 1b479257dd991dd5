import { groupBy } from "../../base/collections.js";
import type { ColumnsOption } from "../../plan/row-source.js";
import { ANSWER, MODEL_NAME, PEOPLE_OR_CHOICES, RUN, VERDICT } from "./column-names.js";

/** A run's mark in a name, as in `run1`, `run_a`, `first_run` and `gpt_run_2_answer`. */
const RUN_MARK = /(?:first|second|third|fourth|fifth)_(?:run|trial|try)|(?<![a-z])(?:run|trial|rep)(?:_?\d+|_[a-z]\b)/;

/** What the runs of one condition share. pandas numbers a repeated name as `text.1`. */
const stemOf = (name: string) =>
  RUN_MARK.test(name) ? name.replace(RUN_MARK, "run") : (/^(.*?)[_.#]?\d{1,4}$/.exec(name)?.[1] ?? name);

/** The columns among `names` that look like answers: numbered runs, a model's name, or a word for an answer. */
export function likelyText(names: readonly string[], { orVerdict = false } = {}): ColumnsOption["text"] {
  const candidates = names.filter((name) => !PEOPLE_OR_CHOICES.test(name));
  const families = [...groupBy(candidates, stemOf)].filter(([, { length }]) => length > 1);
  const conditions = families.filter(([stem]) => RUN.test(stem));
  if (conditions.length > 1)
    return Object.fromEntries(conditions.map(([stem, runs]) => [stem.replace(/_run$/, ""), runs]));

  const [, runs] = families.find(([stem]) => ANSWER.test(stem) || RUN.test(stem)) ?? [];
  const named = candidates.filter((name) => MODEL_NAME.test(name));
  if (!runs && named.length > 1) return Object.fromEntries(named.map((name) => [name, name]));
  // Beside a `response`, an `answer` is the gold.
  const answers = candidates.filter((name) => ANSWER.test(name));
  const answer = answers.find((name) => !name.includes("answer")) ?? answers[0];
  const lone = candidates.find((name) => RUN_MARK.test(name) || (orVerdict && VERDICT.test(name)));
  return runs ?? families[0]?.[1] ?? answer ?? named[0] ?? lone;
}
