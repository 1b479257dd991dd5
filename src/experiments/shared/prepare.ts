import type { Format } from "../../answers/format.js";
import { atOption, InputError } from "../../base/errors.js";
import { count } from "../../base/text.js";
import { scrubber } from "../../models/secrets.js";
import { itemFields } from "../../plan/cells.js";
import { limitIds, loadItems } from "../../plan/items.js";
import type { SharedOptions, sharedOptions } from "../../plan/options.js";
import { loadRubric } from "../../plan/rubric.js";
import { render } from "../../plan/template.js";
import type { Item, Model } from "../../plan/types.js";
import type { Quota } from "../../sampling/reuse.js";
import { Session } from "../../sampling/session.js";
import type { ConditionFacts, Evidence, ItemFacts } from "../evidence.js";
import type { Collected, Context, Prepared } from "../kind.js";
import type { Calls, Preview } from "../result-types.js";
import { type Blueprint, logOf, planExperiment, remember } from "./plan.js";
import { noCalls, previewOf } from "./preview.js";
import { type Reader, sampleReader, toFormat } from "./reading.js";
import { loadAnswers } from "./recorded.js";
import { publicModel, withoutPaths } from "./samples.js";
import { approvePlan, drawPlan, type Gathered, gather, logNotices, surveyPlan } from "./sampling.js";
import type { Glance } from "./watch.js";

/** What a kind that repeats a question has to say for itself. The rest is the same for all of them. */
export interface Design<Settings> extends Blueprint {
  runs: number;
  format: Format;
  /** A new reader on each call, since one may remember spellings. */
  reader(): Reader;
  settings(items: readonly Item[]): Settings;
  glance?: Glance;
  /** Replaces "`runs` samples for every cell". */
  quota?(runs: number): Quota;
  /** Adds what takes further calls or the user's own code: a judge, checks, embeddings. */
  enrich?(evidence: Evidence<Settings>, tools: Tools): Promise<void>;
  /** Whether `enrich` uses the log. */
  logs?: boolean;
  /** The models that `enrich` calls, which a budget in dollars must be able to price. */
  helpers?: Model[];
}

export interface Tools {
  session: Session;
  items: Map<string, Item>;
  /** The experiment's key in the log, and its take. */
  experiment: string;
  take: string;
  /** Adds a second model's samples to the experiment's counts. */
  count(calls: Calls): void;
}

/** Samples, from a model or from `answers`. */
interface Source extends Pick<Tools, "experiment" | "take"> {
  items: Item[];
  conditions: Omit<ConditionFacts, "format">[];
  preview(): Preview;
  gather(): Promise<Gathered>;
}

/** The options that shape calls, which mean nothing for answers recorded elsewhere. */
export const ASKING_ONLY = [
  ...["model", "prompt", "system", "params", "conditions", "structured", "perturb", "runs"],
  ...["take", "fresh", "shuffle", "seedPerRep"],
] as const satisfies (keyof typeof sharedOptions.shape)[];

/** Characters of item text that a page carries for one experiment. */
const ITEM_TEXT = 300_000;
export const CUT_SHORT = "… (cut short)";

export function prepareExperiment<Settings>(
  options: SharedOptions,
  context: Context,
  design: Design<Settings>,
): Prepared<Settings> {
  const usesLog = options.answers === undefined || design.logs;
  const session = new Session(logOf(usesLog ? options : { log: false }, context.dir), options);
  if (!options.offline) session.budget.approve(0, design.helpers ?? []);
  const source =
    options.answers === undefined
      ? fromModel(options, context, design, session)
      : fromAnswers(options, context, design);

  const formatOf = ({ params }: Source["conditions"][number]): Format =>
    options.format
      ? toFormat(options.format)
      : /json/.test(JSON.stringify(params?.response_format ?? ""))
        ? "json"
        : design.format;
  const outline: Evidence<Settings> = {
    kind: design.kind,
    name: options.name ?? design.kind,
    notes: options.notes,
    settings: design.settings(source.items),
    conditions: source.conditions.map((condition) => ({
      ...condition,
      model: condition.model && publicModel(condition.model),
      format: formatOf(condition),
    })),
    items: itemFacts(source),
    samples: [],
    missing: 0,
    ownReader: options.read === undefined ? undefined : true,
    shuffle: options.shuffle,
    expect: options.expect,
  };

  async function collect(): Promise<Collected<Settings>> {
    const { samples, missing, ...counts } = await source.gather();
    const problems: string[] = [];
    const read = sampleReader(outline, design.reader(), problems);
    for (const sample of samples) Object.assign(sample, read(sample));

    const evidence = { ...outline, samples, missing };
    const { experiment, take } = source;
    const tools: Tools = {
      session,
      experiment,
      take,
      items: new Map(source.items.map((item) => [item.id, item])),
      count(calls) {
        for (const key of ["new", "reused", "failed"] as const) counts.calls[key] += calls[key];
      },
    };
    await design.enrich?.(evidence, tools).catch((error) => session.haltOnLogError(error));
    session.log.traceUse();
    const notices = logNotices(session);
    if (problems.length > 0) {
      notices.push(
        `\`read\` threw on ${count(problems.length, "distinct answer")}, now counted as unparsed: ${withoutPaths(problems[0]!)}`,
      );
    }
    const logged =
      options.answers === undefined ? { log: session.log.file ?? (false as const), experiment } : undefined;
    return { evidence, ...counts, notices, stop: session.stop, logged };
  }
  return { outline, preview: source.preview, collect: () => session.guard(collect) };
}

function fromModel<Settings>(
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
    preview: () => previewOf(session, surveys),
    async gather() {
      // An earlier experiment of the same study may have drawn some of these samples since.
      if (session.log.contents.size !== surveyedAt) surveys = surveyPlan(session, plan, quota);
      return gather(session, await drawPlan(session, plan, quota, surveys, context, design.glance));
    },
  };
}

function fromAnswers<Settings>(
  options: SharedOptions,
  { dir }: Context,
  { kind, scale, columns = [] }: Design<Settings>,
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
    preview: () => noCalls(samples.length),
    gather: async () => ({ samples, missing: 0, calls: { new: 0, reused: samples.length, failed: 0 } }),
  };
}

function itemFacts({ items, conditions }: Source): ItemFacts[] {
  const fields = itemFields(conditions.map(({ messages = [] }) => ({ messages })));
  const room = Math.max(40, Math.floor(ITEM_TEXT / (items.length * fields.length)));
  const text = (item: Item, field: string) => {
    const whole = render("{{field}}", () => item.fields.get(field));
    return whole.length > room ? whole.slice(0, room) + CUT_SHORT : whole;
  };
  return scrubber()(
    items.map((item) => ({
      id: item.id,
      gold: item.gold ?? undefined,
      fields: fields.length > 0 ? Object.fromEntries(fields.map((field) => [field, text(item, field)])) : undefined,
    })),
  );
}
