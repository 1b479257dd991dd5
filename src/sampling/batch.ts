import { groupBy } from "../base/collections.js";
import { messageOf } from "../base/errors.js";
import { hash } from "../base/hash.js";
import { BATCH_LIMITS, BATCH_URL, type BatchService, batchService } from "../models/batch.js";
import { failure, type Reply } from "../models/reply.js";
import { replyScrubber, scrubber } from "../models/secrets.js";
import { chatBody } from "../models/server.js";
import type { Server } from "../plan/model-types.js";
import type { PlannedCell } from "../plan/types.js";
import { recordAttempt } from "./caller.js";
import type { LineTypes, SampleKey } from "./format.js";
import { type CallLog, LogError } from "./log.js";
import { type Job, keyOf, type Quota, rounds, survey } from "./reuse.js";
import type { Session } from "./session.js";
import { pause } from "./throttle.js";

/** The first log line of a batch. A request's `custom_id` is its place in `samples`. */
type Upload = LineTypes["batch"] & { samples: SampleKey[]; at: string };

class FailedBatch extends Error {}

const POLL_MS = { first: 200, longest: 60_000 };

const nameOf = ({ request, take, rep, concurrency, ordinal }: SampleKey) =>
  JSON.stringify([request, take, rep, concurrency, ordinal]);
const serverOf = ({ cell }: Job) => cell.model.connection as Server;

export const openUploads = ({ contents }: CallLog): Upload[] =>
  contents
    .all("batch")
    .filter(({ file, samples }) => samples && !contents.find("batch", `${file}/collected`)) as Upload[];

/** Collects batches that an earlier run left with the provider, so that none of their samples is paid for twice. */
export async function collectBatches(session: Session, cells: readonly PlannedCell[], quota: Quota): Promise<void> {
  const { log } = session;
  const uploads = openUploads(log);
  if (uploads.length === 0) return;
  const missing = cells.flatMap((cell) => survey(log, cell, quota, session.timeout).missing);
  const jobs = new Map(missing.map((job) => [nameOf(keyOf(job)), job]));

  for (const upload of uploads) {
    const ours = upload.samples.map((key) => jobs.get(nameOf(key)));
    const job = ours.find(Boolean);
    if (!job) continue;
    await withService(session, job, (service) =>
      closing(session, upload, async () => {
        // Without the id, the last run died around the moment of creating the batch, and only the provider knows which side.
        const id = log.contents.find("batch", `${upload.file}/created`)?.batch ?? (await service.find(upload.file));
        if (id) await collect(session, service, upload, id, ours);
      }),
    );
  }
}

/** Draws through the Batch API, a round of every cell at a time. */
export async function drawInBatches(session: Session, cells: readonly PlannedCell[], quota: Quota): Promise<void> {
  const lanes = cells.map((cell) => rounds(session.log, cell, quota, session.timeout));
  // What the budget could not hold at its token cap gets its turn once the batch before it has cost less.
  let jobs: Job[] = [];
  while (!session.stop) {
    if (jobs.length === 0) {
      jobs = lanes.flatMap((lane) => {
        const step = lane.next();
        return step.done ? [] : step.value;
      });
    }
    if (jobs.length === 0) return;

    const claims = new Map<Job, (reply: Reply) => void>();
    for (const job of jobs) {
      const settle = session.budget.claim(job.cell.model, job.cell.request(job.rep), true);
      if (!settle) break;
      claims.set(job, settle);
    }
    const byModel = groupBy(claims.keys(), ({ cell }) => JSON.stringify([cell.model.info.name, cell.model.connection]));
    const files = [...byModel.values()].flatMap(split);
    await Promise.all(
      files.map((file) => withService(session, file.jobs[0]!, (service) => submit(session, service, file, claims))),
    );
    if (claims.size === 0) session.halt("budget", session.budget.summary);
    jobs = jobs.slice(claims.size);
  }
}

interface BatchFile {
  jobs: Job[];
  lines: string[];
  bytes: number;
}

