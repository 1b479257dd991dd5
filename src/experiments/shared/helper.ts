import { hash } from "../../base/hash.js";
import type { SharedOptions } from "../../plan/options.js";
import type { Quota } from "../../sampling/reuse.js";
import type { Context } from "../kind.js";
import { planExperiment } from "./plan.js";
import type { Tools } from "./prepare.js";
import { approvePlan, drawPlan, gather, surveyPlan } from "./sampling.js";

/**
 * Puts questions about an experiment's answers to a second model. The calls share the experiment's log, take and budget,
 * and are reused like any others. Returns the samples for each row of `rows`, in order.
 */
export async function askHelper(
  role: string,
  asking: Pick<SharedOptions, "model" | "prompt" | "params"> & { runs: number },
  rows: Record<string, string>[],
  quota: Quota,
  { session, experiment, take }: Tools,
  { dir, progress }: Context,
) {
  // Equal questions are asked once.
  const ids = rows.map(hash);
  const items = [...new Map(rows.map((row, i) => [ids[i]!, { ...row, id: ids[i] }])).values()];
  const options = { ...asking, items, name: `${experiment}/${role}`, take, offline: session.rules.offline };
  const plan = planExperiment(options, { dir }, session.log, { kind: role });
  // The questions quote answers that the log holds already.
  plan.itemRows = { id: hash([]), rows: [] };
  plan.run.items = plan.itemRows.id;

  const before = surveyPlan(session, plan, quota);
  if (!session.stop) approvePlan(session, before);
  const after = await drawPlan(session, plan, quota, before, { dir, progress });
  const byId = new Map(after.map(({ cell, samples }) => [cell.item.id, samples]));
  return {
    answers: ids.map((id) => byId.get(id)!),
    calls: gather(session, after).calls,
    condition: plan.run.conditions[0]!,
  };
}
