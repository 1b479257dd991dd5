import { byCondition } from "../../analysis/cells.js";
import { about, keyFigure } from "../../analysis/sentences.js";
import type { Contribution } from "../../analysis/types.js";
import { distinct } from "../../base/collections.js";
import { clipMiddle, count, list } from "../../base/text.js";
import type { Evidence } from "../../evidence/types.js";
import { percent } from "../../report/figures.js";
import type { ConditionRow, RankRow } from "./columns.js";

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
  const level = tops.length === 1 ? tops[0]!.filter(({ rank }) => rank === 1) : [];
  function lead(): string {
    if (level.length > 1) return `${count(level.length, "system")} share first place.`;
    if (leaders.length > 1) return `The winner depends on the condition: ${list(leaders.map(name), 3, "or")}.`;
    const [leader] = leaders.map(name);
    if (rivals.length === 0) return `${leader} clearly ranks first of ${count(tops[0]!.length, "system")}.`;
    return `${leader} ranks first, but not clearly ahead of ${rivals.length > 2 ? `${rivals.length} others` : list(rivals.map(name))}.`;
  }
  const claim = lead();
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
