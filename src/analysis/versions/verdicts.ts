import { isPresent } from "../../base/collections.js";
import { count, list, quote } from "../../base/text.js";
import type { Cell, Evidence, VersionStep } from "../../evidence/types.js";
import type { AnswerPair } from "../../stats/index.js";
import { compareMeans } from "../../stats/index.js";
import type { Contrast, Role } from "../contrasts.js";
import { pairedCells } from "../contrasts.js";
import { clearResult, differences } from "../differences.js";
import { ranked } from "../headline.js";
import { called, capital, inPoints } from "../sentences.js";
import type { Contribution, Finding, Repeating } from "../types.js";
import { truthOf } from "../validity/truth.js";
import { modelKey, rivalOf, stepsOf, versionNamed, wording } from "./edits.js";
import type { Contest } from "./ranking.js";
import { direction, HANDICAPS } from "./ranking.js";

// What a comparison says: what the latest edit did, which version is best, and whether a fresh take bears that out.

type AnswerLevel = Repeating["level"];

/** Being closer to gold counts bias and spread both, so it is said first. */
const ROLES: Role[] = ["rightness", "steadiness", "shift"];

const said = (topic: Finding["topic"], weight: number, text: string): Finding => ({
  topic,
  weight,
  text,
  headline: text,
});

/** What the tests of one step show, the most telling first. */
export function stepFindings(evidence: Evidence, contrast: Contrast): Finding[] {
  const measures = ROLES.flatMap((role) => contrast.measures.filter((measure) => measure.role === role));
  const onTheseToo = measures.map((measure) => ({ ...measure, these: measure.role !== "shift" }));
  const found = differences(evidence, [contrast], onTheseToo).filter(isPresent);
  return [
    ...found.filter(({ topic }) => topic === "difference"),
    ...ranked(found.filter(({ topic }) => topic === "doubt")),
  ];
}

/** Why a step's figures say nothing about the edit. */
function obstacle(
  evidence: Evidence,
  { baseline, version, picked }: VersionStep,
  { handicaps }: Contest,
): string | undefined {
  const [was, is] = [called(evidence, baseline), called(evidence, version)];
  for (const name of [version, baseline]) {
    const handicap = handicaps.get(name);
    if (handicap === "unfinished" || handicap === "unread")
      return `${called(evidence, name)} ${HANDICAPS[handicap][1]}, so ${name === version ? `it cannot be judged against ${was}` : `${is} cannot be judged against it`}.`;
  }
  return picked
    ? `${is} ran on items picked from those of ${was}, so only fresh runs of both can tell them apart.`
    : undefined;
}

/** The words that say what sort of change a step was. */
function opening(evidence: Evidence, { baseline, version }: VersionStep): string {
  const [before, after] = [versionNamed(evidence, baseline), versionNamed(evidence, version)];
  const sourceOf = (one: typeof before) => evidence.versions!.sources[evidence.conditions.indexOf(one)];
  if (modelKey(before) !== modelKey(after)) return "with another model or server, ";
  if (!after.model || sourceOf(before) === sourceOf(after)) return "";
  return wording(before) === wording(after) ? "with nothing edited, " : "after the latest edit, ";
}

/** The latest edit against the version before it. */
function editFindings(evidence: Evidence, step: VersionStep, contrast: Contrast, ranking: Contest): Finding[] {
  const blocked = obstacle(evidence, step, ranking);
  if (blocked) return [said("edit", 100, blocked)];
  const [was, is] = [called(evidence, step.baseline), called(evidence, step.version)];
  const [first, ...others] = stepFindings(evidence, contrast);
  const open = (sentence: string) =>
    capital(opening(evidence, step) + sentence.charAt(0).toLowerCase() + sentence.slice(1));
  if (!first) return [said("edit", -0.5, open(`${is} gives the same figures as ${was}.`))];
  if (!first.headline) return [said("edit", -1, first.text!)];

  const clear = first.topic === "difference";
  const weight = clear ? 1 + first.weight! : 0;
  // A judge that always says 70 is perfectly steady, so that comes before any word on steadiness.
  const wentBlind =
    ranking.fault && !clearResult(contrast.rightness, true) && ranking.handicaps.get(step.baseline) !== "blind";
  const headline = open(wentBlind ? ranking.fault! : first.headline);
  const [text, ...rest] = [first, ...others].filter(({ text }) => text);
  return [
    { topic: "edit", weight, headline, text: text?.text },
    ...rest.map((one) => ({ ...one, headline: undefined })),
  ];
}

