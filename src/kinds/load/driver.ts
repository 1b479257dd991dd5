import { max } from "d3-array";
import { hash, randomId } from "../../base/hash.js";
import { count, whole } from "../../base/text.js";
import { surveyPlan } from "../../collect/sampling.js";
import type { Context } from "../../collect/types.js";
import { watch } from "../../collect/watch.js";
import { planCells } from "../../plan/cells.js";
import type { PlannedCondition } from "../../plan/conditions.js";
import type { PlannedCell } from "../../plan/types.js";
import { byTime } from "../../sampling/contents.js";
import { draw } from "../../sampling/draw.js";
import type { LineTypes } from "../../sampling/format.js";
import type { Quota, Survey } from "../../sampling/reuse.js";
import type { Session } from "../../sampling/session.js";
import type { Inputs } from "./inputs.js";

// The load driver: which calls are made, and when. It knows nothing of right answers.

export interface Sweep {
  experiment: string;
  take: string;
  asking: PlannedCondition;
  inputs: Inputs;
  levels: number[];
}

/** One try at measuring a level. Level 0 is the warm-up. */
export interface Level {
  level: number;
  line: LineTypes["level"];
  /** Whether it was measured to its end. */
  whole: boolean;
  cells: PlannedCell[];
}

const ONCE: Quota = (soFar) => 1 - soFar.length;

export const levelName = (level: number): string => `concurrency ${level}`;

/** The warm-up and each level: as the log has it if it was measured whole in this take, or else as a new attempt. */
export function planLevels({ log }: Session, { experiment, take, asking, inputs, levels }: Sweep): Level[] {
  const lines = log.contents.all("level").sort(byTime);
  const cellsAt = (level: number, attempt: number) => {
    const condition = {
      ...asking.condition,
      name: levelName(level),
      take: `${take}/${level}/${attempt}`,
      concurrency: Math.max(1, level),
    };
    return planCells(inputs(level, attempt), [{ condition, model: asking.model }]);
  };
  const setup = hash(cellsAt(1, 0).map((cell) => cell.request(0).id));

  return [0, ...levels].map((level) => {
    const tried = lines.filter((line) => line.level === level);
    const done = tried.find(
      (line) =>
        line.experiment === experiment &&
        line.take === take &&
        line.setup === setup &&
        log.contents.find("end", line.id),
    );
    // Numbered across the whole log, since the server's cache outlives a take. With no log, the clock has to serve.
    const attempt = log.file ? (max(tried, (line) => line.attempt) ?? 0) + 1 : Date.now();
    const line = done ?? { id: randomId(), at: new Date().toISOString(), experiment, take, setup, level, attempt };
    return { level, line, whole: done !== undefined, cells: cellsAt(level, line.attempt) };
  });
}

/** A level's samples. A failure under load is a result, so a whole level lacks nothing. */
export function surveyLevel(session: Session, level: Level): Survey[] {
  return surveyPlan(session, level, ONCE).map((survey) => (level.whole ? { ...survey, missing: [] } : survey));
}

/** The levels that need calls, with the warm-up first if there are any. */
export function openLevels([warmUp, ...levels]: Level[]): Level[] {
  const open = levels.filter(({ whole }) => !whole);
  return open.length > 0 ? [warmUp!, ...open] : [];
}

/** Runs each open level as a closed loop: the moment a call ends, the next one starts. */
export async function drive(session: Session, levels: Level[], name: string, context: Context): Promise<void> {
  const open = openLevels(levels);
  if (open.length === 0) return;
  await watch(
    name,
    session,
    open.flatMap((level) => surveyLevel(session, level)),
    context,
    undefined,
    async () => {
      for (const level of open) {
        // A level that is cut short is worth nothing, and neither is a warm-up with no level after it.
        const needed = level.cells.length + (level.level === 0 ? open[1]!.cells.length : 0);
        if (needed > session.budget.callsLeft)
          session.halt(
            "budget",
            `The next level takes ${count(needed, "call")}, and the budget has ${whole(session.budget.callsLeft)} left.`,
          );
        if (session.stop) return;
        session.log.append("level", level.line);
        await draw(session, name, level.cells, ONCE);
        level.whole = !session.stop;
        // The warm-up is never marked, so that each sitting has its own.
        if (level.whole && level.level > 0) session.log.append("end", { id: level.line.id });
      }
    },
  );
}
