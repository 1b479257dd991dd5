import { greatest, max, mean } from "d3-array";
import { isPresent } from "../../base/collections.js";
import type { RowOf } from "../../evidence/columns.js";
import { estimateColumns } from "../../evidence/columns.js";
import type { Cell, Evidence } from "../../evidence/types.js";
import { SCORE_VALIDITY } from "../../evidence/validity-tables.js";
import { rounded } from "../../report/figures.js";
import type { Bounds, RatedItem, ScoreValidity } from "../../stats/index.js";
import { scoreValidity } from "../../stats/index.js";
import { byCondition } from "../cells.js";
import { about, capital, keyFigure, span, twoDecimals, under } from "../sentences.js";
import type { Contribution, Finding } from "../types.js";
import { callsChart, hasTruth, noCeiling, RATER_METHOD, standing, truthOf } from "./truth.js";

type ValidityRow = RowOf<typeof SCORE_VALIDITY.validity>;

/** A call that misses by more than this share of the scale, or ranks worse than this, is far from gold. */
const FAR = { miss: 0.2, spearman: 0.2 };
/** Fewer items give a rank correlation that says nothing. */
const FEWEST_TO_RANK = 8;

export function scoreValidityRow(condition: string, validity: ScoreValidity): ValidityRow {
  const { raterError, raterSpearman } = validity;
  return {
    condition,
    n: validity.n,
    ...estimateColumns("pearson", validity.pearson),
    ...estimateColumns("spearman", validity.spearman),
    ...estimateColumns("kendall", validity.kendall),
    ...estimateColumns("error", validity.error),
    ...estimateColumns("bias", validity.bias),
    ...estimateColumns("spearman_one", validity.spearmanOne),
    ...estimateColumns("error_one", validity.errorOne),
    error_constant: validity.errorConstant,
    human_alpha: validity.humanAlpha,
    ...estimateColumns("ceiling", raterError.ceiling),
    ...estimateColumns("rater_error_one", raterError.one),
    ...estimateColumns("rater_error", raterError.all),
    ...estimateColumns("ceiling_gap", raterError.gapOne),
    ...estimateColumns("ceiling_spearman", raterSpearman.ceiling),
    ...estimateColumns("rater_spearman_one", raterSpearman.one),
    ...estimateColumns("rater_spearman", raterSpearman.all),
  };
}

/** Whether the scores agree with gold and with people. */
export function scoreRightness<C extends Cell>(
  evidence: Evidence,
  cells: C[],
  rated: (cell: C) => RatedItem<number>,
  scale: Bounds,
): Contribution {
  if (!cells.some((cell) => hasTruth(rated(cell)))) return { tables: { validity: [], by_calls: [] } };
  const each = [...byCondition(evidence, cells)].map(([condition, some]) => ({
    condition,
    validity: scoreValidity(some.map(rated)),
  }));
  const rows = each.map(({ condition, validity }) => scoreValidityRow(condition, validity));
  const curve = each.flatMap(({ condition, validity }) =>
    validity.curve.map(
      ({ k, spearman, error, raterError }): RowOf<typeof SCORE_VALIDITY.by_calls> => ({
        condition,
        k,
        ...estimateColumns("spearman", spearman),
        ...estimateColumns("error", error),
        ...estimateColumns("rater_error", raterError),
      }),
    ),
  );
  const ceiling = rows.find((row) => row.ceiling !== null)?.ceiling;
  const ranks = rows.some(({ spearman }) => spearman !== null);
  const drawn = isPresent(ceiling) ? "rater_error" : ranks ? "spearman" : "error";
  return {
    tables: { validity: rows, by_calls: curve },
    views: [
      {
        name: "validity",
        title: evidence.raters ? "Agreement with people" : "Agreement with gold",
        columns: [
          "condition",
          "n",
          "error_one",
          "bias",
          "spearman_one",
          "spearman",
          "error_constant",
          "rater_error_one",
          "ceiling",
          "human_alpha",
        ],
      },
      { name: "by_calls", title: "What more calls buy", columns: Object.keys(SCORE_VALIDITY.by_calls) },
    ],
    findings: findings(evidence, rows, max(curve, ({ k }) => k) ?? 1, scale[1] - scale[0]),
    keyFigures: [
      isPresent(ceiling)
        ? keyFigure(
            "One call and a person differ by",
            rows,
            "rater_error_one",
            rounded,
            `two people by ${rounded(ceiling)}`,
          )
        : keyFigure(`One call misses ${truthOf(evidence)} by`, rows, "error_one", rounded, "points"),
      keyFigure(`Ranks items like ${truthOf(evidence)}`, rows, "spearman_one", twoDecimals, "0 is chance, 1 perfect"),
    ],
    charts: [() => callsChart(evidence, curve, drawn, SCORE_VALIDITY.by_calls[drawn], ceiling)],
    overview: { table: "validity", column: ranks ? "spearman" : "error_one" },
    methods: [
      "Correlations with gold are of each item's mean score; those for one call are averaged over the runs.",
      ...(evidence.raters ? ["Where no gold is given, it is the raters' mean.", RATER_METHOD] : []),
    ],
  };
}

function findings(evidence: Evidence, rows: ValidityRow[], runs: number, range: number): (Finding | undefined)[] {
  const truth = truthOf(evidence);
  const graded = rows.filter(({ error_one }) => error_one !== null);
  if (graded.length === 0) return [];
  const misses = (row: ValidityRow) => row.error_one! > FAR.miss * range;
  const ranksBadly = (row: ValidityRow) => row.n >= FEWEST_TO_RANK && (row.spearman ?? 1) < FAR.spearman;
  // People may differ as much among themselves.
  const far = graded.filter(
    (row) =>
      (misses(row) || ranksBadly(row)) &&
      (row.ceiling_gap_lo ?? 1) > 0 &&
      !((row.rater_spearman ?? -1) >= (row.ceiling_spearman ?? 1)),
  );
  const missing = (some: ValidityRow[]) =>
    `one call misses ${truth} by ${span(some, "error_one", rounded)} points on average`;
  const ceiling = span(rows, "ceiling", rounded);
  const verdict = { better: "less than", worse: "more than", level: "about as much as", mixed: "where" }[
    standing(graded, -1)
  ];
  const people = (miss: string) => `one call differs from a person by ${miss} points`;
  const correlations = (row: ValidityRow) => `${twoDecimals(row.spearman_one!)} to ${twoDecimals(row.spearman!)}`;
  const gainer =
    runs > 1
      ? greatest(
          graded.filter((row) => row.spearman !== null && row.spearman_one !== null),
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
            far.map(({ condition }) => condition),
            `the judge is far from ${truth}: ${far.every(misses) ? missing(far) : "its order of the items has little to do with the right one"}.`,
          ),
        }
      : undefined,
    {
      topic: "rightness",
      weight: 3,
      headline: ceiling
        ? `${capital(people(span(rows, "rater_error_one", rounded)))}, ${verdict} two people ${verdict === "where" ? "differ by" : "do at"} ${ceiling}.`
        : far.length < graded.length
          ? `${capital(missing(graded))}.`
          : undefined,
      text: about(
        evidence,
        rows,
        "error_one",
        rounded,
        (miss) => `one call misses ${truth} by ${miss} points`,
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
            (miss) => `two people differ by ${ceiling} points, and one call and a person by ${miss}`,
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
