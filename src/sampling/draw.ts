import { distinct, groupBy } from "../base/collections.js";
import { quote } from "../base/text.js";
import { backendKey } from "../models/backend.js";
import { can } from "../plan/abilities.js";
import { isLocal } from "../plan/address.js";
import type { Model } from "../plan/model-types.js";
import type { PlannedCell } from "../plan/types.js";
import { tooFewCalls, tooLittleBudget } from "./approve.js";
import { Batches } from "./batch.js";
import { Caller } from "./caller.js";
import { inputTokens } from "./meter.js";
import { type Job, type Quota, rounds } from "./reuse.js";
import { schedule } from "./schedule.js";
import type { Session } from "./session.js";

/** Providers cache prompts from this length on. */
const CACHEABLE_TOKENS = 1024;

/**
 * Draws what the log lacks for these cells of the experiment `name`, in their order. Afterwards `session.stop` says if
 * it ended early.
 */
export async function draw(session: Session, name: string, cells: readonly PlannedCell[], quota: Quota): Promise<void> {
  const batches = new Batches(session, name);
  await batches.resume(cells, quota);
  if (session.rules.batch) await batches.draw(cells, quota);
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
  const { name, concurrency: exact } = cells[0]!.condition;
  // Earlier phases, or another process, may have left less than there was when the plan was approved.
  const problem = tooLittleBudget(session, cells) ?? tooFewCalls(session, cells, quota);
  if (problem) session.halt("budget", `${quote(name)} was not drawn: ${problem}`);
  if (session.stop) return;
  session.budget.believesCaps = exact !== undefined;
  const width = { most: exact ?? session.concurrency, least: exact ?? 1 };

  const byItem = groupBy(cells, ({ item }) => item);

  // Conditions on one model share its rate limit.
  const callers = new Map<Model, Caller>();
  const models = distinct(cells.map(({ model }) => model));
  for (const alike of groupBy(models, backendKey).values()) {
    const caller = await Caller.open(session, alike[0]!, width, byItem.size);
    for (const model of alike) callers.set(model, caller);
  }

  function* lane(cell: PlannedCell): Generator<Job[]> {
    // The first call fills the provider's prompt cache, and the rest read from it.
    let cold = !exact && can(cell.model, "promptCache") && inputTokens(cell.request(0)) >= CACHEABLE_TOKENS;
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
  for (const caller of new Set(callers.values())) await session.logging(() => caller.close());
}
