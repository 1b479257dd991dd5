import { greatest, least } from "d3-array";
import { sameCall } from "../analysis/versions/analyse.js";
import { modelKey, wording } from "../analysis/versions/edits.js";
import { countIf, distinct, firstDuplicate, groupBy } from "../base/collections.js";
import { InputError } from "../base/errors.js";
import { isRedrawn } from "../evidence/status.js";
import type { ConditionFacts, Criteria, Evidence, Sample, VersionStep } from "../evidence/types.js";
import { limitIds } from "../plan/items.js";
import { suggest } from "../plan/suggest.js";
import type { Backing } from "../run/result.js";

// From results, in the order in which they were run, to versions and the edits that lead from one to the next.

/** A result that is to be compared. */
export interface NumberedResult {
  backing: Backing;
  /** Its place in the order of first runs, from 1. */
  number: number;
  /** All its criteria. The backing's evidence has only those that are compared. */
  asked?: Criteria;
}

/** One way of asking with its samples, however many results hold them. */
export interface Version extends NumberedResult {
  name: string;
  label?: string;
  /** As its result knows it. */
  condition: ConditionFacts;
  samples: Sample[];
}

export interface Lineage {
  /** Those of the latest edit's model first, each in the order in which they were first run. */
  versions: Version[];
  steps: VersionStep[];
  /** The version that each must beat to be confirmed. */
  rivals: Map<Version, Version>;
  otherModel: Version[];
}

type Edit = [baseline: Version, version: Version];

/** A version that lacks more than this share of its baseline's items has had its items picked. */
const DROPPED = 0.1;
/** A version that has less than this share of its planned samples is unfinished. */
const FINISHED = 0.95;

/** Each result's conditions. What `perturb` adds is no version. */
function conditionsOf(entries: readonly NumberedResult[]): Version[][] {
  const named = firstDuplicate(entries.map(({ backing }) => backing.evidence.name)) === undefined;
  return entries.map(({ backing, number, asked }) => {
    const { evidence } = backing;
    const conditions = evidence.conditions.filter(({ perturbation }) => !perturbation);
    const samples = groupBy(evidence.samples, ({ condition }) => condition);
    const rubrics = evidence.criteria?.each.map(({ rubric }) => rubric ?? null);
    const together = asked && asked.form !== "apart" ? asked.each.map(({ name }) => name) : undefined;
    const result = entries.length > 1 || conditions.length === 1 ? [named ? evidence.name : `v${number}`] : [];
    const called = (own: string) => [...result, ...(conditions.length > 1 ? [own] : [])].join(" ");
    return conditions.map((condition) => ({
      backing,
      number,
      asked,
      name: called(condition.name),
      label: condition.label && called(condition.label),
      condition: { rubrics, together, ...condition },
      samples: samples.get(condition.name) ?? [],
    }));
  });
}

/** Whether a later result only continued, cut down or repeated what an earlier one asked. */
function isSame(a: Version, b: Version): boolean {
  if (a.backing === b.backing || wording(a.condition) !== wording(b.condition)) return false;
  if (!a.condition.model) return sameAnswers(a.samples, b.samples);
  if (a.condition.take !== b.condition.take) return false;
  const earlier = new Map(a.samples.map((sample) => [placeOf(sample), sample]));
  return b.samples.some((sample) => sameCall(sample, earlier.get(placeOf(sample))));
}

const placeOf = ({ item, rep, criterion, order }: Sample) => `${rep} ${order} ${criterion} ${item}`;
const sameAnswers = (a: Sample[], b: Sample[]) =>
  a.length === b.length && a.every((one, i) => ["item", "text", "value"].every((key) => one[key] === b[i]![key]));

/** Each result's conditions, with those that several results hold as one: under its first name, with its most samples. */
function merged(results: Version[][]): Version[][] {
  const groups: Version[][] = [];
  for (const one of results.flat()) {
    const group = groups.find(
      (alike) => alike.every((other) => other.backing !== one.backing) && isSame(alike[0]!, one),
    );
    if (group) group.push(one);
    else groups.push([one]);
  }
  const versions = new Map(
    groups.flatMap((alike) => {
      const { name, label, number } = least(alike, ({ number }) => number)!;
      const version = { ...greatest(alike.toReversed(), ({ samples }) => samples.length)!, name, label, number };
      return alike.map((one) => [one, version] as const);
    }),
  );
  return groups.length > 1 ? results.map((result) => result.map((one) => versions.get(one)!)) : results;
}

