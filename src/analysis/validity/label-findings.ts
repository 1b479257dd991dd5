import { max, min } from "d3-array";
import { quote } from "../../base/text.js";
import type { RowOf } from "../../evidence/columns.js";
import type { Evidence } from "../../evidence/types.js";
import type { LABEL_VALIDITY } from "../../evidence/validity-tables.js";
import { percent } from "../../report/figures.js";
import { about, capital, span, twoDecimals, under } from "../sentences.js";
import type { Finding } from "../types.js";
import { noCeiling, standing, truthOf } from "./truth.js";

type ValidityRow = RowOf<typeof LABEL_VALIDITY.validity>;

/** Landis and Koch (1977) call agreement below this kappa no more than fair. */
const POOR_KAPPA = 0.4;

/** Fewer items than this say nothing about a trivial judge. */
export const FEWEST_ITEMS = 8;

/** The accuracy of the worst and the best single run, under any condition. Empty where all runs score alike. */
export function runRange(rows: ValidityRow[]): string {
  const [worst, best] = [min(rows, (row) => row.accuracy_min), max(rows, (row) => row.accuracy_max)];
  return worst === undefined || worst === best || rows[0]!.n < FEWEST_ITEMS
    ? ""
    : `${percent(worst)} to ${percent(best!)}`;
}

export function labelFindings(evidence: Evidence, rows: ValidityRow[]): (Finding | undefined)[] {
  const truth = truthOf(evidence);
  const graded = rows.filter(({ accuracy_one }) => accuracy_one !== null);
  const informative = (row: ValidityRow) => row.n >= FEWEST_ITEMS && row.always_commonest! < 1;
  const trivial = (row: ValidityRow) => informative(row) && row.accuracy_one! <= row.always_commonest!;
  const poor = (row: ValidityRow) => (informative(row) ? (row.kappa ?? 1) < POOR_KAPPA : row.accuracy_one! < 0.5);
  // People may differ as much among themselves.
  const far = graded.filter((row) => (trivial(row) || poor(row)) && (trivial(row) || (row.ceiling_gap_hi ?? -1) < 0));
  const matches = (some: ValidityRow[]) =>
    `one call matches ${truth} ${span(some, "accuracy_one", percent)} of the time`;
  const always = (row: ValidityRow) =>
    `always answering ${quote(row.commonest!, 20)} would score ${percent(row.always_commonest!)}`;
  const ceiling = span(rows, "ceiling", percent);
  const range = runRange(rows);
  const verdict = { better: "more often than", worse: "less often than", level: "about as often as", mixed: "where" }[
    standing(graded, 1)
  ];
  const rightHeadline = ceiling
    ? `One call agrees with a person ${span(rows, "rater_match_one", percent)} of the time, ${verdict} two people ${verdict === "where" ? "agree" : "do at"} ${ceiling}.`
    : `${capital(matches(graded))}${range && `, and a single run scores anything from ${range}`}.`;
  return [
    far.length > 0
      ? {
          topic: "fault",
          weight: 1,
          headline: under(
            evidence,
            far.map(({ condition }) => condition),
            far.every(trivial)
              ? `${matches(far)}, but ${always(far[0]!)}.`
              : `the judge is far from ${truth}: ${matches(far)}.`,
          ),
        }
      : undefined,
    {
      topic: "rightness",
      weight: 3,
      headline: graded.length > far.length || ceiling ? rightHeadline : undefined,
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
            (share) => `two people agree ${ceiling} of the time, and one call and a person ${share}`,
          ),
        }
      : undefined,
    range
      ? { topic: "rightness", weight: 2, text: `A single run over the items scores anything from ${range}.` }
      : undefined,
    graded.some(informative)
      ? {
          topic: far.length > 0 ? "fault" : "detail",
          weight: 3,
          text: about(
            evidence,
            rows,
            "kappa",
            twoDecimals,
            (kappa) => `${always(graded[0]!)}; beyond chance, the majority agrees with ${truth} at a kappa of ${kappa}`,
          ),
        }
      : undefined,
    noCeiling(evidence, rows),
  ];
}
