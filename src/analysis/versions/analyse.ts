import { countIf, distinct } from "../../base/collections.js";
import { count, list, quote } from "../../base/text.js";
import type { Cell, Evidence, Sample } from "../../evidence/types.js";
import type { Warning } from "../../report/types.js";
import { byCondition } from "../cells.js";
import type { Pairing } from "../contrasts.js";
import { pairedCells } from "../contrasts.js";
import { modelPhrase } from "../provenance.js";
import { called } from "../sentences.js";
import type { Analyser, Analysis, Contribution, Finding, View } from "../types.js";
import { joined } from "../types.js";
import { itemChanges } from "./changes.js";
import { STANDING } from "./columns.js";
import { editExcerpt, latestVersion, stepsOf, versionNamed } from "./edits.js";
import { nextEdit } from "./next-edit.js";
import type { Contest } from "./ranking.js";
import { HANDICAPS, rankVersions } from "./ranking.js";
import { troublesOf } from "./troubles.js";
import { confirmation, editAndWinner, stepFindings } from "./verdicts.js";

// A comparison of versions is an experiment of their kind whose conditions are the versions, with more said about it.

/** Whether two results got a sample from the same logged call. */
export const sameCall = (a: Sample, b: Sample | undefined): boolean =>
  a.recorded_at !== null &&
  a.recorded_at === b?.recorded_at &&
  a.prompt_hash === b.prompt_hash &&
  a.latency_ms === b.latency_ms &&
  a.text === b.text;

export function analyseVersions(evidence: Evidence, cells: Cell[], kind: Analyser, given: Pairing): Analysis {
  const repeating = kind.repeating!;
  const { tried, confirming } = evidence.versions!;
  const [steps, latest] = [stepsOf(evidence), latestVersion(evidence)];
  const pairing = pairingOf(evidence, given);
  const sharesSamples = sampleSharing(evidence);
  const own = kind.analyse(evidence, cells, pairing);
  const ranking = rankVersions(evidence, cells, kind, own, given.setbacks);
  const [step, contrast] = [steps.at(-1), own.contrasts.at(-1)];
  const matchedCells = pairedCells(evidence, cells, { pairs: pairing.pairs }).at(-1)?.cells ?? [];
  const shared = countIf(matchedCells, ([a, b]) => sharesSamples(a, b));

  const verdict = !contrast
    ? alone(evidence)
    : confirming
      ? confirmation(evidence, cells, repeating.level, contrast, ranking)
      : editAndWinner(evidence, cells, repeating.level, contrast, ranking);
  const earlier = own.contrasts.slice(0, -1).flatMap((each, i): Finding[] =>
    stepFindings(evidence, each)
      .filter(({ topic }) => topic === "difference")
      .slice(0, 1)
      .map(({ text }) => ({ topic: "difference", weight: i - steps.length, text })),
  );
  const troubles = troublesOf(evidence, repeating, byCondition(evidence, cells).get(latest)!, own.tables);

  return joined(
    { details: { winner: null, confirmed: null } },
    verdict,
    {
      ...own,
      views: own.views.map((view) => (view.main ? withStanding(evidence, view, own, ranking) : view)),
      // The kind's own sentences on differences do not know which came last, or which may not be trusted.
      findings: [
        ...earlier,
        ...ranking.field.findings.filter(({ topic }) => topic !== "difference" && topic !== "doubt"),
      ],
      keyFigures: keyFigures(evidence, cells, kind, own),
      excerpts: step ? [editExcerpt(evidence, step)] : [],
      prompts: [...steps.slice(0, -1).map((each) => editExcerpt(evidence, each)), ...own.prompts],
    },
    itemChanges(evidence, repeating, pairedCells(evidence, cells, pairing), own.contrasts),
    nextEdit(evidence, latest, repeating.level, troubles),
    {
      // A criterion that the edit left alone shares all its samples, and its finding says so.
      warnings: warnings(evidence, shared < matchedCells.length ? shared : 0),
      methods: confirming ? [] : [`The correction counts all ${count(tried, "version")} that were tried.`],
    },
  );
}

/** Each version against its baseline, on the cells that make a fair test. */
export function pairingOf(evidence: Evidence, given: Pairing): Pairing {
  const { tried, edited, otherModel = [] } = evidence.versions!;
  const [steps, rewritten, sharesSamples] = [stepsOf(evidence), new Set(edited), sampleSharing(evidence)];
  const wasPicked = (a: Cell, b: Cell) =>
    steps.some(({ baseline, version, picked }) => picked && baseline === a.condition && version === b.condition);
  return {
    ...given,
    pairs: steps.map(({ baseline, version }) => [baseline, version]),
    untested: Math.max(0, tried - (evidence.conditions.length - otherModel.length)),
    excludes: (a, b) => rewritten.has(a.item) || sharesSamples(a, b) || wasPicked(a, b),
  };
}

