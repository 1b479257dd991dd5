import type { Cell } from "../evidence/types.js";
import { percent, points } from "../report/figures.js";
import type { Value } from "../report/types.js";
import type { Answers, RatedItem } from "../stats/index.js";
import {
  compareAccuracy,
  compareAgreement,
  compareLabels,
  hitsOf,
  meanOfAnswers,
  pairAgreement,
} from "../stats/index.js";
import type { Levels, Measure } from "./contrasts.js";
import { onAnswers } from "./contrasts.js";
import { inPoints } from "./sentences.js";

/** A change in a share, for a sentence. */
export const pointsText = (change: number): string => inPoints(Math.abs(change) * 100);

/** The tests between conditions whose answers are equal or not. `noun` is what they are, such as "vote", and `which` says more of any two. */
export function byAgreement<C extends Cell>(
  noun: string,
  answersOf: (cell: C) => Answers<Value>,
  which = "",
): Measure<C>[] {
  return [
    {
      role: "steadiness",
      effect: "agreement_shift",
      p: "agreement_p",
      these: true,
      test: onAnswers(compareAgreement, answersOf),
      subject: `how often two ${noun}s${which} agree`,
      write: points,
      size: (shift) => Math.abs(shift ?? 0) * 4,
      levelOf: (cell) => pairAgreement(answersOf(cell)),
      claim: (shift, name, base, levels) =>
        `${name} is ${shift! > 0 ? "steadier" : "less steady"} than ${base}: two ${noun}s${which} agree ${against(levels)}`,
    },
    {
      role: "shift",
      effect: "label_shift",
      p: "shift_p",
      test: onAnswers(compareLabels, answersOf),
      subject: `which ${noun}s are given`,
      write: percent,
      size: (moved) => (moved ?? 0) * 1.5,
      claim: (moved, name, base) =>
        `${name} answers differently from ${base}: ${percent(moved ?? 0)} of its ${noun}s went another way`,
    },
  ];
}

/** The test of whether one call gives the gold label more often under one condition than under another. */
export const byAccuracy = <C>(rated: (cell: C) => RatedItem<string>): Measure<C> => ({
  role: "rightness",
  effect: "accuracy_shift",
  p: "accuracy_p",
  test: (pairs, family) =>
    compareAccuracy(
      pairs.map(([a, b]) => [rated(a), rated(b)]),
      family,
    ),
  subject: "how often one call is right",
  write: points,
  // Being right matters more than being steady.
  size: (shift) => Math.abs(shift ?? 0) * 20,
  levelOf: (cell) => meanOfAnswers(hitsOf(rated(cell)))?.value ?? null,
  claim: (shift, name, base, levels) =>
    `${name} is right ${shift! > 0 ? "more" : "less"} often than ${base}: ${against(levels)}`,
});

/** Two shares, with a decimal if they would otherwise read the same. */
function against(levels: Levels): string {
  const [own, other] = levels.map(
    percent(levels[0]) === percent(levels[1]) ? (share) => `${(share * 100).toFixed(1)}%` : percent,
  );
  return `${own} of the time against ${other}`;
}
