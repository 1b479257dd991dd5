import { isRecord, only } from "../base/collections.js";
import { InputError } from "../base/errors.js";
import { hash } from "../base/hash.js";
import { LIMITS } from "../base/limits.js";
import { criteriaAsWritten } from "../collect/criteria.js";
import type { ProgressDisplay } from "../collect/progress.js";
import { gridConditions } from "../plan/grid.js";
import { optionFor } from "../plan/model.js";
import type { SharedOptions } from "../plan/options.js";
import { calling } from "../plan/options.js";
import { kindNamed } from "../run/kinds.js";
import { backingOf, evidenceOf } from "../run/result.js";
import { checkedOptions, insistOnEnd, prepare } from "../run/run.js";
import { openAccount } from "../sampling/budget.js";
import { onCriteria, sharedCriteria } from "./combine.js";
import type { Lineage, NumberedResult, Version } from "./lineage.js";

// The runs behind `confirm`: two versions on a take of their own.

type Finalists = [rival: Version, chosen: Version];

/** Options that the two versions bring for themselves, or that belonged to the run that chose them. */
const NOT_CARRIED_OVER = new Set(
  "model prompt system rubric params structured grid perturb fresh expect offline signal holdout".split(" "),
);

/** Draws both versions again. `entries` are all the results that the choice was made among. */
export async function drawAfresh(
  pair: Finalists,
  entries: readonly NumberedResult[],
  overrides: Record<string, unknown>,
  progress?: () => ProgressDisplay,
): Promise<Lineage & { unseen?: true }> {
  const { origin, logged, evidence } = pair[1].backing;
  if (!origin || pair.some(({ condition }) => !condition.messages))
    throw new InputError("answers recorded elsewhere cannot be drawn again.");
  const unseen = overrides.items || overrides.only ? undefined : unseenItems(pair[1], entries);
  const { seedPerRep } = pair[1].condition;
  const { budget, ...options }: Record<string, unknown> = {
    ...Object.fromEntries(Object.entries(origin.options).filter(([key]) => !NOT_CARRIED_OVER.has(key))),
    name: `${logged?.experiment === undefined || logged.experiment.includes(":") ? evidence.name : logged.experiment} confirmed`,
    take: takeFor(pair),
    // The same seeds would give the same answers, luck included.
    seedPerRep: seedPerRep === undefined ? undefined : seedPerRep + LIMITS.samples,
    ...(unseen || overrides.items ? { only: unseen } : {}),
    ...overrides,
  };
  const account = openAccount("The budget", checkedOptions(calling, { budget }).budget);

  // An experiment has one set of criteria and rubrics, so versions that differ in those are two experiments.
  const [before, after] = pair.map(({ asked }) => hash(asked ?? null));
  const runs = (before === after ? [pair] : pair.map((version) => [version])).map((some) => {
    const conditions = some.map((version) => {
      const { messages, rubric, params } = version.condition;
      return [version.name, { model: modelFor(version, pair, overrides.model), prompt: messages, rubric, params }];
    });
    const own = { ...options, ...criteriaOption(some[0]!), conditions: Object.fromEntries(conditions) };
    const context = { dir: origin.dir, progress, account, conditionOrder: some.map(({ name }) => name) };
    return { some, run: prepare(kindNamed(evidence.kind)!, own, context) };
  });

  const versions: Version[] = [];
  for (const { some, run } of runs) {
    const result = insistOnEnd(await run());
    const shared = sharedCriteria([evidence]);
    const drawn = onCriteria(evidenceOf(result), shared, evidence);
    const backing = { ...backingOf(result), evidence: drawn };
    for (const [i, version] of some.entries()) {
      const condition = { ...drawn.conditions[i]!, ...only(version.condition, "rubrics", "together") };
      const samples = drawn.samples.filter((sample) => sample.condition === version.name);
      versions.push({ ...version, backing, condition, samples });
    }
  }
  return {
    versions,
    steps: [{ baseline: pair[0].name, version: pair[1].name }],
    rivals: new Map(versions.map((version) => [version, versions[0]!])),
    otherModel: [],
    unseen: unseen && true,
  };
}

/** The same for the same two versions. Logs hold it, so any change here gives a second chance, and costs the calls again. */
function takeFor(pair: Finalists): string {
  const asked = pair.map(({ condition: { model, messages, rubric, params, rubrics = [] } }) =>
    hash([model!.name, model!.endpoint, messages, rubric, params, ...rubrics]),
  );
  return `confirm-${hash(asked).slice(0, 8)}`;
}

/** The held-out items, less any that an earlier version was asked about. */
function unseenItems({ backing }: Version, entries: readonly NumberedResult[]): string[] | undefined {
  const { heldOut } = backing.evidence;
  if (!heldOut) return undefined;
  const seen = new Set(entries.flatMap(({ backing }) => backing.evidence.samples.map(({ item }) => item)));
  const unseen = heldOut.filter((id) => !seen.has(id));
  if (unseen.length === 0)
    throw new InputError(
      "a version without `holdout` was asked about every held-out item. Leave that version out of the comparison, or give new items: confirm({ items }).",
    );
  return unseen;
}

/** The criteria with the rubrics that the version was given, whatever their files say by now. */
function criteriaOption({ asked, backing: { origin } }: Version) {
  if (asked?.each.some(({ rubric }) => rubric)) return { criteria: criteriaAsWritten(asked.each) };
  return asked && only(origin!.options, "criteria", "labels");
}

/** The model as it was given or, after `history`, as the log describes it, with what the caller adds. */
function modelFor({ condition, backing }: Version, pair: Finalists, override: unknown): unknown {
  const { model: shared, conditions, grid } = backing.origin!.options as SharedOptions;
  const info = condition.model!;
  const logged = optionFor(info);
  if (isRecord(override) && !["name", "call", "command", "sdk", "doGenerate"].some((key) => override[key]))
    return { ...logged, ...override };
  if (override && pair.some((other) => other.condition.model!.name !== info.name)) {
    throw new InputError("would give both versions the same model, and they differ in theirs. Leave its name out.", [
      "model",
    ]);
  }
  const own = (grid ? Object.fromEntries(gridConditions(grid)) : conditions)?.[condition.name]?.model;
  const model = override ?? own ?? shared ?? logged;
  if (!model) throw new InputError(`the log cannot hold all that reaches "${info.name}". Pass it: confirm({ model }).`);
  return model;
}
