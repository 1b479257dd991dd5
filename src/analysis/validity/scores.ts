import { max } from "d3-array";
import { isPresent } from "../../base/collections.js";
import type { RowOf } from "../../evidence/columns.js";
import { estimateColumns } from "../../evidence/columns.js";
import type { Cell, Evidence } from "../../evidence/types.js";
import { SCORE_VALIDITY } from "../../evidence/validity-tables.js";
import { rounded } from "../../report/figures.js";
import type { Bounds, RatedItem, ScoreValidity } from "../../stats/index.js";
import { scoreValidity } from "../../stats/index.js";
import { byCondition } from "../cells.js";
import { keyFigure, twoDecimals } from "../sentences.js";
import type { Contribution } from "../types.js";
import { scoreFindings } from "./score-findings.js";
import { callsChart, hasTruth, noCeiling, RATER_METHOD, truthOf } from "./truth.js";

type ValidityRow = RowOf<typeof SCORE_VALIDITY.validity>;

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
  if (!cells.some((cell) => hasTruth(rated(cell))))
    return { tables: { validity: [], by_calls: [] }, findings: [noCeiling(evidence, [])] };
  const each = [...byCondition(evidence, cells)].map(([condition, some]) => ({
    condition,
    validity: scoreValidity(some.map(rated), scale),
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
        title: evidence.raters ? "Agreement with the raters" : "Agreement with gold",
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
    findings: scoreFindings(evidence, rows, max(curve, ({ k }) => k) ?? 1, scale[1] - scale[0]),
    keyFigures: [
      isPresent(ceiling)
        ? keyFigure(
            "One call and a rater differ by",
            rows,
            "rater_error_one",
            rounded,
            `two raters by ${rounded(ceiling)}`,
          )
        : keyFigure(`One call misses ${truthOf(evidence)} by`, rows, "error_one", rounded, "points"),
      keyFigure(
        `One call ranks items like ${truthOf(evidence)}`,
        rows,
        "spearman_one",
        twoDecimals,
        "0 is chance, 1 perfect",
      ),
    ],
    charts: [() => callsChart(evidence, curve, drawn, SCORE_VALIDITY.by_calls[drawn], ceiling)],
    overview: { table: "validity", column: ranks ? "spearman" : "error_one" },
    methods: [
      "Correlations with gold are of each item's mean score; those for one call are averaged over the runs.",
      ...(evidence.raters ? ["Where no gold is given, it is the raters' mean.", RATER_METHOD] : []),
    ],
  };
}
