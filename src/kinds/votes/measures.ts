import { byAgreement, pointsText } from "../../analysis/agreement.js";
import type { Measure } from "../../analysis/contrasts.js";
import type { Quantity } from "../../analysis/types.js";
import { quote } from "../../base/text.js";
import type { Cell } from "../../evidence/types.js";
import { points } from "../../report/figures.js";
import type { Answers, RatedItem } from "../../stats/index.js";
import { compareAccuracy, isSampled, mapAnswers } from "../../stats/index.js";
import type { Ballot, VotesSettings } from "./ballots.js";
import { isGraded } from "./ballots.js";

/** The tests between conditions that give labels. */
export function measures(rated: (cell: Cell) => RatedItem<string>, { stop }: VotesSettings): Measure<Ballot>[] {
  return [
    ...byAgreement<Ballot>("vote", ({ answers, measurable }) => (measurable ? answers : [])),
    {
      role: "rightness",
      effect: "accuracy_shift",
      p: "accuracy_p",
      test: (pairs, family) => compareAccuracy(stop ? [] : pairs.map(([a, b]) => [rated(a), rated(b)]), family),
      subject: "how often one call is right",
      write: points,
      // Being right matters more than being steady.
      size: (shift) => Math.abs(shift ?? 0) * 20,
      claim: (shift, name, base) =>
        `one call is right ${pointsText(shift!)} ${shift! > 0 ? "more" : "less"} often under ${name} than under ${base}`,
    },
  ];
}

/** 1 for each vote that passes `test`, and 0 for any other, readable or not. */
function indicator({ answers, votes }: Ballot, test: (vote: string) => boolean): Answers<number> {
  const read = mapAnswers(answers, (vote) => Number(test(vote)));
  return isSampled(read) ? [...read, ...Array<number>(votes.unreadable).fill(0)] : read;
}

export const correctness = (cells: Ballot[]): Quantity => ({
  name: "accuracy",
  unit: "share",
  cells,
  numbersOf: (place) =>
    isGraded(cells[place]!) ? indicator(cells[place]!, (vote) => vote === cells[place]!.right) : [],
});

/** Without gold, what a study compares is how often each label is given. An open answer set has no such figure. */
export const labelShares = (cells: Ballot[], labels: readonly string[] = []): Quantity[] =>
  labels.map((label) => ({
    name: `the share of ${quote(label, 24)}`,
    unit: "share",
    cells,
    numbersOf: (place) => indicator(cells[place]!, (vote) => vote === label),
  }));
