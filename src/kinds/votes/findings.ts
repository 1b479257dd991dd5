import { estimateIn, leastStable } from "../../analysis/cells.js";
import { alphaClause, littleProof, meanRuns, sampleSize, tooFew } from "../../analysis/sentences.js";
import { countIf } from "../../base/collections.js";
import { count, list, quote, quoteId, whole } from "../../base/text.js";
import { percent, withInterval } from "../../report/figures.js";
import type { Row } from "../../report/types.js";
import { MOST_VOTES, wilson } from "../../stats/index.js";
import type { Ballot, CellRow, ConditionRow, VotesSettings } from "./tables.js";

/** All that was worked out for one condition. */
export interface Summary {
  condition: string;
  row: ConditionRow;
  cells: Ballot[];
  rows: CellRow[];
  convergence: Row[];
  accuracy: Row[];
}

const tallyText = ({ tally }: Ballot) =>
  list(
    [...tally].map(([label, votes]) => `${whole(votes)} ${quote(label, 24)}`),
    4,
  );

export function flipSentence({ row, cells, rows }: Summary, { stop }: VotesSettings): string {
  const size = sampleSize(row, "vote");
  if (stop && row.n_ok > 0) {
    const decided =
      row.items === 1
        ? `the votes were ${tallyText(cells[0]!)}`
        : `${whole(countIf(rows, (cell) => cell.majority))} items got a majority`;
    return `${decided} (${size}). Votes stopped once the result was clear, which inflates agreement, so no figure of spread is given.`;
  }
  const agreement = estimateIn(row, "agreement");
  if (!agreement) return tooFew(row, "agreement");
  if (row.flipped_items === 0)
    return `no item's label ever changed (${size}). ${littleProof(meanRuns(cells))}${alphaClause(row.alpha)}`;
  if (row.items === 1) {
    const [ballot] = cells as [Ballot];
    const share = withInterval(wilson(ballot.counts[0]!, ballot.values.length)!, percent, size);
    return `the votes were ${tallyText(ballot)}: ${rows[0]!.majority === null ? "a tie, with each leader at" : "the leader has"} ${share}.`;
  }
  return (
    `the label flipped on ${whole(row.flipped_items!)} of ${count(row.items, "item")}, and two votes on an item agree ` +
    `${withInterval(agreement, percent, size)} of the time.${alphaClause(row.alpha)}`
  );
}

export function neededSentence({ row, rows, convergence }: Summary): string | undefined {
  if (convergence.length === 0) return undefined;
  if (row.items === 1) {
    const { borderline, votes_needed: votes, votes_needed_lo: lo, votes_needed_hi: hi } = rows[0]!;
    if (borderline || votes === null)
      return "the item is borderline: the lead could be chance, so no number of votes is sure to settle it.";
    return `a majority elects the commonest label 95% of the time with ${count(votes, "vote")} at the observed shares; allowing for their uncertainty, ${whole(lo ?? 1)} to ${hi === null ? `over ${whole(MOST_VOTES)}` : whole(hi)}.`;
  }
  const reached = convergence.find(({ p_majority }) => (p_majority as number) >= 0.95);
  const point = reached ?? convergence.at(-1)!;
  const { value, lo, hi } = estimateIn(point, "p_majority")!;
  // The ends of the band are averaged over items, so it is no confidence interval for the average.
  const band =
    lo === null || hi === null ? "" : ` (${percent(lo)} to ${percent(hi)} with every item's shares at their bounds)`;
  const votes = point.k === 1 ? "one vote elects" : `${point.k} votes elect`;
  const lead = reached ? `at the observed shares, ${votes}` : `even ${votes}`;
  const borderline = row.borderline_items
    ? ` ${whole(row.borderline_items)} of ${count(row.items, "item")} ${row.borderline_items > 1 ? "are" : "is"} borderline: the lead could be chance.`
    : "";
  return `${lead} an item's commonest label ${reached ? "" : "only "}${percent(value)} of the time on average${band}.${borderline}`;
}

export function groupSentence({ row, rows, cells }: Summary, { groupSize }: VotesSettings): string | undefined {
  const judged = rows.filter((cell) => cell.groups_agree !== null);
  if (judged.length === 0) return undefined;
  if (row.items === 1) {
    const verdicts = cells[0]!.groups.map((winner) => (winner === null ? "no majority" : quote(winner, 24)));
    return judged[0]!.groups_agree
      ? `all ${count(verdicts.length, "group")} of ${groupSize} chose ${verdicts[0]}.`
      : `groups of ${groupSize} disagree: ${list(verdicts, 8)}.`;
  }
  const ties = rows.reduce((sum, cell) => sum + cell.groups_tied, 0);
  const agreeing = countIf(judged, (cell) => cell.groups_agree);
  return `groups of ${groupSize} all reach the same majority on ${whole(agreeing)} of ${count(judged.length, "item")}${ties > 0 ? `; ${count(ties, "group")} had no majority` : ""}.`;
}

export function unstableSentence({ row, cells, rows }: Summary): string | undefined {
  if (row.items < 2 || !row.flipped_items) return undefined;
  const flipping = rows.flatMap((cell, i) =>
    cell.agreement !== null && cell.agreement < 1 ? { ...cell, ballot: cells[i]! } : [],
  );
  const worst = leastStable(flipping, (cell) => -cell.agreement!).slice(0, 2);
  return `the least stable ${worst.length > 1 ? "are" : "is"} ${list(worst.map(({ item, ballot }) => `${quoteId(item)} (${tallyText(ballot)})`))}.`;
}

export function accuracySentence({ row, accuracy }: Summary): string | undefined {
  const [one, many] = [accuracy[0], accuracy.at(-1)];
  const at = (point: Row) => withInterval(estimateIn(point, "accuracy")!, percent);
  if (one && many) return `one vote matches gold ${at(one)} of the time, and a majority of ${many.k} does ${at(many)}.`;
  const right = estimateIn(row, "majority_accuracy");
  return right ? `the majority matches gold on ${withInterval(right, percent)} of items.` : undefined;
}
