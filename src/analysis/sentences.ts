import { mean } from "d3-array";
import { countIf } from "../base/collections.js";
import { count, quote, whole } from "../base/text.js";
import type { Cell, Evidence } from "../evidence/types.js";
import { figure, percent, significance, withInterval } from "../report/figures.js";
import { type Comparison, couldStillDiffer } from "../stats/index.js";

// Wording that several kinds' findings share.

export const LEVEL = 0.05;

/** More conditions than this get rows in the tables, but no sentences of their own. */
const SPOKEN = 4;

const capital = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);

/** A sentence about one condition, which names it if there are others. */
export function under({ conditions }: Pick<Evidence, "conditions">, name: string, sentence: string): string {
  return conditions.length > 1 ? `Under ${quote(name)}, ${sentence}` : capital(sentence);
}

/** The rows whose conditions get sentences. Perturbations have theirs in "what moved it". */
export function spoken<R extends { condition: string }>(
  { conditions }: Pick<Evidence, "conditions">,
  rows: readonly R[],
): R[] {
  const named = conditions.filter(({ perturbation }) => !perturbation).slice(0, SPOKEN);
  return rows.filter(({ condition }) => named.some(({ name }) => name === condition));
}

export function unspokenNote({ conditions }: Pick<Evidence, "conditions">): string[] {
  const more = countIf(conditions, ({ perturbation }) => !perturbation) - SPOKEN;
  return more > 0 ? [`The tables have ${count(more, "more condition")}.`] : [];
}

/** One finding for each condition, from the sentences that have something to say about it. */
export function aboutEach<R extends { condition: string }>(
  evidence: Pick<Evidence, "conditions">,
  rows: readonly R[],
  say: (row: R) => (string | undefined)[],
): string[] {
  return spoken(evidence, rows).flatMap((row) => {
    const [first, ...rest] = say(row).filter((sentence) => sentence !== undefined);
    return first ? [under(evidence, row.condition, first), ...rest.map(capital)].join(" ") : [];
  });
}

export const sampleSize = (row: { items: number; n_ok: number; n: number }, noun: string): string =>
  `${row.items > 1 ? `${count(row.items, "item")}, ` : ""}${row.n_ok < row.n ? `${whole(row.n_ok)} readable of ` : ""}${count(row.n, noun)}`;

/** What is to be said where no cell has two readable answers. */
export function tooFew(row: { n_ok: number; n: number }, what: string): string {
  if (row.n === 0) return "there are no answers yet.";
  return row.n_ok === 0
    ? `none of ${count(row.n, "answer")} could be read, so there is nothing to say about ${what}.`
    : `no item has two readable answers, so ${what} cannot be measured. Raise \`runs\`.`;
}

export const meanRuns = (cells: readonly Cell[]): number => Math.round(mean(cells, ({ values }) => values.length) ?? 0);

export const littleProof = (runs: number): string =>
  `That proves little: after ${count(runs, "equal answer")}, up to ${percent(couldStillDiffer(runs) ?? 1)} of further ones could still differ.`;

export function alphaClause(alpha: number | null): string {
  if (alpha === null) return "";
  const verdict =
    alpha >= 0.8
      ? "reliable"
      : alpha >= 0.667
        ? "enough for tentative conclusions"
        : alpha >= 0.2
          ? "too low to rely on one answer"
          : "it barely tells items apart";
  return ` Krippendorff's alpha is ${figure(Number(alpha.toFixed(2)))}: ${verdict}.`;
}

export const isClear = ({ p }: Pick<Comparison, "p">): boolean => p !== null && p <= LEVEL;

/** A test's effect with its interval, p and n. `unchanged` is the effect of a condition that changes nothing. */
export function effectText({ effect, p, items }: Comparison, format = figure, unchanged = 0): string {
  const notes = [...(p === null ? [] : [significance(p)]), count(items, "item")];
  if (!effect) return `not defined (${notes.join("; ")})`;
  const { lo, hi } = effect;
  if (p !== null && lo !== null && hi !== null && isClear({ p }) === (lo <= unchanged && unchanged <= hi))
    notes.push("the interval is approximate, so the test decides");
  return withInterval(effect, format, ...notes);
}

export const scopeNote = ({ scope, items }: Comparison): string =>
  scope === "these items"
    ? ` That holds on ${items > 1 ? "these items" : "this item"}, and shows nothing about others.`
    : "";

/** How many runs could settle an unclear test. `needed` is over all its items; there are `runs` a cell now. */
export function runsAdvice(needed: number | null, { items }: Comparison, runs: number): string {
  const perCell = needed && Math.ceil(needed / items);
  if (!perCell || perCell > 1000) return " An effect this small would take over 1,000 runs a cell to show.";
  if (perCell <= runs && items > 1) return " More items would help more than more runs.";
  return ` An effect of this size would take about ${whole(Number(Math.max(perCell, runs * 1.5).toPrecision(2)))} runs a cell to show.`;
}
