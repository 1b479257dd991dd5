import { sum } from "d3-array";
import type { ConditionFacts, Criteria } from "../evidence/types.js";
import type { SharedOptions, sharedOptions } from "../plan/options.js";
import type { Item, Way } from "../plan/types.js";
import { crossed } from "../plan/ways.js";
import type { Session } from "../sampling/session.js";
import type { Preview } from "./calls.js";
import { criteriaWays } from "./criteria.js";
import type { AnalysisOptions, Design, Tools } from "./design.js";
import { answerSchema, criteriaUnder, readerOf } from "./design.js";
import { liveReading } from "./live-reading.js";
import { topUpNotices } from "./notices.js";
import { planExperiment, remember } from "./plan.js";
import { previewOf, withHelpers } from "./preview.js";
import { approvePlan, type Drawn, drawPlan, type Gathered, gather, surveyPlan } from "./sampling.js";
import type { Context } from "./types.js";

/** Samples, from a model or from `answers`. */
export interface Source<Settings = unknown> extends Pick<Tools, "experiment" | "take"> {
  items: Item[];
  conditions: Omit<ConditionFacts, "format">[];
  criteria?: Criteria<Settings>;
  ways?: Way[];
  /** The columns that recorded answers brought for themselves, and not for their items. */
  answerColumns?: string[];
  /** The settings that a page's answers were drawn under, if it is of this kind. */
  published?: unknown;
  /** What is odd about it, and no error. */
  notices: string[];
  preview(): Preview;
  gather(): Promise<Gathered & Partial<Pick<Drawn, "end">>>;
}

/** The options that shape calls, which mean nothing for answers recorded elsewhere. */
export const ASKING_ONLY = [
  ...["model", "prompt", "system", "params", "conditions", "grid", "structured", "perturb", "runs"],
  ...["take", "fresh", "shuffle", "seedPerRep"],
] as const satisfies (keyof typeof sharedOptions.shape)[];

export function fromModel<Settings>(
  options: SharedOptions & AnalysisOptions,
  context: Context,
  design: Design<Settings>,
  session: Session,
): Source<Settings> {
  const runs = options.runs ?? design.runs;
  const { raters, against, by, cluster, keep } = options;
  const remembered = (items: readonly Item[]) => ({
    read: remember(options.read),
    format: remember(options.format),
    ...{ raters, against, by, cluster, keep },
    ...design.remembered?.(items),
  });
  const plan = planExperiment({ ...options, runs }, context, session.log, {
    ...design,
    remembered,
    schemaFor: (messages) => answerSchema(design, messages),
    ways(conditions) {
      const criteria = criteriaUnder(design, conditions);
      return crossed(design.ways?.(conditions), criteria && criteriaWays(criteria, conditions));
    },
  });
  const criteria = criteriaUnder(design, plan.run.conditions);
  const { quota, glance } = liveReading(
    design,
    readerOf(design, options, { criteria, items: plan.items }),
    runs,
    criteria,
  );
  let surveys = surveyPlan(session, plan, quota);
  const surveyedAt = session.log.contents.size;
  if (!options.dryRun) approvePlan(session, surveys);
  return {
    ...plan.run,
    items: plan.items,
    criteria,
    ways: plan.ways?.length ? plan.ways : undefined,
    notices: [...plan.notices, ...(options.offline ? [] : topUpNotices(surveys))],
    preview: () =>
      withHelpers(
        previewOf(session, surveys),
        sum(surveys, ({ cell, samples }) => samples.length * (design.helperCalls?.(cell.item.id) ?? 0)),
      ),
    async gather() {
      // An earlier experiment of the same study may have drawn some of these samples since.
      if (session.log.contents.size !== surveyedAt) surveys = surveyPlan(session, plan, quota);
      const drawn = await drawPlan(session, plan, quota, surveys, context, glance);
      return { ...gather(session, drawn.surveys), end: drawn.end };
    },
  };
}
