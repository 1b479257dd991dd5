import { max, mean, min } from "d3-array";
import { about, keyFigure, littleProof, noRepeats, repeatsIn, span, under } from "../../analysis/sentences.js";
import type { Contribution } from "../../analysis/types.js";
import { joined } from "../../analysis/types.js";
import { countIf, groupBy } from "../../base/collections.js";
import { count, quote, quoteId, whole } from "../../base/text.js";
import type { Evidence } from "../../evidence/types.js";
import { percent, rounded } from "../../report/figures.js";
import type { Row } from "../../report/types.js";
import { tally } from "../../stats/index.js";
import type { Ballot, VotesSettings } from "./ballots.js";
import type { AccuracyRow, CellRow, ConditionRow, ConvergenceRow } from "./columns.js";

/** With fewer votes than this, nearly every lead could be chance, and findings give the tally in its place. */
export const ENOUGH_VOTES = 25;

/** The rows at the largest k, up to `most`, at which every condition that has the figure has it. */
function atCommonK<R extends Row & { condition: string; k: number }>(
  rows: readonly R[],
  name: string,
  most: number,
): R[] {
  const having = rows.filter((row) => row[name] !== null && row.k <= most && row.k % 2 === 1);
  const k = min(groupBy(having, ({ condition }) => condition).values(), (some) => max(some, (row) => row.k));
  return having.filter((row) => row.k === k && k > 1);
}

/** What there is to say about how steady the votes are. `leastStableFirst` are the rows of the cells. */
export function steadiness(
  evidence: Evidence<VotesSettings>,
  conditions: ConditionRow[],
  cells: Ballot[],
  leastStableFirst: CellRow[],
  convergence: ConvergenceRow[],
): Contribution {
  if (evidence.settings.stop) return stopped(leastStableFirst);
  if (conditions.every(({ agreement }) => agreement === null)) {
    const votes = cells.flatMap(({ values }) => values);
    const [commonest] = tally(votes);
    const text =
      commonest &&
      `The commonest label is ${quote(commonest[0], 24)}, with ${percent(commonest[1] / votes.length)} of the votes.`;
    return joined(noRepeats("agreement", evidence), { findings: [{ topic: "detail", headline: text, text }] });
  }
  const one = evidence.items.length === 1;
  const { fewest, runs } = repeatsIn(cells);
  const repeats = atCommonK(convergence, "p_repeat", evidence.settings.groupSize);
  const k = repeats[0]?.k;
  const keyFigures = [
    keyFigure("Two calls agree", conditions, "agreement", percent),
    repeats.length === conditions.length
      ? keyFigure(`Two majorities of ${k} agree`, repeats, "p_repeat", percent)
      : undefined,
  ];
  if (conditions.every(({ agreement }) => agreement === null || agreement === 1)) {
    const headline = `${one ? "The label never" : "No item's label"} changed in ${runs} votes.`;
    return {
      keyFigures,
      findings: [{ topic: "steadiness", weight: 2, headline, text: `${headline} ${littleProof(fewest)}` }],
    };
  }

  const groups = k ? `, and two majorities of ${k} agree ${span(repeats, "p_repeat", percent)} of the time` : "";
  const flipped = (items: string) => `the label flipped on ${items} of ${count(evidence.items.length, "item")}`;
  return {
    keyFigures,
    findings: [
      {
        topic: "steadiness",
        weight: 3 - min(conditions, ({ agreement }) => agreement)!,
        headline: `Two calls give the same label ${span(conditions, "agreement", percent)} of the time${groups}.`,
        text: about(
          evidence,
          conditions,
          "agreement",
          percent,
          (share) => `two votes on ${one ? "the" : "an"} item agree ${share} of the time`,
        ),
      },
      {
        topic: "steadiness",
        weight: 1,
        text: about(
          evidence,
          repeats,
          "p_repeat",
          percent,
          (share) => `two separate groups of ${k} votes reach the same verdict ${share} of the time`,
        ),
      },
      one
        ? undefined
        : { topic: "detail", weight: 1, text: about(evidence, conditions, "flipped_items", whole, flipped) },
      { topic: "detail", weight: 2, text: closestCall(evidence, leastStableFirst[0]!) },
      fewest >= ENOUGH_VOTES && !one
        ? {
            topic: "detail",
            text: about(
              evidence,
              conditions,
              "borderline_items",
              whole,
              (items) => `the lead could be chance on ${items} of the items`,
            ),
          }
        : undefined,
    ],
  };
}

function closestCall(
  evidence: Evidence,
  { item, condition, tally, lead, n, borderline, votes_needed }: CellRow,
): string {
  const which = evidence.items.length > 1 ? `the closest call is ${quoteId(item)}, with` : "the votes were";
  const needed =
    n >= ENOUGH_VOTES && !borderline && votes_needed
      ? ` that ${count(votes_needed, "vote")} would hold 95% of the time`
      : "";
  return under(evidence, condition, `${which} ${tally}: ${lead ? `a lead of ${percent(lead)}${needed}` : "a tie"}.`);
}

function stopped(rows: CellRow[]): Contribution {
  const decided = countIf(rows, ({ majority }) => majority !== null);
  const votes = rounded(mean(rows, ({ n }) => n) ?? 0);
  const headline =
    rows.length === 1
      ? `The votes were ${rows[0]!.tally}.`
      : `${whole(decided)} of ${count(rows.length, "question")} got a majority, after ${votes} votes on average.`;
  return {
    findings: [
      { topic: "steadiness", headline, text: headline },
      {
        topic: "detail",
        text: "Votes stopped once the result was clear, which inflates agreement, so no figure of spread is given.",
      },
    ],
    keyFigures: [
      { label: "Got a majority", values: [{ text: whole(decided) }], note: `of ${whole(rows.length)}` },
      { label: "Votes for each", values: [{ text: votes }], note: "on average" },
    ],
  };
}

/** What more votes buy against gold, and how often all of them are right. */
export function reliability(evidence: Evidence<VotesSettings>, accuracy: AccuracyRow[]): Contribution {
  const group = atCommonK(accuracy, "accuracy", evidence.settings.groupSize);
  const most = atCommonK(accuracy, "accuracy", Infinity);
  const k = group[0]?.k;
  return {
    findings: [
      {
        topic: "rightness",
        weight: 1.9,
        text: about(
          evidence,
          group,
          "pass_all",
          percent,
          (share) => `all ${k} of ${k} calls are right on ${share} of items`,
        ),
      },
      {
        topic: "rightness",
        weight: 0.5,
        text: about(
          evidence,
          most,
          "accuracy",
          percent,
          (share) => `a majority of ${most[0]?.k} votes is right ${share} of the time`,
        ),
      },
    ],
    keyFigures:
      group.length === evidence.conditions.length
        ? [keyFigure(`All ${k} of ${k} calls are right`, group, "pass_all", percent, "of items")]
        : [],
  };
}