/** Cells of two results hold the same samples if the log gave both the same calls. */
function sampleSharing({ conditions, versions }: Evidence): (a: Cell, b: Cell) => boolean {
  const places = new Map(conditions.map(({ name, take }, i) => [name, { take, source: versions!.sources[i] }]));
  return (a, b) => {
    const [one, other] = [places.get(a.condition)!, places.get(b.condition)!];
    if (one.source === other.source || one.take !== other.take) return false;
    return a.samples.some((sample, rep) => sameCall(sample, b.samples[rep]));
  };
}

function alone(evidence: Evidence): Contribution {
  const name = called(evidence, latestVersion(evidence));
  const text = `${name} is measured in another way than the versions before it, so there is nothing to compare it with yet.`;
  return { findings: [{ topic: "edit", headline: text, text }] };
}

/** The kind's key figures for the two sides of the latest edit, in the colours that they have among all the versions. */
function keyFigures(evidence: Evidence, cells: Cell[], kind: Analyser, own: Analysis): Analysis["keyFigures"] {
  if (evidence.conditions.length <= 2) return own.keyFigures;
  const { baseline, version } = stepsOf(evidence).at(-1)!;
  const conditions = [baseline, version].map((name) => versionNamed(evidence, name));
  const theirs = cells.filter(({ condition }) => condition === baseline || condition === version);
  return kind.analyse({ ...evidence, conditions }, theirs, { pairs: [] }).keyFigures.map((figure) => ({
    ...figure,
    values: figure.values.map(({ text, condition }) => ({
      text,
      condition: condition === undefined ? undefined : evidence.conditions.indexOf(conditions[condition]!),
    })),
  }));
}

function withStanding(evidence: Evidence, view: View, { tables }: Analysis, { best, handicaps }: Contest): View {
  const several = distinct(evidence.conditions.map(modelPhrase)).length > 1;
  const latest = evidence.versions!.confirming ? undefined : latestVersion(evidence);
  const rows = (view.rows ?? tables[view.name]!).map((row) => {
    const name = row.condition as string;
    const handicap = handicaps.get(name);
    const notes = [
      name === latest && "latest",
      latest && best.includes(name) && (best.length > 1 ? "tied" : "best"),
      handicap && HANDICAPS[handicap][0],
    ];
    return {
      ...row,
      model: several ? (modelPhrase(versionNamed(evidence, name)) ?? null) : null,
      standing: notes.filter(Boolean).join(", ") || null,
    };
  });
  const columns = ["condition", "standing", "model", ...view.columns];
  return { ...view, title: "Versions", rows, columns, declared: { ...view.declared, ...STANDING } };
}

function warnings(evidence: Evidence, shared: number): Warning[] {
  const { edited, otherModel = [], unfinished = [], leftOut = [], unshared = [] } = evidence.versions!;
  const names = (some: string[]) => list(some.map((name) => called(evidence, name)));
  const models = list(distinct(otherModel.map((name) => modelPhrase(versionNamed(evidence, name)))));
  return [
    otherModel.length > 0 && {
      text: `${names(otherModel)} asked another model or server than the latest version did, and took no part in any test: ${models}.`,
    },
    unfinished.length > 0 && {
      text: `${names(unfinished)} stopped before the end, and cannot win.`,
      advice: "Run a version again to finish it.",
    },
    leftOut.length > 0 && {
      text: `Left out for having another scale, catalogue or criteria than the latest version: ${list(leftOut.map((name) => quote(name)))}.`,
      advice: "To compare those with each other, pick them: `history(name, { versions: [1, 2] })`.",
    },
    unshared.length > 0 && {
      text: `Only the criteria that the versions share are compared, which leaves out ${list(unshared.map((name) => quote(name)))}.`,
    },
    edited.length > 0 && {
      text: `The text of ${count(edited.length, "item")} differs between versions (${list(edited)}), so no test uses them.`,
      advice: "Items with no `id` are paired by row number.",
    },
    shared > 0 && {
      text: `${count(shared, "cell")} reused the baseline's very samples, and took no part in any test.`,
    },
  ].filter((warning) => warning !== false);
}
