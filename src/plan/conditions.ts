import { firstDuplicate, isPresent } from "../base/collections.js";
import { atOption, InputError, type OptionPath } from "../base/errors.js";
import { hash } from "../base/hash.js";
import { can, checkParams } from "./abilities.js";
import { isLocal } from "./address.js";
import type { GridCondition } from "./grid.js";
import { gridConditions } from "./grid.js";
import { resolveModel } from "./model.js";
import type { Model, ModelInfo } from "./model-types.js";
import type { Asking, SharedOptions } from "./options.js";
import { perturbed } from "./perturb.js";
import { fromFile, toMessages } from "./prompt.js";
import { loadRubric } from "./rubric.js";
import { fieldsOf } from "./template.js";
import type { Condition, Definition, Message, Params } from "./types.js";
import { checkNesting } from "./validate.js";

export interface PlannedCondition {
  condition: Condition;
  model: Model;
  /** Where each of its options was written. */
  pathOf(key: keyof Asking): OptionPath;
}

/** What the conditions depend on beyond their options. */
export interface Surroundings {
  dir: string;
  promptIsText?: boolean;
  take: string;
  /** The names of the conditions, where the option cannot hold their order. */
  order?: readonly string[];
  /** This experiment's earlier runs, latest first. */
  history: readonly Definition[];
  scale?: readonly [number, number];
  labels?: readonly string[];
  /** What `structured: true` asks the server to enforce. */
  schemaFor?(messages: Message[], criterion?: string): Record<string, unknown> | undefined;
}

export const DEFAULT_CONDITION = "default";

const RESERVED_PARAMS: Record<string, string> = {
  n: "servers refuse, ignore or correlate it. Use `runs`",
  stream: "the library decides when to stream",
  model: "use the `model` option",
  messages: "use the `prompt` option",
};

/** Each condition with the experiment's options filled in, the baseline first. */
export function planConditions(options: SharedOptions, setting: Surroundings): PlannedCondition[] {
  const { grid, conditions } = options;
  if (grid && conditions) throw new InputError("makes the conditions. Remove it or `conditions`.", ["grid"]);
  const entries: [string, GridCondition | null][] = grid
    ? atOption(["grid"], () => gridConditions(grid))
    : Object.entries(conditions ?? { [DEFAULT_CONDITION]: {} });
  const place = (name: string) => setting.order?.indexOf(name) ?? 0;
  entries.sort(([a], [b]) => place(a) - place(b));
  if (entries.length === 0) throw new InputError("is empty. Name a condition, or leave it out.", ["conditions"]);
  const planned = entries.map(([name, own]) => planCondition(name, own ?? {}, options, setting));

  if (
    options.rubric &&
    entries.every(([, own]) => own?.rubric === undefined) &&
    planned.every((p) => !p.condition.rubric)
  ) {
    throw new InputError(NO_RUBRIC_SLOT, ["rubric"]);
  }
  const past = planned.find(
    ({ condition }) => condition.ownTake === "past" && condition.take === setting.take,
  )?.condition;
  const later = past && planned.find(({ condition }) => !condition.ownTake)?.condition;
  if (past && later) {
    throw new InputError(
      `would continue the take "${past.take}" that it is compared with. Give it a take, or set \`fresh\`.`,
      ["conditions", later.name],
    );
  }
  if (options.perturb) {
    const baseline = planned[0]!;
    for (const condition of perturbed(baseline.condition, options.perturb, setting.labels))
      planned.push({ ...baseline, condition: { ...condition, label: undefined, factors: undefined } });
  }
  const twice = firstDuplicate(planned.map(({ condition }) => condition.name));
  if (twice) throw new InputError(`there would be two conditions named "${twice}".`, [grid ? "grid" : "perturb"]);
  return planned;
}

const NO_RUBRIC_SLOT = "would never reach the model. Put {{rubric}} in the prompt.";

