import { sum } from "d3-array";
import { countIf, distinct, groupBy } from "../base/collections.js";
import { InputError } from "../base/errors.js";
import { count } from "../base/text.js";
import { checkModel } from "../models/backend.js";
import { can } from "../plan/abilities.js";
import { tokenCap } from "../plan/conditions.js";
import type { PlannedCell } from "../plan/types.js";
import { type Quota, rounds, type Survey } from "./reuse.js";
import type { Session } from "./session.js";
import { isPendingIn } from "./uploads.js";

/** Refuses, before any call, what could not be drawn. `laterCalls` are the most that a second model will then get. */
export function approve(session: Session, surveys: readonly Survey[], quota?: Quota, laterCalls = 0): void {
  const { budget, rules, log } = session;
  const open = surveys.filter(({ missing }) => missing.length > 0);
  const cells = open.map(({ cell }) => cell);
  const models = distinct(cells.map(({ model }) => model));
  const isPending = isPendingIn(log);
  budget.approve(sum(open, ({ missing }) => missing.length - countIf(missing, isPending)) + laterCalls, models);
  for (const model of models) checkModel(model);

  if (rules.batch && cells.some(({ model, condition }) => !can(model, "batch") || condition.concurrency))
    throw new InputError("needs a server model, and no condition on concurrency.", ["batch"]);
  if (rules.batch && budget.countsDollars && cells.some(({ condition }) => !tokenCap(condition))) {
    const problem = "cannot be kept in a batch without a token cap. Set max_completion_tokens in params.";
    throw new InputError(problem, ["budget", "usd"]);
  }
  if (!quota) return;
  for (const [{ name }, some] of groupBy(cells, ({ condition }) => condition)) {
    const problem = tooFewCalls(session, some, quota) ?? tooLittleBudget(session, some);
    if (problem) throw new InputError(problem, ["conditions", name, "concurrency"]);
  }
}

// Samples are published under their condition's concurrency, so they are drawn at that level or not at all.

/** Why one condition's cells have too little left to draw for its level, if they have. */
export function tooFewCalls(
  { log, timeout }: Session,
  cells: readonly PlannedCell[],
  quota: Quota,
): string | undefined {
  const level = cells[0]!.condition.concurrency ?? 1;
  if (level === 1) return undefined;
  const ready = sum(cells, (cell) => {
    const first = rounds(log, cell, quota, timeout).next();
    return first.done ? 0 : first.value.length;
  });
  if (ready === 0 || ready >= level) return undefined;
  return (
    `${count(ready, "call")} to make at once cannot keep ${level} in flight. ` +
    "Add runs or items, or lower the level. If the rest are in the log, `fresh` draws them all again."
  );
}

/** Why the budget cannot keep one condition's level, if it cannot. */
export function tooLittleBudget({ budget }: Session, cells: readonly PlannedCell[]): string | undefined {
  const { condition, model, request } = cells[0]!;
  const level = condition.concurrency ?? 1;
  if (level === 1 || budget.bears(level, model, request(0))) return undefined;
  return `the budget cannot bear ${level} calls in flight. Raise it${budget.countsDollars ? ", or set a lower token cap in params" : ""}.`;
}
