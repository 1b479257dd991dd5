import { sum } from "d3-array";
import type { ChanceStage } from "../../evidence/chances.js";
import { writeChances } from "../../evidence/chances.js";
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
    const { cell, samples } = survey;
    const trial = chances.trialOf(cell);
    const calls = trial.chancesIn(survey);
    for (const attempt of samples.filter((attempt) => attempt !== undefined)) {
      const call = calls.get(attempt);
      if (call) stages.set(cell.condition.name, call.postSampling ? "sampler" : "model");
      Object.assign(gathered.samples[next++]!, {
        chances: call ? writeChances(call.chances) : null,
        sampled_because: trial.obstacleTo(cell) ?? null,
      });
    }
  }
  // Where a condition asks at temperature 1 anyway, its first sample is the probe.
  const counted = new Set(surveys.map(({ samples }) => samples[0]?.id));
  const { calls } = gather(
    session,
    probes.filter(({ samples }) => !counted.has(samples[0]?.id)),
  );
  for (const key of ["new", "reused", "failed"] as const) gathered.calls[key] += calls[key];
  return { ...gathered, stages };
}

/** The new calls that it takes if the probabilities serve wherever they still may. */
export const callsAtBest = (session: Session, cells: PlannedCell[], { atBest }: ByProbabilities): number =>
  sum(surveyPlan(session, { cells }, atBest), ({ missing }) => missing.length);
