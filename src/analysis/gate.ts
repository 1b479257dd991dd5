import { distinct } from "../base/collections.js";
import { InputError } from "../base/errors.js";
import { count, list, quote, whole } from "../base/text.js";
import type { Evidence, Limits } from "../evidence/types.js";
import { suggest } from "../plan/suggest.js";
import { formatFor } from "../report/figures.js";
import type { Row } from "../report/types.js";
import { withoutInterval } from "../stats/estimate.js";
import { estimateIn } from "./cells.js";
import type { Analysis } from "./types.js";

type Limit = Limits[string];

/** The columns of `cells` that hold names. Any other is a number, or a yes or no that counts as 1 or 0. */
const TEXT_COLUMNS = ["item", "condition", "majority", "band", "gold"];

/** Refuses limits on columns that `cell`, a row of the kind's `cells` table, does not have. */
export function checkLimits(expect: Limits, cell: Row): void {
  const numeric = Object.keys(cell).filter((column) => !TEXT_COLUMNS.includes(column));
  for (const [column, { min = -Infinity, max = Infinity }] of Object.entries(expect)) {
    const refuse = (problem: string) => new InputError(problem, ["expect", column]);
    if (!numeric.includes(column))
      throw refuse(
        `is no numeric column of \`cells\`. ${suggest(
          column,
          numeric.filter((name) => !/_(lo|hi)$/.test(name)),
        )}`,
      );
    if (min > max) throw refuse("has min above max.");
    if (/share|chance/.test(column) && Math.max(min, max === Infinity ? 0 : max) > 1)
      throw refuse("is a share: write 0.9 for 90%.");
  }
}

/**
 * The range in which a figure could lie had the unreadable and failed samples been answers, so that they can never
 * help it pass. Null where they could move it anywhere.
 */
function worstCase(column: string, value: number, cell: Row): [number, number] | null {
  const n = cell.n as number;
  // These two shares count an unreadable answer against themselves already.
  const ok =
    column === "compliant_share" || column === "valid_share" ? n - (cell.n_failed as number) : (cell.n_ok as number);
  // One answer cannot differ from itself.
  if (column.startsWith("distinct") && n < 2) return null;
  if (n === ok || column === "n" || column === "n_ok") return [value, value];
  if (column.startsWith("distinct")) return [value, value + n - ok];
  if (!/(^|_)(share|agreement)(_(?!lo$|hi$)|$)/.test(column)) return null;
  return [(value * ok) / n, (value * ok + n - ok) / n];
}

function judge(cell: Row, column: string, { min = -Infinity, max = Infinity }: Limit) {
  const figure = cell[column];
  const estimate = typeof figure === "boolean" ? withoutInterval(Number(figure)) : estimateIn(cell, column);
  const range = estimate && worstCase(column, estimate.value, cell);
  const excess = range ? Math.max(min - range[0], range[1] - max) : Infinity;
  const passed = excess <= 1e-9;
  const crosses = (limit: number) => (estimate?.lo ?? Infinity) < limit && limit < (estimate?.hi ?? -Infinity);
  // A figure that normally has an interval and here has none, as with equal scores, settles nothing either.
  const open = estimate !== null && (crosses(min) || crosses(max) || (`${column}_lo` in cell && estimate.lo === null));
  const unread = (cell.n as number) - (cell.n_ok as number);
  const shown = estimate ? formatFor(column)(estimate.value) : "unknown";
  const row = {
    item: cell.item!,
    condition: cell.condition!,
    column,
    value: estimate?.value ?? null,
    min: Number.isFinite(min) ? min : null,
    max: Number.isFinite(max) ? max : null,
    passed,
    open,
  };
  return {
    row,
    excess,
    said: `${cell.item} under ${cell.condition} (${shown}${unread > 0 ? `, ${whole(unread)} unreadable or failed` : ""})`,
  };
}

export function gate(
  { expect = {}, missing }: Evidence,
  cells: readonly Row[],
): Pick<Analysis, "findings" | "views" | "tables"> & { failures: string[] } {
  const findings: string[] = [];
  const failures: string[] = [];
  const rows = Object.entries(expect).flatMap(([column, limit]) => {
    const verdicts = cells
      .map((cell) => judge(cell, column, limit))
      .sort((a, b) => (a.excess === b.excess ? 0 : b.excess > a.excess ? 1 : -1));
    const failed = verdicts.filter(({ row }) => !row.passed);
    const open = verdicts.filter(({ row }) => row.open).length;
    const bounds = [
      limit.min !== undefined && `at least ${limit.min}`,
      limit.max !== undefined && `at most ${limit.max}`,
    ];
    const rule = `${column} ${bounds.filter(Boolean).join(" and ")}`;
    const doubt =
      open > 0 ? ` The interval leaves it open in ${count(open, "cell")}: more runs could turn the result.` : "";
    if (failed.length > 0) {
      const worst = list(failed.slice(0, 3).map(({ said }) => said));
      failures.push(
        `Expectation failed: ${rule} does not hold in ${whole(failed.length)} of ${count(cells.length, "cell")}. Worst: ${worst}.${doubt}`,
      );
    } else if (missing > 0)
      failures.push(`Expectation failed: ${rule} cannot be judged with ${count(missing, "sample")} missing.`);
    else
      findings.push(
        `Expectation met: ${rule} holds in ${cells.length > 1 ? `all ${count(cells.length, "cell")}` : "the one cell"}.${doubt}`,
      );
    return verdicts.map(({ row }) => row);
  });
  const views =
    rows.length > 0
      ? [{ name: "expectations", title: "Expectations", caption: "The worst first.", columns: Object.keys(rows[0]!) }]
      : [];
  return { findings, failures, views, tables: { expectations: rows } };
}

/** A failure for each pinned condition that another model answered. */
export function pinFailures({ conditions, samples }: Evidence): string[] {
  return conditions.flatMap(({ name, model }) => {
    const pin = model?.pin;
    if (pin === undefined) return [];
    const answers = samples.filter(
      ({ condition, status }) => condition === name && !["error", "timeout", "cached", "refused"].includes(status),
    );
    const others = distinct(answers.map(({ served_model }) => served_model ?? "a model that it did not name")).filter(
      (served) => served !== pin,
    );
    if (others.length === 0) return [];
    return `Pin failed: ${quote(name)} is pinned to ${pin}, but the server answered with ${list(others)}. Once that is put right, start a new take with \`fresh\`.`;
  });
}
