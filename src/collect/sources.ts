import { sum } from "d3-array";
import { atOption, InputError } from "../base/errors.js";
import type { ConditionFacts } from "../evidence/types.js";
import { limitIds, loadItems } from "../plan/items.js";
import type { SharedOptions, sharedOptions } from "../plan/options.js";
import { loadRubric } from "../plan/rubric.js";
import type { Item } from "../plan/types.js";
import type { Session } from "../sampling/session.js";
import type { Preview } from "./calls.js";
import { topUpNotices } from "./notices.js";
import { planExperiment, remember } from "./plan.js";
import type { Design, Tools } from "./prepare.js";
import { noCalls, previewOf, withHelpers } from "./preview.js";
import { loadAnswers } from "./recorded/index.js";
import { approvePlan, type Drawn, drawPlan, type Gathered, gather, surveyPlan } from "./sampling.js";
import type { Context } from "./types.js";

/** Samples, from a model or from `answers`. */
export interface Source extends Pick<Tools, "experiment" | "take"> {
  items: Item[];
  conditions: Omit<ConditionFacts, "format">[];
  /** The settings that a page's answers were drawn under, if it is of this kind. */
  published?: unknown;
  /** What is odd about it, and no error. */
  notices: string[];
  preview(): Preview;
  gather(): Promise<Gathered & Partial<Pick<Drawn, "end">>>;
}

/** The options that shape calls, which mean nothing for answers recorded elsewhere. */
export const ASKING_ONLY = [
  ...["model", "prompt", "system", "params", "conditions", "structured", "perturb", "runs"],
  ...["take", "fresh", "shuffle", "seedPerRep"],
] as const satisfies (keyof typeof sharedOptions.shape)[];

export function fromModel<Settings>(
  options: SharedOptions,
  context: Context,
  design: Design<Settings>,
  session: Session,
): Source {
  const runs = options.runs ?? design.runs;
  const remembered = (items: readonly Item[]) => ({
    read: remember(options.read),
    format: remember(options.format),
    ...design.remembered?.(items),
  });
  const plan = planExperiment({ ...options, runs }, context, session.log, { ...design, remembered });
  const quota = design.quota?.(runs) ?? ((soFar) => runs - soFar.length);
  let surveys = surveyPlan(session, plan, quota);
  const surveyedAt = session.log.contents.size;
  if (!options.dryRun) approvePlan(session, surveys);
  return {
    ...plan.run,
    items: plan.items,
    notices: [...plan.notices, ...(options.offline ? [] : topUpNotices(surveys))],
    preview: () =>
      withHelpers(
        previewOf(session, surveys),
        sum(surveys, ({ cell, samples }) => samples.length * (design.helperCalls?.(cell.item.id) ?? 0)),
      ),
    async gather() {
      // An earlier experiment of the same study may have drawn some of these samples since.
      if (session.log.contents.size !== surveyedAt) surveys = surveyPlan(session, plan, quota);
      const drawn = await drawPlan(session, plan, quota, surveys, context, design.glance);
      return { ...gather(session, drawn.surveys), end: drawn.end };
    },
  };
}

export function fromAnswers<Settings>(
  options: SharedOptions,
  { dir }: Context,
  { kind, scale, columns = [], helperCalls }: Design<Settings>,
): Source {
  const stray = ASKING_ONLY.find((key) => options[key] !== undefined);
  if (stray)
    throw new InputError("has no effect on `answers`, which are recorded already. Remove one of the two.", [stray]);
  const recorded = atOption(["answers"], () => loadAnswers(options.answers!, dir, { kind, name: options.name }));
  const rubric = atOption(["rubric"], () => loadRubric(options.rubric, dir, scale));
  if (rubric && !scale) throw new InputError("has no effect on these answers. Remove it.", ["rubric"]);

  const described = new Map(
    atOption(["items"], () => (options.items ? loadItems(options.items, dir, columns) : [])).map((item) => [
      item.id,
      item,
    ]),
  );
  const unknown = options.items && recorded.items.find(({ id }) => !described.has(id));
  if (unknown) throw new InputError(`lack the id "${unknown.id}", which the answers name.`, ["items"]);

  const kept = new Set(
    limitIds(
      recorded.items.map(({ id }) => id),
      options.limit,
    ),
  );
  const samples = options.limit ? recorded.samples.filter(({ item }) => kept.has(item)) : recorded.samples;
  return {
    experiment: options.name ?? kind,
    take: "first",
    items: recorded.items
      .filter(({ id }) => kept.has(id))
      .map(({ id, gold, fields }) => ({
        id,
        gold: described.get(id)?.gold ?? gold,
        fields: described.get(id)?.fields ?? fields,
      })),
    conditions: recorded.conditions.map((name) => ({ name, rubric })),
    published: recorded.settings,
    notices: [],
    preview: () =>
      withHelpers(
        noCalls(samples.length),
        sum(samples, ({ item }) => helperCalls?.(item)),
      ),
    gather: async () => ({ samples, missing: 0, calls: { new: 0, reused: samples.length, failed: 0 } }),
  };
}
