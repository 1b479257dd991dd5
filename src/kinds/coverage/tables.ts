import { deviation, max, mean, range } from "d3-array";
import { cellColumns, clustersOf, conditionColumns, overItems } from "../../analysis/cells.js";
import { countIf, groupBy, isPresent } from "../../base/collections.js";
import { estimateColumns } from "../../evidence/columns.js";
import type { Cell, Evidence, Sample } from "../../evidence/types.js";
import type { ModelInfo } from "../../plan/model-types.js";
import type { Params } from "../../plan/types.js";
import { answersToSee, krippendorffAlpha, meanJaccard, meanOverItems, rarefaction, wilson } from "../../stats/index.js";
import type { CellRow, ConditionRow, DiscoveryRow, IssueRow } from "./columns.js";

/** Where it lies in the sample's text; or itself, if a function made it up; or null, if text was left out. */
export type Passage = [start: number, length: number] | string | null;

export function passageIn(text: string, passage: string): Passage {
  const start = text.indexOf(passage);
  return start < 0 ? passage : [start, passage.length];
}

export const passageText = ({ text }: Sample, passage: Passage): string | null =>
  Array.isArray(passage) ? (text?.slice(passage[0], passage[0] + passage[1]) ?? null) : passage;

export interface CoverageSettings {
  method: "patterns" | "function" | "judge";
  judge?: { model: ModelInfo; params: Params; votes: number };
  issues: { id: string; description: string; patterns: string[] }[];
  /** For each item, its issues' places in `issues`. */
  itemIssues: number[][];
  /** A sample is named by its place in the evidence. */
  matches: [sample: number, issue: string, passage: Passage][];
  undecided: [sample: number, issue: string][];
  unmatched: [sample: number, passage: Passage][];
}

/** A cell with, for each of its issues, whether each readable answer raised it: null where that is undecided. */
export interface Sighting extends Cell {
  /** The samples that ended normally. An empty one raised nothing. */
  read: Sample[];
  issues: { id: string; raised: (boolean | null)[] }[];
  /** The issues of each answer whose matches are all decided. Only these answers count as read. */
  sets: string[][];
}

/** An issue that at least this share of answers raise is a core one. */
export const CORE = 0.8;
const MOST_K = 50;

export const hasEnded = ({ status }: Sample): boolean => status === "ok" || status === "empty";

export function sightings({ samples, items, settings }: Evidence<CoverageSettings>, cells: Cell[]): Sighting[] {
  const bySample = (pairs: [number, string, ...unknown[]][]) => groupBy(pairs, ([sample]) => samples[sample]!);
  const [matches, undecided] = [bySample(settings.matches), bySample(settings.undecided)];
  const has = (found: typeof matches, sample: Sample, id: string) =>
    found.get(sample)?.some(([, issue]) => issue === id) ?? false;
  const issuesOf = new Map(
    items.map(({ id }, i) => [id, settings.itemIssues[i]!.map((place) => settings.issues[place]!.id)]),
  );
  return cells.map((cell) => {
    const answers = cell.samples.filter(hasEnded);
    const raised = (id: string) =>
      answers.map((answer) => (has(undecided, answer, id) ? null : has(matches, answer, id)));
    const issues = issuesOf.get(cell.item)!.map((id) => ({ id, raised: raised(id) }));
    const sets = answers.flatMap((answer, i) =>
      undecided.has(answer) ? [] : [issues.filter(({ raised }) => raised[i]).map(({ id }) => id)],
    );
    const values = cell.values.filter(isPresent);
    return { ...cell, values, answers: values, read: answers, issues, sets };
  });
}

export function issueRows({ item, condition, issues }: Sighting): IssueRow[] {
  return issues.map(({ id, raised }) => {
    const [hits, n] = [countIf(raised, Boolean), countIf(raised, isPresent)];
    const rate = wilson(hits, n);
    return {
      item,
      condition,
      issue: id,
      hits,
      n,
      ...estimateColumns("rate", rate),
      frequency: n < 2 ? null : hits === 0 ? "never" : hits / n >= CORE ? "core" : "occasional",
      answers_to_see: rate && n > 1 ? answersToSee(rate.value) : null,
      answers_to_see_lo: rate && n > 1 ? answersToSee(rate.hi) : null,
      answers_to_see_hi: rate && n > 1 ? answersToSee(rate.lo) : null,
    };
  });
}

export function cellRow(cell: Sighting, rows: IssueRow[]): CellRow {
  const { sets } = cell;
  const lengths = cell.read.map(({ chars }) => (chars ?? 0) as number);
  const catalogued = cell.issues.length > 0 && sets.length > 0;
  const those = (frequency: string) =>
    catalogued && sets.length > 1 ? countIf(rows, (row) => row.frequency === frequency) : null;
  return {
    item: cell.item,
    condition: cell.condition,
    ...cellColumns(cell, catalogued ? cell.values : []),
    issues_mean: catalogued ? mean(sets, (set) => set.length)! : null,
    issues_core: those("core"),
    issues_occasional: those("occasional"),
    issues_never: those("never"),
    overlap: meanJaccard(sets),
    chars_mean: mean(lengths) ?? null,
    chars_sd: deviation(lengths) ?? null,
  };
}

export function conditionRow(evidence: Evidence, condition: string, cells: Sighting[], rows: CellRow[]): ConditionRow {
  const units = cells.flatMap(({ issues }) => issues.map(({ raised }) => raised.filter(isPresent)));
  const variance = mean(rows, ({ chars_sd }) => (chars_sd === null ? null : chars_sd ** 2));
  return {
    ...conditionColumns(condition, cells, krippendorffAlpha(units, "nominal")),
    ...estimateColumns(
      "issues_mean",
      overItems(evidence, cells, (_, i) => rows[i]!.issues_mean, [0, max(cells, ({ issues }) => issues.length) ?? 0]),
    ),
    ...estimateColumns(
      "overlap",
      overItems(evidence, cells, (_, i) => rows[i]!.overlap, [0, 1]),
    ),
    chars_mean: mean(rows, (row) => row.chars_mean) ?? null,
    chars_sd: variance === undefined ? null : Math.sqrt(variance),
  };
}

/** The issues that k answers are expected to raise, averaged over items. An item with fewer than k has shown all it can. */
export function discoveryRows(evidence: Evidence, condition: string, all: Sighting[]): DiscoveryRow[] {
  const cells = all.filter(({ issues, sets }) => issues.length > 0 && sets.length > 0);
  const clusters = clustersOf(evidence, cells);
  const counted = cells.map(({ issues, sets }) => ({
    n: sets.length,
    hits: issues.map(({ id }) => countIf(sets, (set) => set.includes(id))),
  }));
  const most = max(counted, ({ hits }) => hits.length) ?? 0;
  return range(1, Math.min(MOST_K, max(counted, ({ n }) => n) ?? 0) + 1).map((k) => {
    const expected = counted.map(({ n, hits }) => rarefaction(hits, n, Math.min(k, n))!);
    return { condition, k, ...estimateColumns("issues_found", meanOverItems(expected, [0, most], clusters)) };
  });
}

/** The value of an answer that raises nothing. */
export const NO_ISSUE = "(none)";
