import { mean } from "d3-array";
import { estimateColumns } from "../evidence/columns.js";
import type { Cell, Evidence } from "../evidence/types.js";
import type { Row } from "../report/types.js";
import type { Answers, Clusters, Test, TestedChange } from "../stats/index.js";
import { correct } from "../stats/index.js";
import { byCondition, clustersOf, matched } from "./cells.js";
import { differences } from "./differences.js";
import type { Write } from "./sentences.js";
import type { Contribution } from "./types.js";

/** What a test is about: whether answers are steadier, whether they moved, and whether they are closer to gold. */
export type Role = "steadiness" | "shift" | "rightness";

/** The mean figure under the condition and under the baseline, on the items that both have. */
export type Levels = [condition: number, baseline: number];

/** One condition against another. */
export interface Contrast extends Partial<Record<Role, TestedChange>> {
  condition: string;
  baseline: string;
  levels: Partial<Record<Role, Levels>>;
  /** What the tests are, and how each is put into words. */
  measures: readonly Measure<never>[];
}

/** One of a kind's tests between conditions, with the names of its columns and its wording. */
export interface Measure<C> {
  role: Role;
  effect: string;
  p: string;
  /** Whether the test on these very items is reported too, in columns that end in `_these`. */
  these?: boolean;
  test(pairs: readonly [C, C][], family: number, clusters?: Clusters): TestedChange;
  /** What is compared, to follow "no clear difference in". */
  subject: string;
  write: Write;
  /** How large an effect is, so that a doubled spread is about 1. Effects of different measures compete by it. */
  size(effect: number | null): number;
  /** The claim that a clear effect supports, in plain words and with no full stop. The effect is null if it has no size. */
  claim(effect: number | null, condition: string, baseline: string, levels: Levels): string;
  /** A cell's own figure, for a claim that reads better as two figures than as their difference. */
  levelOf?(cell: C): number | null;
}

/** A test on each side's answers. */
export const onAnswers =
  <C, T>(test: Test<T>, answers: (cell: C) => Answers<T>): Measure<C>["test"] =>
  (pairs, family, clusters) =>
    test(
      pairs.map(([a, b]) => [answers(a), answers(b)]),
      family,
      clusters,
    );

/** What criteria and versions change about the tests between conditions. */
export interface Pairing {
  /** How many times over the same tests are made, as on each criterion. */
  families?: number;
  /** Versions that were tried and are not among the conditions. They count in the correction. */
  untested?: number;
  /** For each version that is clearly worse than its rival on some criteria, their names. */
  setbacks?: ReadonlyMap<string, string[]>;
  /** The conditions to compare. Default: those that `against` gives. */
  pairs?: [baseline: string, condition: string][];
  /** Whether two cells may not be tested against each other: they share samples, or are not the same item. */
  excludes?(baseline: Cell, other: Cell): boolean;
}

/** For each two conditions that are compared, the cells that they may be tested on. */
export function pairedCells<C extends Cell>(
  evidence: Evidence,
  cells: readonly C[],
  { pairs, excludes }: Pairing = {},
) {
  const groups = byCondition(evidence, cells);
  const names = [...groups.keys()];
  const baselines = evidence.against === "all" ? names : names.slice(0, 1);
  const compared =
    pairs ?? baselines.flatMap((baseline, i) => names.slice(i + 1).map((name) => [baseline, name] as const));
  return compared.map(([baseline, condition]) => ({
    baseline,
    condition,
    cells: matched(groups.get(baseline)!, groups.get(condition)!).filter(([a, b]) => !excludes?.(a, b)),
  }));
}

/** The tests between conditions: the `comparisons` table, and what it shows. */
export function comparisons<C extends Cell>(
  evidence: Evidence,
  cells: readonly C[],
  measures: readonly Measure<C>[],
  pairing: Pairing,
): Contribution {
  const paired = pairedCells(evidence, cells, pairing);
  const family = (paired.length + (pairing.untested ?? 0)) * (pairing.families ?? 1);
  const tests = measures.map(({ test }) =>
    correct(
      paired.map(({ cells }) =>
        test(
          cells,
          family,
          clustersOf(
            evidence,
            cells.map(([cell]) => cell),
          ),
        ),
      ),
      family - paired.length,
    ),
  );
  const contrasts = paired.map(({ condition, baseline, cells }, i): Contrast => {
    const levels = Object.fromEntries(
      measures.flatMap(({ role, levelOf }) => (levelOf ? [[role, levelsOf(cells, levelOf)]] : [])),
    );
    const results = Object.fromEntries(measures.map(({ role }, j) => [role, tests[j]![i]]));
    return { condition, baseline, levels, measures, ...results };
  });
  const shown = measures.flatMap(({ effect, p, these }) => [effect, p, ...(these ? [`${p}_these`] : [])]);
  const said = differences(evidence, contrasts, measures);
  return {
    contrasts,
    tables: { comparisons: contrasts.map((contrast) => contrastRow(contrast, measures)) },
    views: [
      {
        name: "comparisons",
        title: "Tests between conditions",
        columns: ["condition", "baseline", "items", ...shown, "scope"],
      },
    ],
    findings: said,
    advice: said.some((finding) => finding?.topic === "doubt" && finding.headline)
      ? [
          "`planStudy(result, { detect })` says how many items and runs would show a difference of the size that matters to you.",
        ]
      : [],
    methods:
      contrasts.length > 0
        ? [
            "Conditions are paired by item. A test speaks for items like these where enough of them differ, and else for these items alone. The p-values have Holm's correction.",
          ]
        : [],
  };
}

function contrastRow<C>(contrast: Contrast, measures: readonly Measure<C>[]): Row {
  const tests = measures.map(({ role }) => contrast[role]!);
  const { items, scope } = tests.find((test) => test.items > 0) ?? tests[0]!;
  const row: Row = { condition: contrast.condition, baseline: contrast.baseline, items };
  for (const [i, { effect, p, these }] of measures.entries()) {
    const test = tests[i]!;
    Object.assign(row, estimateColumns(effect, test.effect), { [p]: test.p });
    if (these)
      Object.assign(row, estimateColumns(`${effect}_these`, test.these.effect), { [`${p}_these`]: test.these.p });
  }
  return { ...row, scope };
}

function levelsOf<C>(pairs: readonly [C, C][], levelOf: (cell: C) => number | null): Levels {
  const both = pairs.map((pair) => pair.map(levelOf)).filter((levels) => !levels.includes(null));
  return [mean(both, ([, other]) => other) ?? 0, mean(both, ([baseline]) => baseline) ?? 0];
}
