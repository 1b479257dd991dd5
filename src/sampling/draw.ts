import { distinct, groupBy } from "../base/collections.js";
import { InputError } from "../base/errors.js";
import { keyFor } from "../models/client.js";
import { tokenCap } from "../plan/conditions.js";
import { isLocal } from "../plan/model.js";
import type { Model } from "../plan/model-types.js";
import type { PlannedCell } from "../plan/types.js";
import { collectBatches, drawInBatches } from "./batch.js";
import { Caller } from "./caller.js";
import { inputTokens } from "./meter.js";
import { type Job, type Quota, rounds, type Survey } from "./reuse.js";
import { schedule } from "./schedule.js";
import type { Session } from "./session.js";

/** Providers cache prompts from this length on. */
const CACHEABLE_TOKENS = 1024;

/** Refuses, before any call, what could not be drawn. */
export function approve(session: Session, surveys: readonly Survey[]): void {
  const open = surveys.filter(({ missing }) => missing.length > 0);
  const models = distinct(open.map(({ cell }) => cell.model));
  session.budget.approve(
    open.reduce((sum, { missing }) => sum + missing.length, 0),
    models,
  );
  for (const { connection } of models) if (connection?.type === "server") keyFor(connection);
  if (
    session.rules.batch &&
    open.some(({ cell }) => cell.model.connection?.type !== "server" || cell.condition.concurrency)
  ) {
    throw new InputError("needs a server model, and no condition on concurrency.", ["batch"]);
  }
  if (session.rules.batch && session.budget.countsDollars && open.some(({ cell }) => !tokenCap(cell.condition))) {
    throw new InputError("cannot be kept in a batch without a token cap. Set max_completion_tokens in params.", [
      "budget",
      "usd",
    ]);
  }
}

/** Draws what the log lacks for these cells, in their order. Afterwards `session.stop` says if it ended early. */
export async function draw(session: Session, cells: readonly PlannedCell[], quota: Quota): Promise<void> {
  if (cells.length === 0) return;
  session.log.openForWriting();
  await collectBatches(session, cells, quota);
  if (session.rules.batch) await drawInBatches(session, cells, quota);
  else for (const phase of phases(cells)) await drawPhase(session, phase, quota);
}

/**
 * Cells that may be drawn together. A condition on concurrency must have the server to itself, and a local server
 * would keep reloading if its models took turns. Everything else is interleaved, so that drift hits all alike.
 */
function phases(cells: readonly PlannedCell[]): PlannedCell[][] {
  const phaseOf = ({ condition: { name, concurrency, model } }: PlannedCell) => {
    if (concurrency) return `condition ${name}`;
    return isLocal(model.endpoint) ? `model ${model.endpoint} ${model.name}` : "";
  };
  return [...groupBy(cells, phaseOf).values()];
}

async function drawPhase(session: Session, cells: PlannedCell[], quota: Quota): Promise<void> {
  if (session.stop) return;
  const exact = cells[0]!.condition.concurrency;
  const width = { most: exact ?? session.concurrency, least: exact ?? 1 };

  const byItem = groupBy(cells, ({ item }) => item);

  // Conditions on one model share its rate limit.
  const callers = new Map<Model, Caller>();
  const models = distinct(cells.map(({ model }) => model));
  const identity = (model: Model) => (model.connection?.type === "function" ? model : JSON.stringify(model));
  for (const alike of groupBy(models, identity).values()) {
    const caller = await Caller.open(session, alike[0]!, width, byItem.size);
    for (const model of alike) callers.set(model, caller);
  }

  function* lane(cell: PlannedCell): Generator<Job[]> {
    // The first call fills the provider's prompt cache, and the rest read from it.
    let cold = !exact && cell.model.connection?.type === "server" && inputTokens(cell.request(0)) >= CACHEABLE_TOKENS;
    for (const jobs of rounds(session.log, cell, quota, session.timeout)) {
      if (cold && jobs.length > 1) yield* [jobs.slice(0, 1), jobs.slice(1)];
      else yield jobs;
      cold = false;
    }
  }
  await schedule(
    [...byItem.values()].map((ofItem) => ofItem.map(lane)),
    width.most,
    () => session.stop !== undefined,
    (job) => session.logging(() => callers.get(job.cell.model)!.draw(job)),
  );
}
