import { sum } from "d3-array";
import { type Answers, isSampled, sharesOf, worthOf } from "./answers.js";
import { approximateWinChance, exactWinChances, MOST_EXACT_VOTES, type Shares } from "./election.js";
import type { Bounded } from "./estimate.js";
import { memo } from "./memo.js";
import { countEach, tally, wilson } from "./shares.js";

/** The votes of one cell. `counts` has one entry per label, commonest first. */
export interface VoteCell {
  counts: readonly number[];
  unreadable: number;
  /** The counts stand for token probabilities, from which any number of votes can be drawn. */
  unlimited?: boolean;
}

/** `gold` is the position of the right label in `counts`, or −1 if it got no vote. */
export interface GoldCell extends VoteCell {
  gold: number;
}

/** A cell's answers as counts, in the order of `sharesOf`. A distribution has as many votes as it is worth. */
export function voteCell<T>(answers: Answers<T>, unreadable = 0): VoteCell {
  if (isSampled(answers)) return { counts: [...tally(answers).values()], unreadable };
  const votes = worthOf(answers);
  const counts = Array.from(sharesOf(answers).values(), (share) => share * votes);
  return { counts, unreadable: 0, unlimited: counts.length > 0 };
}

/** The votes in a cell, readable or not. */
export const seatsOf = ({ counts, unreadable }: VoteCell): number => sum(counts) + unreadable;

/** The largest group of votes that a cell can speak for. */
export const votesDrawn = (cell: VoteCell): number => (cell.unlimited ? Infinity : seatsOf(cell));

/** How far the commonest label is ahead of the next, as a share of all votes. Null if there are none. */
export function leadOf(cell: VoteCell): number | null {
  const [first = 0, second = 0] = cell.counts;
  return seatsOf(cell) > 0 ? (first - second) / seatsOf(cell) : null;
}

export interface VotesNeeded {
  votes: number | null;
  lo: number | null;
  hi: number | null;
  borderline: boolean;
}

/** `votesNeeded` gives null above this. */
const MOST_VOTES = 9999;

/** `votesNeeded` is exact this far. */
const USUAL_VOTES = 41;

const TARGET = 0.95;

type End = keyof Bounded;

/**
 * The shares as observed, or at one end of their uncertainty. There the label's share of all votes, and of the votes
 * for it and its strongest rival, are at their Wilson bounds, and the rest keep their proportions.
 */
function sharesAt({ counts, unreadable }: VoteCell, index: number, end: End): Shares {
  const own = counts[index] ?? 0;
  const [strongest = 0, ...others] = counts.filter((_, i) => i !== index);
  const rest = sum(others) + unreadable;
  const label = wilson(own, own + strongest + rest)![end];
  const duel = wilson(own, own + strongest)?.[end];
  const rival = duel ? Math.min(1 - label, (label * (1 - duel)) / duel) : 0;
  const perVote = rest > 0 ? Math.max(0, 1 - label - rival) / rest : 0;
  const rivals = Array.from(countEach(others), ([count, labels]) => ({ share: count * perVote, labels }));
  return { label, rivals: [{ share: rival, labels: 1 }, ...rivals], unreadable: unreadable * perVote, step: 0 };
}

/** The chance that k votes elect a label outright. */
type Curve = (k: number) => number;

const curves = memo<Curve>();
export const keyOf = ({ counts, unreadable, unlimited }: VoteCell) => `${counts}+${unreadable}${unlimited ? "+" : ""}`;

function curveOf(cell: VoteCell, index: number, end: End, ks: readonly number[] = [USUAL_VOTES]): Curve {
  const exactTo = Math.max(1, ...ks.filter((k) => k <= MOST_EXACT_VOTES));
  return curves(`${keyOf(cell)} ${index} ${end} ${exactTo}`, () => {
    const shares = sharesAt(cell, index, end);
    const exact = exactWinChances(shares, exactTo);
    return (k) => exact[k] ?? approximateWinChance(shares, k);
  });
}

/** The chance that k new votes elect a label, at the observed shares and at both ends of their uncertainty. */
export function bandOf(cell: VoteCell, index: number, ks: readonly number[]): Bounded[] {
  const [observed, lo, hi] = (["value", "lo", "hi"] as const).map((end) => curveOf(cell, index, end, ks));
  return ks.map((k) => {
    const value = observed!(k);
    return { value, lo: Math.min(value, lo!(k)), hi: Math.max(value, hi!(k)) };
  });
}

export const isReadable = ({ counts }: VoteCell) => counts[0]! > 0;

/** The smallest odd number of votes at which a curve reaches the target. */
function firstToReach(curve: Curve): number | null {
  for (let k = 1; k <= USUAL_VOTES; k += 2) if (curve(k) >= TARGET - 1e-12) return k;
  if (curve(MOST_VOTES) < TARGET) return null;
  let [tooFew, enough] = [USUAL_VOTES, MOST_VOTES];
  while (enough - tooFew > 2) {
    const k = ((tooFew + enough) >> 1) | 1;
    if (curve(k) >= TARGET) enough = k;
    else tooFew = k;
  }
  return enough;
}

const needs = memo<VotesNeeded>();

/**
 * The odd number of votes that elects the modal label 95% of the time: at the observed shares, and at the ends of their
 * uncertainty. A cell is borderline if the interval for its lead over the runner-up includes zero; `hi` is then null.
 */
export function votesNeeded(cell: VoteCell): VotesNeeded {
  if (!isReadable(cell)) return { votes: null, lo: null, hi: null, borderline: true };
  const need = needs(keyOf(cell), () => {
    const [first = 0, second = 0] = cell.counts;
    const borderline = wilson(first, first + second)!.lo <= 0.5;
    const at = (end: End) => firstToReach(curveOf(cell, 0, end));
    return { votes: at("value"), lo: at("hi"), hi: borderline ? null : at("lo"), borderline };
  });
  return { ...need };
}
