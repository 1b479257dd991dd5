import { sum } from "d3-array";
import type { ChanceStage } from "../../evidence/chances.js";
import type { PlannedCell } from "../../plan/types.js";
import type { Survey } from "../../sampling/reuse.js";
import type { Session } from "../../sampling/session.js";
import { gather, surveyPlan } from "../sampling.js";
import type { ByProbabilities } from "./index.js";

/** The samples with their probabilities, and for each condition what those stand for. The `probes` count as calls alone. */
export function gatherChances(
  session: Session,
  surveys: readonly Survey[],
  probes: readonly Survey[],
  chances: ByProbabilities,
) {
  const gathered = gather(session, surveys);
  const stages = new Map<string, ChanceStage>();
  let next = 0;
  for (const survey of surveys) {
    const { columns, stage } = chances.outcomeOf(survey);
    if (stage) stages.set(survey.cell.condition.name, stage);
    for (const attempt of survey.samples) if (attempt) Object.assign(gathered.samples[next++]!, columns(attempt));
  }
  const { calls } = gather(session, probes);
  for (const key of ["new", "reused", "failed"] as const) gathered.calls[key] += calls[key];
  return { ...gathered, stages };
}

/** The new calls that it takes if the probabilities serve wherever they still may. */
export function callsAtBest(session: Session, cells: PlannedCell[], chances: ByProbabilities): number {
  const surveys = surveyPlan(session, { cells }, (soFar, cell) => chances.quota(soFar, cell, true));
  return sum(surveys, ({ missing }) => missing.length);
}
