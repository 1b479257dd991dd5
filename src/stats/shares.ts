import { Z } from "./distributions.js";
import type { Bounded } from "./estimate.js";

/** The share k / n with its score interval (Wilson 1927). */
export function wilson(k: number, n: number): Bounded | null {
  if (!(n > 0)) return null;
  const centre = (k + (Z * Z) / 2) / (n + Z * Z);
  const reach = (Z * Math.sqrt((k * (n - k)) / n + (Z * Z) / 4)) / (n + Z * Z);
  return { value: k / n, lo: k === 0 ? 0 : centre - reach, hi: k === n ? 1 : centre + reach };
}

/** How often each value occurs, in order of first appearance. */
export function countEach<T>(values: Iterable<T>): Map<T, number> {
  const counts = new Map<T, number>();
  for (const value of values) counts.set(value, (counts.get(value) ?? 0) + 1);
  return counts;
}

/** How often each value occurs, commonest first. Equal counts stay in order of first appearance. */
export function tally<T>(values: Iterable<T>): Map<T, number> {
  const counts = countEach(values);
  return counts.size < 2 ? counts : new Map([...counts].sort((a, b) => b[1] - a[1]));
}

/** The value with more votes than any other, or null on a tie. A null vote counts for nothing. */
export function majority<T>(votes: readonly (T | null)[]): T | null {
  let leader: T | null = null;
  let most = 0;
  for (const [vote, count] of countEach(votes)) {
    if (vote === null || count < most) continue;
    leader = count > most ? vote : null;
    most = count;
  }
  return leader;
}
