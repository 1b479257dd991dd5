import { max, median } from "d3-array";
import { byCondition } from "../../analysis/cells.js";
import {
  about,
  allOf,
  bracket,
  capital,
  keyFigure,
  littleProof,
  noRepeats,
  repeatsIn,
  span,
  under,
} from "../../analysis/sentences.js";
import type { Contribution } from "../../analysis/types.js";
import { joined } from "../../analysis/types.js";
import { count, quote, whole } from "../../base/text.js";
import { estimateIn } from "../../evidence/columns.js";
import type { Evidence } from "../../evidence/types.js";
import { percent, rounded } from "../../report/figures.js";
import { tally } from "../../stats/index.js";
import type { CellRow, ConditionRow } from "./columns.js";
import { causes, changedAt, consequence } from "./diagnosis.js";
import type { RepeatSettings } from "./levels.js";
import type { Probe } from "./tables.js";

/** What varied, whether it matters, and why. `rows` are those of `cells`. */
export function repeatFindings(
  evidence: Evidence<RepeatSettings>,
  conditions: ConditionRow[],
  cells: Probe[],
  rows: CellRow[],
): Contribution {
  const changed = changedAt(rows, "");
  const checks = checkFindings(evidence, conditions, cells);
  if (conditions.every(({ repeated_items }) => repeated_items === 0))
    return joined(noRepeats("repeatability", evidence), checks);

  const one = evidence.items.length === 1;
  const { fewest, runs } = repeatsIn(cells);
  const most = [...byCondition(evidence, rows)].map(([condition, some]) => ({
    condition,
    distinct: max(some, (row) => row.distinct) ?? null,
    changed: changedAt(some, "").length,
    share: some.length > 0 ? changedAt(some, "").length / some.length : null,
  }));
  const keyFigures = [
    one
      ? keyFigure("Distinct outputs", most, "distinct", whole, `in ${runs} runs`)
      : keyFigure("Items that changed", most, "share", percent),
    keyFigure("Two outputs are identical", conditions, "agreement", percent),
  ];
  if (changed.length === 0) {
    const repeated = max(conditions, ({ repeated_items }) => repeated_items)!;
    const opening =
      conditions.length > 1
        ? `${capital(allOf(conditions.length, "condition"))} repeated their own`
        : "The model gave the same";
    const headline = `${opening} output ${runs === whole(fewest) ? `${runs} times out of ${runs}` : `in all of ${runs} runs`}${one ? "" : ` on ${repeated === evidence.items.length ? allOf(repeated, "item") : `the ${count(repeated, "item")} with repeats`}`}.`;
    return joined(
      {
        keyFigures,
        findings: [
          { topic: "steadiness", weight: 2, headline, text: headline },
          { topic: "detail", text: littleProof(fewest) },
        ],
      },
      checks,
    );
  }

  const varying = most.filter((row) => row.changed > 0);
  const all = evidence.items.length;
  // Recorded conditions may cover different items, and then only shares compare.
  const items =
    rows.length < all * conditions.length
      ? `${span(varying, "share", percent)} of items`
      : varying.every((row) => row.changed === all)
        ? allOf(all, "item")
        : `${span(varying, "changed", whole)} of ${count(all, "item")}`;
  const what = one
    ? `${runs} runs gave ${span(varying, "distinct", whole)} different outputs`
    : `${items} changed at least once`;
  const rest =
    varying.length < most.length
      ? `; under the ${most.length - varying.length > 1 ? "others" : "other"}, nothing changed`
      : "";
  const headline = under(evidence, varying, `${what}${rest}.`);
  const matter = consequence(evidence.settings, cells, rows);
  const divergence = median(changed, (row) => row.diverges_at);
  return joined(
    {
      keyFigures,
      findings: [
        // That the output changed is what a probe is there to find.
        { topic: "fault", headline, text: headline },
        { topic: "difference", weight: 5, headline: matter.sentence, text: matter.sentence },
        {
          topic: "steadiness",
          weight: 1,
          text: about(
            evidence,
            conditions,
            "agreement",
            percent,
            (share) => `two outputs are identical ${share} of the time`,
          ),
        },
        ...causes(evidence, cells),
        divergence === undefined
          ? undefined
          : {
              topic: "detail",
              text: `Outputs typically diverge ${divergence < 1 ? "at once" : `after ${count(Math.round(divergence), "character")}`}.`,
            },
        { topic: "detail", text: lengthSentence(evidence, conditions) },
      ],
      advice: matter.unknown ? ["`fields`, `read`, `check` or `embed` would show whether the differences matter."] : [],
    },
    checks,
  );
}

function checkFindings(evidence: Evidence, conditions: ConditionRow[], cells: Probe[]): Contribution {
  const problems = cells.flatMap(({ samples }) => samples.flatMap(({ invalid }) => (invalid ? String(invalid) : [])));
  const [commonest] = tally(problems).keys();
  const invalid = `${count(problems.length, "output")} did not fit the schema`;
  return {
    findings: [
      commonest === undefined
        ? {
            topic: "rightness",
            text: conditions.some(({ valid_share }) => valid_share !== null)
              ? "Every output fits the schema."
              : undefined,
          }
        : {
            topic: "gate",
            headline: `${invalid}, which is a defect and not noise.`,
            text: `${invalid}, most often with ${quote(commonest, 100)}.`,
          },
      {
        topic: "rightness",
        text: about(evidence, conditions, "pass_share", percent, (share) => `the check passes ${share} of outputs`),
      },
    ],
    keyFigures: [
      keyFigure("Fit the schema", conditions, "valid_share", percent),
      keyFigure("Pass the check", conditions, "pass_share", percent),
    ],
  };
}

function lengthSentence(evidence: Evidence, conditions: ConditionRow[]): string | undefined {
  const row = conditions.find(
    // Where every item pulls alike there is no interval, and only a strong link over many counts.
    ({ length_rho: rho, length_rho_lo: lo, length_rho_hi: hi, repeated_items }) =>
      lo === null || hi === null ? Math.abs(rho ?? 0) >= 0.8 && repeated_items >= 10 : hi < 0 || lo > 0,
  );
  if (!row) return undefined;
  const claim = `longer outputs are ${row.length_rho! < 0 ? "less" : "more"} stable, with a rank correlation of ${rounded(row.length_rho!)}`;
  return `${under(evidence, row.condition, claim)}${bracket(estimateIn(row, "length_rho"), rounded)}.`;
}