function planCondition(
  name: string,
  own: GridCondition,
  options: SharedOptions,
  setting: Surroundings,
): PlannedCondition {
  const pathOf = (key: keyof Asking) =>
    own[key] === undefined ? [key] : own.factors ? ["grid", key] : ["conditions", name, key];
  const option = <K extends keyof Asking>(key: K) => (own[key] === undefined ? options[key] : own[key]) as Asking[K];
  const past = own.take === options.take ? undefined : recordedUnder(own.take, name, setting.history);

  const recorded = (options.offline ? setting.history : [])
    .flatMap(({ conditions }) => conditions.toSorted((a, b) => Number(b.name === name) - Number(a.name === name)))
    .map(({ model }) => model);
  const model: Model =
    past && !own.model
      ? { info: past.model }
      : atOption(pathOf("model"), () => resolveModel(option("model"), setting.dir, recorded));

  const template = <K extends "prompt" | "system">(key: K) =>
    atOption(pathOf(key), () =>
      key === "prompt" && setting.promptIsText ? option(key) : fromFile(option(key), setting.dir),
    );
  const messages =
    past && !own.prompt && !own.system ? past.messages : toMessages(template("prompt"), template("system"));
  const hasSlot = fieldsOf(...messages.map(({ content }) => content)).includes("rubric");
  if (own.rubric && !hasSlot) throw new InputError(NO_RUBRIC_SLOT, pathOf("rubric"));
  const rubric =
    past && own.rubric === undefined
      ? past.rubric
      : atOption(pathOf("rubric"), () => loadRubric(hasSlot ? option("rubric") : null, setting.dir, setting.scale));

  const params = atOption(pathOf("params"), () => mergeParams(past?.params ?? options.params, own.params));
  if (option("structured"))
    params.response_format = atOption(pathOf("structured"), () => enforce(setting.schemaFor?.(messages)));
  if (options.probabilities && !past && can(model, "probabilities"))
    Object.assign(params, { ...askingForChances(model.info), ...params });
  const seedPerRep = past ? past.seedPerRep : options.seedPerRep;
  if (seedPerRep !== undefined && "seed" in params)
    throw new InputError("would replace params.seed. Keep one.", ["seedPerRep"]);
  atOption(pathOf("params"), () =>
    checkParams(model, seedPerRep === undefined ? params : { ...params, seed: seedPerRep }),
  );

  const ownTake = own.take === undefined ? undefined : past ? "past" : "open";
  const take = own.take ?? setting.take;
  const condition = {
    name,
    label: own.label,
    factors: own.factors,
    model: model.info,
    messages,
    rubric,
    params,
    take,
    concurrency: own.concurrency,
    seedPerRep,
    ownTake,
  } as const;
  return { condition, model, pathOf };
}

/** How the experiment was asked when `take` was its own take. An earlier occasion stands as it was recorded. */
function recordedUnder(take: string | undefined, name: string, history: readonly Definition[]): Condition | undefined {
  const conditions = history.flatMap((run) => run.conditions.filter((c) => c.take === take && !c.ownTake));
  return conditions.find((condition) => condition.name === name) ?? conditions[0];
}

/** `own` laid over `inherited`, where null removes a field. */
export function mergeParams(inherited: Params = {}, own: Params = {}): Params {
  const merged = Object.entries({ ...inherited, ...own }).filter(
    // The library adds `stream_options` itself, so a null must reach it.
    ([key, value]) => isPresent(value) || (value === null && key === "stream_options"),
  );
  for (const [key, value] of merged) {
    if (Object.hasOwn(RESERVED_PARAMS, key)) throw new InputError(`cannot be set: ${RESERVED_PARAMS[key]}.`, [key]);
    checkNesting(value, key);
  }
  return Object.fromEntries(merged);
}

function enforce(schema: Record<string, unknown> | undefined) {
  if (!schema) throw new InputError("has no schema to enforce in this experiment. Remove it.");
  return { type: "json_schema", json_schema: { name: "answer", strict: true, schema } };
}

/** A condition's request fields when one criterion is asked. `structured` then allows that one's answers alone. */
export function paramsFor(
  { params, messages }: Condition,
  criterion: string | undefined,
  schemaFor: Surroundings["schemaFor"],
): Params {
  const ofAny = criterion && params.response_format ? schemaFor?.(messages) : undefined;
  return ofAny && hash(params.response_format) === hash(enforce(ofAny))
    ? { ...params, response_format: enforce(schemaFor!(messages, criterion)) }
    : params;
}

export function tokenCap({ params }: Pick<Condition, "params">): number | undefined {
  const cap = params.max_completion_tokens ?? params.max_tokens;
  return typeof cap === "number" ? cap : undefined;
}

/** The request fields for token probabilities. Only llama.cpp gives them after its own cut-offs, and only if asked. */
function askingForChances({ endpoint, server = "" }: ModelInfo): Params {
  const mayBeLlamaCpp = server ? /llama[.\s_-]?(cpp|server)/i.test(server) : isLocal(endpoint);
  return { logprobs: true, top_logprobs: 20, ...(mayBeLlamaCpp && { post_sampling_probs: true }) };
}
