import type { Measure } from "../../analysis/contrasts.js";
import { onAnswers } from "../../analysis/contrasts.js";
import { inPoints } from "../../analysis/sentences.js";
import { figure, rounded, signed } from "../../report/figures.js";
import type { RatedItem } from "../../stats/index.js";
import { compareErrors, compareMeans, compareSpread } from "../../stats/index.js";
import type { ScoreCell, ScoreSettings } from "./tables.js";

/** The tests between conditions that give scores. */
export function scoreMeasures(
  settings: ScoreSettings,
  rated: (cell: ScoreCell) => RatedItem<number>,
): Measure<ScoreCell>[] {
  const range = settings.scale[1] - settings.scale[0];
  return [
    {
      role: "steadiness",
      effect: "sd_ratio",
      p: "spread_p",
      these: true,
      test: onAnswers(compareSpread, ({ answers }) => answers),
      subject: "how much scores vary",
      write: rounded,
      size: (ratio) => (ratio ? Math.min(3, Math.abs(Math.log2(ratio))) : 3),
      claim(ratio, name, base) {
        if (ratio === null) return `scores vary under ${name}, and never did under ${base}`;
        if (ratio === 0) return `scores never vary under ${name}, and did under ${base}`;
        return ratio < 1
          ? `scores are steadier under ${name} than under ${base}: they vary ${rounded(ratio)} times as much`
          : `scores vary ${ratio < 1.05 ? figure(ratio) : rounded(ratio)} times as much under ${name} as under ${base}`;
      },
    },
    {
      role: "shift",
      effect: "mean_shift",
      p: "shift_p",
      test: onAnswers(compareMeans, ({ answers }) => answers),
      subject: "the mean score",
      write: signed(rounded),
      size: (shift) => (Math.abs(shift ?? 0) / range) * 3,
      claim: (shift, name, base) =>
        `scores are ${inPoints(Math.abs(shift!))} ${shift! > 0 ? "higher" : "lower"} under ${name} than under ${base}`,
    },
    {
      role: "rightness",
      effect: "error_shift",
      p: "error_p",
      test: (pairs, family) =>
        compareErrors(
          pairs.map(([a, b]) => [rated(a), rated(b)]),
          family,
        ),
      subject: "how far one call is from gold",
      write: signed(rounded),
      // Being closer to gold counts bias and spread both, so it leads at any size worth a sentence.
      size: (shift) => (Math.abs(shift ?? 0) / range) * 20,
      claim: (shift, name, base) =>
        `one call is ${inPoints(Math.abs(shift!))} ${shift! < 0 ? "closer to" : "further from"} gold under ${name} than under ${base}`,
    },
  ];
}
