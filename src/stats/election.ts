import { max } from "d3-array";
import { normalTail } from "./distributions.js";
import { clamp } from "./estimate.js";

/** The chances that one vote goes to the label of interest, to each of its rivals, or to nothing. They sum to 1. */
export interface Shares {
  label: number;
  /** Rivals with equal shares are listed once. */
  rivals: { share: number; labels: number }[];
  unreadable: number;
  /** How far a share falls with each vote drawn from it: 1 / n among n recorded votes, and 0 for new ones. */
  step: number;
}

/** The terms of a longer series would underflow. */
export const MOST_EXACT_VOTES = 151;

/** Any constant would cancel. This one keeps a term of the highest degree within floating point. */
const SCALE = 32;

/** Term i is in proportion to the ways of drawing i votes from a share, in any order. */
export function series(share: number, step: number, degree: number): number[] {
  const terms = [1];
  for (let i = 0; i < degree && share - i * step > 1e-12; i++) {
    terms.push((terms[i]! * SCALE * (share - i * step)) / (i + 1));
  }
  return terms;
}

function multiply(a: number[], b: number[], degree: number): number[] {
  const product = [];
  for (let i = 0, last = Math.min(degree, a.length + b.length - 2); i <= last; i++) {
    let term = 0;
    for (let j = Math.max(0, i - b.length + 1), end = Math.min(i, a.length - 1); j <= end; j++)
      term += a[j]! * b[i - j]!;
    product.push(term);
  }
  return product;
}

/** The series for votes that all miss the label and give no rival over `cap`. */
function cappedRest({ rivals, unreadable, step }: Shares, cap: number, degree: number): number[] {
  let product = series(unreadable, step, degree);
  for (const { share, labels } of rivals) {
    let power = series(share, step, cap);
    for (let left = labels; left > 0; left >>= 1) {
      if (left & 1) product = multiply(product, power, degree);
      if (left > 1) power = multiply(power, power, degree);
    }
  }
  return product;
}

/**
 * For each k up to `most`, the chance that k votes give the label more than any rival. It sums over the label's own
 * count, with generating functions for the rest (Levin 1981).
 */
export function exactWinChances(shares: Shares, most: number): number[] {
  const chances = new Array<number>(most + 1).fill(0);
  const { label, rivals, step } = shares;
  const [own, anyRest, all] = [series(label, step, most), series(1 - label, step, most), series(1, step, most)];
  const strongest = series(max(rivals, ({ share }) => share) ?? 0, step, most).length - 1;
  for (let won = 1; won < own.length; won++) {
    const rest = 2 * won > most || won > strongest ? anyRest : cappedRest(shares, won - 1, most - won);
    for (let k = won; k <= most && k - won < rest.length; k++) chances[k]! += (own[won]! * rest[k - won]!) / all[k]!;
  }
  return chances.map((chance) => Math.min(1, chance));
}

/** The same chance for large k, taking the lead over each rival as normal and independent, which errs low. */
export function approximateWinChance({ label, rivals }: Shares, k: number): number {
  if (label === 0) return 0;
  let chance = 1;
  for (const { share, labels } of rivals) {
    const lead = label - share;
    // Where two labels take every vote the lead moves in steps of two, so an odd k cannot tie.
    const tie = label + share > 1 - 1e-9 ? 1 - (k % 2) : 0.5;
    chance *= normalTail((tie - k * lead) / Math.sqrt(k * Math.max(1e-12, label + share - lead ** 2))) ** labels;
  }
  return clamp(chance, 0, 1);
}
