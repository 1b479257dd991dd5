import { greatest, mean } from "d3-array";
import type { RowOf } from "../../evidence/columns.js";
import type { Evidence } from "../../evidence/types.js";
import type { SCORE_VALIDITY } from "../../evidence/validity-tables.js";
import { rounded } from "../../report/figures.js";
import { about, capital, inPoints, span, twoDecimals, under } from "../sentences.js";
import type { Finding } from "../types.js";
import { noCeiling, truthOf } from "./truth.js";

type ValidityRow = RowOf<typeof SCORE_VALIDITY.validity>;

/** A call that misses by more than this share of the scale, or ranks worse than this, is far from gold. */
const FAR = { miss: 0.2, spearman: 0.2 };

/** From this correlation on, and where bias is this share of the miss, a judge is off only in its level. */
const OFFSET = { spearman: 0.7, ofMiss: 0.75 };

/** Fewer items give a rank correlation that says nothing. */
const FEWEST_TO_RANK = 8;

export function scoreFindings(
  evidence: Evidence,
  rows: ValidityRow[],
  runs: number,
  range: number,
): (Finding | undefined)[] {
  const truth = truthOf(evidence);
  const graded = rows.filter(({ error_one }) => error_one !== null);
  if (graded.length === 0) return [];
  const misses = (row: ValidityRow) => row.error_one! > FAR.miss * range;
  const ranksBadly = (row: ValidityRow) => row.n >= FEWEST_TO_RANK && (row.spearman ?? 1) < FAR.spearman;
  const likePeople = (row: ValidityRow) =>
    (row.ceiling_gap_lo ?? 1) <= 0 || (row.rater_spearman ?? -1) >= (row.ceiling_spearman ?? 1);
  // People may differ as much among themselves, but that does not excuse a judge which a constant would beat.
  const far = graded.filter(
    (row) =>
      (ranksBadly(row) && row.error_one! >= row.error_constant!) ||
      ((misses(row) || ranksBadly(row)) && !likePeople(row)),
  );
  const missing = (some: ValidityRow[]) =>
    `one call misses ${truth} by ${inPoints(span(some, "error_one", rounded))} on average`;
  const ceiling = span(rows, "ceiling", rounded);
  const people = (miss: string) => `one call differs from a rater by ${inPoints(miss)}`;
  const correlations = (row: ValidityRow) => `${twoDecimals(row.spearman_one!)} to ${twoDecimals(row.spearman!)}`;
  const gainer =
    runs > 1
      ? greatest(
          graded.filter(
            (row) =>
              row.spearman !== null &&
              row.spearman_one !== null &&
              twoDecimals(row.spearman) !== twoDecimals(row.spearman_one),
          ),
          (row) => row.spearman! - row.spearman_one!,
        )
      : undefined;
  return [
    far.length > 0
      ? {
          topic: "fault",
          weight: 1,
          headline: under(
            evidence,
            far,
            offset(far, truth) ??
              `the judge is far from ${truth}: ${far.every(misses) ? missing(far) : "its order of the items has little to do with the right one"}.`,
          ),
        }
      : undefined,
    {
      topic: "rightness",
      weight: 3,
      headline: ceiling
        ? `${capital(people(span(rows, "rater_error_one", rounded)))}, and two raters differ by ${ceiling}.`
        : far.length < graded.length
          ? `${capital(missing(graded))}.`
          : undefined,
      text: about(
        evidence,
        rows,
        "error_one",
        rounded,
        (miss) => `one call misses ${truth} by ${inPoints(miss)}`,
      )?.replace(
        /\.$/,
        rows[0]!.n > 1
          ? `; always giving the same score would miss by ${rounded(mean(rows, (row) => row.error_constant)!)}.`
          : ".",
      ),
    },
    ceiling
      ? {
          topic: "rightness",
          weight: 2,
          text: about(
            evidence,
            rows,
            "rater_error_one",
            rounded,
            (miss) => `two raters differ by ${inPoints(ceiling)}, and one call and a rater by ${miss}`,
          ),
        }
      : undefined,
    {
      topic: "rightness",
      weight: 1,
      text: about(
        evidence,
        rows,
        "spearman_one",
        twoDecimals,
        (rho) => `one call ranks the items like ${truth} with a correlation of ${rho}`,
      ),
    },
    gainer && {
      topic: "detail",
      weight: 3,
      text: under(
        evidence,
        gainer.condition,
        `averaging ${runs} calls takes the rank correlation with ${truth} from ${correlations(gainer)}.`,
      ),
    },
    noCeiling(evidence, rows),
  ];
}

/** That the scores are in the right order and all too high or too low, if that is so. Moving the pass mark mends it. */
function offset(rows: ValidityRow[], truth: string): string | undefined {
  const sign = Math.sign(rows[0]!.bias!);
  const isOffset = ({ n, spearman_one, bias, error_one }: ValidityRow) =>
    n >= FEWEST_TO_RANK && (spearman_one ?? 0) >= OFFSET.spearman && sign * bias! >= OFFSET.ofMiss * error_one!;
  if (!rows.every(isOffset)) return undefined;
  const sizes = rows.map(({ bias }) => ({ size: Math.abs(bias!) }));
  return `the judge ranks items much like ${truth}, but scores them ${inPoints(span(sizes, "size", rounded))} too ${sign > 0 ? "high" : "low"}.`;
}
