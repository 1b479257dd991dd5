// What more votes buy, averaged over items. No point rests on more votes than were drawn.
import { mean } from "d3-array";
import { MOST_EXACT_VOTES } from "./election.js";
import { type Bounded, clamp, type Estimate, withoutInterval } from "./estimate.js";
import { chanceOverItems } from "./items.js";
import type { Clusters } from "./jackknife.js";
import { wilson } from "./shares.js";
import { passAll, passAny, repeatChances, winChances } from "./subsets.js";
import { bandOf, type GoldCell, isReadable, seatsOf, type VoteCell, votesDrawn } from "./votes.js";

export interface AccuracyPoint {
  k: number;
  /** The items with at least k votes. */
  items: number;
  /** The chance that k votes elect the gold label outright. A tie is wrong. */
  majority: Estimate;
  /** pass@k: the chance that any of k votes is right. */
  passAny: Estimate;
  /** pass^k: the chance that all are. */
  passAll: Estimate;
}

export interface ConvergencePoint {
  k: number;
  /** The items with at least k votes, one of them readable. */
  items: number;
  /** The chance that two separate groups of k votes elect the same label. Null unless 2k votes were drawn. */
  repeat: Estimate | null;
  /** The chance that k new votes, at the observed shares, elect the modal label. Few votes overstate it. */
  majority: Estimate;
}

/** A point leaves out the items with too few votes. With fewer than this share left, it would be about other items. */
export const QUORUM = 0.8;

/** The positions of the `counted` cells that have so many votes. Empty if they are too few to speak for all. */
function having(votes: number, cells: readonly VoteCell[], counted: (cell: VoteCell) => boolean): number[] {
  const all = [...cells.keys()].filter((i) => counted(cells[i]!));
  const enough = all.filter((i) => votesDrawn(cells[i]!) >= votes);
  return enough.length >= QUORUM * all.length ? enough : [];
}

const upTo = (ks: readonly number[], votes: number) => ks.filter((k) => k <= Math.min(votes, MOST_EXACT_VOTES));

const averaged = (items: number[], chance: (item: number) => number, clusters?: Clusters) =>
  chanceOverItems(items.map(chance), clusters && items.map((i) => clusters[i]))!;

const within = (value: number, lo: number, hi: number): Bounded => ({
  value,
  lo: Math.min(value, lo),
  hi: Math.max(value, hi),
});

/** With one item, the intervals come from the uncertainty in its shares. */
function accuracyOfOne(cell: GoldCell, k: number): AccuracyPoint {
  const band = bandOf(cell, cell.gold, [k])[0]!;
  const { lo, hi } = wilson(cell.counts[cell.gold] ?? 0, seatsOf(cell))!;
  return {
    k,
    items: 1,
    majority: within(winChances(cell, cell.gold, k)[k]!, band.lo, band.hi),
    passAny: within(passAny(cell, k), 1 - (1 - lo) ** k, 1 - (1 - hi) ** k),
    passAll: within(passAll(cell, k), lo ** k, hi ** k),
  };
}

/** Accuracy at each of `ks` that the votes drawn can speak for, up to 151. Pass one cell for an item's own curve. */
export function accuracyCurve(cells: readonly GoldCell[], ks: readonly number[], clusters?: Clusters): AccuracyPoint[] {
  const wins = cells.map((cell) => winChances(cell, cell.gold, Math.max(0, ...upTo(ks, votesDrawn(cell)))));
  return upTo(ks, Infinity).flatMap((k) => {
    const items = having(k, cells, (cell) => seatsOf(cell) > 0);
    if (items.length < 2) return items.map((i) => accuracyOfOne(cells[i]!, k));
    return {
      k,
      items: items.length,
      majority: averaged(items, (i) => wins[i]![k]!, clusters),
      passAny: averaged(items, (i) => passAny(cells[i]!, k), clusters),
      passAll: averaged(items, (i) => passAll(cells[i]!, k), clusters),
    };
  });
}

/** Dealing adds noise that averages out over the items, so they share this many deals. */
const DEALS = 100_000;

/**
 * Convergence at each of the ascending `ks` that the votes drawn can speak for, up to 151. The band of `majority` is
 * the mean of the cells' bands. It does not narrow with more cells, as every cell's modal share errs upwards.
 */
export function convergenceCurve(
  cells: readonly VoteCell[],
  ks: readonly number[],
  clusters?: Clusters,
): ConvergencePoint[] {
  const deals = clamp(Math.round(DEALS / cells.length), 50, DEALS / 5);
  const curves = cells.map((cell) =>
    isReadable(cell)
      ? {
          bands: bandOf(cell, 0, upTo(ks, votesDrawn(cell))),
          repeats: repeatChances(cell, upTo(ks, votesDrawn(cell) / 2), deals),
        }
      : undefined,
  );
  return upTo(ks, Infinity).flatMap((k, at) => {
    const items = having(k, cells, isReadable);
    if (items.length === 0) return [];
    const meanAt = (end: keyof Bounded) => mean(items, (i) => curves[i]!.bands[at]![end])!;
    const twice = having(2 * k, cells, isReadable);
    const repeatOf = (i: number) => curves[i]!.repeats[at]!;
    const repeat = twice.length === 1 ? withoutInterval(repeatOf(twice[0]!)) : averaged(twice, repeatOf, clusters);
    return { k, items: items.length, repeat, majority: { value: meanAt("value"), lo: meanAt("lo"), hi: meanAt("hi") } };
  });
}
