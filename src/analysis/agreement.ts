import { quote } from "../base/text.js";
import type { Cell } from "../evidence/types.js";
import { percent, points } from "../report/figures.js";
import type { Value } from "../report/types.js";
import { clamp } from "../stats/estimate.js";
import { compareAgreement, compareLabels, runsToDetectShares } from "../stats/index.js";
import type { Contrast, Yardstick } from "./contrasts.js";
import { effectText, isClear, runsAdvice, scopeNote } from "./sentences.js";

// Conditions compared on answers that are equal or not: labels or whole texts.

export const BY_AGREEMENT: Yardstick<Cell, Value> = {
  steadiness: { effect: "agreement_shift", p: "agreement_p", test: compareAgreement, answers: ({ values }) => values },
  shift: { effect: "label_shift", p: "shift_p", test: compareLabels, answers: ({ values }) => values },
  caption:
    "Agreement is the chance that two answers to an item are the same. Label shift is the share of answers that moved.",
};

/** `before` is the baseline's agreement, and `runs` the samples in a cell. */
export function agreementSentence(
  { condition, baseline, steadiness: agreement }: Contrast,
  before: number | null,
  runs: number,
): string {
  const [name, base] = [quote(condition), quote(baseline)];
  const change = agreement.effect?.value;
  if (change === undefined || agreement.p === null)
    return `${name} cannot be compared with ${base}: they share too few readable, independent answers.`;
  const effect = `in points, the chance that two answers agree moved by ${effectText(agreement, points)}`;
  if (isClear(agreement))
    return `${name} is ${change > 0 ? "steadier" : "less steady"} than ${base}: ${effect}.${scopeNote(agreement)}`;
  const advice =
    change && before !== null
      ? runsAdvice(runsToDetectShares(before, clamp(before + change, 0, 1)), agreement, runs)
      : "";
  return `The data cannot tell whether ${name} is steadier than ${base}: ${effect}.${advice}`;
}

export function shiftSentence({ condition, baseline, shift }: Contrast): string | undefined {
  if (!shift.effect || shift.p === null) return undefined;
  const moved = effectText(shift, percent);
  return isClear(shift)
    ? `${quote(condition)} gives other labels than ${quote(baseline)}: the share of votes that moved is ${moved}.${scopeNote(shift)}`
    : `${quote(condition)} shows no clear shift in labels: the share of votes that moved is ${moved}.`;
}
