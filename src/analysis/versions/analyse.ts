import { greatest } from "d3-array";
import { countIf, isPresent } from "../../base/collections.js";
import { count, list, quote, quoteId, whole } from "../../base/text.js";
import type { Cell, Evidence, Sample } from "../../evidence/types.js";
import type { Excerpt } from "../../report/types.js";
import { pairAgreement, sampleSd } from "../../stats/index.js";
import { bandsFor } from "../bands.js";
import { byCondition, descending } from "../cells.js";
import type { Pairing } from "../contrasts.js";
import { pairedCells } from "../contrasts.js";
import { clearResult } from "../differences.js";
import type { Analyser, Analysis, Finding, Repeating } from "../types.js";
import { joined } from "../types.js";
import { boundaries, itemChanges, mostDistant, promptDiff } from "./changes.js";
import { VERSIONS } from "./columns.js";

// A comparison of versions is an experiment of their kind whose conditions are the versions, with more said about it.

const SIDE_BY_SIDE = 3;

const sameSample = (a: Sample, b: Sample | undefined) =>
  b !== undefined &&
  a.recorded_at === b.recorded_at &&
  a.prompt_hash === b.prompt_hash &&
  a.latency_ms === b.latency_ms &&
  a.value === b.value &&
  a.text === b.text;

export function analyseVersions(evidence: Evidence, cells: Cell[], kind: Analyser, given: Pairing): Analysis {
  const repeating = kind.repeating!;
  const { tried, sources, edited, confirming } = evidence.versions!;
  const { conditions } = evidence;
  const place = new Map(conditions.map(({ name }, i) => [name, i]));
  const answerOf = (sample: Sample) => repeating.answerOf(sample, evidence.settings);
  const answersOf = ({ samples }: Cell) => samples.map(answerOf).filter(isPresent);
  const numeric = repeating.level === "numbers";

  /** Cells of two results hold the same samples if the log gave both the same calls. */
  function sharesSamples(a: Cell, b: Cell): boolean {
    const [i, j] = [place.get(a.condition)!, place.get(b.condition)!];
    if (sources[i] === sources[j] || conditions[i]!.take !== conditions[j]!.take) return false;
    return a.samples.some((sample, rep) => sample.recorded_at !== null && sameSample(sample, b.samples[rep]));
  }
  const rewritten = new Set(edited);
  const pairing = {
    ...given,
    untested: Math.max(0, tried - conditions.length),
    excludes: (a: Cell, b: Cell) => rewritten.has(a.item) || sharesSamples(a, b),
  };
  const own = kind.analyse(evidence, cells, pairing);
  const paired = pairedCells(evidence, cells, pairing);
  const shared = countIf(
    pairedCells(evidence, cells).flatMap((pair) => pair.cells),
    ([a, b]) => sharesSamples(a, b),
  );
  const changes = itemChanges(paired, own.contrasts, repeating.level, answersOf);

  const latest = conditions.at(-1)!.name;
  const instability = (cell: Cell) =>
    numeric ? sampleSd(cell.values as number[])?.value : 1 - (pairAgreement(answersOf(cell)) ?? 1);
  const distant = descending(byCondition(evidence, cells).get(latest)!, instability).flatMap((cell) => {
    const ends = mostDistant(cell, numeric, answerOf);
    const straddles =
      ends && numeric ? boundaries(bandsFor(evidence, latest), ends[0].value as number, ends[1].value as number) : null;
    return ends ? { cell, ends, straddles } : [];
  });
  const unstable = distant.map(({ cell, ends, straddles }) => ({
    item: cell.item,
    condition: latest,
    [numeric ? "score_sd" : "disagreement_rate"]: instability(cell) ?? null,
    one_answer: ends[0].value ?? ends[0].text,
    another_answer: ends[1].value ?? ends[1].text,
    straddles,
  }));
  const sideBySide = distant.slice(0, SIDE_BY_SIDE).map(
    ({ cell, ends, straddles }): Excerpt => ({
      title: `${cell.item} under ${latest}: the two most distant answers${straddles ? `, across ${straddles}` : ""}`,
      panels: ends.map(({ rep, value, text }) => ({
        label: `rep ${rep}${value === null ? "" : `, read as ${value}`}`,
        text: text ?? "(left out)",
      })),
    }),
  );

  const winner = steadiest(own, repeating);
  const measurable = own.contrasts.some(({ steadiness }) => steadiness!.p !== null);
  const said =
    winner || measurable
      ? verdict(winner, conditions[0]!.name, tried, confirming)
      : "The versions cannot be ranked, as their steadiness cannot be tested on these samples.";
  return joined(own, {
    findings: [
      { topic: "gate", text: said },
      ...movedSentence(changes, conditions.length > 2).map(
        (text): Finding => ({ topic: "steadiness", weight: 3, text }),
      ),
    ],
    warnings: [
      ...(edited.length > 0
        ? [
            `The text of ${count(edited.length, "item")} differs between versions (${list(edited)}), so no test uses them. Items with no \`id\` are paired by row number.`,
          ]
        : []),
      ...(shared > 0
        ? [`${count(shared, "cell")} reused the baseline's very samples, and took no part in any test.`]
        : []),
    ].map((text) => ({ text })),
    tables: { changes, unstable },
    views: [
      {
        name: "unstable",
        title: `The least stable items under ${latest}`,
        columns: Object.keys(VERSIONS.unstable),
      },
      {
        name: "changes",
        title: "Changes by item",
        caption: `q is the false-discovery rate; ${whole(countIf(changes, (change) => change.moved))} moved at 5%.`,
        columns: Object.keys(changes[0] ?? {}),
        rows: descending(changes, ({ spread_q, shift_q }) => -Math.min(spread_q ?? 1, shift_q ?? 1)),
      },
    ],
    excerpts: [...conditions.slice(1).map((after, i) => promptDiff(conditions[i]!, after)), ...sideBySide],
    methods: [
      `The correction counts all ${count(tried, "version")} that were tried. Items are tested one by one under Benjamini and Hochberg's false-discovery control.`,
    ],
    details: { winner: winner?.name ?? null },
  });
}

