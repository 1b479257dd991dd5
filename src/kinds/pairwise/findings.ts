import { greatest, sum } from "d3-array";
import { pointsText } from "../../analysis/agreement.js";
import { byCondition } from "../../analysis/cells.js";
import { about, bracket, capital, isClear, keyFigure, span, under } from "../../analysis/sentences.js";
import type { Contribution, Finding } from "../../analysis/types.js";
import { estimateIn } from "../../evidence/columns.js";
import type { Evidence } from "../../evidence/types.js";
import { varies } from "../../evidence/types.js";
import { percent, points } from "../../report/figures.js";
import type { ConditionRow } from "./columns.js";
import type { Duel } from "./verdicts.js";

/** From this share on, one slot wins so often that the verdicts say little about the answers. */
const LOPSIDED = 0.75;
/** So many calls that all pick one slot are no chance. */
const FEWEST_CALLS = 6;

/** What there is to say about the slots, and about plain re-runs. */
export function position(evidence: Evidence, conditions: ConditionRow[], cells: Duel[]): Contribution {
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
  const swapped = byCondition(
    evidence,
    cells.filter(({ samples }) => varies(samples, "order")),
  );
  const isBlind = (row: ConditionRow) =>
    favoured(row) === 1 && sum(swapped.get(row.condition)!, ({ values }) => values.length) >= FEWEST_CALLS;
  const biased = conditions.filter((row) => isClear({ p: row.position_p }) || isBlind(row));
  const worst = greatest(biased, favoured);
  const blind = biased.filter((row) => favoured(row) === 1);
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
            headline:
              blind.length > 1
                ? under(
                    evidence,
                    blind,
                    `the judge always picks ${blind.every(({ first_share }) => first_share === worst.first_share) ? `the ${slot} answer` : "one slot"}, whatever it says.`,
                  )
                : under(evidence, worst.condition, `the judge ${picks}.`),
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
      { topic: "detail", headline: `Answer a wins ${span(conditions, "win_a", percent)} of the time.`, text: wins },
      ...emptyVerdicts(
        evidence,
        conditions.filter((row) => !biased.includes(row)),
      ),
    ],
    keyFigures: [
      keyFigure("Same verdict in both orders", conditions, "position_consistency", percent),
      keyFigure("Picks the first answer", conditions, "first_share", percent, "50% is even"),
    ],
  };
}

/** From this share of ties on, and up to this consistency, verdicts say next to nothing. */
const EMPTY = { ties: 0.9, consistency: 0.6, fewestPairs: 8 };

/** That the judge decides nothing, or decides at random. */
function emptyVerdicts(evidence: Evidence, conditions: ConditionRow[]): Finding[] {
  const tying = conditions.filter(({ tie_share }) => (tie_share ?? 0) >= EMPTY.ties);
  const random = conditions.filter(
    ({ items, position_consistency, agreement }) =>
      items >= EMPTY.fewestPairs &&
      Math.max(position_consistency ?? 1, agreement ?? 0) <= EMPTY.consistency &&
      agreement !== null,
  );
  const fault = (some: ConditionRow[], claim: string): Finding[] => {
    const text = under(evidence, some, claim);
    return some.length > 0 ? [{ topic: "fault", weight: 4, headline: text, text }] : [];
  };
  return [
    ...fault(
      tying,
      `the judge calls a tie ${span(tying, "tie_share", percent)} of the time, so it decides next to nothing.`,
    ),
    ...fault(
      random,
      `the verdicts are mostly noise: two calls in the same order agree only ${span(random, "agreement", percent)} of the time.`,
    ),
  ];
}
