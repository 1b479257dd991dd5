// What k of a cell's own votes would do. Averaged over the subsets, that is unbiased for k new votes (Hoeffding 1948).
import { max, sum } from "d3-array";
import { logChoose } from "./distributions.js";
import { exactWinChances, series } from "./election.js";
import { memo } from "./memo.js";
import { seededRandom } from "./random.js";
import { countEach } from "./shares.js";
import { type GoldCell, keyOf, seatsOf, type VoteCell } from "./votes.js";

const stepOf = (cell: VoteCell) => (cell.unlimited ? 0 : 1 / seatsOf(cell));

const wins = memo<number[]>();

/** For each k up to `most`, the chance that k of the votes give the label at `index` more than any other. */
export function winChances(cell: VoteCell, index: number, most: number): number[] {
  return wins(`${keyOf(cell)} ${index} ${most}`, () => {
    const seats = seatsOf(cell);
    const others = countEach(cell.counts.filter((_, i) => i !== index));
    const shares = {
      label: (cell.counts[index] ?? 0) / seats,
      rivals: Array.from(others, ([count, labels]) => ({ share: count / seats, labels })),
      unreadable: cell.unreadable / seats,
      step: stepOf(cell),
    };
    return exactWinChances(shares, most);
  });
}

/** The chance that k of the votes all come from `count` of them. */
function allFrom(count: number, cell: VoteCell, k: number): number {
  const step = stepOf(cell);
  return Math.min(1, (series(count / seatsOf(cell), step, k)[k] ?? 0) / series(1, step, k)[k]!);
}

/** pass^k: the chance that all of k votes are right. */
export const passAll = (cell: GoldCell, k: number): number => allFrom(cell.counts[cell.gold] ?? 0, cell, k);

/** pass@k: the chance that any of k votes is right (Chen et al. 2021). */
export const passAny = (cell: GoldCell, k: number): number =>
  1 - allFrom(seatsOf(cell) - (cell.counts[cell.gold] ?? 0), cell, k);

/** The position of the count above all others, or −1 on a tie. */
function leaderOf(counts: readonly number[]): number {
  const most = max(counts) ?? 0;
  const first = counts.indexOf(most);
  return most > 0 && first === counts.lastIndexOf(most) ? first : -1;
}

/** Lists every tally that the first group could have, with the chance that k of the rest elect the same label. */
function countedRepeat(cell: VoteCell, k: number): number {
  const { counts, unreadable } = cell;
  const allWays = logChoose(seatsOf(cell), k);
  // The commonest label is dealt last, and takes whatever seats are left.
  function deal(taken: number[], left: number, ways: number): number {
    const label = counts.length - 1 - taken.length;
    let chance = 0;
    for (let votes = label === 0 ? left : 0; votes <= Math.min(left, counts[label]!); votes++) {
      const [tally, all] = [[votes, ...taken], ways + logChoose(counts[label]!, votes)];
      chance += label > 0 ? deal(tally, left - votes, all) : Math.exp(all - allWays) * again(tally);
    }
    return chance;
  }
  function again(tally: number[]): number {
    const winner = leaderOf(tally);
    const rest = { counts: counts.map((count, i) => count - tally[i]!), unreadable: unreadable - (k - sum(tally)) };
    return winner < 0 ? 0 : winChances(rest, winner, k)[k]!;
  }
  let chance = 0;
  for (let blank = 0; blank <= Math.min(k, unreadable); blank++)
    chance += deal([], k - blank, logChoose(unreadable, blank));
  return Math.min(1, chance);
}

/** Deals two groups at random, a vote to each in turn, so that one deal serves every k up to `most`. */
function dealtRepeats(cell: VoteCell, most: number, deals: number): number[] {
  const random = seededRandom(keyOf(cell));
  const votes = [
    ...cell.counts.flatMap((count, label) => Array<number>(count).fill(label)),
    ...Array<number>(cell.unreadable).fill(-1),
  ];
  const chances = new Array<number>(most + 1).fill(0);
  const groups = [0, 1].map(() => ({ counts: new Int32Array(cell.counts.length), top: 0, leader: -1 }));
  for (let deal = 0; deal < deals; deal++) {
    for (const group of groups) Object.assign(group, { top: 0, leader: -1 }).counts.fill(0);
    for (let i = 0; i < 2 * most; i++) {
      const pick = i + Math.floor(random() * (votes.length - i));
      const label = votes[pick]!;
      votes[pick] = votes[i]!;
      votes[i] = label;
      const group = groups[i & 1]!;
      const count = label < 0 ? -1 : ++group.counts[label]!;
      if (count >= group.top) {
        group.leader = count > group.top ? label : -1;
        group.top = count;
      }
      if (i & 1 && group.leader >= 0 && group.leader === groups[0]!.leader) chances[(i + 1) / 2]!++;
    }
  }
  return chances.map((agreed) => agreed / deals);
}

/** Counting gives way to dealing where the votes against the leader can fall in more ways than this. */
const MOST_TALLIES = 128;

const repeats = memo<number[]>();

/**
 * For each of `ks`, the chance that two separate groups of k votes elect the same label. No k may exceed half of the
 * votes. Cells with many rival labels are dealt at random `deals` times, from a seed.
 */
export function repeatChances(cell: VoteCell, ks: readonly number[], deals: number): number[] {
  const most = Math.max(0, ...ks);
  if (cell.unlimited) {
    const curves = cell.counts.map((_, label) => winChances(cell, label, most));
    return ks.map((k) =>
      Math.min(
        1,
        sum(curves, (curve) => curve[k]! ** 2),
      ),
    );
  }
  return repeats(`${keyOf(cell)} ${ks} ${deals}`, () => {
    const tallies = [...cell.counts.slice(1), cell.unreadable].reduce((all, n) => all * (Math.min(n, most) + 1), 1);
    if (tallies <= MOST_TALLIES) return ks.map((k) => countedRepeat(cell, k));
    const dealt = dealtRepeats(cell, most, deals);
    return ks.map((k) => dealt[k]!);
  });
}
