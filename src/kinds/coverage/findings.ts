import { sum } from "d3-array";
import { estimateIn, leastStable } from "../../analysis/cells.js";
import type { Contrast } from "../../analysis/contrasts.js";
import { effectText, isClear, littleProof, sampleSize, scopeNote, tooFew } from "../../analysis/sentences.js";
import { groupBy } from "../../base/collections.js";
import { count, list, quote, whole } from "../../base/text.js";
import { figure, percent, points, signed, withInterval } from "../../report/figures.js";
import { tally } from "../../stats/index.js";
import { CORE, type ConditionRow, type IssueRow, type Sighting } from "./tables.js";

export function coverageSentences(judged: ConditionRow, cells: Sighting[], issues: IssueRow[]): string[] {
  // Rates use every answer that could be read, even one with an undecided match.
  const row = { ...judged, n_ok: sum(cells, ({ answers }) => answers.length) };
  if (row.chars_sd === null) return [tooFew(row, "coverage")];
  const length = `answers run to ${count(Math.round(row.chars_mean!), "character")} on average, with an SD of ${figure(row.chars_sd)} for one item`;
  const kinds = groupBy(issues, ({ frequency }) => frequency);
  const [core, occasional, never] = [kinds.get("core") ?? [], kinds.get("occasional") ?? [], kinds.get("never") ?? []];
  if (issues.length === 0) return [`${length} (${sampleSize(row, "answer")}).`];

  if (issues.every(({ frequency }) => frequency === null))
    return [`too few matches were decided to say what they raise; ${length}.`];

  const name = ({ item, issue }: IssueRow) => `${quote(issue, 40)}${row.items > 1 ? ` in ${item}` : ""}`;
  const named = (some: IssueRow[]) => (some.length > 0 && issues.length <= 12 ? ` (${list(some.map(name), 4)})` : "");
  const undecided = kinds.get(null)?.length ?? 0;
  const overlap = estimateIn(row, "overlap");
  const rarest = leastStable(occasional, ({ answers_to_see }) => answers_to_see)[0];
  const typical = [...tally(issues.map(({ n }) => n)).keys()][0]!;
  return [
    `of ${count(issues.length, "issue")}${row.items > 1 ? ", counted item by item" : ""}, ${whole(core.length)} came up in at least ${percent(CORE)} of ${row.n_ok < row.n ? "readable " : ""}answers${named(core)}, ` +
      `${whole(occasional.length)} only sometimes, and ${whole(never.length)} never${named(never)}${undecided > 0 ? `, with ${whole(undecided)} undecided` : ""}; ${sampleSize(row, "answer")}.` +
      (issues.every(({ hits, n }) => hits === 0 || hits === n) ? ` ${littleProof(typical)}` : ""),
    ...(rarest
      ? [
          `the rarest, ${name(rarest)}, came up in ${withInterval(estimateIn(rarest, "rate")!, percent)} of answers, so it takes about ${whole(rarest.answers_to_see!)} to see it 95% of the time.`,
        ]
      : []),
    overlap
      ? `two answers share ${withInterval(overlap, percent)} of the issues that they raise, and ${length}.`
      : `${length}.`,
  ];
}

export function contrastSentences({ condition, baseline, steadiness, shift }: Contrast): string[] {
  const [name, base] = [quote(condition), quote(baseline)];
  const sentences: string[] = [];
  if (shift.effect) {
    const moved = effectText(shift, signed(figure));
    sentences.push(
      isClear(shift)
        ? `${name} raises ${shift.effect.value > 0 ? "more" : "fewer"} issues an answer than ${base}: ${moved}.${scopeNote(shift)}`
        : `The data cannot tell whether ${name} raises more issues an answer than ${base}: ${moved}.`,
    );
  }
  if (steadiness.effect) {
    const moved = `in points, the overlap of two answers moved by ${effectText(steadiness, points)}`;
    sentences.push(
      isClear(steadiness)
        ? `${name} is ${steadiness.effect.value > 0 ? "steadier" : "less steady"} than ${base}: ${moved}.${scopeNote(steadiness)}`
        : `The data cannot tell whether ${name} is steadier than ${base}: ${moved}.`,
    );
  }
  return sentences;
}
