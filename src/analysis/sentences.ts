import { extent, greatest, least, sum } from "d3-array";
import { distinct, isPresent } from "../base/collections.js";
import { clipMiddle, count, list, whole } from "../base/text.js";
import type { Column } from "../evidence/columns.js";
import { estimateIn } from "../evidence/columns.js";
import type { Cell, Evidence } from "../evidence/types.js";
import { isLost } from "../evidence/types.js";
import { percent, rounded, significance } from "../report/figures.js";
import type { KeyFigure, Row } from "../report/types.js";
import type { Estimate } from "../stats/index.js";
import { couldStillDiffer, LEVEL } from "../stats/index.js";
import type { Contribution } from "./types.js";

// Wording that several kinds share.

type Named = Pick<Evidence, "conditions">;
type ConditionRow = Row & { condition: string };
export type Write = (value: number) => string;

export const capital = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);

/** What readers call a condition. */
export function labelOf({ conditions }: Named, name: string): string {
  return conditions.find((condition) => condition.name === name)?.label ?? name;
}

export const labelsOf = ({ conditions }: Named): string[] => conditions.map(({ name, label }) => label ?? name);

/** A condition as a sentence names it. */
export const called = (evidence: Named, name: string): string => `“${clipMiddle(labelOf(evidence, name), 36)}”`;

/** A sentence about one condition or those of some rows, which names them unless they are all. */
export function under(evidence: Named, among: string | readonly { condition: string }[], sentence: string): string {
  const some = typeof among === "string" ? [among] : among.map(({ condition }) => condition);
  if (some.length === evidence.conditions.length) return capital(sentence);
  const which =
    some.length > 2
      ? `${whole(some.length)} of the ${count(evidence.conditions.length, "condition")}`
      : list(some.map((name) => called(evidence, name)));
  return `Under ${which}, ${sentence}`;
}

/** "both conditions", or "all 4 conditions". */
export const allOf = (n: number, noun: string): string => (n === 2 ? `both ${noun}s` : `all ${count(n, noun)}`);

/** The rows with the lowest and the highest figure, or none if no row has one. */
export function extremes<R extends Row>(rows: readonly R[], column: string): [R, R] | undefined {
  const figure = (row: R) => row[column] as number | null;
  const some = rows.filter((row) => isPresent(figure(row)));
  return some.length > 0 ? [least(some, figure)!, greatest(some, figure)!] : undefined;
}

/** A figure over all the conditions, as "16" or "16 to 25". */
export function span(rows: readonly Row[], column: string, format: Write): string {
  return distinct(extremes(rows, column)?.map((row) => format(row[column] as number)) ?? []).join(" to ");
}

/**
 * A sentence about a figure over all the conditions. `say` gets the figure, or its range. The sentence then ends in the
 * interval if there is one condition, and else in the conditions that lie at the ends.
 */
export function about(
  evidence: Named,
  rows: readonly ConditionRow[],
  column: string,
  format: Write,
  say: (figure: string) => string,
): string | undefined {
  const ends = extremes(rows, column);
  if (!ends) return undefined;
  const [low, high] = ends.map((row) => format(row[column] as number));
  const having = rows.filter((row) => isPresent(row[column]));
  if (having.length === 1)
    return `${under(evidence, ends[0].condition, say(low!))}${bracket(estimateIn(ends[0], column), format)}.`;
  if (low === high)
    return `${under(evidence, having, say(low!))}${having.length === rows.length ? ` under ${allOf(rows.length, "condition")}` : ""}.`;
  const [first, last] = ends.map(({ condition }) => called(evidence, condition));
  return `${capital(say(low!))} under ${first}, ${having.length > 2 ? "up to" : "and"} ${high} under ${last}.`;
}

