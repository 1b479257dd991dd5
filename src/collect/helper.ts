import { hash } from "../base/hash.js";
import type { SharedOptions } from "../plan/options.js";
import type { Attempt } from "../sampling/format.js";
import { identified } from "../sampling/item-lines.js";
import type { Quota } from "../sampling/reuse.js";
import type { Workbench } from "./design.js";
import { planExperiment } from "./plan.js";
import { approvePlan, drawPlan, gather, surveyPlan } from "./sampling.js";
import type { Context } from "./types.js";

/**
 * Puts questions about an experiment's answers to a second model. The calls share the experiment's log, take and budget,
 * and are reused like any others. Returns the samples for each row of `rows`, in order.
 */
export async function askHelper(
  role: string,
  asking: Pick<SharedOptions, "model" | "prompt" | "params"> & { runs: number },
  rows: Record<string, string>[],
  quotaOfRow: (soFar: readonly (Attempt | undefined)[], row: number) => number,
  { session, experiment, take, count }: Workbench,
  { dir, progress }: Context,
) {
  // Equal questions are asked once.
  const ids = rows.map(hash);
  const rowOf = new Map(ids.map((id, row) => [id, row]));
  const items = [...rowOf].map(([id, row]) => ({ ...rows[row], id }));
  const quota: Quota = (soFar, { item }) => quotaOfRow(soFar, rowOf.get(item.id)!);
  const options = { ...asking, items, name: `${experiment}/${role}`, take, offline: session.rules.offline };
  const plan = planExperiment(options, { dir }, session, { kind: role });
  // The questions quote answers that the log holds already.
  plan.itemRows = identified([]);
  plan.run.items = plan.itemRows.id;

  const before = surveyPlan(session, plan, quota);
  if (!session.stop) approvePlan(session, before);
  const { surveys, open } = await drawPlan(session, plan, quota, before, { dir, progress });
  count(gather(session, surveys).calls, open);
  const byId = new Map(surveys.map(({ cell, samples }) => [cell.item.id, samples]));
  return { answers: ids.map((id) => byId.get(id)!), condition: plan.run.conditions[0]! };
}
