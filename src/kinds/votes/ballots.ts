import { range } from "d3-array";
import { labelKey } from "../../answers/spelling.js";
import { distinct, isPresent, memoise, obtain } from "../../base/collections.js";
import { isRedrawn } from "../../evidence/status.js";
import type { Cell } from "../../evidence/types.js";
import type { GoldCell, StoppingRule } from "../../stats/index.js";
import { countOf, majority, sharesOf, voteCell } from "../../stats/index.js";

export interface VotesSettings {
  labels?: string[];
  groupSize: number;
  stop?: StoppingRule;
}

/** A cell with its votes counted. */
export interface Ballot extends Cell<string> {
  /** The votes as counts, the commonest label first, with the gold label's place among them. */
  votes: GoldCell;
  /** The gold label as the votes spell it, or null if there is no usable one. */
  right: string | null;
  /** The majority of each whole group, in `rep` order. An unreadable vote keeps its seat, and a failed call has none. */
  groups: (string | null)[];
  /** Stopping on agreement inflates agreement, so a stopped cell, like a single vote, gives no figure of spread. */
  measurable: boolean;
}

/** A function that spells what a person wrote as the votes do, or gives null if it is none of the labels. */
export function speller(cells: readonly Cell[], { labels }: VotesSettings): (written: unknown) => string | null {
  if (labels) return memoise((written: unknown) => (isPresent(written) ? (labelFor(written, labels) ?? null) : null));
  const spellings = new Map(
    distinct(cells.flatMap(({ values }) => distinct(values as string[]))).map((vote) => [labelKey(vote), vote]),
  );
  return (written) => (isPresent(written) ? obtain(spellings, labelKey(String(written)), () => String(written)) : null);
}

export function ballots(cells: Cell[], settings: VotesSettings): Ballot[] {
  const { groupSize, stop } = settings;
  const spell = speller(cells, settings);
  return (cells as Cell<string>[]).map((cell) => {
    const seats = cell.samples.filter(({ status }) => !isRedrawn(status)).map(({ value }) => value as string | null);
    const right = spell(cell.gold);
    const gold = right === null ? -1 : [...sharesOf(cell.answers).keys()].indexOf(right);
    const groups = stop ? 0 : Math.floor(seats.length / groupSize);
    return {
      ...cell,
      votes: { ...voteCell(cell.answers, seats.length - cell.values.length), gold },
      right,
      groups: range(groups).map((i) => majority(seats.slice(i * groupSize, (i + 1) * groupSize))),
      measurable: !stop && countOf(cell.answers) > 1,
    };
  });
}

/** Whether there is a gold label, and a vote to hold against it. */
export const isGraded = ({ right, values, votes }: Ballot): boolean =>
  right !== null && values.length + votes.unreadable > 0;

/** Spreadsheets write a yes or no in several ways. */
const YES_OR_NO = new Map([
  ..."yes y true 1 x".split(" ").map((word) => [word, "yes"]),
  ..."no n false 0".split(" ").map((word) => [word, "no"]),
] as [string, string][]);

/** The label that a person meant by what they wrote. */
export function labelFor(written: unknown, labels: readonly string[]): string | undefined {
  const find = (key: string | undefined) => labels.find((label) => labelKey(label) === key);
  const key = labelKey(String(written));
  return find(key) ?? find(YES_OR_NO.get(key));
}
