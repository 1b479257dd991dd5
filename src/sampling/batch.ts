import { groupBy, memoise } from "../base/collections.js";
import { messageOf } from "../base/errors.js";
import { hash } from "../base/hash.js";
import { Adaptations } from "../models/adaptations.js";
import { serverOf } from "../models/backend.js";
import { type Batch, type BatchService, batchService, statusOf } from "../models/batch.js";
import { type Exchange, failure } from "../models/reply.js";
import { replyScrubber, scrubber } from "../models/secrets.js";
import { can } from "../plan/abilities.js";
import type { Model } from "../plan/model-types.js";
import type { PlannedCell } from "../plan/types.js";
import { type BatchFile, bodyOf, type Order, toFiles } from "./batch-file.js";
import { recordAttempt } from "./caller.js";
import { LogError } from "./log.js";
import { type Job, keyOf, type Quota, rounds, survey } from "./reuse.js";
import type { Session } from "./session.js";
import { pause } from "./throttle.js";
import { logStep, openUploads, sampleName, stepOf, type Upload } from "./uploads.js";

const POLL_MS = { first: 200, longest: 60_000 };
/** A provider may deny for a moment that it has a batch. After this many times in a row, the run gives up. */
const MOST_DENIALS = 5;

/** Twice the time in which a batch must end. */
const GONE_AFTER_MS = 48 * 3_600_000;

const targetOf = (model: Model) => JSON.stringify([model.info.name, serverOf(model)]);
const isRefusal = (error: unknown) => [400, 404].includes(statusOf(error) ?? 0);

/** One experiment's dealings with the Batch API. */
export class Batches {
  private readonly adaptationsFor = memoise((_target: string) => new Adaptations());
  /** Samples that were refused in a way that a changed request will get round. */
  private readonly toResend: Job[] = [];

  constructor(
    private readonly session: Session,
    private readonly name: string,
  ) {}

  /** Waits for the batches that an earlier run left with the provider, so that no sample is paid for twice. */
  async resume(cells: readonly PlannedCell[], quota: Quota): Promise<void> {
    const { log, budget, timeout } = this.session;
    const uploads = openUploads(log);
    if (uploads.length === 0) return;
    const missing = cells.flatMap((cell) => survey(log, cell, quota, timeout).missing);
    const jobs = new Map(missing.map((job) => [sampleName(keyOf(job)), job]));

    for (const upload of uploads) {
      const ours = upload.samples.map((key) => jobs.get(sampleName(key)));
      const model = ours.find(Boolean)?.cell.model;
      if (!model || this.session.stop) continue;
      await this.withService(model, async (service) => {
        // Without the id, the last run died around the moment of creating the batch, and only the provider knows which side.
        const id = stepOf(log, upload, "created")?.batch ?? (await this.begin(upload, service.find(upload.file)));
        if (!id) return;
        const order = (job: Job) => ({
          job,
          body: bodyOf(job),
          settle: budget.book(model, job.cell.request(job.rep), true),
        });
        const orders = ours.map((job) => job && order(job));
        await this.collect(service, model, upload, await this.ended(service, upload, id), orders);
      });
    }
    this.toResend.length = 0;
  }

  /** Logs the samples of a batch that nobody is waiting for, if it has ended and one of `models` is on its server. */
  async salvage(upload: Upload, models: readonly Model[]): Promise<void> {
    const { log, halted } = this.session;
    const endpoint = log.contents.find("request", upload.samples[0]!.request)?.endpoint;
    const model = models.find((model) => can(model, "batch") && model.info.endpoint === endpoint);
    if (!model) return;
    try {
      const service = await batchService(serverOf(model), halted);
      const batch = await service.poll(stepOf(log, upload, "created")!.batch!);
      if (batch) await this.collect(service, model, upload, batch, []);
    } catch (error) {
      if (error instanceof LogError) throw error;
      // This run does not need it, so it stays open for a later one, unless it is long gone.
      if (isRefusal(error) && Date.now() - Date.parse(upload.at) > GONE_AFTER_MS) logStep(log, upload, "lost");
    }
  }