/** ", but scores these items 7 points higher than “v1”", where it clearly does. */
function shiftBeside(evidence: Evidence, cells: Cell[], rival: string, best: string): string {
  const [paired] = pairedCells(evidence, cells, { pairs: [[rival, best]] });
  const answers = paired!.cells.map(([a, b]) => [a.answers, b.answers] as AnswerPair<number>);
  const shift = clearResult(compareMeans(answers), true)?.effect?.value;
  return shift
    ? `, but scores these items ${inPoints(Math.abs(shift))} ${shift > 0 ? "higher" : "lower"} than ${called(evidence, rival)}`
    : "";
}

/** Which version looks best. Picking it rewards luck, so no test is claimed for it. */
function winnerVerdict(evidence: Evidence, cells: Cell[], level: AnswerLevel, ranking: Contest): Contribution {
  const { best: tied, by, handicaps, passedOver } = ranking;
  const [best] = tied;
  const merit = by === "rightness" ? `closest to ${truthOf(evidence)}` : "steadiest";
  if (passedOver && (!best || tied.includes(rivalOf(evidence, best)))) {
    const where = list(
      passedOver.criteria.map((name) => quote(name, 30)),
      2,
    );
    const text = `${called(evidence, passedOver.name)} looks ${merit}, but is clearly worse on ${where}, so it does not win.`;
    return { findings: [said("winner", 100, text)] };
  }
  const among = `Of ${count(evidence.versions!.tried, "version")} tried`;
  if (!best) {
    const why = [...handicaps.values()].includes("blind") ? "tells items apart, so none wins" : "can be ranked";
    return { findings: [said("winner", 0, `${among}, none ${why}.`)] };
  }
  const rival = rivalOf(evidence, best);
  const wins = !tied.includes(rival);
  const beside = wins && by === "steadiness" && level === "numbers" ? shiftBeside(evidence, cells, rival, best) : "";
  const names = list(
    tied.map((name) => called(evidence, name)),
    2,
  );
  const looks = tied.length > 1 ? "tie as" : wins ? "looks" : "still looks";
  return {
    findings: [said("winner", 0, `${among}, ${names} ${looks} ${merit}${tied.length > 1 ? "" : beside}.`)],
    advice: wins
      ? [
          `The best of several is partly luck. \`confirm()\` tests ${called(evidence, best)} against ${called(evidence, rival)} on fresh runs.`,
        ]
      : [],
    details: { winner: wins ? best : null },
  };
}

export function editAndWinner(
  evidence: Evidence,
  cells: Cell[],
  level: AnswerLevel,
  contrast: Contrast,
  ranking: Contest,
): Contribution {
  const edit = editFindings(evidence, stepsOf(evidence).at(-1)!, contrast, ranking);
  const winner = winnerVerdict(evidence, cells, level, ranking);
  const finding = winner.findings![0]!;
  // Of several criteria, the one on which the edit did most names the winner too, and one that it left alone never does.
  const weight = finding.weight! + edit[0]!.weight!;
  return {
    ...winner,
    findings: [...edit, { ...finding, weight, headline: weight < 0 ? undefined : finding.headline }],
  };
}

/** Whether a fresh take bears out the version that was chosen. */
export function confirmation(
  evidence: Evidence,
  cells: Cell[],
  level: AnswerLevel,
  contrast: Contrast,
  { by, handicaps }: Contest,
): Contribution {
  const { condition: chosen, baseline } = contrast;
  const barred = [chosen, baseline].find(
    (name) => handicaps.has(name) && (name === chosen || handicaps.get(name) === "unfinished"),
  );
  const confirmed = direction(contrast[by]!, level) === "better" && !barred;
  const where = `on ${evidence.versions!.unseen ? count(evidence.items.length, "held-out item") : "a fresh take"}`;
  const merit = `${by === "rightness" ? `closer to ${truthOf(evidence)}` : "steadier"} than ${called(evidence, baseline)}`;
  const beside = by === "steadiness" && level === "numbers" ? shiftBeside(evidence, cells, baseline, chosen) : "";
  const sentence = confirmed
    ? `Confirmed ${where}: ${called(evidence, chosen)} is ${merit}${beside}.`
    : `Not confirmed: ${where}, ${called(evidence, barred ?? chosen)} ${barred ? HANDICAPS[handicaps.get(barred)!][1] : `is not clearly ${merit}`}.`;
  return {
    findings: [said("edit", Number(confirmed), sentence), ...stepFindings(evidence, contrast)],
    details: { winner: confirmed ? chosen : null, confirmed },
  };
}