export function isUnfinished({ samples, backing: { evidence } }: Version): boolean {
  const { missing, conditions, criteria } = evidence;
  const samplesPerCall = criteria && criteria.form !== "apart" ? criteria.each.length : 1;
  const planned =
    missing > 0 ? (evidence.samples.length + missing * samplesPerCall) / conditions.length : samples.length;
  return countIf(samples, ({ status }) => !isRedrawn(status)) < FINISHED * planned;
}

/** Follows each condition through its own versions. A new one starts from its result's first, or from the last result's. */
function editsIn(given: Version[][], results: Version[][]): { edits: Edit[]; lines: Version[][] } {
  const lines = new Map<string, Version[]>();
  const edits: Edit[] = [];
  for (const [i, result] of results.entries()) {
    for (const [j, version] of result.entries()) {
      const { name } = given[i]![j]!.condition;
      const line = lines.get(name) ?? [];
      const isNew = !results.slice(0, i).some((earlier) => earlier.includes(version));
      const last = line.findLast((one) => one === version || !isUnfinished(one)) ?? line.at(-1);
      const before = last ?? (isNew ? (j > 0 ? result[0] : results[i - 1]?.[0]) : undefined);
      if (before && before !== version) edits.push([before, version]);
      lines.set(name, [...line, version]);
    }
  }
  // An edit that was undone, or made twice, is tested once.
  const repeated = ([a, b]: Edit, i: number) => edits.slice(i + 1).some((edit) => edit.includes(a) && edit.includes(b));
  return { edits: edits.filter((edit, i) => !repeated(edit, i)), lines: [...lines.values()] };
}

/** Whether a version ran on items that someone chose from its baseline's, as neither `limit` nor `holdout` would. */
function wasPicked(baseline: Evidence, { items, heldOut = [] }: Evidence): boolean {
  const [kept, held] = [new Set(items.map(({ id }) => id)), new Set(heldOut)];
  const offered = baseline.items.map(({ id }) => id).filter((id) => !held.has(id));
  const taken = offered.filter((id) => kept.has(id)).length;
  return taken < (1 - DROPPED) * offered.length && !limitIds(offered, taken).every((id) => kept.has(id));
}

/** `baseline` is a version's name, or "previous" to test each version against the one before it. */
export function lineageOf(entries: readonly NumberedResult[], baseline = "previous"): Lineage {
  const given = conditionsOf(entries);
  const results = merged(given);
  const all = distinct(results.flat()).sort((a, b) => a.number - b.number);
  const { edits, lines } = editsIn(given, results);
  const fixed = baseline === "previous" ? undefined : versionCalled(all, baseline, "baseline");
  const inOrder = distinct([...all, ...edits.map(([, version]) => version)].reverse()).reverse();
  const tested = fixed ? inOrder.filter((one) => one !== fixed).map((one): Edit => [fixed, one]) : edits;

  // Where the latest edit kept its model, what other models said is beside the point.
  const modelsOf = (some: Version[]) => distinct(some.map(({ condition }) => modelKey(condition)));
  const lead = tested.at(-1) ?? [];
  const current = modelsOf(lead).length === 1 ? modelsOf([...lead, ...results.at(-1)!]) : modelsOf(all);
  const counts = ({ condition }: Version) => current.includes(modelKey(condition));
  const [running, otherModel] = [all.filter(counts), all.filter((one) => !counts(one))];

  const startOf = (version: Version) =>
    running.find((one) => lines.some((line) => line.includes(one) && line.includes(version)));
  const rivalOf = (version: Version) => fixed ?? (startOf(version) === version ? undefined : startOf(version));
  return {
    versions: [...running, ...otherModel],
    steps: tested
      .filter((edit) => edit.every(counts))
      .map(([before, after]) => ({
        baseline: before.name,
        version: after.name,
        picked: wasPicked(before.backing.evidence, after.backing.evidence) || undefined,
      })),
    rivals: new Map(all.map((version) => [version, rivalOf(version) ?? running[0]!])),
    otherModel,
  };
}

/** The version that an option names, in full or by the end of its name, as "v2" does "rubric v2". */
export function versionCalled(versions: readonly Version[], given: string, option: string): Version {
  const endings = versions.filter(({ name }) => name.endsWith(` ${given}`));
  const found = versions.find(({ name }) => name === given) ?? (endings.length === 1 ? endings[0] : undefined);
  const names = (endings.length > 1 ? endings : versions).map(({ name }) => name);
  if (!found) throw new InputError(`no one version is called "${given}". ${suggest(given, names)}`, [option]);
  return found;
}
