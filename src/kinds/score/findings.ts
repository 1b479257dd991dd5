import { greatest, max } from "d3-array";
import { NOISE_ALPHA, USABLE_ALPHA } from "../../analysis/discrimination.js";
import {
  about,
  called,
  keyFigure,
  littleProof,
  noRepeats,
  repeatsIn,
  span,
  twoDecimals,
} from "../../analysis/sentences.js";
import type { Contribution } from "../../analysis/types.js";
import { joined } from "../../analysis/types.js";
import { quoteId } from "../../base/text.js";
import type { Evidence } from "../../evidence/types.js";
import { exact, percent, rounded } from "../../report/figures.js";
import { isSampled } from "../../stats/index.js";
import type { CellRow, ConditionRow } from "./columns.js";
import type { ScoreCell, ScoreSettings } from "./tables.js";

/** What there is to say about how steady the scores are. */
export function steadiness(
  evidence: Evidence<ScoreSettings>,
  conditions: ConditionRow[],
  cells: ScoreCell[],
  rows: CellRow[],
): Contribution {
  const { scale, threshold } = evidence.settings;
  if (conditions.every(({ score_sd }) => score_sd === null)) {
    const text = about(evidence, conditions, "score_mean", rounded, (score) => `the mean score is ${score}`);
    const headline = text && `The mean score is ${span(conditions, "score_mean", rounded)}.`;
    return joined(noRepeats("the spread", evidence), { findings: [{ topic: "detail", headline, text }] });
  }
  const { fewest, runs } = repeatsIn(cells);
  const keyFigures = [
    keyFigure(
      "Typical change on a re-run",
      conditions,
      "score_sd",
      rounded,
      `SD, on a scale of ${scale[0]} to ${scale[1]}`,
    ),
    threshold === undefined
      ? undefined
      : keyFigure(`A pass at ${exact(threshold)} flips`, conditions, "flip_chance", percent, "of re-runs"),
  ];
  const whose = evidence.items.length > 1 ? "an item's" : "the";
  if (conditions.every(({ score_sd }) => !score_sd)) {
    const headline = `${evidence.items.length > 1 ? "No item's score" : "The score never"} changed in ${runs} runs.`;
    return {
      keyFigures,
      findings: [{ topic: "steadiness", weight: 2, headline, text: `${headline} ${littleProof(fewest)}` }],
    };
  }

  const flips = conditions.some(({ flip_chance }) => flip_chance);
  const gate = flips
    ? `, and a pass at ${exact(threshold!)} flips ${span(conditions, "flip_chance", percent)} of the time`
    : "";
  const widest = greatest(rows, ({ score_range }) => score_range ?? 0)!;
  const where = evidence.conditions.length > 1 ? ` under ${called(evidence, widest.condition)}` : "";
  const few = fewest < FEW_RUNS && cells.some(({ answers }) => isSampled(answers));
  return {
    keyFigures,
    findings: [
      {
        topic: "steadiness",
        // Of several criteria, the least steady leads.
        weight: 2 + max(conditions, ({ score_sd }) => score_sd)! / (scale[1] - scale[0]),
        headline: `On a re-run, ${whose} score typically moves by ${span(conditions, "score_sd", rounded)} ${scale[0] === 0 ? `out of ${exact(scale[1])}` : `on a scale of ${exact(scale[0])} to ${exact(scale[1])}`}${gate}.`,
        text: about(
          evidence,
          conditions,
          "score_sd",
          rounded,
          (sd) => `${whose} score varies from run to run with an SD of ${sd}`,
        ),
      },
      threshold === undefined
        ? undefined
        : {
            topic: "steadiness",
            weight: 1,
            text: flips
              ? about(
                  evidence,
                  conditions,
                  "flip_chance",
                  percent,
                  (chance) => `a gate at ${exact(threshold)} flips on ${chance} of re-runs`,
                )
              : `No item fell on both sides of the threshold of ${exact(threshold)} in ${runs} runs.`,
          },
      widest.score_range
        ? {
            topic: "detail",
            weight: 1,
            text: `The ${evidence.items.length > 1 ? `least steady item, ${quoteId(widest.item)},` : "score"} ranged from ${exact(widest.score_min!)} to ${exact(widest.score_max!)}${where}.`,
          }
        : undefined,
    ],
    methods: few
      ? [
          `With under ${FEW_RUNS} runs a rare outlier usually goes unseen, so an item's SD and its interval may be too low.`,
        ]
      : [],
  };
}

/** Below this many runs, a rare outlier usually goes unseen. */
const FEW_RUNS = 20;

/** Whether `after` is steadier than `before` only because it no longer tells items apart, as one that always says 70. */
export function isCollapsed(before: ConditionRow, after: ConditionRow): boolean {
  if (before.score_sd === null || after.score_sd === null || !before.between_sd || after.between_sd === null)
    return false;
  const [was, is] = [before.alpha ?? 0, after.alpha ?? 0];
  const blurred = after.between_sd < before.between_sd / 2 && was >= NOISE_ALPHA;
  return after.score_sd < before.score_sd && is < USABLE_ALPHA && (blurred || was - is >= 0.25);
}

export function collapse(evidence: Evidence, before: ConditionRow, after: ConditionRow): Contribution {
  const claim = `${called(evidence, after.condition)} looks steadier only because it no longer tells items apart`;
  const fall =
    after.between_sd! < before.between_sd! / 2
      ? `the SD between items fell from ${rounded(before.between_sd!)} to ${rounded(after.between_sd!)}`
      : `alpha fell from ${twoDecimals(before.alpha ?? 0)} to ${twoDecimals(after.alpha ?? 0)}`;
  return {
    findings: [{ topic: "fault", weight: 4, headline: `${claim}.` }],
    warnings: [
      {
        text: `${claim}: ${fall}.`,
      },
    ],
  };
}
