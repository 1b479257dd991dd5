import { max, range } from "d3-array";
import { cellColumns, columns, conditionColumns } from "../../analysis/cells.js";
import { labelKey } from "../../answers/label.js";
import { countIf, isPresent, memoise } from "../../base/collections.js";
import { isRedrawn } from "../../evidence/status.js";
import type { Cell } from "../../evidence/types.js";
import {
  accuracyByVotes,
  convergence,
  krippendorffAlpha,
  majority,
  meanOverItems,
  pairAgreement,
  type StoppingRule,
  shareOverItems,
  tally,
  votesNeeded,
  wilson,
} from "../../stats/index.js";

export interface VotesSettings {
  labels?: string[];
  groupSize: number;
  stop?: StoppingRule;
}

/** A cell with its votes counted. */
export interface Ballot extends Cell<string> {
  tally: Map<string, number>;
  counts: number[];
  unreadable: number;
  /** The majority of each whole group, in `rep` order. An unreadable vote keeps its seat, and a failed call has none. */
  groups: (string | null)[];
  /** The gold label's place in `counts`, −1 if it got no vote, or null if there is no usable gold. */
  goldPlace: number | null;
  /** Stopping on agreement inflates agreement, so a stopped cell, like a single vote, gives no figure of spread. */
  measurable: boolean;
}

export type CellRow = ReturnType<typeof cellRow>;
export type ConditionRow = ReturnType<typeof conditionRow>;

/** The longest run of votes that the curves follow. */
const MOST_K = 41;

export function ballots(cells: Cell[], { labels, groupSize, stop }: VotesSettings): Ballot[] {
  const keyOf = memoise(labelKey);
  const known = labels && new Set(labels.map(keyOf));
  return (cells as Cell<string>[]).map((cell) => {
    const counted = tally(cell.values);
    const seats = cell.samples.filter(({ status }) => !isRedrawn(status)).map(({ value }) => value as string | null);
    const gold = isPresent(cell.gold) ? keyOf(String(cell.gold)) : null;
    return {
      ...cell,
      tally: counted,
      counts: [...counted.values()],
      unreadable: seats.length - cell.values.length,
      groups: stop
        ? []
        : range(Math.floor(seats.length / groupSize)).map((i) =>
            majority(seats.slice(i * groupSize, (i + 1) * groupSize)),
          ),
      goldPlace:
        gold === null || known?.has(gold) === false
          ? null
          : [...counted.keys()].findIndex((label) => keyOf(label) === gold),
      measurable: !stop && cell.values.length > 1,
    };
  });
}

const hasVotes = ({ values, unreadable }: Ballot) => values.length + unreadable > 0;

export function cellRow(ballot: Ballot) {
  const { measurable, groups, values, goldPlace } = ballot;
  const winner = majority(values);
  const needed = measurable ? votesNeeded(ballot) : undefined;
  return {
    item: ballot.item,
    condition: ballot.condition,
    ...cellColumns(ballot, measurable || ballot.samples.length === 1 ? values : []),
    majority: winner,
    agreement: measurable ? pairAgreement(values) : null,
    groups: groups.length,
    groups_tied: countIf(groups, (group) => group === null),
    groups_agree:
      groups.length > 1 && values.length > 0 ? groups.every((group) => group !== null && group === groups[0]) : null,
    votes_needed: needed?.votes ?? null,
    votes_needed_lo: needed?.lo ?? null,
    votes_needed_hi: needed?.hi ?? null,
    borderline: needed?.borderline ?? null,
    gold: goldPlace === null ? null : String(ballot.gold),
    correct: goldPlace === null || !hasVotes(ballot) ? null : winner !== null && goldPlace === 0,
  };
}

export function conditionRow(condition: string, cells: Ballot[], rows: CellRow[]) {
  const measured = cells.filter(({ measurable }) => measurable);
  const share = (column: "groups_agree" | "correct") => {
    const flags = rows.map((row) => row[column]).filter(isPresent);
    return shareOverItems(flags.map((flag) => ({ k: Number(flag), n: 1 })));
  };
  return {
    ...conditionColumns(
      condition,
      cells,
      krippendorffAlpha(
        measured.map(({ values }) => values),
        "nominal",
      ),
    ),
    ...columns("agreement", meanOverItems(rows.map((row) => row.agreement).filter(isPresent), [0, 1])),
    flipped_items: measured.length > 0 ? countIf(measured, ({ counts }) => counts.length > 1) : null,
    borderline_items: measured.length > 0 ? countIf(rows, (row) => row.borderline) : null,
    ...columns("groups_agree_share", share("groups_agree")),
    ...columns("majority_accuracy", share("correct")),
  };
}

export function shareRows(
  { item, condition, tally, values, measurable }: Ballot,
  labels: readonly string[] = [...tally.keys()],
) {
  return labels.map((label) => {
    const votes = tally.get(label) ?? 0;
    return { item, condition, label, votes, ...columns("share", measurable ? wilson(votes, values.length) : null) };
  });
}

export const groupRows = ({ item, condition, groups }: Ballot) =>
  groups.map((winner, group) => ({ item, condition, group, majority: winner }));

/** The odd numbers of votes that the curves are drawn at: up to those recorded, and far enough to show the trend. */
export function oddVotes(cells: readonly Ballot[]): number[] {
  return range(1, Math.min(MOST_K, Math.max(15, max(cells, ({ samples }) => samples.length) ?? 0)) + 1, 2);
}

export function convergenceRows(condition: string, cells: Ballot[], ks: number[]) {
  const curve = convergence(
    cells.filter(({ measurable }) => measurable),
    ks,
  );
  return curve.map((estimate, i) => ({ condition, k: ks[i]!, ...columns("p_majority", estimate) }));
}

export function accuracyRows(condition: string, cells: Ballot[], ks: number[]) {
  const graded = cells.filter((cell) => cell.goldPlace !== null && hasVotes(cell));
  if (!graded.some(({ measurable }) => measurable)) return [];
  const curve = accuracyByVotes(
    graded.map(({ counts, unreadable, goldPlace }) => ({ counts, unreadable, gold: goldPlace! })),
    ks,
  );
  return curve.map((estimate, i) => ({ condition, k: ks[i]!, ...columns("accuracy", estimate) }));
}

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
