import type { VERSIONS } from "../analysis/versions/columns.js";
import { distinct, firstDuplicate, groupBy, isRecord } from "../base/collections.js";
import { InputError } from "../base/errors.js";
import { hash } from "../base/hash.js";
import { LIMITS } from "../base/limits.js";
import { CUT_SHORT } from "../collect/item-facts.js";
import type { ProgressDisplay } from "../collect/progress.js";
import { question } from "../evidence/question.js";
import type { ConditionFacts, Evidence, Sample } from "../evidence/types.js";
import { optionFor } from "../plan/model.js";
import { kindNamed } from "../run/kinds.js";
import { type Backing, backingOf, evidenceOf, toResult } from "../run/result.js";
import type { AnyResult, Result, Summary, Tabled } from "../run/result-types.js";
import { insistOnEnd, prepare } from "../run/run.js";
import { openLog } from "../sampling/log.js";
import { runsOf } from "../sampling/takes.js";

export type Comparison<Of extends Result = AnyResult> = Of &
  Tabled<typeof VERSIONS> & {
    /** The steadiest version, or null if that is the baseline. */
    winner: string | null;
    /**
     * Runs the baseline and the winner on a take that played no part in choosing it. Calling it again costs nothing, and
     * gives no second chance. `options` are laid over the experiment's, and `version` picks another than the winner.
     */
    confirm(options?: { version?: string; [option: string]: unknown }): Promise<Comparison<Of>>;
  };

/** One condition of one result. */
interface Version {
  label: string;
  condition: ConditionFacts;
  backing: Backing;
  source: number;
}

/** Sets results of one kind side by side. Each of their conditions is a version, and the first is the baseline. */
export function compareResults(
  results: readonly Summary[],
  progress?: () => ProgressDisplay,
  confirming?: true,
): Comparison {
  const kinds = distinct(results.map((result) => evidenceOf(result).kind));
  if (kinds.length > 1) throw new InputError(`cannot compare results of different kinds: ${kinds.join(" and ")}.`);
  if (kinds.length > 0 && !kindNamed(kinds[0]!)!.repeating)
    throw new InputError(
      "load sweeps are compared from their JSON: llm-retest report a.json b.json --out sweeps.html.",
    );
  const versions = versionsIn(results);
  if (versions.length < 2)
    throw new InputError("needs two versions to compare: several results, or one with several conditions.");

  const backings = results.map(backingOf);
  const tried = confirming ? versions.length : Math.max(versions.length, triedIn(backings));
  const evidence = {
    ...combined(versions),
    versions: { tried, sources: versions.map(({ source }) => source), edited: editedItems(backings), confirming },
  };
  const calls = confirming ? backings[0]!.calls : { new: 0, reused: evidence.samples.length, failed: 0 };
  const comparison = toResult({
    evidence,
    calls,
    reusedFrom: confirming && backings[0]!.reusedFrom,
    notices: [],
  }) as Comparison;

  const confirm: Comparison["confirm"] = async ({ version = comparison.winner, ...overrides } = {}) => {
    const chosen = versions.slice(1).find(({ label }) => label === version);
    if (!chosen)
      throw new InputError(
        `there is no winner to confirm. Pick one with \`version\`: ${versions
          .slice(1)
          .map(({ label }) => `"${label}"`)
          .join(", ")}.`,
      );
    return compareResults([await rerun([versions[0]!, chosen], overrides, progress)], progress, true);
  };
  return Object.defineProperty(comparison, "confirm", { value: confirm });
}

function versionsIn(results: readonly Summary[]): Version[] {
  const named = firstDuplicate(results.map(({ name }) => name)) === undefined;
  const all = results.flatMap((result, source) => {
    const backing = backingOf(result);
    const { conditions } = backing.evidence;
    return conditions.map((condition) => {
      const label = [
        results.length > 1 && (named ? result.name : `v${source + 1}`),
        conditions.length > 1 && condition.name,
      ]
        .filter(Boolean)
        .join(" ");
      return { label, condition, backing, source };
    });
  });
  // A condition that was not edited between two results holds the same samples in both, and is one version.
  const identity = ({ condition, backing: { evidence } }: Version) =>
    hash(
      evidence.samples
        .filter((sample) => sample.condition === condition.name)
        .map(({ item, recorded_at, prompt_hash, text }) => [item, recorded_at, prompt_hash, text]),
    );
  const identities = all.map(identity);
  const different = all.filter(
    ({ source }, i) => !all.some((other, j) => other.source < source && identities[j] === identities[i]),
  );
  return different.length > 1 ? different : all;
}

/** The ways of asking that the log has seen for these experiments, whether or not they are among the results. */
function triedIn(backings: Backing[]): number {
  const runs = backings.flatMap(({ logged }) => (logged?.log ? runsOf(openLog(logged.log), logged.experiment) : []));
  return distinct(
    runs.flatMap(({ conditions }) => conditions.filter(({ perturbation }) => !perturbation).map(question)),
  ).length;
}

