import { isPresent } from "../../base/collections.js";
import { count, quote } from "../../base/text.js";
import type { Column } from "../../evidence/columns.js";
import { isRedrawn } from "../../evidence/status.js";
import type { Cell, Evidence } from "../../evidence/types.js";
import { targetLine } from "../../report/encodings.js";
import type { Chart, Row, Value, Warning } from "../../report/types.js";
import type { Distribution, RatedItem } from "../../stats/index.js";
import { isSampled } from "../../stats/index.js";
import { curveChart, titled } from "../charts.js";
import type { Finding } from "../types.js";

// What the figures for scores and for labels share: the items as people rated them, and what to call that truth.

/** A cell with its gold and ratings. `convert` gives them as the kind's values, or null where they are none. */
export function ratedItem<T extends Value>(
  { cluster }: Evidence,
  cell: Cell,
  convert: (written: unknown) => T | null,
): RatedItem<T> {
  const { samples, answers, facts } = cell;
  const seats = samples.filter(({ status }) => !isRedrawn(status)).map(({ value }) => value as T | null);
  return {
    answers: isSampled(answers) ? seats : (answers as Distribution<T>),
    gold: convert(cell.gold),
    ratings: facts.ratings?.map(convert),
    cluster: cluster && String(facts.columns?.[cluster]),
  };
}

export const hasTruth = ({ gold, ratings }: RatedItem<Value>): boolean =>
  isPresent(gold) || Boolean(ratings?.some(isPresent));

/** What a sentence calls the right answer. */
export const truthOf = ({ raters, items }: Evidence): string =>
  raters && !items.some((item) => [item, ...(item.criteria ?? [])].some(({ goldGiven }) => goldGiven))
    ? "the raters"
    : "gold";

/** A warning about gold that could not be used. `why` finishes "The gold of 3 items …". */
export function unusableGold(evidence: Evidence, convert: (written: unknown) => Value, why: string): Warning[] {
  const unusable = evidence.items.filter(({ gold }) => isPresent(gold) && convert(gold) === null);
  if (unusable.length === 0) return [];
  const example = evidence.textLeftOut ? "" : `, such as ${quote(String(unusable[0]!.gold))},`;
  return [{ text: `The gold of ${count(unusable.length, "item")}${example} ${why}, and was not used.` }];
}

/** Why there is no figure for how well the raters agree, if there are raters and no such figure. */
export function noCeiling({ raters }: Evidence, rows: readonly Row[]): Finding | undefined {
  if (!raters || rows.some(({ ceiling }) => ceiling !== null)) return undefined;
  const why = raters.length === 1 ? "With one rater" : "No item has two ratings, so";
  return { topic: "doubt", weight: 0.5, text: `${why} there is no figure for how well raters agree with each other.` };
}

/** Agreement with people by the number of calls, with the raters' own as a line. */
export function callsChart(
  evidence: Evidence,
  rows: readonly Row[],
  name: string,
  declared: Column,
  ceiling?: number | null,
): Chart | undefined {
  const line = isPresent(ceiling) ? targetLine("y", ceiling, "between two raters") : [];
  return titled(
    `Agreement with ${evidence.raters ? "the raters" : "gold"}, by number of calls`,
    `${declared.meaning} The band is its 95% interval.`,
    curveChart(evidence, rows, "Calls combined", name, declared, ...line),
  );
}

export const RATER_METHOD =
  "The ceiling is the same measure between two different raters, and speaks for these raters alone. Intervals on agreement with gold come from leaving out one item, or one cluster, at a time.";
