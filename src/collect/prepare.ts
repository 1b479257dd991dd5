import type { Format } from "../answers/format.js";
import { count } from "../base/text.js";
import type { Evidence, ItemFacts } from "../evidence/types.js";
import { scrubber } from "../models/secrets.js";
import type { Model } from "../plan/model-types.js";
import type { SharedOptions } from "../plan/options.js";
import { itemFields } from "../plan/prompt.js";
import { render } from "../plan/template.js";
import type { Item } from "../plan/types.js";
import type { Quota } from "../sampling/reuse.js";
import { Session } from "../sampling/session.js";
import type { Calls } from "./calls.js";
import { type Blueprint, logOf, nameOf } from "./plan.js";
import { type Reader, sampleReader, toFormat } from "./reading.js";
import { publicModel, withoutPaths } from "./samples.js";
import { logNotices } from "./sampling.js";
import { fromAnswers, fromModel, type Source } from "./sources.js";
import type { Collected, Context, Prepared } from "./types.js";
import type { Glance } from "./watch.js";

/** What a kind that repeats a question has to say for itself. The rest is the same for all of them. */
export interface Design<Settings> extends Blueprint {
  runs: number;
  format: Format;
  /** A new reader on each call, since one may remember spellings. */
  reader(): Reader;
  /** `published` are those of the page that `answers` names. */
  settings(items: readonly Item[], published?: Settings): Settings;
  glance?: Glance;
  /** Replaces "`runs` samples for every cell". */
  quota?(runs: number): Quota;
  /** Adds what takes further calls or the user's own code: a judge, checks, embeddings. */
  enrich?(evidence: Evidence<Settings>, tools: Tools): Promise<void>;
  /** Whether `enrich` uses the log. */
  logs?: boolean;
  /** The models that `enrich` calls, which a budget in dollars must be able to price. */
  helpers?: Model[];
  /** The most calls that they get for one answer to this item. */
  helperCalls?(item: string): number;
}

export interface Tools {
  session: Session;
  items: Map<string, Item>;
  /** The experiment's key in the log, and its take. */
  experiment: string;
  take: string;
  /** Adds a second model's samples to the experiment's counts. `open` if some are still to be drawn. */
  count(calls: Calls, open: boolean): void;
}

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
    name: nameOf(design.kind, options, context),
    notes: options.notes,
    settings: design.settings(source.items, source.published as Settings | undefined),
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
    const { samples, missing, end, ...counts } = await source.gather();
    const problems: string[] = [];
    const read = sampleReader(outline, design.reader(), problems);
    for (const sample of samples) Object.assign(sample, read(sample));

    const evidence = { ...outline, samples, missing };
    const { experiment, take } = source;
    let helperFailed = false;
    const tools: Tools = {
      session,
      experiment,
      take,
      items: new Map(source.items.map((item) => [item.id, item])),
      count(calls, open) {
        helperFailed ||= open;
        for (const key of ["new", "reused", "failed"] as const) counts.calls[key] += calls[key];
      },
    };
    await session.logging(async () => {
      await design.enrich?.(evidence, tools);
      end?.(helperFailed);
    });
    session.log.traceUse();
    const notices = [...source.notices, ...logNotices(session)];
    if (problems.length > 0) {
      notices.push(
        `\`read\` threw on ${count(problems.length, "distinct answer")}, now counted as unparsed: ${withoutPaths(problems[0]!)}`,
      );
    }
    const logged =
      options.answers === undefined ? { log: session.log.file ?? (false as const), experiment } : undefined;
    return { evidence, ...counts, notices, stop: session.stop, logged, helperFailed };
  }
  return { outline, notices: source.notices, preview: source.preview, collect: () => session.guard(collect) };
}

function itemFacts({ items, conditions }: Source): ItemFacts[] {
  const fields = itemFields(conditions.map(({ messages = [] }) => ({ messages })));
  const scrub = scrubber();
  const room = Math.max(40, Math.floor(ITEM_TEXT / (items.length * fields.length)));
  const text = (item: Item, field: string) => {
    const whole = scrub(render("{{field}}", () => item.fields.get(field)));
    return whole.length > room ? whole.slice(0, room) + CUT_SHORT : whole;
  };
  return items.map((item) => ({
    ...scrub({ id: item.id, gold: item.gold ?? undefined }),
    fields: fields.length > 0 ? Object.fromEntries(fields.map((field) => [field, text(item, field)])) : undefined,
  }));
}
