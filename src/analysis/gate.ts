import { countIf, distinct } from "../base/collections.js";
import { InputError } from "../base/errors.js";
import { clip, count, list, quote, whole } from "../base/text.js";
import type { Column, Declarations, RowOf, WorstCase } from "../evidence/columns.js";
import { estimateIn, withEnds } from "../evidence/columns.js";
import { isFailure } from "../evidence/status.js";
import { REPEATED } from "../evidence/tables.js";
import type { Cell, Evidence, Limits } from "../evidence/types.js";
import { isLost } from "../evidence/types.js";
import { suggest } from "../plan/suggest.js";
import { formatOf } from "../report/figures.js";
import type { Row } from "../report/types.js";
import { descending } from "./cells.js";
import type { Write } from "./sentences.js";
import { allOf, labelOf, plainLabel } from "./sentences.js";
import type { Analysis, Contribution, Finding } from "./types.js";
import { joined } from "./types.js";

type Limit = Limits[string];

/** The columns of `cells` that a gate may limit: numbers, and a yes or no, which counts as 1 or 0. */
const gateable = (cells: Declarations): Declarations =>
  Object.fromEntries(Object.entries(withEnds(cells)).filter(([name, { unit }]) => unit !== "text" && name !== "gold"));

/** Refuses limits that could not be meant. `cells` declares the kind's table of that name. */
export function checkLimits(expect: Limits, cells: Declarations): void {
  const columns = gateable(cells);
  for (const [name, { min, max }] of Object.entries(expect)) {
    const refuse = (problem: string) => new InputError(problem, ["expect", name]);
    if (!Object.hasOwn(columns, name)) {
      const known = Object.keys(columns).filter((other) => other in cells);
      throw refuse(`is no numeric column of \`cells\`. ${suggest(name, known)}`);
    }
    if ((min ?? -Infinity) > (max ?? Infinity)) throw refuse("has min above max.");
    const { unit } = columns[name]!;
    const outside = [min, max].some((limit) => limit !== undefined && (limit < 0 || limit > 1));
    if (outside && unit === "share") throw refuse("is a share: write 0.9 for 90%.");
    if (outside && unit === "flag") throw refuse("is a yes or no: write 1 or 0.");
  }
}

/** Refuses a limit on one of these columns, which other options leave without figures. */
export function refuseLimits(expect: Limits | undefined, columns: readonly string[], why: string): void {
  const name = Object.keys(expect ?? {}).find((each) => columns.includes(each.replace(/_(lo|hi)$/, "")));
  if (name) throw new InputError(`could never be met: ${why}.`, ["expect", name]);
}

const intactOnly: WorstCase = (value, { samples }) => (samples.some(isLost) ? null : [value, value]);

function judge(row: Row, cell: Cell, name: string, column: Column, { min = -Infinity, max = Infinity }: Limit) {
  const figure = row[name];
  const estimate = typeof figure === "boolean" ? { value: Number(figure), lo: null, hi: null } : estimateIn(row, name);
  const range = estimate && (column.worstCase ?? intactOnly)(estimate.value, cell);
  const excess = range ? Math.max(min - range[0], range[1] - max) : Infinity;
  const crosses = (limit: number) => (estimate?.lo ?? Infinity) < limit && limit < (estimate?.hi ?? -Infinity);
  const verdict: RowOf<typeof REPEATED.expectations> = {
    item: cell.item,
    condition: cell.condition,
    column: name,
    value: estimate?.value ?? null,
    min: Number.isFinite(min) ? min : null,
    max: Number.isFinite(max) ? max : null,
    // Tables hold eight digits.
    passed: excess <= 1e-8,
    // A figure that normally has an interval and here has none, as with equal scores, settles nothing either.
    open: estimate !== null && (crosses(min) || crosses(max) || (column.interval && estimate.lo === null)),
  };
  return { verdict, excess, lost: countIf(cell.samples, isLost) };
}

