import type { LineTypes, SampleKey } from "./format.js";
import type { CallLog } from "./log.js";
import { type Job, keyOf } from "./reuse.js";

/** The first log line of a batch. A request's `custom_id` is its place in `samples`. */
export type Upload = LineTypes["batch"] & { samples: SampleKey[]; at: string };

export const sampleName = ({ request, take, rep, concurrency, ordinal }: SampleKey): string =>
  JSON.stringify([request, take, rep, concurrency, ordinal]);

type Step = "created" | "lost" | "collected";

export const stepOf = ({ contents }: CallLog, { file }: Upload, step: Step) =>
  contents.find("batch", `${file}/${step}`);

export const logStep = (log: CallLog, { file }: Upload, step: Step, batch?: string): void =>
  log.remember("batch", { id: `${file}/${step}`, file, ...(batch ? { batch } : { [step]: true }) });

/** The batches that have not been collected. */
export const openUploads = (log: CallLog): Upload[] =>
  (log.contents.all("batch") as Upload[]).filter((line) => line.samples && !stepOf(log, line, "collected"));

/** Those of them that the provider was last known to have. */
export const awaitedUploads = (log: CallLog): Upload[] =>
  openUploads(log).filter((upload) => !stepOf(log, upload, "lost"));

/** A test of whether a sample is paid for already, in a batch that is still out. */
export function isPendingIn(log: CallLog): (job: Job) => boolean {
  const created = openUploads(log).filter((upload) => stepOf(log, upload, "created"));
  const names = new Set(created.flatMap(({ samples }) => samples.map(sampleName)));
  return (job) => names.size > 0 && names.has(sampleName(keyOf(job)));
}

/** The batches that an experiment with this name left out, and of whose samples it now lacks none. */
export function strayUploads(log: CallLog, name: string, missing: () => readonly Job[]): Upload[] {
  const own = awaitedUploads(log).filter((upload) => (upload.name ?? name) === name && stepOf(log, upload, "created"));
  if (own.length === 0) return [];
  const wanted = new Set(missing().map((job) => sampleName(keyOf(job))));
  return own.filter(({ samples }) => !samples.some((key) => wanted.has(sampleName(key))));
}
