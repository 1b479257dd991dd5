import jStat from "jstat";
import { normalTail } from "./distributions.js";
import { clamp } from "./estimate.js";

/** The chances that one vote goes to the label of interest, to each of its rivals, or to nothing. They sum to 1. */
export interface Shares {
  label: number;
  /** Rivals with equal shares are listed once. */
  rivals: { share: number; labels: number }[];
  unreadable: number;
}

/** `exactWinChances` needs k!, which overflows soon after this. */
export const MOST_EXACT_VOTES = 151;

const FACTORIALS = Array.from({ length: MOST_EXACT_VOTES + 1 }, (_, i) => jStat.factorial(i));

/** The series of exp(share · x) up to x^degree. */
function series(share: number, degree: number): number[] {
  const terms = [1];
  for (let i = 1; i <= degree && share > 0; i++) terms.push((terms[i - 1]! * share) / i);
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

/** The series whose term m, times m!, is the chance that m votes all miss the label and give no rival over `cap`. */
function cappedRest({ rivals, unreadable }: Shares, cap: number, degree: number): number[] {
  let product = series(unreadable, degree);
  for (const { share, labels } of rivals) {
    let power = series(share, cap);
    for (let left = labels; left > 0; left >>= 1) {
      if (left & 1) product = multiply(product, power, degree);
      if (left > 1) power = multiply(power, power, degree);
    }
  }
  return product;
}

/**
 * For each k up to `most`, the chance that k votes give the label more than any rival. It sums the multinomial over
 * the label's own count, with exponential generating functions for the rest (Levin 1981).
 */
export function exactWinChances(shares: Shares, most: number): number[] {
  const chances = new Array<number>(most + 1).fill(0);
  const own = series(shares.label, most);
  const anyRest = series(1 - shares.label, most);
  for (let won = 1; won < own.length; won++) {
    const rest = 2 * won > most ? anyRest : cappedRest(shares, won - 1, most - won);
    for (let k = won; k <= most && k - won < rest.length; k++)
      chances[k]! += FACTORIALS[k]! * own[won]! * rest[k - won]!;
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