/** Judges `expect`. `rows` is the kind's `cells` table, in the order of `cells`. */
export function gate(
  evidence: Evidence,
  cells: readonly Cell[],
  rows: readonly Row[],
  declared: Declarations,
): Analysis {
  const { expect = {}, missing } = evidence;
  const columns = gateable(declared);
  const each = Object.entries(expect).map(([name, limit]) => {
    const column = columns[name]!;
    const format = formatOf(column.unit);
    const judged = descending(
      rows.map((row, i) => judge(row, cells[i]!, name, column, limit)),
      ({ excess }) => excess,
    );
    const failed = judged.filter(({ verdict }) => !verdict.passed);
    const open = countIf(judged, ({ verdict }) => verdict.open);
    const bounds = (write: Write) =>
      list(
        [limit.min, limit.max].flatMap((end, i) =>
          end === undefined ? [] : `at ${i ? "most" : "least"} ${write(end)}`,
        ),
      );
    const rule = `${name} ${bounds(String)}`;
    const doubt =
      open > 0 ? ` The interval leaves it open in ${count(open, "cell")}: more runs could turn the result.` : "";
    const worst = failed.slice(0, 3).map(({ verdict: { item, condition, value }, lost }) => {
      const found = value === null ? "no figure" : format(value);
      const where = evidence.conditions.length > 1 ? ` under ${labelOf(evidence, condition)}` : "";
      return `${item}${where} with ${found}${lost > 0 ? ` and ${whole(lost)} unreadable or failed` : ""}`;
    });

    const failure =
      failed.length > 0
        ? `Expectation failed: ${rule} does not hold in ${whole(failed.length)} of ${count(rows.length, "cell")}. Worst: ${worst.join("; ")}.${doubt}`
        : missing > 0 && `Expectation failed: ${rule} cannot be judged with ${count(missing, "sample")} missing.`;
    const where = rows.length > 1 ? ` in ${whole(failed.length)} of ${count(rows.length, "case")}` : "";
    const missed = failed.some(
      ({ verdict: { value } }) =>
        value !== null && (value < (limit.min ?? -Infinity) || value > (limit.max ?? Infinity)),
    );
    const outcome = missed
      ? `and is not${where}`
      : missing === 0 && failed.every(({ lost }) => lost === 0)
        ? `and there is no such figure${where}`
        : `and too many answers are missing or unreadable to show that${failed.length > 0 ? where : ""}`;
    const finding: Finding = failure
      ? {
          topic: "gate",
          weight: failed.length,
          text: failure,
          headline: `The gate failed: “${plainLabel(column)}” should be ${column.unit === "flag" ? (limit.min ? "yes" : "no") : bounds(format)}, ${outcome}.`,
        }
      : {
          topic: "gate",
          weight: -1,
          text: `Expectation met: ${rule} holds in ${rows.length > 1 ? allOf(rows.length, "cell") : "the one cell"}.${doubt}`,
        };
    return { findings: [finding], failures: failure ? [failure] : [], verdicts: judged.map(({ verdict }) => verdict) };
  });
  return joined(...each, {
    tables: { expectations: each.flatMap(({ verdicts }) => verdicts) },
    views: [
      {
        name: "expectations",
        title: "Expectations",
        caption: "The worst first.",
        columns: Object.keys(REPEATED.expectations),
      },
    ],
  });
}

/** A failure for each pinned condition that another model answered. */
export function pins({ conditions, samples }: Evidence): Analysis {
  return joined(
    ...conditions.map(({ name, model }): Contribution | undefined => {
      const pin = model?.pin;
      if (pin === undefined) return undefined;
      const answers = samples.filter(
        ({ condition, status }) => condition === name && !isFailure(status) && status !== "refused",
      );
      const others = distinct(answers.map(({ served_model }) => served_model ?? "a model that it did not name")).filter(
        (served) => served !== pin,
      );
      if (others.length === 0) return undefined;
      const text = `Pin failed: ${quote(name)} is pinned to ${pin}, but the server answered with ${list(others)}.`;
      const headline = `Another model answered than the pinned ${clip(pin, 40)}, so these figures are not its own.`;
      const advice = "Once that is put right, start a new take with `fresh`.";
      return {
        findings: [{ topic: "trust", weight: 3, text, headline }],
        failures: [`${text} ${advice}`],
        advice: [advice],
      };
    }),
  );
}
