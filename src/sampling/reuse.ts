import { fitsCell } from "../models/given.js";
import type { PlannedCell } from "../plan/types.js";
import type { Attempt, SampleKey } from "./format.js";
import type { CallLog } from "./log.js";

/** One sample to find or draw. */
export interface Job {
  cell: PlannedCell;
  rep: number;
}

/** How many more samples a cell needs for certain, given those so far. Zero ends it. */
export type Quota = (soFar: readonly (Attempt | undefined)[], cell: PlannedCell) => number;

export function keyOf({ cell, rep }: Job): SampleKey {
  const { take, concurrency } = cell.condition;
  return { request: cell.request(rep).id, take, rep, concurrency, ordinal: cell.ordinal || undefined };
}

/** Whether an attempt is data that stays. Redrawing a time-out under the same limit would favour short answers. */
export function stands(attempt: Attempt | undefined, timeout: number): attempt is Attempt {
  if (attempt?.outcome === "timeout") return (attempt.timeout_s ?? 0) >= timeout;
  return attempt?.outcome === "answered" || attempt?.outcome === "truncated" || attempt?.outcome === "refused";
}

const OUTAGE = { outcome: "error", error: "no answer came in time, and the server seemed to be down" } as const;

/** A sample's attempts, earliest first. A time-out is an error unless the server is known to have been up. */
export function attemptsAt({ contents }: CallLog, job: Job): Attempt[] {
  return contents
    .attempts(keyOf(job))
    .filter((attempt) => fitsCell(attempt, job.cell))
    .map((attempt) => {
      if (!attempt.unconfirmed || contents.find("slow", attempt.id)) return attempt;
      return { id: attempt.id, at: attempt.at, latency_ms: attempt.latency_ms, text: "", ...OUTAGE };
    });
}

/** The attempt that speaks for a sample: the earliest that stands, or else the latest failure. */
export function sampleOf(log: CallLog, job: Job, timeout: number): Attempt | undefined {
  const attempts = attemptsAt(log, job);
  return (
    attempts.find((attempt) => stands(attempt, timeout)) ?? attempts.findLast(({ outcome }) => outcome !== "cancelled")
  );
}

/**
 * Walks a cell in the rounds that its quota sets. Yields the samples of each round that the log lacks, looks again
 * once the caller has had the chance to draw them, and returns what the cell came to.
 */
export function* rounds(
  log: CallLog,
  cell: PlannedCell,
  quota: Quota,
  timeout: number,
): Generator<Job[], (Attempt | undefined)[]> {
  const samples: (Attempt | undefined)[] = [];
  for (let more = quota(samples, cell); more > 0; more = quota(samples, cell)) {
    const missing: Job[] = [];
    for (const end = samples.length + more; samples.length < end; ) {
      const job = { cell, rep: samples.length };
      const sample = sampleOf(log, job, timeout);
      samples.push(sample);
      if (!stands(sample, timeout)) missing.push(job);
    }
    if (missing.length === 0) continue;
    yield missing;
    for (const job of missing) samples[job.rep] = sampleOf(log, job, timeout);
  }
  return samples;
}

/** A cell as the log has it now, and the most that it could still need. */
export function survey(log: CallLog, cell: PlannedCell, quota: Quota, timeout: number) {
  const walk = rounds(log, cell, quota, timeout);
  let missing: Job[] = [];
  for (let step = walk.next(); ; step = walk.next()) {
    if (step.done) return { cell, samples: step.value, missing: cell.condition.ownTake === "past" ? [] : missing };
    missing = missing.concat(step.value);
  }
}

export type Survey = ReturnType<typeof survey>;