function combined(versions: Version[]): Evidence {
  const samples: Sample[] = [];
  const parts = versions.map(({ label, condition, backing: { evidence } }) => {
    const places = new Map<number, number>();
    evidence.samples.forEach((sample, place) => {
      if (sample.condition === condition.name) places.set(place, samples.push({ ...sample, condition: label }) - 1);
    });
    return { evidence, places };
  });
  const sources = distinct(parts.map(({ evidence }) => evidence));
  const { kind, settings, criteria, ways, raters, cluster, by, keep } = sources.at(-1)!;
  const items = [...new Map(sources.flatMap((evidence) => evidence.items).map((item) => [item.id, item])).values()];
  const names = distinct(versions.map(({ backing }) => backing.evidence.name.replace(/ v\d+$/, "")));
  return {
    kind,
    name: names.length === 1 ? `${names[0]}: versions` : "comparison",
    settings: kindNamed(kind)!.repeating!.combine?.(parts, items) ?? settings,
    conditions: versions.map(({ label, condition }) => ({ ...condition, name: label, perturbation: undefined })),
    ...{ criteria, ways, raters, cluster, by, keep },
    probabilities: sources.some(({ probabilities }) => probabilities) || undefined,
    items,
    samples,
    missing: sources.reduce((sum, { missing }) => sum + missing, 0),
    ownReader: sources.some(({ ownReader }) => ownReader) || undefined,
  };
}

/** Options that the two versions bring for themselves, or that belonged to the run that chose them. */
const NOT_CARRIED_OVER = new Set(
  "model prompt system rubric params structured perturb fresh expect offline signal".split(" "),
);

async function rerun(
  pair: [Version, Version],
  overrides: Record<string, unknown>,
  progress?: () => ProgressDisplay,
): Promise<Result> {
  const { origin, logged, evidence } = pair[1].backing;
  if (!origin || pair.some(({ condition }) => !condition.messages))
    throw new InputError("answers recorded elsewhere cannot be drawn again.");
  const conditions = pair.map((version) => {
    const { messages, rubric, params } = version.condition;
    return [
      version.label,
      { model: modelFor(version, pair, overrides.model), prompt: messages, rubric, params },
    ] as const;
  });
  const { seedPerRep } = pair[1].condition;
  const options = {
    ...Object.fromEntries(Object.entries(origin.options).filter(([key]) => !NOT_CARRIED_OVER.has(key))),
    name: `${logged?.experiment === undefined || logged.experiment.includes(":") ? evidence.name : logged.experiment} confirmed`,
    take: `confirm-${hash(pair.map(({ condition }) => question(condition))).slice(0, 8)}`,
    // The same seeds would give the same answers, luck included.
    seedPerRep: seedPerRep === undefined ? undefined : seedPerRep + LIMITS.samples,
    ...overrides,
    conditions: Object.fromEntries(conditions),
  };
  return insistOnEnd(
    await prepare(kindNamed(evidence.kind)!, options, {
      dir: origin.dir,
      progress,
      conditionOrder: pair.map(({ label }) => label),
    })(),
  );
}

/** The model as it was given or, after `history`, as the log describes it, with what the caller adds. */
function modelFor({ condition, backing }: Version, pair: Version[], override: unknown): unknown {
  const options = backing.origin!.options as { model?: unknown; conditions?: Record<string, { model?: unknown }> };
  const info = condition.model!;
  const logged = optionFor(info);
  if (isRecord(override) && !["name", "call", "command", "sdk", "doGenerate"].some((key) => override[key]))
    return { ...logged, ...override };
  if (override && pair.some((other) => other.condition.model!.name !== info.name)) {
    throw new InputError("would give both versions the same model, and they differ in theirs. Leave its name out.", [
      "model",
    ]);
  }
  const model = override ?? options.conditions?.[condition.name]?.model ?? options.model ?? logged;
  if (!model) throw new InputError(`the log cannot hold all that reaches "${info.name}". Pass it: confirm({ model }).`);
  return model;
}

/** The ids that stand for other text in one result than in another, as row numbers do after a row is inserted. */
function editedItems(backings: Backing[]): string[] {
  const fields = backings.flatMap(({ evidence }) =>
    evidence.items.flatMap(({ id, fields = {} }) => Object.entries(fields).map(([name, text]) => ({ id, name, text }))),
  );
  const alike = [...groupBy(fields, ({ id, name }) => JSON.stringify([id, name])).values()];
  // Long fields are cut short, by how much depending on the number of items.
  const start = (text: string) => text.replace(CUT_SHORT, "");
  const differ = (a: string, b: string) =>
    a !== b && !(a.endsWith(CUT_SHORT) && b.startsWith(start(a))) && !(b.endsWith(CUT_SHORT) && a.startsWith(start(b)));
  return distinct(
    alike.map(([first, ...rest]) => (rest.some(({ text }) => differ(first!.text, text)) ? first!.id : null)),
  );
}