/** The version that beats the baseline by most, unless it does so by no longer telling items apart. */
function steadiest(
  { tables, contrasts }: Analysis,
  { steadiness }: Repeating,
): { name: string; clear: boolean } | undefined {
  const best = greatest(
    tables.conditions!.filter((row) => steadiness(row) !== null),
    steadiness,
  );
  const contrast = contrasts.find(({ condition }) => condition === best?.condition);
  return contrast && { name: contrast.condition, clear: clearResult(contrast.steadiness, true) !== undefined };
}

function verdict(winner: ReturnType<typeof steadiest>, baseline: string, tried: number, confirming?: boolean): string {
  if (confirming) {
    return winner?.clear
      ? `Confirmed on a fresh take: ${quote(winner.name)} is steadier than ${quote(baseline)}.`
      : `Not confirmed: on a fresh take, the chosen version is not clearly steadier than ${quote(baseline)}.`;
  }
  if (!winner) return `Of ${count(tried, "version")} tried, none is usefully steadier than ${quote(baseline)}.`;
  return (
    `Of ${count(tried, "version")} tried, ${quote(winner.name)} is the steadiest, ${winner.clear ? "and clearly" : "but not clearly"} steadier than ${quote(baseline)}. ` +
    "Picking the best rewards luck, so test it on a fresh take with `confirm()`."
  );
}

function movedSentence(changes: ReturnType<typeof itemChanges>, nameVersion: boolean): string[] {
  if (changes.every(({ spread_q, shift_q }) => spread_q === null && shift_q === null)) return [];
  const moved = changes.filter((change) => change.moved);
  const names = moved.map(({ item, condition }) => `${quoteId(item)}${nameVersion ? ` in ${condition}` : ""}`);
  return [
    moved.length === 0
      ? "No single item moved by more than chance allows, once false discoveries are controlled. Unstable items often look better on a second draw."
      : `${count(new Set(moved.map(({ item }) => item)).size, "item")} really moved, with false discoveries controlled: ${list(names, 6)}.`,
  ];
}
