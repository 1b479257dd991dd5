import type { Cell, Evidence } from "../evidence/types.js";
import type { Row } from "../report/types.js";
import { type Comparison, holm, type Pair, type Test } from "../stats/index.js";
import { byCondition, columns, matched } from "./cells.js";
import type { View } from "./types.js";

/** A condition against the baseline: whether its answers are steadier, and whether they moved. */
export interface Contrast {
  condition: string;
  baseline: string;
  steadiness: Comparison;
  shift: Comparison;
}

/** One of a kind's two tests, with the names of its columns. */
interface Measure<C, T> {
  effect: string;
  p: string;
  test: Test<T>;
  answers(cell: C): readonly T[];
}

/** How a kind compares conditions. */
export interface Yardstick<C, A, B = A> {
  steadiness: Measure<C, A>;
  shift: Measure<C, B>;
  caption?: string;
}

/** What a comparison of versions changes about the tests between conditions. */
export interface Pairing {
  /** Versions that were tried and are not among the conditions. They count in the correction. */
  untested: number;
  /** Whether two cells may not be tested against each other: they share samples, or are not the same item. */
  excludes(baseline: Cell, other: Cell): boolean;
}

/** For each condition but the baseline, the cells that it may be tested on, beside the baseline's. */
export function cellsAgainstBaseline<C extends Cell>(
  evidence: Evidence,
  cells: readonly C[],
  pairing?: Pairing,
): [string, [C, C][]][] {
  const [baseline, ...others] = byCondition(evidence, cells);
  return others.map(([name, some]) => [name, matched(baseline![1], some).filter(([a, b]) => !pairing?.excludes(a, b))]);
}

/** `test` on each set of pairs, with Holm's correction across them and across `untested` more that are not shown. */
export function testEach<T>(test: Test<T>, sets: readonly Pair<T>[][], untested = 0): Comparison[] {
  const tests = sets.map((pairs) => test(pairs, sets.length + untested));
  const adjusted = holm([...tests.map(({ p }) => p), ...Array<number>(untested).fill(1)]);
  return tests.map((each, i) => ({ ...each, p: adjusted[i] ?? null }));
}

/** Each condition against the baseline, with the `comparisons` table and its view. */
export function compareConditions<C extends Cell, A, B>(
  evidence: Evidence,
  cells: readonly C[],
  { steadiness, shift, caption }: Yardstick<C, A, B>,
  pairing?: Pairing,
): { contrasts: Contrast[]; rows: Row[]; view: View } {
  const baseline = evidence.conditions[0]!.name;
  const others = cellsAgainstBaseline(evidence, cells, pairing);
  function measured<T>({ test, answers }: Measure<C, T>): Comparison[] {
    const sets = others.map(([, pairs]) => pairs.map(([a, b]): Pair<T> => [answers(a), answers(b)]));
    return testEach(test, sets, pairing?.untested);
  }
  const [steadier, moved] = [measured(steadiness), measured(shift)];
  const contrasts = others.map(([condition], i) => ({
    condition,
    baseline,
    steadiness: steadier[i]!,
    shift: moved[i]!,
  }));

  const rows = contrasts.map((contrast) => {
    const { items, scope } = contrast.steadiness.items > 0 ? contrast.steadiness : contrast.shift;
    return {
      condition: contrast.condition,
      baseline,
      items,
      ...columns(steadiness.effect, contrast.steadiness.effect),
      [steadiness.p]: contrast.steadiness.p,
      ...columns(shift.effect, contrast.shift.effect),
      [shift.p]: contrast.shift.p,
      scope,
    };
  });
  const shown = ["condition", "baseline", "items", steadiness.effect, steadiness.p, shift.effect, shift.p, "scope"];
  return {
    contrasts,
    rows,
    view: { name: "comparisons", title: "Against the baseline", caption, columns: shown, main: true },
  };
}
