import { distinct, isPresent } from "../../base/collections.js";
import { list, quote } from "../../base/text.js";
import type { RowOf } from "../../evidence/columns.js";
import { estimateColumns } from "../../evidence/columns.js";
import type { Cell, Evidence } from "../../evidence/types.js";
import { LABEL_VALIDITY } from "../../evidence/validity-tables.js";
import { percent } from "../../report/figures.js";
import type { LabelValidity, RatedItem } from "../../stats/index.js";
import { isSampled, labelValidity } from "../../stats/index.js";
import { byCondition } from "../cells.js";
import { keyFigure } from "../sentences.js";
import type { Contribution } from "../types.js";
import { confusionChart } from "./confusion-chart.js";
import { FEWEST_ITEMS, labelFindings, runRange } from "./label-findings.js";
import { callsChart, noCeiling, RATER_METHOD, truthOf } from "./truth.js";

type ValidityRow = RowOf<typeof LABEL_VALIDITY.validity>;

/** An open answer set may have as many classes as items. */
const MOST_CLASSES = 12;

export function labelValidityRow(condition: string, validity: LabelValidity<string>): ValidityRow {
  const { raterMatch, accuracyRange, alwaysCommonest } = validity;
  return {
    condition,
    n: validity.n,
    ...estimateColumns("accuracy", validity.accuracy),
    ...estimateColumns("kappa", validity.kappa),
    ...estimateColumns("macro_f1", validity.macroF1),
    ...estimateColumns("accuracy_one", validity.accuracyOne),
    accuracy_min: accuracyRange?.[0] ?? null,
    accuracy_max: accuracyRange?.[1] ?? null,
    commonest: alwaysCommonest?.label ?? null,
    always_commonest: alwaysCommonest?.accuracy ?? null,
    human_alpha: validity.humanAlpha,
    ...estimateColumns("ceiling", raterMatch.ceiling),
    ...estimateColumns("rater_match_one", raterMatch.one),
    ...estimateColumns("rater_match", raterMatch.all),
    ...estimateColumns("ceiling_gap", raterMatch.gapOne),
  };
}

/**
 * A condition's labels against gold. Where votes `stopped` once the result was clear, the majority is sound, but single
 * votes are no fair sample of what one call gives.
 */
export function validityOf(
  items: RatedItem<string>[],
  labels: readonly string[] | undefined,
  stopped: boolean,
): LabelValidity<string> {
  const validity = labelValidity(items, labels);
  if (!stopped) return validity;
  const first = labelValidity(items.map(firstVote), labels);
  return {
    ...validity,
    accuracyOne: first.accuracyOne,
    accuracyRange: null,
    raterMatch: { ...validity.raterMatch, one: first.raterMatch.one, gapOne: first.raterMatch.gapOne },
    curve: [],
  };
}

/** Whether the labels agree with gold and with people. `judge` gives the validity of some cells. */
export function labelRightness<C extends Cell>(
  evidence: Evidence,
  cells: C[],
  judge: (cells: C[]) => LabelValidity<string>,
): Contribution {
  const hasGold = evidence.items.some(({ gold, ratings }) => isPresent(gold) || ratings?.some(isPresent));
  const each = hasGold
    ? [...byCondition(evidence, cells)].map(([condition, some]) => ({ condition, ...judge(some) }))
    : [];
  const rows = each.map((validity) => labelValidityRow(validity.condition, validity));
  if (rows.every(({ n, rater_match }) => n === 0 && rater_match === null))
    return {
      tables: { validity: [], by_calls: [], classes: [], confusion: [] },
      charts: [],
      findings: [noCeiling(evidence, [])],
    };

  const classes = each.flatMap(({ condition, classes }) =>
    classes.map(
      ({ label, precision, recall, f1, support }): RowOf<typeof LABEL_VALIDITY.classes> => ({
        condition,
        label,
        ...estimateColumns("precision", precision),
        ...estimateColumns("recall", recall),
        ...estimateColumns("f1", f1),
        support,
      }),
    ),
  );
  const confusion = each.flatMap(({ condition, confusion }) =>
    confusion.map((row): RowOf<typeof LABEL_VALIDITY.confusion> => ({ condition, ...row })),
  );
  const curve = each.flatMap(({ condition, curve }) =>
    curve.map(
      ({ k, accuracy, raterMatch }): RowOf<typeof LABEL_VALIDITY.by_calls> => ({
        condition,
        k,
        ...estimateColumns("accuracy", accuracy),
        ...estimateColumns("rater_match", raterMatch),
      }),
    ),
  );
  const labels = distinct(classes.map(({ label }) => label));
  const closed = labels.length <= MOST_CLASSES;
  const absent =
    closed && rows[0]!.n >= FEWEST_ITEMS
      ? labels.filter((label) => classes.every((row) => row.label !== label || row.support === 0))
      : [];
  const ceiling = rows.find((row) => row.ceiling !== null)?.ceiling;
  return {
    tables: { validity: rows, by_calls: curve, classes, confusion },
    views: [
      {
        name: "validity",
        title: evidence.raters ? "Agreement with the raters" : "Agreement with gold",
        columns: [
          "condition",
          "accuracy_one",
          "accuracy_min",
          "accuracy_max",
          "accuracy",
          "always_commonest",
          "kappa",
          "macro_f1",
          "rater_match_one",
          "ceiling",
        ],
      },
      ...(closed ? [{ name: "classes", title: "Each label", columns: Object.keys(LABEL_VALIDITY.classes) }] : []),
    ],
    findings: [
      ...labelFindings(evidence, rows),
      absent.length > 0
        ? {
            topic: "doubt",
            weight: 0.4,
            text: `No item's gold is ${list(
              absent.map((label) => quote(label, 24)),
              4,
              "or",
            )}, so there is no recall for ${absent.length > 1 ? "them" : "it"}.`,
          }
        : undefined,
    ],
    keyFigures: [
      isPresent(ceiling)
        ? keyFigure(
            "One call matches a rater",
            rows,
            "rater_match_one",
            percent,
            `two raters agree ${percent(ceiling)}`,
          )
        : keyFigure(`One call matches ${truthOf(evidence)}`, rows, "accuracy_one", percent),
      runRange(rows)
        ? { label: "A single run scores", values: [{ text: runRange(rows) }], note: "worst and best run" }
        : undefined,
    ],
    charts: [
      () => (closed ? confusionChart(evidence, confusion, labels) : undefined),
      () =>
        isPresent(ceiling)
          ? callsChart(evidence, curve, "rater_match", LABEL_VALIDITY.by_calls.rater_match, ceiling)
          : undefined,
    ],
    overview: { table: "validity", column: rows.some(({ kappa }) => kappa !== null) ? "kappa" : "accuracy_one" },
    methods: [
      "Accuracy, Cohen's kappa and macro F1 are of each item's majority against gold, where a tie or an unreadable answer is wrong.",
      ...(evidence.raters
        ? ["Where no gold is given, it is the label of more than half of an item's raters.", RATER_METHOD]
        : []),
    ],
  };
}

/** The item with its first vote alone, which no rule for stopping has chosen. */
export const firstVote = (item: RatedItem<string>): RatedItem<string> =>
  isSampled(item.answers) ? { ...item, answers: item.answers.slice(0, 1) } : item;
