import { resolve } from "node:path";
import { sum } from "d3-array";
import { countIf, groupBy, isRecord } from "../base/collections.js";
import { atOption, InputError } from "../base/errors.js";
import { hash } from "../base/hash.js";
import { LIMITS } from "../base/limits.js";
import { hashOfList } from "../base/pieces.js";
import { whole } from "../base/text.js";
import { isTracing } from "../base/trace.js";
import { scrubber } from "../models/secrets.js";
import { can } from "../plan/abilities.js";
import { planCells } from "../plan/cells.js";
import { type PlannedCondition, planConditions, type Surroundings } from "../plan/conditions.js";
import { isFrame } from "../plan/frame-rows.js";
import { withLoggedIds } from "../plan/identity.js";
import { chooseItems, loadItems, seededOrder } from "../plan/items.js";
import type { Calling, SharedOptions } from "../plan/options.js";
import { checkBraces, checkFields, itemFields } from "../plan/prompt.js";
import type { Condition, Item, PlannedCell, Way } from "../plan/types.js";
import { columnsBehind, inEachWay } from "../plan/ways.js";
import { type ItemRows, identified } from "../sampling/item-lines.js";
import { CallLog, openLog } from "../sampling/log.js";
import { keyOf } from "../sampling/reuse.js";
import type { Session } from "../sampling/session.js";
import { chooseTake, type Run, runsOf } from "../sampling/takes.js";
import { TracedLog } from "../sampling/traced-log.js";
import { openUploads, sampleName } from "../sampling/uploads.js";
import { planNotices } from "./notices.js";
import type { Context } from "./types.js";

/** What a kind adds to the options, for planning its calls. */
export interface KindPlan extends Pick<Surroundings, "scale" | "labels" | "schemaFor"> {
  kind: string;
  /** Item columns that are needed beyond those in the prompts. */
  columns?: string[];
  /** The ways in which each cell is asked. Default: one. */
  ways?(conditions: readonly Condition[]): Way[];
  /** The kind's own options, as JSON, from which `history` can analyse the run again. */
  remembered?(items: readonly Item[]): Record<string, unknown>;
}

/** An experiment's calls, laid out against its log. */
export interface Plan {
  run: Omit<Run, "id" | "at">;
  /** The items as the log holds them. */
  itemRows: ItemRows;
  /** A name for each condition that is the same in any run that would draw the same samples, whatever its `limit`. */
  turns: string[];
  /** Whether the kind's own options are as they were in the latest run. */
  continuesLatest: boolean;
  items: Item[];
  heldOut?: string[];
  cells: PlannedCell[];
  /** The cells in the order in which they are asked. */
  queue: PlannedCell[];
  ways?: Way[];
  notices: string[];
}

export function logOf({ log = "calls.jsonl" }: Pick<Calling, "log">, dir: string): CallLog {
  return atOption(["log"], () =>
    log === false ? openLog(undefined) : openLog(resolve(dir, log), isTracing() ? TracedLog : CallLog),
  );
}

type Identifying = Partial<SharedOptions> & { task?: unknown };

/** Without a name, the model and prompt say which experiment this is, so that `fresh` on one leaves the others alone. */
export function unnamedKey(kind: string, { model, prompt, task, system }: Identifying): string {
  return `${kind}:${hash([isRecord(model) ? model.name : model, prompt ?? task, system])}`;
}

export const nameOf = (kind: string, { name }: Identifying, { unnamed }: Context): string =>
  name ?? unnamed?.name ?? kind;

/** Where an experiment stands in its log. */
export function placeInLog(log: CallLog, kind: string, options: Identifying, context: Context) {
  const { name, items, params, rubric, conditions, expect } = options;
  const key = context.replay?.experiment ?? name ?? context.unnamed?.key;
  const experiment = key ?? unnamedKey(kind, options);
  const history = runsOf(log, experiment);
  // Several calls in a notebook may share a model and prompt. Each continues its own last run, and an edited one the last of any.
  const variant = key
    ? undefined
    : hashOfList([isFrame(items) ? items.values : items, params, rubric, conditions, expect]);
  const latest = history.find((run) => variant && run.options.variant === variant) ?? history[0];
  const now = context.now || expect !== undefined || undefined;
  const take = context.replay?.take ?? chooseTake(log, latest, options, now === true);
  return { experiment, name: nameOf(kind, options, context), history, latest, take, marks: { now, variant } };
}

