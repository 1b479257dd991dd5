import { extent, greatest, max, min } from "d3-array";
import { countIf, isPresent } from "../../base/collections.js";
import { count, quote } from "../../base/text.js";
import type { RowOf } from "../../evidence/columns.js";
import type { Evidence } from "../../evidence/types.js";
import type { LABEL_VALIDITY } from "../../evidence/validity-tables.js";
import { percent } from "../../report/figures.js";
import { about, allOf, capital, span, twoDecimals, under } from "../sentences.js";
import type { Finding } from "../types.js";
import { noCeiling, truthOf } from "./truth.js";

type ValidityRow = RowOf<typeof LABEL_VALIDITY.validity>;

/** Landis and Koch (1977) call agreement below this kappa no more than fair. */
const POOR_KAPPA = 0.4;
/** A judge that clearly matches a person this much less often than another person does is far from them. */
const FAR_BELOW = 0.1;

/** From this share on, the commonest gold makes accuracy look better than it is. */
const LOPSIDED = 0.55;

/** Fewer items than this say nothing about a trivial judge. */
export const FEWEST_ITEMS = 8;

export function labelFindings(evidence: Evidence, rows: ValidityRow[]): (Finding | undefined)[] {
  const truth = truthOf(evidence);
  const graded = rows.filter(({ accuracy_one }) => accuracy_one !== null);
  const informative = (row: ValidityRow) => row.n >= FEWEST_ITEMS && row.always_commonest! < 1;
  const trivial = (row: ValidityRow) => informative(row) && row.accuracy_one! <= row.always_commonest!;
  const poor = (row: ValidityRow) => (informative(row) ? (row.kappa ?? 1) < POOR_KAPPA : row.accuracy_one! < 0.5);
  // People may differ as much among themselves.
  const belowPeople = (row: ValidityRow) => (row.ceiling_gap_hi ?? 0) < -FAR_BELOW;
  const far = graded.filter((row) => trivial(row) || belowPeople(row) || (poor(row) && (row.ceiling_gap_hi ?? -1) < 0));
  const judged = countIf(evidence.items, ({ gold }) => isPresent(gold));
  const partly = judged < evidence.items.length ? ` on the ${count(judged, "item")} with gold` : "";
  const matches = (some: ValidityRow[]) =>
    `one call matches ${truth} ${span(some, "accuracy_one", percent)} of the time${partly}`;
  const widest = greatest(rows, (row) =>
    row.n >= FEWEST_ITEMS ? (row.accuracy_max ?? 0) - (row.accuracy_min ?? 0) : 0,
  )!;
  const always = (row: ValidityRow) =>
    `always answering ${quote(row.commonest!, 20)} would score ${percent(row.always_commonest!)}`;
  const tempting = graded.find((row) => trivial(row) || (informative(row) && row.always_commonest! >= LOPSIDED));
  const ceiling = span(rows, "ceiling", percent);
  const range = runRange(rows);
  const rightHeadline = ceiling
    ? `One call agrees with a rater ${span(rows, "rater_match_one", percent)} of the time, and two raters agree ${ceiling} of the time.`
    : `${capital(matches(graded))}${range && `${rows.length > 1 ? ` under ${allOf(rows.length, "condition")}` : ""}, and a single run scores anything from ${range}`}.`;
  return [
    far.length > 0
      ? {
          topic: "fault",
          weight: 1,
          headline: under(
            evidence,
            far,
            far.every(trivial)
              ? `${matches(far)}, but ${always(far[0]!)}.`
              : far.every(belowPeople)
                ? `the judge is far from the raters: it agrees with one ${span(far, "rater_match_one", percent)} of the time, and another rater does ${ceiling}.`
                : `the judge is far from ${truth}: ${matches(far)}.`,
          ),
        }
      : undefined,
    {
      topic: "rightness",
      weight: 3,
      headline: graded.length > far.length ? rightHeadline : undefined,
      text: about(evidence, rows, "accuracy_one", percent, (share) => `one call matches ${truth} ${share} of the time`),
    },
    ceiling
      ? {
          topic: "rightness",
          weight: 2.5,
          text: about(
            evidence,
            rows,
            "rater_match_one",
            percent,
            (share) => `two raters agree ${ceiling} of the time, and one call and a rater ${share}`,
          ),
        }
      : undefined,
    {
      topic: "rightness",
      weight: 2,
      text:
        runRange([widest]) &&
        under(
          evidence,
          range ? rows : widest.condition,
          `a single run over the items scores anything from ${range || runRange([widest])}.`,
        ),
    },
    ...(graded.some(informative)
      ? ([
          {
            topic: far.length > 0 ? "fault" : "detail",
            weight: 3,
            text: about(
              evidence,
              rows,
              "kappa",
              twoDecimals,
              (kappa) => `allowing for chance, the majority agrees with ${truth} at a kappa of ${kappa}`,
            ),
          },
          {
            topic: graded.some(trivial) ? "fault" : "detail",
            weight: 2.5,
            text: tempting && `${capital(always(tempting))}.`,
          },
        ] as const)
      : []),
    noCeiling(evidence, rows),
  ];
}

/** Conditions whose accuracy lies this near are level, and their runs are set together. */
const LEVEL_WITHIN = 0.03;

/** The accuracy of the worst and the best single run. Empty if all runs score alike, or the conditions do not. */
export function runRange(rows: ValidityRow[]): string {
  const [worst, best] = [min(rows, (row) => row.accuracy_min), max(rows, (row) => row.accuracy_max)];
  const [lowest = 0, highest = 0] = extent(rows, (row) => row.accuracy_one);
  const tells = worst !== undefined && worst !== best && rows[0]!.n >= FEWEST_ITEMS && highest - lowest <= LEVEL_WITHIN;
  return tells ? `${percent(worst)} to ${percent(best!)}` : "";
}
