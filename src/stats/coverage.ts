import { sum } from "d3-array";
import { logChoose } from "./distributions.js";
import { seededRandom } from "./random.js";

/** The issues expected in k of the n answers: Σ 1 − C(n − hits, k) / C(n, k) (Hurlbert 1971). Null for k above n. */
export function rarefaction(hitsPerIssue: readonly number[], n: number, k: number): number | null {
  if (n === 0 || k > n) return null;
  return sum(hitsPerIssue, (hits) => (n - hits < k ? 1 : 1 - Math.exp(logChoose(n - hits, k) - logChoose(n, k))));
}

/** The fewest answers that raise, with 95% chance, an issue that each raises at this rate. Null for a rate of 0. */
export function answersToSee(rate: number): number | null {
  return rate > 0 ? Math.max(1, Math.ceil(Math.log(0.05) / Math.log1p(-rate) - 1e-9)) : null;
}

const MOST_PAIRS = 100_000;

function jaccard<T>(a: Set<T>, b: Set<T>): number {
  let shared = 0;
  for (const member of a) if (b.has(member)) shared++;
  return shared / (a.size + b.size - shared);
}

/** Each different set once, with how often it occurs. */
function distinctSets<T>(sets: readonly Set<T>[]): { set: Set<T>; count: number }[] {
  const ids = new Map<T, number>();
  const groups = new Map<string, { set: Set<T>; count: number }>();
  for (const set of sets) {
    for (const member of set) if (!ids.has(member)) ids.set(member, ids.size);
    const key = String([...set].map((member) => ids.get(member)).sort());
    groups.set(key, { set, count: (groups.get(key)?.count ?? 0) + 1 });
  }
  return [...groups.values()];
}

/** The mean overlap of two or more non-empty sets: exact, or from a seeded sample where there are too many pairs. */
function meanOverlap<T>(sets: readonly Set<T>[]): number {
  const n = sets.length;
  const groups = distinctSets(sets);
  let total = 0;
  if (pairsAmong(groups.length) > MOST_PAIRS) {
    const random = seededRandom("jaccard");
    for (let pair = 0; pair < MOST_PAIRS; pair++) {
      const first = pair % n;
      total += jaccard(sets[first]!, sets[(first + 1 + Math.floor(random() * (n - 1))) % n]!);
    }
    return total / MOST_PAIRS;
  }
  groups.forEach(({ set, count }, i) => {
    total += pairsAmong(count);
    for (let j = 0; j < i; j++) total += count * groups[j]!.count * jaccard(set, groups[j]!.set);
  });
  return total / pairsAmong(n);
}

const pairsAmong = (n: number) => (n * (n - 1)) / 2;

/** The mean of |A ∩ B| / |A ∪ B| over pairs of sets (Jaccard 1912). Pairs of empty sets have none, and are left out. */
export function meanJaccard<T>(sets: readonly Iterable<T>[]): number | null {
  const filled = sets.map((set) => new Set(set)).filter((set) => set.size > 0);
  const pairs = pairsAmong(sets.length) - pairsAmong(sets.length - filled.length);
  if (pairs === 0) return null;
  return filled.length < 2 ? 0 : meanOverlap(filled) * (pairsAmong(filled.length) / pairs);
}
