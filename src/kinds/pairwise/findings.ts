import { greatest } from "d3-array";
import { pointsText } from "../../analysis/agreement.js";
import { byCondition } from "../../analysis/cells.js";
import { about, bracket, capital, isClear, keyFigure, span, under } from "../../analysis/sentences.js";
import type { Contribution, Finding } from "../../analysis/types.js";
import { distinct } from "../../base/collections.js";
import { clipMiddle, count, list } from "../../base/text.js";
import { estimateIn } from "../../evidence/columns.js";
import type { Evidence } from "../../evidence/types.js";
import { percent, points } from "../../report/figures.js";
import type { ConditionRow, RankRow } from "./columns.js";

/** From this share on, one slot wins so often that the verdicts say little about the answers. */
const LOPSIDED = 0.75;

/** What there is to say about the slots, and about plain re-runs. */
export function position(evidence: Evidence, conditions: ConditionRow[]): Contribution {
  const wins = about(evidence, conditions, "win_a", percent, (share) => `answer a wins ${share} of the time`);
  const rerun: Finding = {
    topic: "steadiness",
    weight: 1,
    text: about(
      evidence,
      conditions,
      "agreement",
      percent,
      (share) => `two calls in the same order agree ${share} of the time`,
    ),
  };
  if (conditions.every(({ position_consistency }) => position_consistency === null)) {
    const unknown = "The answers are in one order only, so a preference for a slot cannot be measured.";
    return {
      findings: [
        { topic: "doubt", weight: 2, headline: unknown, text: unknown },
        {
          topic: "steadiness",
          weight: 2,
          headline: wins && `Answer a wins ${span(conditions, "win_a", percent)} of the time.`,
          text: wins,
        },
        rerun,
      ],
      keyFigures: [keyFigure("Answer a wins", conditions, "win_a", percent)],
    };
  }

  const favoured = ({ first_share }: ConditionRow) => Math.max(first_share ?? 0.5, 1 - (first_share ?? 0.5));
  const biased = conditions.filter((row) => isClear({ p: row.position_p }) || (favoured(row) === 1 && row.n_ok >= 6));
  const worst = greatest(biased, favoured);
  const slot = worst && (worst.first_share! > 0.5 ? "first" : "second");
  const picks =
    worst &&
    (favoured(worst) === 1
      ? `always picks the ${slot} answer, whatever it says`
      : `favours the ${slot} answer, picking it ${percent(favoured(worst))} of the time`);
  // A ranking takes the first sentence of a headline, and the second should not hide a preference.
  const outshone =
    worst && favoured(worst) < LOPSIDED && conditions.length === 1 && evidence.keep?.includes("system_a")
      ? `, and the judge favours the ${slot} answer`
      : "";
  const same = (share: string) => `the verdict is the same in both orders ${share} of the time`;
  return {
    findings: [
      worst
        ? {
            topic: favoured(worst) >= LOPSIDED ? "fault" : "difference",
            weight: favoured(worst) >= LOPSIDED ? 5 : (favoured(worst) - 0.5) * 4,
            headline: under(evidence, worst.condition, `the judge ${picks}.`),
            text: `${under(evidence, worst.condition, `the ${slot} slot is worth ${pointsText(worst.position_bias!)} of an answer's share of wins`)}${bracket(slot === "first" ? estimateIn(worst, "position_bias") : null, points, worst.position_p)}.`,
          }
        : {
            topic: "steadiness",
            text: about(
              evidence,
              conditions,
              "first_share",
              percent,
              (share) => `there is no clear preference for a slot: the first is picked ${share} of the time`,
            ),
          },
      {
        topic: "steadiness",
        weight: 3,
        headline: `${capital(same(span(conditions, "position_consistency", percent)))}${outshone}.`,
        text: about(evidence, conditions, "position_consistency", percent, same),
      },
      {
        topic: "steadiness",
        weight: 2,
        text: about(
          evidence,
          conditions,
          "order_effect",
          percent,
          (share) => `beyond the noise of a re-run, swapping the order changes ${share} of verdicts`,
        ),
      },
      rerun,
      { topic: "detail", text: wins },
    ],
    keyFigures: [
      keyFigure("Same verdict in both orders", conditions, "position_consistency", percent),
      keyFigure("Picks the first answer", conditions, "first_share", percent, "50% is even"),
    ],
  };
}

/** Who ranks first, and whether that would hold. */
export function winners(
  evidence: Evidence,
  conditions: (ConditionRow & { winner_changes: number | null })[],
  ranking: RankRow[],
): Contribution {
  const tops = [...byCondition(evidence, ranking).values()].filter(({ length }) => length > 0);
  if (tops.length === 0) return {};
  const leaders = distinct(tops.map(([first]) => first!.system));
  const name = (system: string) => `“${clipMiddle(system, 30)}”`;
  const rivals = distinct(
    tops.flatMap((rows) =>
      rows.filter(({ rank_lo, system }) => rank_lo === 1 && system !== leaders[0]).map(({ system }) => system),
    ),
  );
  const claim =
    leaders.length > 1
      ? `The winner depends on the condition: ${list(leaders.map(name), 2, "or")}.`
      : rivals.length === 0
        ? `${name(leaders[0]!)} clearly ranks first of ${count(tops[0]!.length, "system")}.`
        : `${name(leaders[0]!)} ranks first, but not clearly ahead of ${list(rivals.map(name), 1)}.`;
  const firsts = tops.map(([first]) => first!);
  return {
    findings: [
      { topic: "difference", weight: 10, headline: claim, text: claim },
      {
        topic: "difference",
        weight: 9,
        text: about(
          evidence,
          conditions,
          "winner_changes",
          percent,
          (chance) => `a re-run on the same pairs changes the winner ${chance} of the time`,
        ),
      },
      {
        topic: "detail",
        weight: 2,
        text: about(
          evidence,
          firsts,
          "p_first",
          percent,
          (chance) => `on other prompts like these, the leader's chance of ranking first is ${chance}`,
        ),
      },
    ],
    keyFigures: [
      keyFigure("A re-run changes the winner", conditions, "winner_changes", percent),
      firsts.length === conditions.length
        ? keyFigure("The leader's chance of first", firsts, "p_first", percent, "on prompts like these")
        : undefined,
    ],
    methods: [
      "Systems are ranked by a Bradley–Terry model of each pair's share of wins, with intervals that take prompts as the units. The chance that a re-run changes the winner allows for the noise of runs alone.",
    ],
  };
}