/** " (95% CI 1.2 to 2.1, p = 0.008)", with whatever of that there is. */
export function bracket(estimate: Estimate | null, format: Write, p?: number | null): string {
  const { lo = null, hi = null } = estimate ?? {};
  const ends =
    lo === null
      ? hi !== null && `up to ${format(hi)}`
      : hi === null
        ? `${format(lo)} or more`
        : `${format(lo)} to ${format(hi)}`;
  const inside = [ends && `95% CI ${ends}`, isPresent(p) && significance(p)].filter(Boolean);
  return inside.length > 0 ? ` (${inside.join(", ")})` : "";
}

/** Up to this many conditions each have their value in a key figure. Of more, the lowest and highest do. */
const SIDE_BY_SIDE = 3;

export function keyFigure(
  label: string,
  rows: readonly ConditionRow[],
  column: string,
  format: Write,
  note?: string,
): KeyFigure | undefined {
  const ends = extremes(rows, column);
  if (!ends) return undefined;
  const texts = distinct(rows.map((row) => (isPresent(row[column]) ? format(row[column] as number) : "–")));
  if (rows.length > 1 && texts.length === 1)
    return {
      label,
      values: [{ text: texts[0]! }],
      note: [note, `under ${allOf(rows.length, "condition")}`].filter(Boolean).join("; "),
    };
  const many = rows.length > SIDE_BY_SIDE;
  const values = (many ? distinct(ends) : rows).map((row) => ({
    text: isPresent(row[column]) ? format(row[column] as number) : "–",
    condition: rows.length > 1 ? rows.indexOf(row) : undefined,
  }));
  const scope = many
    ? ends[0] !== ends[1] && `lowest and highest of ${whole(rows.length)}`
    : rows.length === 1 && bracket(estimateIn(rows[0]!, column), format).slice(2, -1);
  return { label, values, note: [note, scope].filter(Boolean).join("; ") || undefined };
}

/** The figure to fall back on where there are few others. */
export function answersRead(rows: readonly { n: number; n_ok: number }[]): KeyFigure {
  const [read, all] = [sum(rows, ({ n_ok }) => n_ok), sum(rows, ({ n }) => n)];
  return { label: "Answers read", values: [{ text: whole(read) }], note: `of ${whole(all)}` };
}

/** How many readable answers the cells with repeats have: the fewest, and in words, as "5" or "2 to 40". */
export function repeatsIn(cells: readonly Cell[]): { fewest: number; runs: string } {
  const ends = extent(cells, ({ values: { length } }) => (length > 1 ? length : undefined));
  return { fewest: ends[0] ?? 1, runs: distinct(ends).map(whole).join(" to ") || "1" };
}

/** Why equal answers prove less than they seem to. */
export const littleProof = (runs: number): string =>
  `After ${count(runs, "equal answer")}, up to ${percent(couldStillDiffer(runs) ?? 1)} of further ones could still differ.`;

/** What is to be said where no cell has two readable answers. */
export function noRepeats(what: string, { samples }: Pick<Evidence, "samples">): Contribution {
  const why = samples.some(isLost) ? "No item has two readable answers, so" : "With one run for each item,";
  const text = `${why} ${what} cannot be measured.`;
  return {
    findings: [{ topic: "steadiness", headline: text, text }],
    advice: ["Raise `runs` to measure how steady the answers are."],
  };
}

export const isClear = (test: { p: number | null } | undefined): boolean => isPresent(test?.p) && test.p <= LEVEL;

/** "1 point", or "2.5 points". */
export function inPoints(size: number | string): string {
  const written = typeof size === "number" ? rounded(size) : size;
  return `${written} point${written === "1" ? "" : "s"}`;
}

/** A correlation or another coefficient. */
export const twoDecimals = (value: number) => value.toFixed(2).replace("-0.00", "0.00");

/** A column's label for the middle of a sentence, without what it adds in brackets. */
export const plainLabel = ({ label }: Pick<Column, "label">): string => label.replace(/ \(.*\)/, "").toLowerCase();