/** The jobs as files within the service's limits. */
function split(jobs: Job[]): BatchFile[] {
  const files: BatchFile[] = [];
  for (const job of jobs) {
    const body = chatBody(job.cell.request(job.rep));
    const line = (place: number) =>
      `${JSON.stringify({ custom_id: String(place), method: "POST", url: BATCH_URL, body })}\n`;
    const bytes = Buffer.byteLength(line(BATCH_LIMITS.requests));
    let file = files.at(-1);
    if (!file || file.jobs.length === BATCH_LIMITS.requests || file.bytes + bytes > BATCH_LIMITS.bytes) {
      file = { jobs: [], lines: [], bytes: 0 };
      files.push(file);
    }
    file.lines.push(line(file.jobs.length));
    file.jobs.push(job);
    file.bytes += bytes;
  }
  return files;
}

async function submit(
  session: Session,
  service: BatchService,
  { jobs, lines }: BatchFile,
  claims: Map<Job, (reply: Reply) => void>,
) {
  const { log } = session;
  const scrub = scrubber(serverOf(jobs[0]!));
  for (const { cell, rep } of jobs)
    if (!log.contents.find("request", cell.request(rep).id)) log.append("request", scrub(cell.request(rep)));
  const file = await service.upload(lines);
  const upload = { id: file, file, at: new Date().toISOString(), samples: jobs.map(keyOf) };
  log.append("batch", upload);
  await closing(session, upload, async () => {
    const batch = await service.create(file);
    log.append("batch", { id: `${file}/created`, file, batch });
    await collect(session, service, upload, batch, jobs, claims);
  });
}

/** Marks an upload as dealt with after `work`, or if the provider says that there is no such batch and will be none. */
async function closing({ log }: Session, { file }: Upload, work: () => Promise<void>): Promise<void> {
  const close = () => log.append("batch", { id: `${file}/collected`, file, collected: true });
  try {
    await work();
  } catch (error) {
    if (error instanceof FailedBatch || [400, 404].includes((error as { status: number }).status)) close();
    throw error;
  }
  close();
}

/** Waits for a batch and logs all its samples. `jobs` holds, in their places, those that this run is waiting for. */
async function collect(
  session: Session,
  service: BatchService,
  upload: Upload,
  id: string,
  jobs: (Job | undefined)[],
  claims?: Map<Job, (reply: Reply) => void>,
): Promise<void> {
  let batch = await service.poll(id);
  for (let wait = POLL_MS.first; !batch; wait = Math.min(POLL_MS.longest, wait * 1.5)) {
    await pause(wait, session.halted);
    batch = await service.poll(id);
  }
  const replies = await service.replies(batch);
  const why = batch.errors?.data?.[0]?.message ?? "it holds no line for this sample";
  const lost = failure(`the batch ended as ${batch.status}: ${why}`).reply;
  const scrub = replyScrubber(serverOf(jobs.find(Boolean)!));

  upload.samples.forEach((key, place) => {
    const reply = scrub(replies.get(String(place))?.reply ?? lost);
    // The id follows from the batch, so collecting it twice adds nothing.
    const attempt = { id: hash([id, place]), at: upload.at, batch: id, ...reply };
    if (session.log.contents.attempts(key).some((known) => known.id === attempt.id)) return;
    recordAttempt(session, key, attempt);
    const job = jobs[place];
    if (!job) return;
    claims?.get(job)?.(reply);
    session.onSample?.(job, attempt);
  });
  if (batch.status === "failed") throw new FailedBatch(lost.error);
  // As with single calls, what the server refuses for good would fail in every later round too.
  for (const { reply, advice } of replies.values())
    if (advice?.action === "stop")
      throw new FailedBatch(`${reply.error?.replace(/\.$/, "")}. ${advice.fix.replace(/\.$/, "")}`);
}

async function withService(session: Session, job: Job, work: (service: BatchService) => Promise<void>): Promise<void> {
  try {
    await work(await batchService(serverOf(job), session.halted));
  } catch (error) {
    if (error instanceof LogError) throw error;
    const cause = scrubber(serverOf(job))(messageOf(error));
    session.halt(
      "fault",
      `The Batch API at ${job.cell.model.info.endpoint} failed: ${cause}. The next run collects any batch under way.`,
    );
  }
}
