import { quote } from "../../base/text.js";
import { percent, signed } from "../../report/figures.js";
import { clamp } from "../../stats/estimate.js";
import { type Comparison, compareAgreement, compareLabels, type Pair, runsToDetectShares } from "../../stats/index.js";
import { columns } from "./cells.js";
import { corrected, effectText, isClear, runsAdvice, scopeNote } from "./sentences.js";

// Conditions compared on answers that are equal or not: labels, sets of issues, whole texts.

export interface Contrast {
  condition: string;
  baseline: string;
  agreement: Comparison;
  shift: Comparison;
}

/** Each condition against the baseline, corrected for their number and for `untested` more. */
export function contrasts<T>(
  baseline: string,
  others: [condition: string, pairs: Pair<T>[]][],
  untested = 0,
): Contrast[] {
  const agreements = corrected(
    others.map(([, pairs]) => compareAgreement(pairs)),
    untested,
  );
  const shifts = corrected(
    others.map(([, pairs]) => compareLabels(pairs)),
    untested,
  );
  return others.map(([condition], i) => ({ condition, baseline, agreement: agreements[i]!, shift: shifts[i]! }));
}

export const comparisonRow = ({ condition, baseline, agreement, shift }: Contrast) => ({
  condition,
  baseline,
  items: agreement.items,
  ...columns("agreement_shift", agreement.effect),
  agreement_p: agreement.p,
  ...columns("label_shift", shift.effect),
  shift_p: shift.p,
  scope: agreement.scope,
});

export const COMPARISON_VIEW = {
  name: "comparisons",
  title: "Against the baseline",
  caption:
    "Agreement is the chance that two answers to an item are the same. Label shift is the share of answers that moved.",
  columns: ["condition", "baseline", "items", "agreement_shift", "agreement_p", "label_shift", "shift_p", "scope"],
  main: true,
};

const points = signed((share: number) => percent(share).replace("%", ""));

/** `before` is the baseline's agreement, and `runs` the samples in a cell. */
export function agreementSentence(
  { condition, baseline, agreement }: Contrast,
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
