import { InputError } from "../base/errors.js";
import { count, list, whole } from "../base/text.js";
import { isFailure } from "../evidence/status.js";
import type { Sample } from "../evidence/types.js";
import { HOW_TO_GET_A_MODEL } from "../plan/model.js";
import { approve } from "../sampling/approve.js";
import { checkPin } from "../sampling/caller.js";
import { draw } from "../sampling/draw.js";
import { type ItemRows, recordItems } from "../sampling/item-lines.js";
import { keyOf, type Quota, type Survey, survey } from "../sampling/reuse.js";
import type { Session } from "../sampling/session.js";
import { recordRun, runsOf } from "../sampling/takes.js";
import { inTurn } from "../sampling/turn.js";
import type { Plan } from "./plan.js";
import { toSample } from "./samples.js";
import type { Collected, Context } from "./types.js";
import { type RunningSpread, watch } from "./watch.js";

export const surveyPlan = ({ log, timeout }: Session, { cells }: Pick<Plan, "cells">, quota: Quota): Survey[] =>
  cells.map((cell) => survey(log, cell, quota, timeout));

const isOpen = ({ missing }: Survey) => missing.length > 0;

/** Refuses, before any call, a plan that could not be drawn. */
export function approvePlan(session: Session, surveys: readonly Survey[], quota?: Quota, laterCalls = 0): void {
  const past = surveys.filter(({ cell }) => cell.condition.ownTake === "past");
  const recorded = new Set(past.filter(({ samples }) => samples.some(Boolean)).map(({ cell }) => cell.condition));
  const empty = past.find(({ cell }) => !recorded.has(cell.condition))?.cell.condition;
  if (empty) {
    const problem = `"${empty.take}" is an earlier take, and holds no answers to these items asked this way.`;
    throw new InputError(problem, ["conditions", empty.name, "take"]);
  }
  if (!session.rules.offline) approve(session, surveys, quota, laterCalls);
}

/** Logs the run, and returns its id. Offline nothing is written, and there is none. */
export function beginRun(
  session: Session,
  run: Plan["run"],
  { replay }: Context,
  items?: ItemRows,
): string | undefined {
  const { log, rules } = session;
  if (rules.offline) return void log.replayed(run, items, replay);
  // An experiment without a name becomes another when its prompt is edited, and most likely keeps its items.
  const earlier = runsOf(log, run.experiment)[0] ?? log.contents.all("run").findLast(({ kind }) => kind === run.kind);
  if (items) recordItems(log, items, earlier?.items);
  return session.holds(recordRun(log, run));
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
  spread?: RunningSpread,
): Promise<Drawn> {
  for (const { cell, samples } of before)
    for (const sample of samples) if (sample) checkPin(session, cell.model, sample);
  let surveys = before;
  let run: string | undefined;
  await session.logging(async () => {
    run = beginRun(session, plan.run, context, plan.itemRows);
    if (!run || !before.some(isOpen)) return;

    const { log, timeout } = session;
    const again = () => surveys.map((found) => (isOpen(found) ? survey(log, found.cell, quota, timeout) : found));
    const logged = log.contents.size;
    await inTurn(session, plan.turns, async () => {
      if (log.contents.size !== logged) surveys = again();
      const open = new Set(surveys.filter(isOpen).map(({ cell }) => cell));
      const queue = plan.queue.filter((cell) => open.has(cell));
      await watch(plan.run.name, session, surveys, context, spread, () => draw(session, plan.run.name, queue, quota));
    });
    surveys = again();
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
