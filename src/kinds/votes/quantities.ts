import type { Quantity } from "../../analysis/types.js";
import { quote } from "../../base/text.js";
import type { Answers } from "../../stats/index.js";
import { isSampled, mapAnswers } from "../../stats/index.js";
import type { Ballot } from "./ballots.js";
import { isGraded } from "./ballots.js";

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
