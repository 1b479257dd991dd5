// Scores for permutation tests of how much answers vary. Each side is first freed of where it lies, so that a mere
// shift in scores, or a new winner among labels, does not count.
import { range } from "d3-array";
import { countEach } from "./shares.js";
import { ascending, meanOf } from "./spread.js";
import type { Sides } from "./urn.js";

/**
 * Both sides dealt into hands the size of the smaller one. Centring or ranking flatters a small sample more than a
 * large one, so only equal hands are alike when nothing differs. What does not fill a hand is left out, evenly.
 */
function equalHands<T>(pair: Sides<T>): [T[][], T[][]] {
  const size = Math.min(pair[0].length, pair[1].length);
  const deal = (side: readonly T[]) => {
    const hands = Math.floor(side.length / size);
    const step = side.length / (hands * size);
    return range(hands).map((hand) => range(size).map((i) => side[Math.floor((i * hands + hand) * step)]!));
  };
  return [deal(pair[0]), deal(pair[1])];
}

function medianCentred(scores: readonly number[]): number[] {
  const sorted = ascending(scores);
  const median = (sorted[(sorted.length - 1) >> 1]! + sorted[sorted.length >> 1]!) / 2;
  return scores.map((score) => score - median);
}

/**
 * Each median-centred score's total distance to all the others. With sides of equal size, the difference in the mean of
 * these is a fixed multiple of the difference in Gini mean difference, under every permutation.
 */
export function giniScores(pair: Sides<number>): Sides<number> {
  const [baseline, other] = equalHands(pair);
  // Two centred scores mirror each other, and would count as evidence twice.
  const gap = ([x, y]: number[]) => Math.abs(x! - y!) / 2;
  if (baseline[0]!.length === 2) return [baseline.map(gap), other.map(gap)];

  const [a, b] = [baseline.flatMap(medianCentred), other.flatMap(medianCentred)];
  const pooled = ascending(a.concat(b));
  const n = pooled.length;
  const distances = new Map<number, number>();
  let distance = n * (meanOf(pooled) - pooled[0]!);
  for (let i = 0; i < n; i++) {
    if (i > 0) distance += (2 * i - n) * (pooled[i]! - pooled[i - 1]!);
    distances.set(pooled[i]!, distance / n);
  }
  const score = (value: number) => distances.get(value)!;
  return [a.map(score), b.map(score)];
}

/** The votes with each label renamed by its rank, from 0 for the commonest. */
function ranked<T>(votes: readonly T[]): number[] {
  const counts = [...countEach(votes).values()].sort((a, b) => b - a);
  return counts.flatMap((count, rank) => Array<number>(count).fill(rank));
}

/** Each vote's share of the votes with the same rank, on both sides together. */
export function agreementScores<T>(pair: Sides<T>): Sides<number> {
  const [baseline, other] = equalHands(pair);
  const [a, b] = [baseline.flatMap(ranked), other.flatMap(ranked)];
  const pooled = countEach(a.concat(b));
  const score = (rank: number) => pooled.get(rank)! / (a.length + b.length);
  return [a.map(score), b.map(score)];
}
