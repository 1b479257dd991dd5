import { mean, min } from "d3-array";
import { cellColumns, clustersOf, conditionColumns, overItems, sameness } from "../../analysis/cells.js";
import { countIf, groupBy, isPresent } from "../../base/collections.js";
import { requireModule } from "../../base/package.js";
import { sharedPrefix } from "../../base/text.js";
import { estimateColumns } from "../../evidence/columns.js";
import type { Cell, Evidence, Sample } from "../../evidence/types.js";
import type { Row } from "../../report/types.js";
import { krippendorffAlpha, pairAgreement, shareOverItems, spearman, wilson } from "../../stats/index.js";
import type { CellRow, ConditionRow, VariantRow } from "./columns.js";
import { LEVELS, outputOf } from "./levels.js";

/** A cell with its outputs grouped by exact text, the commonest first. Its `values` are the keys of those texts. */
export interface Probe extends Cell<string> {
  readable: number;
  variants: Sample[][];
}

/** Changed words past which a diff gives up and shows where the two part. */
const MOST_EDITS = 60;
const CONTEXT = 30;

const keysAt = ({ samples }: Pick<Cell, "samples">, column: string) =>
  samples.map((sample) => sample[column]).filter(isPresent);

export function probes(cells: Cell[]): Probe[] {
  return cells.map((cell) => {
    const outputs = groupBy(
      cell.samples.filter(({ exact }) => isPresent(exact)),
      ({ exact }) => exact,
    );
    const values = keysAt(cell, "exact") as string[];
    return {
      ...cell,
      readable: cell.values.length,
      values,
      answers: values,
      variants: [...outputs.values()].sort((a, b) => b.length - a.length),
    };
  });
}

/** `variant` against `commonest`, as [-removed-] and {+added+} words with a little context. */
function diff(commonest: string, variant: string): string {
  const { diffWordsWithSpace } = requireModule("diff") as typeof import("diff");
  const start = Math.max(0, sharedPrefix(commonest, variant) - CONTEXT);
  const [before, after] = [commonest.slice(start), variant.slice(start)];
  const changes = diffWordsWithSpace(before, after, { maxEditLength: MOST_EDITS });
  const visible = (text: string) =>
    (text.trim() ? text : text.replaceAll(" ", "␣").replaceAll("\t", "⇥")).replaceAll("\n", "↵");
  const marked = changes?.map(({ added, removed, value }) => {
    if (added || removed) return added ? `{+${visible(value)}+}` : `[-${visible(value)}-]`;
    return value.length > 3 * CONTEXT ? `${value.slice(0, CONTEXT)} … ${value.slice(-CONTEXT)}` : value;
  });
  const parted = `${before.slice(0, CONTEXT)}[-${before.slice(CONTEXT, 160)}…-]{+${after.slice(CONTEXT, 160)}…+}`;
  return `${start > 0 ? "…" : ""}${marked?.join("") ?? parted}`;
}

export function variantRows({ item, condition, variants, values }: Probe): VariantRow[] {
  const outputs = variants.map((alike) => outputOf(alike[0]!));
  const [commonest = null] = outputs;
  return variants.map((alike, i) => {
    const output = outputs[i]!;
    const differs = i > 0 && output !== null && commonest !== null;
    return {
      item,
      condition,
      variant: i + 1,
      samples: alike.length,
      share: alike.length / values.length,
      first_rep: alike[0]!.rep,
      diverges_at: differs ? sharedPrefix(commonest, output) : null,
      diff: differs ? diff(commonest, output) : null,
    };
  });
}

function passing(cell: Cell, column: string, good: unknown) {
  const outcomes = keysAt(cell, column);
  // A check that only describes behaviour has no pass rate. Where it passes or fails some, any other value is no pass.
  const judged = column !== "behaviour" || outcomes.some((outcome) => outcome === "pass" || outcome === "fail");
  return { k: countIf(outcomes, (outcome) => outcome === good), n: judged ? outcomes.length : 0 };
}

export function cellRow(cell: Probe, variants: VariantRow[]): CellRow {
  const levels: Row = {};
  for (const { column, suffix } of LEVELS.slice(1)) {
    const { distinct, modal } = sameness(keysAt(cell, column));
    Object.assign(levels, { [`distinct${suffix}`]: distinct, ...estimateColumns(`modal_share${suffix}`, modal) });
  }
  const [valid, checked] = [passing(cell, "invalid", false), passing(cell, "behaviour", "pass")];
  const row = {
    item: cell.item,
    condition: cell.condition,
    ...cellColumns(cell),
    n_ok: cell.readable,
    ...levels,
    ...estimateColumns("valid_share", wilson(valid.k, valid.n)),
    ...estimateColumns("pass_share", wilson(checked.k, checked.n)),
    diverges_at: min(variants, (variant) => variant.diverges_at) ?? null,
    chars_mean: mean(cell.samples, ({ chars }) => chars as number) ?? null,
  };
  return row as CellRow;
}

export function conditionRow(evidence: Evidence, condition: string, cells: Probe[], rows: CellRow[]): ConditionRow {
  const clusters = clustersOf(evidence, cells);
  const isRepeated = (_: unknown, i: number) => rows[i]!.modal_share !== null;
  const repeated = rows.filter(isRepeated);
  const unchanged = rows.map((row) => ({ k: Number(row.distinct === 1), n: Number(row.modal_share !== null) }));
  const over = (column: string, good: unknown) =>
    shareOverItems(
      cells.map((cell) => passing(cell, column, good)),
      clusters,
    );
  return {
    ...conditionColumns(
      condition,
      cells,
      krippendorffAlpha(
        cells.map(({ values }) => values),
        "nominal",
      ),
    ),
    n_ok: cells.reduce((sum, { readable }) => sum + readable, 0),
    repeated_items: repeated.length,
    ...estimateColumns("unchanged_share", shareOverItems(unchanged, clusters)),
    ...estimateColumns(
      "agreement",
      overItems(evidence, cells, ({ values }) => pairAgreement(values), [0, 1]),
    ),
    ...estimateColumns("valid_share", over("invalid", false)),
    ...estimateColumns("pass_share", over("behaviour", "pass")),
    ...estimateColumns(
      "length_rho",
      spearman(
        repeated.map((row) => row.chars_mean!),
        repeated.map((row) => row.modal_share!),
        clustersOf(evidence, cells.filter(isRepeated)),
      ),
    ),
  };
}
