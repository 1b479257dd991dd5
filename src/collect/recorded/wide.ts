import { groupBy } from "../../base/collections.js";
import type { ColumnsOption } from "../../plan/row-source.js";
import { ANSWER, MODEL_NAME, PEOPLE_OR_CHOICES, RUN, VERDICT } from "./column-names.js";

/** `run1` and `run_2` have the stem `run`. Spreadsheets and pandas number a repeated name as `run.1`. */
const stemOf = (name: string) => /^(.*?)[_.#]?\d{1,4}$/.exec(name)?.[1] ?? name.replace(/(?<=run|trial|rep)_?\d+/, "");

/** The columns among `names` that look like answers: numbered runs, a model's name, or a word for an answer. */
export function likelyText(names: readonly string[], { orVerdict = false } = {}): ColumnsOption["text"] {
  const candidates = names.filter((name) => !PEOPLE_OR_CHOICES.test(name));
  const families = [...groupBy(candidates, stemOf)].filter(([, { length }]) => length > 1);
  const models = families.filter(([stem]) => MODEL_NAME.test(stem) && RUN.test(stem));
  if (models.length > 1) return Object.fromEntries(models);

  const [, runs] = families.find(([stem]) => ANSWER.test(stem) || RUN.test(stem)) ?? [];
  const named = candidates.filter((name) => MODEL_NAME.test(name));
  if (!runs && named.length > 1) return Object.fromEntries(named.map((name) => [name, name]));
  // Beside a `response`, an `answer` is the gold.
  const answers = candidates.filter((name) => ANSWER.test(name));
  const answer = answers.find((name) => !name.includes("answer")) ?? answers[0];
  return runs ?? families[0]?.[1] ?? answer ?? named[0] ?? candidates.find((name) => orVerdict && VERDICT.test(name));
}
