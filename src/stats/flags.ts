// Which items changed between two conditions.
import { sum } from "d3-array";
import { countIf, isPresent } from "../base/collections.js";
import { type AnswerPair, asSides } from "./answers.js";
import { compareAgreement, compareMeans, compareSpread } from "./compare.js";
import type { TestedChange, TestResult } from "./comparison.js";
import { LEVEL, normalTail } from "./distributions.js";
import { change } from "./estimate.js";
import { compareLabels } from "./label-shift.js";
import { benjaminiHochberg } from "./multiplicity.js";
import { permutationTest } from "./permutation.js";
import { centredRanks, meanOf } from "./spread.js";
import type { Sides } from "./urn.js";

/** One item's effect, with the false discovery rate at which it would be flagged. */
export interface ItemChange {
  effect: number | null;
  q: number | null;
}

export interface ItemFlags {
  /** The ratio of SDs for numbers, and the change in agreement for labels. */
  spread: ItemChange;
  /** The change in the mean for numbers, and the share of votes that moved for labels. */
  shift: ItemChange;
  /** Whether either q is at most 0.05. */
  moved: boolean;
}

/** The two-sided p-value of Mann and Whitney's test, by the normal approximation with ties. */
function rankTest([baseline, other]: Sides<number>): number {
  const ranks = centredRanks(baseline.concat(other));
  const n = ranks.length;
  const variance = (sum(ranks, (rank) => rank ** 2) * baseline.length * other.length) / (n * (n - 1));
  return variance > 0 ? 2 * normalTail((Math.abs(sum(ranks.slice(baseline.length))) - 0.5) / Math.sqrt(variance)) : 1;
}

/**
 * Distances from the common mean show best that scores have settled between two old extremes. They mislead once the
 * scores have shifted, and the centred test then stands.
 */
function spreadTest(pair: AnswerPair<number>): TestResult {
  const centred = compareSpread([pair]);
  const sides = asSides(pair);
  const [a, b] = sides;
  if (centred.p === null || a.length !== b.length || rankTest(sides) <= LEVEL) return centred;
  const centre = meanOf(a.concat(b));
  const squares = (side: readonly number[]) => side.map((x) => (x - centre) ** 2);
  return { effect: centred.effect, p: permutationTest([[squares(a), squares(b)]]) };
}

/** Benjamini and Hochberg's q, scaled by the share of items that seem unchanged (Storey, Taylor and Siegmund 2004). */
function adaptiveQ(ps: readonly (number | null)[]): (number | null)[] {
  const made = ps.filter(isPresent);
  const unchanged = Math.min(1, (2 * (1 + countIf(made, (p) => p > 0.5))) / made.length);
  return benjaminiHochberg(
    ps.map((p) => (p !== null && p > 0.5 ? Number.MAX_VALUE : p)),
    unchanged,
  );
}

/**
 * Each item's change in spread and in level. `overall` is the comparison of spread or agreement on the same pairs, after
 * `correct`. An item's spread is flagged only where the test on these items is clear, and in its direction.
 * `family` is the number of versions that are flagged against the baseline.
 */
export function flagItems<T>(
  pairs: readonly AnswerPair<T>[],
  answers: "numbers" | "labels",
  overall: Pick<TestedChange, "these" | "noEffect">,
  family = 1,
): ItemFlags[] {
  const [spreads, shifts] =
    answers === "numbers"
      ? [
          (pairs as readonly AnswerPair<number>[]).map(spreadTest),
          (pairs as readonly AnswerPair<number>[]).map((pair) => compareMeans([pair])),
        ]
      : [pairs.map((pair) => compareAgreement([pair])), pairs.map((pair) => compareLabels([pair]))];
  const spreadQs = adaptiveQ(spreads.map(({ p }) => p));
  const shiftQs = benjaminiHochberg(
    shifts.map(({ p }) => p),
    family,
  );
  // A ratio is null where the baseline never varied, so the spread can only have grown.
  const direction = ({ effect }: TestResult) => (effect ? Math.sign(change(overall.noEffect, effect.value)) : 1);
  return spreads.map((item, i) => {
    const gate = direction(item) === direction(overall.these) ? (overall.these.p ?? 1) : 1;
    const spread = { effect: item.effect?.value ?? null, q: item.p === null ? null : Math.max(spreadQs[i]!, gate) };
    const shift = { effect: shifts[i]!.effect?.value ?? null, q: shiftQs[i] ?? null };
    return { spread, shift, moved: [spread, shift].some(({ q }) => q !== null && q <= LEVEL) };
  });
}