  /** Draws a round of every cell at a time. */
  async draw(cells: readonly PlannedCell[], quota: Quota): Promise<void> {
    const { session } = this;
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

      const orders: Order[] = [];
      for (const job of jobs) {
        const { model, request } = job.cell;
        const settle = session.budget.claim(model, request(job.rep), true);
        if (!settle) break;
        orders.push({ job, settle, ...this.adaptationsFor(targetOf(model)).apply(bodyOf(job)) });
      }
      if (orders.length === 0) session.halt("budget", session.budget.summary);
      const files = [...groupBy(orders, ({ job }) => targetOf(job.cell.model)).values()].flatMap(toFiles);
      await Promise.all(files.map((file) => this.submit(file)));
      jobs = this.toResend.splice(0).concat(jobs.slice(orders.length));
    }
  }

  private submit({ orders, lines }: BatchFile): Promise<void> {
    const { log } = this.session;
    const jobs = orders.map(({ job }) => job);
    const { model } = jobs[0]!.cell;
    return this.withService(model, async (service) => {
      const scrub = scrubber(model.connection);
      for (const request of jobs.map(({ cell, rep }) => cell.request(rep)))
        if (!log.contents.find("request", request.id)) log.append("request", scrub(request));
      const file = await service.upload(lines);
      const upload = { id: file, file, name: this.name, at: new Date().toISOString(), samples: jobs.map(keyOf) };
      log.append("batch", upload);
      const id = await this.begin(upload, service.create(file));
      await this.collect(service, model, upload, await this.ended(service, upload, id!), orders);
    });
  }

  /** Logs the id of the upload's batch. If the provider says that there is none, the upload is closed. */
  private async begin(upload: Upload, finding: Promise<string | undefined>): Promise<string | undefined> {
    const { log } = this.session;
    const id = await finding.catch((error) => {
      if (isRefusal(error)) logStep(log, upload, "collected");
      throw error;
    });
    logStep(log, upload, id ? "created" : "collected", id);
    return id;
  }

  private async ended(service: BatchService, upload: Upload, id: string): Promise<Batch> {
    let denials = 0;
    for (let wait = POLL_MS.first; ; wait = Math.min(POLL_MS.longest, wait * 1.5)) {
      try {
        const batch = await service.poll(id);
        if (batch) return batch;
        denials = 0;
      } catch (error) {
        if (!isRefusal(error)) throw error;
        if (++denials === MOST_DENIALS) {
          logStep(this.session.log, upload, "lost");
          throw new Error(
            `it does not know the batch ${id}. Check the key, or set \`fresh\` to pay for its samples again`,
          );
        }
      }
      await pause(wait, this.session.halted);
    }
  }

  /** Logs all the samples of a batch that has ended. `orders` holds, in their places, those that this run waits for. */
  private async collect(
    service: BatchService,
    model: Model,
    upload: Upload,
    batch: Batch,
    orders: (Order | undefined)[],
  ): Promise<void> {
    const { session } = this;
    const scrub = replyScrubber(model.connection);
    const why = batch.errors?.data?.[0]?.message ?? "it holds no line for this sample";
    const lost = failure(`the batch ended as ${batch.status}: ${why}`);
    let fault = batch.status === "failed" ? lost.reply.error : undefined;
    const unanswered = new Set(upload.samples.keys());

    const record = (place: number, exchange: Exchange) => {
      // Of a doubled line the first stands.
      if (!unanswered.delete(place)) return;
      const [key, order] = [upload.samples[place]!, orders[place]];
      // The id follows from the batch, so collecting it twice adds nothing.
      const id = hash([batch.id, place]);
      const attempt = { id, at: upload.at, batch: batch.id, ...scrub(exchange.reply), ...order?.notes };
      if (!session.log.contents.attempts(key).some((known) => known.id === id)) recordAttempt(session, key, attempt);
      if (!order) return;
      order.settle(attempt);
      if (this.adaptationsFor(targetOf(model)).learn(order.body, exchange)) {
        // Or a budget of just enough calls would go on the refused batch, in every run.
        session.budget.refund();
        this.toResend.push(order.job);
        return;
      }
      // As with single calls, what the server refuses for good would fail in every later round too.
      const { advice } = exchange;
      if (advice?.action === "stop") fault ??= `${attempt.error?.replace(/\.$/, "")}. ${advice.fix}`;
      session.onSample?.(order.job, attempt);
    };
    for await (const [place, exchange] of service.replies(batch)) record(Number(place), exchange);
    for (const place of unanswered) record(place, lost);
    logStep(session.log, upload, "collected");
    if (fault && orders.length > 0) session.halt("fault", `The Batch API at ${model.info.endpoint} failed: ${fault}`);
  }

  private async withService(model: Model, work: (service: BatchService) => Promise<void>): Promise<void> {
    try {
      await work(await batchService(serverOf(model), this.session.halted));
    } catch (error) {
      if (error instanceof LogError) throw error;
      const cause = scrubber(model.connection)(messageOf(error));
      this.session.halt(
        "fault",
        `The Batch API at ${model.info.endpoint} failed: ${cause}. The next run collects any batch under way.`,
      );
    }
  }
}
