import { basename, dirname, extname, resolve } from "node:path";
import { countIf, firstDuplicate, isRecord } from "../base/collections.js";
import { InputError } from "../base/errors.js";
import { unnamedKey } from "../collect/plan.js";
import type { ProgressDisplay } from "../collect/progress.js";
import { ASKING_ONLY } from "../collect/sources.js";
import { validate } from "../plan/validate.js";
import { readYaml } from "../plan/yaml.js";
import { kindNamed } from "../run/kinds.js";
import { backingOf } from "../run/result.js";
import type { AnyResult } from "../run/result-types.js";
import { prepare } from "../run/run.js";
import { openAccount } from "../sampling/budget.js";
import { studySchema } from "./schema.js";

/** What the command line may lay over a study. */
export interface StudyOverrides {
  /** Replaces the study's model whole, so that its key and pin do not follow. */
  model?: string;
  baseUrl?: string;
  apiKeyEnv?: string;
  log?: string;
  take?: string;
  fresh?: boolean;
  offline?: boolean;
  dryRun?: boolean;
  /** For the experiments that take them. */
  runs?: number;
  limit?: number;
}

export interface StudyResult {
  title: string;
  notes?: string;
  /** In the study's order. They end early if an experiment was stopped for a reason that would stop the next. */
  results: AnyResult[];
}

export interface StudyHooks {
  progress?: () => ProgressDisplay;
  onResult?(result: AnyResult): void;
}

type Options = Record<string, unknown>;

/** Checks and plans every experiment, and only then runs them, in order. */
export async function runStudy(
  file: string,
  overrides: StudyOverrides = {},
  { progress, onResult }: StudyHooks = {},
): Promise<StudyResult> {
  const { data, keysAt, locate } = readYaml(file);
  const located = <T>(work: () => T, ...bases: (string | number)[][]): T => {
    try {
      return work();
    } catch (error) {
      throw locate(error, ...bases);
    }
  };
  const {
    title = basename(file, extname(file)),
    notes,
    experiments,
    budget,
    $schema: _,
    ...defaults
  } = located(() => validate(studySchema, data));

  // From the study as written, so that `report` finds what was run with `--model`.
  const keys: string[] = [];
  function identify(kind: string, options: Options, i: number) {
    const key = unnamedKey(kind, options);
    const twins = countIf(keys, (other) => other === key);
    keys.push(key);
    const name = countIf(experiments, (other) => other.kind === kind) > 1 ? `${kind}-${i + 1}` : kind;
    return { name, key: twins > 0 ? `${key}#${twins + 1}` : key };
  }

  const account = openAccount("The study's budget", budget);
  const used = new Set<string>();
  const runs = experiments.map(({ kind: kindName, ...own }, i) => {
    const kind = kindNamed(kindName)!;
    const takes = (key: string) =>
      key in kind.options.shape && !(own.answers && (ASKING_ONLY as readonly string[]).includes(key));
    const inherited = Object.fromEntries(Object.entries(defaults).filter(([key]) => takes(key)));
    for (const key of Object.keys(inherited)) used.add(key);

    const options: Options = { ...inherited, ...own };
    if (isRecord(inherited.params) && isRecord(own.params)) options.params = { ...inherited.params, ...own.params };
    // Null takes a default away.
    for (const key of [...Object.keys(inherited), "budget"]) if (own[key] === null) delete options[key];
    for (const key of ["runs", "limit"] as const)
      if (overrides[key] !== undefined && takes(key)) options[key] = overrides[key];
    const context = {
      dir: dirname(resolve(file)),
      unnamed: options.name === undefined ? identify(kindName, options, i) : undefined,
      conditionOrder: options.conditions
        ? (keysAt(["experiments", i, "conditions"]) ?? keysAt(["conditions"]))
        : undefined,
      progress,
      account,
    };
    return located(() => prepare(kind, overridden(options, overrides), context), ["experiments", i], []);
  });

  located(() => {
    const twice = firstDuplicate(experiments.flatMap(({ name }) => name ?? []));
    if (twice)
      throw new InputError(`two experiments are named "${twice}". Give each its own name.`, [
        "experiments",
        experiments.findLastIndex(({ name }) => name === twice),
        "name",
      ]);
    const idle = Object.keys(defaults).find(
      (key) => !used.has(key) && !(ASKING_ONLY as readonly string[]).includes(key),
    );
    if (idle) throw new InputError("applies to none of the experiments. Remove it.", [idle]);
  });

  const results: AnyResult[] = [];
  for (const run of runs) {
    const result = await run();
    results.push(result);
    onResult?.(result);
    const reason = backingOf(result).stop?.reason;
    if (reason === "interrupt" || reason === "fault") break;
  }
  return { title, notes, results };
}

function overridden(
  options: Options,
  { model, baseUrl, apiKeyEnv, log, take, fresh, offline, dryRun }: StudyOverrides,
): Options {
  const changed: Options = {
    ...options,
    ...(log && { log: resolve(log) }),
    ...(offline && { offline, fresh: undefined }),
    ...(dryRun && { dryRun }),
  };
  if (options.answers) return changed;
  if (take !== undefined || fresh) Object.assign(changed, { take, fresh });
  const own = isRecord(options.model) ? options.model : { name: options.model };
  if (model || baseUrl) changed.model = { name: model ?? own.name, baseURL: baseUrl, apiKeyEnv };
  else if (apiKeyEnv) changed.model = { ...own, apiKeyEnv };
  return changed;
}
