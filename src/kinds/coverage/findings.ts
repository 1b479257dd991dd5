import { max } from "d3-array";
import { pointsText } from "../../analysis/agreement.js";
import { byCondition, descending } from "../../analysis/cells.js";
import type { Measure } from "../../analysis/contrasts.js";
import { onAnswers } from "../../analysis/contrasts.js";
import { about, capital, keyFigure, littleProof, noRepeats, span, under } from "../../analysis/sentences.js";
import type { Contribution, Finding } from "../../analysis/types.js";
import { joined } from "../../analysis/types.js";
import { countIf } from "../../base/collections.js";
import { count, quote, quoteId, whole } from "../../base/text.js";
import type { Evidence } from "../../evidence/types.js";
import { percent, points, rounded, signed } from "../../report/figures.js";
import { compareMeans, compareOverlap } from "../../stats/index.js";
import type { ConditionRow, DiscoveryRow, IssueRow } from "./columns.js";
import type { Sighting } from "./tables.js";
import { CORE } from "./tables.js";

export const MEASURES: Measure<Sighting>[] = [
  {
    role: "steadiness",
    effect: "overlap_shift",
    p: "overlap_p",
    test: onAnswers(compareOverlap<string>, ({ sets }) => sets),
    subject: "how much two answers overlap",
    write: points,
    size: (shift) => Math.abs(shift ?? 0) * 4,
    claim: (shift, name, base) =>
      `${name} is ${shift! > 0 ? "steadier" : "less steady"} than ${base}: two answers overlap ${pointsText(shift!)} ${shift! > 0 ? "more" : "less"}`,
  },
  {
    role: "shift",
    effect: "issues_shift",
    p: "shift_p",
    test: onAnswers(compareMeans, ({ sets }) => sets.map(({ length }) => length)),
    subject: "how many issues an answer raises",
    write: signed(rounded),
    size: (shift) => Math.abs(shift ?? 0),
    claim: (shift, name, base) =>
      `an answer raises ${rounded(Math.abs(shift!))} ${shift! > 0 ? "more" : "fewer"} issues under ${name} than under ${base}`,
  },
];

/** What the answers raise, and how reliably. */
export function coverageFindings(
  evidence: Evidence,
  conditions: ConditionRow[],
  issues: IssueRow[],
  discovery: DiscoveryRow[],
): Contribution {
  const length: Finding = {
    topic: "detail",
    weight: -1,
    text: about(
      evidence,
      conditions,
      "chars_mean",
      rounded,
      (chars) => `an answer's length in characters is about ${chars}`,
    ),
  };
  const lengthFigure = keyFigure("Length of an answer", conditions, "chars_mean", rounded, "characters");
  if (issues.length === 0) {
    return {
      findings: [
        {
          topic: "steadiness",
          headline: "There is no catalogue of issues yet, so only the answers' lengths are measured.",
        },
        length,
      ],
      keyFigures: [lengthFigure, keyFigure("Change in length on a re-run", conditions, "chars_sd", rounded, "SD")],
      advice: ["Give `issues`, or let `discoverIssues` propose some from these answers."],
    };
  }
  if (issues.every(({ n }) => n === 0)) {
    const headline = "Too few matches were decided to say what the answers raise.";
    return { findings: [{ topic: "trust", headline, text: headline }, length] };
  }
  if (issues.every(({ frequency }) => frequency === null))
    return joined(noRepeats("coverage", evidence), {
      findings: [length],
      keyFigures: [keyFigure("Issues in one answer", conditions, "issues_mean", rounded), lengthFigure],
    });

  const curves = byCondition(evidence, discovery);
  const rows = [...byCondition(evidence, issues)].map(([condition, some]) => {
    const curve = curves.get(condition)!;
    const together = curve.at(-1)?.issues_found;
    const those = (frequency: string) => countIf(some, (issue) => issue.frequency === frequency);
    return {
      condition,
      all: some.length,
      core: those("core"),
      never: those("never"),
      found: together ? curve[0]!.issues_found! / together : null,
    };
  });
  const [answers, all] = [max(discovery, ({ k }) => k)!, max(rows, (row) => row.all)!];
  const isShared = new Set(issues.map(({ issue }) => issue)).size < all;
  const ofAll = `of the ${count(all, "issue")}${isShared ? ", counted item by item," : ""}`;
  const closing = ofAll.replace(/,$/, "");
  const finds = (share: string) => `one answer finds ${share} of what ${answers} find together`;
  const reliable = span(rows, "core", whole);
  const [rarest] = descending(
    issues.filter(({ frequency }) => frequency === "occasional"),
    ({ answers_to_see }) => answers_to_see,
  );
  const where = rarest && evidence.items.length > 1 ? ` in ${quoteId(rarest.item)}` : "";
  return {
    findings: [
      rows.some(({ found }) => found !== null)
        ? {
            topic: "steadiness",
            weight: 3,
            headline: `${capital(finds(span(rows, "found", percent)))}.`,
            text: about(evidence, rows, "found", percent, finds),
          }
        : {
            topic: "fault",
            headline: "No answer raised any issue of the catalogue.",
            text: "No answer raised any issue of the catalogue.",
          },
      {
        topic: "detail",
        weight: 2,
        headline:
          all === 1
            ? `The issue ${reliable === "1" ? "comes" : "does not come"} up reliably.`
            : `${reliable === "0" ? "None" : reliable === whole(all) ? "All" : `Only ${reliable}`} ${ofAll} ${reliable === "1" ? "comes" : "come"} up reliably.`,
      },
      {
        topic: "steadiness",
        weight: 2,
        text:
          all > 1
            ? about(evidence, rows, "core", whole, (n) => `at least ${percent(CORE)} of answers raise ${n} ${closing}`)
            : undefined,
      },
      {
        topic: "steadiness",
        weight: 1,
        text: about(
          evidence,
          conditions,
          "overlap",
          percent,
          (share) => `two answers share ${share} of the issues that they raise`,
        ),
      },
      all > 1 && rows.some(({ never }) => never > 0)
        ? {
            topic: "detail",
            weight: 1,
            text: about(evidence, rows, "never", whole, (n) => `every answer missed ${n} ${closing}`),
          }
        : undefined,
      rarest && {
        topic: "detail",
        text: under(
          evidence,
          rarest.condition,
          `the rarest issue, ${quote(rarest.issue, 40)}${where}, comes up in ${percent(rarest.rate!)} of answers, so it takes about ${whole(rarest.answers_to_see!)} to see it 95% of the time.`,
        ),
      },
      issues.every(({ hits, n }) => hits === 0 || hits === n)
        ? { topic: "detail", text: littleProof(answers) }
        : undefined,
      length,
    ],
    keyFigures: [
      keyFigure("One answer finds", rows, "found", percent, `of what ${answers} find together`),
      keyFigure("Issues that come up reliably", rows, "core", whole, `of ${whole(all)}`),
      keyFigure("Two answers share", conditions, "overlap", percent, "of their issues"),
      keyFigure("Issues in one answer", conditions, "issues_mean", rounded),
    ],
  };
}
