import { sum } from "d3-array";
import { distinct } from "../base/collections.js";
import type { ChanceStage } from "../evidence/chances.js";
import type { ConditionFacts, Criteria } from "../evidence/types.js";
import type { SharedOptions } from "../plan/options.js";
import type { Item, Way } from "../plan/types.js";
import { crossed } from "../plan/ways.js";
import { Batches } from "../sampling/batch.js";
import type { Survey } from "../sampling/reuse.js";
import type { Session } from "../sampling/session.js";
import { strayUploads } from "../sampling/uploads.js";
import type { Preview } from "./calls.js";
import { criteriaWays } from "./criteria.js";
import type { AnalysisOptions, Design, Workbench } from "./design.js";
import { answerSchema, criteriaUnder, readerOf } from "./design.js";
import { liveReading } from "./live-reading.js";
import { strayNotice } from "./notices.js";
import { planExperiment, remember } from "./plan.js";
import { previewOf, withHelpers } from "./preview.js";
import { callsAtBest, gatherChances } from "./probabilities/gather.js";
import { ByProbabilities } from "./probabilities/index.js";
import { approvePlan, type Drawn, drawPlan, type Gathered, gather, surveyPlan } from "./sampling.js";
import type { Context } from "./types.js";

/** Samples, from a model or from `answers`. */
export interface SampleSource<Settings = unknown> extends Pick<Workbench, "experiment" | "take"> {
  items: Item[];
  /** The ids that `holdout` kept back. */
  heldOut?: string[];
  conditions: Omit<ConditionFacts, "format">[];
  criteria?: Criteria<Settings>;
  ways?: Way[];
  /** Item columns to show beyond those that the prompts use. */
  shown?: string[];
  /** Whether most of the recorded answers are JSON, which is then the form that they were asked for. */
  mostlyJson?: boolean;
  /** The columns that recorded answers brought for themselves, and not for their items. */
  answerColumns?: string[];
  /** The settings that a page's answers were drawn under, if it is of this kind. */
  published?: unknown;
  /** What is odd about it, and no error. */
  notices: string[];
  preview(): Preview;
  gather(): Promise<Gathered & Partial<Pick<Drawn, "end">> & { stages?: Map<string, ChanceStage> }>;
}

/** The options that shape calls, which mean nothing for answers recorded elsewhere. */
export const ASKING_ONLY = [
  ...["model", "prompt", "system", "params", "conditions", "grid", "structured", "perturb", "runs"],
  ...["take", "fresh", "shuffle", "seedPerRep", "probabilities", "holdout"],
] as const satisfies (keyof SharedOptions)[];

export function fromModel<Settings>(
  options: SharedOptions & AnalysisOptions,
  context: Context,
  design: Design<Settings>,
  session: Session,
): SampleSource<Settings> {
  const runs = options.runs ?? design.runs;
  const { raters, against, by, cluster, keep, probabilities } = options;
  const remembered = (items: readonly Item[]) => ({
    read: remember(options.read),
    format: remember(options.format),
    ...{ raters, against, by, cluster, keep, probabilities },
    ...design.remembered?.(items),
  });
  const plan = planExperiment({ ...options, runs }, context, session, {
    ...design,
    remembered,
    schemaFor: (messages, criterion) => answerSchema(design, messages, criterion),
    ways(conditions) {
      const criteria = criteriaUnder(design, conditions);
      return crossed(design.ways?.(conditions), criteria && criteriaWays(criteria, conditions));
    },
  });
  const criteria = criteriaUnder(design, plan.run.conditions);
  const {
    quota: sampled,
    glance,
    verdictOf,
  } = liveReading(design, readerOf(design, options, { ...plan, criteria }), runs, criteria);
  const chances = probabilities
    ? new ByProbabilities(plan.cells, { of: verdictOf, sampled, runs, verdictOnly: design.needs !== undefined })
    : undefined;
  const quota = chances?.quota ?? sampled;
  const probes = chances?.probes ?? [];
  const drawable = { ...plan, cells: [...plan.cells, ...probes], queue: [...plan.queue, ...probes] };
  function surveyAll(): Survey[] {
    const all = surveyPlan(session, drawable, quota);
    return chances?.revise(all) ? surveyAll() : all;
  }
  const own = (all: Survey[]) => all.slice(0, plan.cells.length);
  let surveys = surveyAll();
  const atWorst = chances ? surveyPlan(session, drawable, chances.atWorst) : surveys;
  const surveyedAt = session.log.contents.size;
  const helperCalls = (answers: (survey: Survey) => readonly unknown[]) =>
    Math.ceil(sum(surveys, (survey) => answers(survey).length * (design.helperCalls?.(survey.cell.item.id) ?? 0)));
  if (!options.dryRun) {
    // A second model has been asked about the logged answers, unless it is new. With none to draw, it checks for itself.
    const hasAsked = plan.continuesLatest || surveys.every(({ missing }) => missing.length === 0);
    approvePlan(
      session,
      atWorst,
      quota,
      helperCalls((survey) => (hasAsked ? survey.missing : survey.samples)),
    );
  }
  const strays = options.offline
    ? []
    : strayUploads(session.log, plan.run.name, () => surveys.flatMap(({ missing }) => missing));
  const notices = [...plan.notices];
  const noteStrays = () => notices.push(...strays.map((upload) => strayNotice(session.log, upload)));
  if (options.dryRun) noteStrays();
  return {
    ...plan.run,
    items: plan.items,
    heldOut: plan.heldOut,
    criteria,
    ways: plan.ways?.length ? plan.ways : undefined,
    notices,
    preview: () =>
      withHelpers(
        { ...previewOf(session, own(atWorst)), atBest: chances && callsAtBest(session, drawable.cells, chances) },
        helperCalls(({ samples }) => samples),
      ),
    async gather() {
      // An earlier experiment of the same study may have drawn some of these samples since.
      if (session.log.contents.size !== surveyedAt) surveys = surveyAll();
      let drawn = await drawPlan(session, drawable, quota, surveys, context, glance);
      while (chances?.revise(drawn.surveys))
        drawn = await drawPlan(session, drawable, quota, surveyAll(), context, glance);
      const models = distinct(plan.cells.map(({ model }) => model));
      for (const upload of strays)
        await session.logging(() => new Batches(session, plan.run.name).salvage(upload, models));
      noteStrays();
      const gathered = chances
        ? gatherChances(session, own(drawn.surveys), drawn.surveys.slice(plan.cells.length), chances)
        : gather(session, drawn.surveys);
      return { ...gathered, end: drawn.end };
    },
  };
}
