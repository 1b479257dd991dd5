import { InputError } from "../base/errors.js";
import { hash } from "../base/hash.js";
import { count, list, whole } from "../base/text.js";
import { isFailure } from "../evidence/status.js";
import type { Sample } from "../evidence/types.js";
import { HOW_TO_GET_A_MODEL } from "../plan/model.js";
import { checkPin } from "../sampling/caller.js";
import { approve, draw } from "../sampling/draw.js";
import { formatLine } from "../sampling/format.js";
import { keyOf, type Quota, type Survey, survey } from "../sampling/reuse.js";
import type { Session } from "../sampling/session.js";
import { recordRun, runsOf } from "../sampling/takes.js";
import type { Plan } from "./plan.js";
import { toSample } from "./samples.js";
import type { Collected, Context } from "./types.js";
import { type Glance, watch } from "./watch.js";

export const surveyPlan = ({ log, timeout }: Session, { cells }: Pick<Plan, "cells">, quota: Quota): Survey[] =>
  cells.map((cell) => survey(log, cell, quota, timeout));

const isOpen = ({ missing }: Survey) => missing.length > 0;

/** Refuses, before any call, a plan that could not be drawn. */
export function approvePlan(session: Session, surveys: readonly Survey[]): void {
  const past = surveys.filter(({ cell }) => cell.condition.ownTake === "past");
  const recorded = new Set(past.filter(({ samples }) => samples.some(Boolean)).map(({ cell }) => cell.condition));
  const empty = past.find(({ cell }) => !recorded.has(cell.condition))?.cell.condition;
  if (empty) {
    const problem = `"${empty.take}" is an earlier take, and holds no answers to these items asked this way.`;
    throw new InputError(problem, ["conditions", empty.name, "take"]);
  }
  if (!session.rules.offline) approve(session, surveys);
}

/** Logs the run, and returns its id. Offline nothing is written, and there is none. */
export function beginRun(
  session: Session,
  run: Plan["run"],
  { replay }: Context,
  itemRows?: Plan["itemRows"],
): string | undefined {
  const { log, rules } = session;
  if (!rules.offline) {
    if (itemRows) log.remember("items", itemRows);
    return session.holds(recordRun(log, run));
  }
  if (log.contents.consulted) {
    // An export holds this run, dated as its twin in the log, and none of the drafts around it.
    const runs = runsOf(log, run.experiment);
    const twin = replay ?? runs.find(({ conditions }) => hash(conditions) === hash(run.conditions)) ?? runs[0];
    const line = formatLine("run", { id: hash(run), at: twin?.at ?? new Date(0).toISOString(), ...run });
    log.traceUse([...(itemRows ? [formatLine("items", itemRows)] : []), line, formatLine("end", { id: hash(run) })]);
  }
  return undefined;
}

/** Marks a question about now as answered, so that the next one starts a new take. */
export const endRun = ({ log }: Session, id: string): void => log.remember("end", { id });

export interface Drawn {
  surveys: Survey[];
  /** Whether some sample is still to be drawn. */
  open: boolean;
  /** To be called once all that rests on the samples is done too, with whether any of that is still open. */
  end(helpersOpen: boolean): void;
}

/** Logs the run and draws what it lacks. `before` is its survey. */
export async function drawPlan(
  session: Session,
  plan: Plan,
  quota: Quota,
  before: Survey[],
  context: Context,
  glance?: Glance,
): Promise<Drawn> {
  for (const { cell, samples } of before)
    for (const sample of samples) if (sample) checkPin(session, cell.model, sample);
  let surveys = before;
  let run: string | undefined;
  await session.logging(async () => {
    run = beginRun(session, plan.run, context, plan.itemRows);
    const open = new Set(before.filter(isOpen).map(({ cell }) => cell));
    if (!run || open.size === 0) return;

    const queue = plan.queue.filter((cell) => open.has(cell));
    await watch(plan.run.name, session, before, context, glance, () => draw(session, queue, quota));
    surveys = before.map((found) => (isOpen(found) ? survey(session.log, found.cell, quota, session.timeout) : found));
  });

  const open = surveys.some(isOpen);
  function end(helpersOpen: boolean): void {
    // Failed samples get one more run. After that the take ends, or a sample that always fails would keep it for ever.
    const resumed = () => before.some(({ samples }) => samples.some(Boolean));
    const finished = session.stop
      ? session.stop.reason === "pin"
      : context.answersAnyway || !(open || helpersOpen) || resumed();
    if (run && plan.run.options.now && finished) endRun(session, run);
  }
  return { surveys, open, end };
}

export type Gathered = Pick<Collected<unknown>, "calls" | "reusedFrom"> & { samples: Sample[]; missing: number };

/** The surveyed samples as rows, with how many are new, reused, failed or missing. */
export function gather(session: Session, surveys: readonly Survey[]): Gathered {
  const gathered: Gathered = { samples: [], calls: { new: 0, reused: 0, failed: 0 }, missing: 0 };
  for (const { cell, samples } of surveys) {
    samples.forEach((attempt, rep) => {
      if (!attempt) {
        if (cell.condition.ownTake !== "past") gathered.missing++;
        return;
      }
      const attempts = session.log.contents.attempts(keyOf({ cell, rep })).length;
      const sample = toSample(
        { item: cell.item.id, condition: cell.condition.name, rep, ...cell.item.way },
        attempt,
        cell.promptHash,
        attempts,
      );
      gathered.samples.push(sample);
      if (isFailure(sample.status)) gathered.calls.failed++;
      else if (session.made.has(attempt.id)) gathered.calls.new++;
      else {
        gathered.calls.reused++;
        gathered.reusedFrom ??= [attempt.at, attempt.at];
        if (attempt.at < gathered.reusedFrom[0]) gathered.reusedFrom[0] = attempt.at;
        if (attempt.at > gathered.reusedFrom[1]) gathered.reusedFrom[1] = attempt.at;
      }
    });
  }
  if (session.rules.offline && gathered.missing > 0) {
    const none = gathered.samples.length === 0;
    session.halt(
      "offline",
      `The log lacks ${none ? "all" : `${whole(gathered.missing)} of`} ${count(gathered.missing + gathered.samples.length, "sample")}, ` +
        `and offline none is drawn. Draw them with \`llm-retest run\`, or without \`offline\`.${none ? ` ${HOW_TO_GET_A_MODEL}` : ""}`,
    );
  }
  return gathered;
}

export function logNotices({ log }: Session): string[] {
  const { damaged } = log;
  if (damaged.length === 0) return [];
  return [
    `Skipped ${count(damaged.length, "damaged line")} in the log: ${damaged.length > 1 ? "lines" : "line"} ${list(damaged, 20)}.`,
  ];
}
