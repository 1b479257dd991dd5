import { setImmediate as nextTurn } from "node:timers/promises";
import { count } from "../base/text.js";
import { connect } from "../models/backend.js";
import type { Backend } from "../models/reply.js";
import { scrubber } from "../models/secrets.js";
import { can } from "../plan/abilities.js";
import type { Model } from "../plan/model-types.js";
import type { Condition } from "../plan/types.js";
import { Dispatcher, type Logged, type Width } from "./dispatcher.js";
import type { Attempt, SampleKey } from "./format.js";
import { OutageWatch, type Settled } from "./outage.js";
import { attemptsAt, type Job, keyOf, sampleOf, stands } from "./reuse.js";
import type { Session } from "./session.js";

/** A function that answers at once never lets timers or signals in, so we do, this often. */
const TURN_MS = 50;

/** Draws samples from one model, and halts the session when the model is down or is not the pinned one. */
export class Caller {
  private readonly scrub: <T>(value: T) => T;
  private lastTurn = performance.now();
  private begun = 0;
  private readonly firstDraws = new Map<Condition, Promise<void>>();

  private constructor(
    private readonly session: Session,
    private readonly model: Model,
    private readonly backend: Backend,
    private readonly dispatcher: Dispatcher,
    private readonly watch: OutageWatch,
  ) {
    this.scrub = scrubber(model.connection);
  }

  /** `items` is how many items it will be asked about. */
  static async open(session: Session, model: Model, width: Width, items: number): Promise<Caller> {
    const backend = await connect(model.connection!, session.rules.underLoad ?? false);
    const watch = new OutageWatch(items, width.most);
    return new Caller(session, model, backend, new Dispatcher(session, model, width), watch);
  }

  async draw(job: Job): Promise<void> {
    if (performance.now() - this.lastTurn > TURN_MS) {
      await nextTurn();
      this.lastTurn = performance.now();
    }
    const { condition } = job.cell;
    if (!can(this.model, "dropParams") || condition.concurrency) return this.ask(job);
    // That a parameter was dropped shows only in a paid answer, so each condition's first call goes alone.
    const first = this.firstDraws.get(condition);
    const drawing = first ? first.then(() => this.ask(job)) : this.ask(job);
    if (!first) this.firstDraws.set(condition, drawing);
    return drawing;
  }

  /** Once the last sample is drawn: decides whether the time-outs that no answer followed are data or an outage. */
  close(): void {
    if (this.watch.endedDown) this.haltAsDown();
    else this.confirm(this.watch.suspects);
  }

  private async ask(job: Job): Promise<void> {
    const { session, backend } = this;
    const { log, timeout } = session;
    const { cell, rep } = job;
    const request = cell.request(rep);
    let began = 0;
    const made = await this.dispatcher.run({
      request,
      isDone: () => stands(sampleOf(log, job, timeout), timeout),
      before: () => {
        began = this.begun++;
        if (!log.contents.find("request", request.id)) log.append("request", this.scrub(request));
      },
      call: (signal) => backend(request, signal, { item: cell.item, condition: cell.condition.name, rep }),
      record: (attempt) => {
        if (attempt.outcome === "timeout" && this.isNews(job, attempt) && !this.watch.wasUpFor(began))
          attempt.unconfirmed = true;
        recordAttempt(session, keyOf(job), attempt);
      },
    });
    if (made && made.reply.outcome !== "cancelled") this.settle(job, began, made);
  }

  private settle(job: Job, began: number, { reply: attempt, advice }: Logged): void {
    const { session, watch } = this;
    const settled = { item: job.cell.item.id, began, attempt };
    if (!["timeout", "error", "cached"].includes(attempt.outcome)) this.confirm(watch.noteAnswer(settled));
    else if (advice?.action !== "skip" && this.isNews(job, attempt)) watch.noteFailure(settled);
    if (watch.isDown) this.haltAsDown();
    checkPin(session, this.model, attempt);
    session.onSample?.(job, attempt);
  }

  /** Whether a failure says anything about the model's health. Under load it is a result, and some samples always fail. */
  private isNews(job: Job, { outcome }: Attempt): boolean {
    const { log, made, rules } = this.session;
    const failedAlike = (earlier: Attempt) => !made.has(earlier.id) && earlier.outcome === outcome;
    return !rules.underLoad && !attemptsAt(log, job).some(failedAlike);
  }

  /** Makes time-outs data, unless the run was stopped by a fault or the user, either of which may mean an outage. */
  private confirm(failures: readonly Settled[]): void {
    if (this.session.stop && this.session.stop.reason !== "budget") return;
    for (const { attempt } of failures) if (attempt.unconfirmed) this.session.log.append("slow", { id: attempt.id });
  }

  private haltAsDown(): void {
    const failures = this.watch.inARow;
    const { attempt } = failures.at(-1)!;
    const fix =
      attempt.outcome === "timeout"
        ? "Check the server, or raise `timeout` if it is only slow. The next run draws them again."
        : "Fix the cause, then run again.";
    this.dispatcher.halt(attempt, `That makes ${count(failures.length, "failed sample")} in a row. ${fix}`);
  }
}

/** Logs an attempt. An answer whose id we have had before is a gateway's replay, and no sample. */
export function recordAttempt({ log, made }: Session, key: SampleKey, attempt: Attempt): void {
  if (attempt.outcome !== "error" && log.contents.isReplay(key.request, attempt.response_id))
    attempt.outcome = "cached";
  made.add(attempt.id);
  log.append("attempt", { ...key, ...attempt });
}

/** Halts if another model gave this answer than the pinned one. */
export function checkPin(session: Session, { info: { pin } }: Model, { outcome, model }: Attempt): void {
  if (pin !== undefined && (outcome === "answered" || outcome === "truncated") && model !== pin)
    session.halt("pin", "The server answered with another model than the pinned one.");
}