export function planExperiment(
  options: SharedOptions & { runs: number },
  context: Context,
  session: Session,
  kindPlan: KindPlan,
): Plan {
  const { log } = session;
  const { kind, remembered, columns = [] } = kindPlan;
  const { experiment, name, history, latest, take, marks } = placeInLog(log, kind, options, context);

  const conditions: PlannedCondition[] =
    context.replay?.conditions.map((condition) => ({
      condition,
      model: { info: condition.model },
      pathOf: (key) => [key],
    })) ??
    withLoggedIds(
      planConditions(options, {
        ...kindPlan,
        dir: context.dir,
        promptIsText: context.promptIsText,
        order: context.conditionOrder,
        take,
        history,
      }),
      log.contents.all("run"),
    );
  const ways = kindPlan.ways?.(conditions.map(({ condition }) => condition));
  const fields = columnsBehind(itemFields(conditions.map(({ condition }) => condition)), ways);
  const all = atOption(["items"], () => loadItems(options.items, context.dir, [...fields, ...columns]));
  const asked = inEachWay(all, ways);
  for (const condition of conditions) checkFields(condition, asked);
  if (!options.offline && !context.replay) for (const condition of conditions) checkBraces(condition, asked);
  if (
    fields.length === 0 &&
    all.length > 1 &&
    !context.replay &&
    !conditions.every(({ model }) => can(model, "item"))
  ) {
    throw new InputError("would never reach the model. Put one of their columns in the prompt, as {{column}}.", [
      "items",
    ]);
  }

  const { ids, heldOut } = chooseItems(all, options);
  const cellsEach = ids.length * (ways?.length || 1);
  const planned = cellsEach * conditions.length * options.runs;
  if (planned > LIMITS.samples) {
    throw new InputError(
      `this plans ${whole(planned)} samples, over the limit of ${whole(LIMITS.samples)}. Split the experiment.`,
    );
  }
  // Laying out the cells of a huge plan takes seconds, so it is refused first if one call for each is too many.
  const drawable = cellsEach * countIf(conditions, ({ condition }) => condition.ownTake !== "past");
  const paid = log.contents.size + sum(openUploads(log), ({ samples }) => samples.length);
  if (!options.offline && !options.dryRun && !session.stop && drawable - paid > LIMITS.unbudgetedCalls)
    session.budget.approve(drawable * options.runs);
  // Every item is planned before `limit` picks, so that a subset's samples are those of the full run.
  const byItem = groupBy(planCells(asked, conditions, kindPlan.schemaFor), ({ item }) => item.id);
  const cellsOf = (order: readonly string[]) => order.flatMap((id) => byItem.get(id)!);

  const scrub = scrubber();
  const kept = [...fields, ...columns, "rubric"];
  const rows = scrub(
    all.map(({ id, gold, fields }) => ({
      ...Object.fromEntries([...fields].filter(([name]) => kept.includes(name))),
      id,
      gold,
    })),
  );
  const itemRows = identified(rows);
  const { runs, limit, only, holdout, shuffle, timeout, notes, title } = options;
  const own = scrub(remembered?.(all) ?? {});
  const run = scrub({
    experiment,
    name,
    kind,
    take,
    conditions: conditions.map(({ condition }) => condition),
    items: itemRows.id,
    options: { runs, limit, only, holdout, shuffle, timeout, notes, title, ...own, ...marks },
  });
  return {
    run,
    itemRows,
    continuesLatest: latest !== undefined && hash({ ...latest.options, ...own }) === hash(latest.options),
    turns: byItem.get(all[0]!.id)!.slice(0, conditions.length).map(turnOf),
    ways,
    heldOut,
    items: ids.map((id) => byItem.get(id)![0]!.item),
    cells: cellsOf(ids),
    queue: cellsOf(shuffle === undefined ? ids : seededOrder(ids, shuffle)),
    notices: context.replay ? [] : planNotices(run.conditions, asked, options.offline ? latest : undefined),
  };
}

const turnOf = (cell: PlannedCell) => hash(sampleName(keyOf({ cell, rep: 0 })));

/** An option as the log can hold it. A function cannot be held, so `history` has to be given it again. */
export function remember(option: unknown): unknown {
  if (typeof option === "function") return { $function: true };
  return option instanceof RegExp ? { $pattern: option.source, flags: option.flags } : option;
}
