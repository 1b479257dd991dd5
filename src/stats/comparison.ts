// What every comparison of two conditions gives, and the rule that keeps its intervals true to its p-values.
import { type AnswerPair, countOf } from "./answers.js";
import { LEVEL } from "./distributions.js";
import { type Bounds, clamp, type Estimate, nearlyEqual } from "./estimate.js";
import type { Clusters } from "./jackknife.js";
import { holm } from "./multiplicity.js";
import type { Sides } from "./urn.js";

/** An effect and its test. The interval excludes "no effect" exactly when p is at most 0.05. */
export interface TestResult {
  effect: Estimate | null;
  p: number | null;
}

/** Another condition against the baseline: for items like these, or for these items where too few of them differ. */
export interface TestedChange extends TestResult {
  /** The items with enough answers under both conditions. */
  items: number;
  /** What `effect` and `p` speak for. */
  scope: "these items" | "items like these";
  /** The test on these very items, where only the runs are left to chance. */
  these: TestResult;
  /** The effect if nothing changed: 1 for a ratio, and 0 for a difference. */
  noEffect: number;
  /** Where most of the uncertainty comes from, and so what an inconclusive result needs more of. */
  limitedBy: "items" | "runs";
}

/** `family` is the number of tests that p will be corrected for. `clusters` has an entry for each pair. */
export type Test<T> = (pairs: readonly AnswerPair<T>[], family?: number, clusters?: Clusters) => TestedChange;

/** A trimmed end keeps this share of the effect, so that it is seen to lie on the effect's side. */
const MARGIN = 0.02;

/** The interval stretched to reach `noEffect` if p is above 5%, and otherwise trimmed to exclude it. */
function reconciled({ effect, p }: TestResult, noEffect: number): TestResult {
  if (effect === null || p === null) return { effect, p };
  const { value } = effect;
  const verdict = nearlyEqual(value, noEffect) ? 1 : p;
  if (effect.lo === null && effect.hi === null) return { effect, p: verdict };
  let [lo, hi] = [effect.lo ?? -Infinity, effect.hi ?? Infinity];
  const edge = noEffect + MARGIN * (value - noEffect);
  if (verdict > LEVEL) [lo, hi] = [Math.min(lo, noEffect), Math.max(hi, noEffect)];
  else if (value > noEffect && lo <= noEffect) lo = edge;
  else if (value < noEffect && hi >= noEffect) hi = edge;
  const end = (at: number) => (Number.isFinite(at) ? at : null);
  return { effect: { value, lo: end(lo), hi: end(hi) }, p: verdict };
}

type Findings = Omit<TestedChange, "effect" | "p" | "scope"> & { overItems?: TestResult };

export function comparison({ overItems, these, ...rest }: Findings): TestedChange {
  return {
    ...reconciled(overItems ?? these, rest.noEffect),
    scope: overItems ? "items like these" : "these items",
    these: reconciled(these, rest.noEffect),
    ...rest,
  };
}

export const nothingToCompare = (noEffect: number): TestedChange =>
  comparison({ these: { effect: null, p: null }, items: 0, noEffect, limitedBy: "runs" });

/** A family of comparisons with Holm's correction in both scopes. `untested` more were tried, and are not shown. */
export function correct(comparisons: readonly TestedChange[], untested = 0): TestedChange[] {
  const adjust = (results: readonly TestResult[]) => {
    const ps = holm([...results.map(({ p }) => p), ...Array<number>(untested).fill(1)]);
    return results.map(({ effect }, i) => reconciled({ effect, p: ps[i]! }, comparisons[i]!.noEffect));
  };
  const [main, these] = [adjust(comparisons), adjust(comparisons.map((each) => each.these))];
  return comparisons.map((each, i) => ({ ...each, ...main[i]!, these: these[i]! }));
}

/** The smallest p that differences of these signs can earn: that of all pointing the same way by chance. */
export const smallestP = (differences: readonly number[]) => 2 / 2 ** differences.filter((d) => d !== 0).length;

/** Whether enough items differ to reach 5% in a `family` of tests: 6 alone, since 2 / 2⁶ is 3.1%. */
export const generalises = (differences: readonly number[], family: number) => family * smallestP(differences) <= LEVEL;

/** The pairs with so many answers on both sides, and their clusters. */
export function withAtLeast<T>(answers: number, pairs: readonly AnswerPair<T>[], clusters?: Clusters) {
  const usable = pairs.map(([baseline, other]) => Math.min(countOf(baseline), countOf(other)) >= answers);
  return { pairs: pairs.filter((_, i) => usable[i]), clusters: clusters?.filter((_, i) => usable[i]) };
}

/** One answer against one other is no test. */
export const isTestable = <T>(pairs: readonly Sides<T>[]) =>
  pairs.length > 1 || pairs[0]![0].length + pairs[0]![1].length > 2;

/** The comparison with its intervals clipped to what is possible. */
export function within(found: TestedChange, [min, max]: Bounds): TestedChange {
  const end = (at: number | null) => at && clamp(at, min, max);
  const clipped = ({ effect, p }: TestResult) => ({
    effect: effect && { ...effect, lo: end(effect.lo), hi: end(effect.hi) },
    p,
  });
  return { ...found, ...clipped(found), these: clipped(found.these) };
}
