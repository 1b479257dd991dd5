import { setImmediate as nextTurn } from "node:timers/promises";
import { randomId } from "../base/hash.js";
import { count } from "../base/text.js";
import { connect } from "../models/backend.js";
import type { Backend, Exchange, Reply } from "../models/reply.js";
import { replyScrubber, scrubber } from "../models/secrets.js";
import type { Model } from "../plan/model-types.js";
import type { Attempt, SampleKey } from "./format.js";
import { withRetries } from "./retry.js";
import { type Job, keyOf, sampleOf, stands } from "./reuse.js";
import type { Session } from "./session.js";
import { FailureStreak } from "./streak.js";
import { Throttle } from "./throttle.js";

/** A function that answers at once never lets timers or signals in, so we do, this often. */
const TURN_MS = 50;

type Logged = Exchange & { reply: Attempt };

interface Width {
  most: number;
  least: number;
}

/** Draws samples from one model: retries within the rules, logs every attempt, and halts the session when it must. */
export class Caller {
  private readonly scrub: <T>(value: T) => T;
  private readonly scrubReply: (reply: Reply) => Reply;
  private readonly throttle: Throttle;
  private lastTurn = performance.now();
  private readonly pending = new Set<Promise<unknown>>();

  private constructor(
    private readonly session: Session,
    private readonly model: Model,
    private readonly backend: Backend,
    width: Width,
    private readonly streak: FailureStreak,
  ) {
    this.scrub = scrubber(model.connection);
    this.scrubReply = replyScrubber(model.connection);
    this.throttle = new Throttle(width.most, width.least);
  }

  /** `items` is how many items it will be asked about. */
  static async open(session: Session, model: Model, width: Width, items: number): Promise<Caller> {
    const backend = await connect(model.connection!, session.rules.underLoad ?? false);
    return new Caller(session, model, backend, width, new FailureStreak(items));
  }

  async draw(job: Job): Promise<void> {
    if (performance.now() - this.lastTurn > TURN_MS) {
      await nextTurn();
      this.lastTurn = performance.now();
    }
    const made = await withRetries(this.session, this.throttle, () => this.attempt(job));
    if (!made) return;
    if (made.advice && "fix" in made.advice) this.halt(made.reply, made.advice.fix);
    this.settle(job, made);
  }

  /** One logged call, unless the session has halted or another process has answered the sample meanwhile. */
  private async attempt(job: Job): Promise<Logged | undefined> {
    const { session, model } = this;
    const { budget, log } = session;
    const request = job.cell.request(job.rep);
    let settle: ReturnType<typeof budget.claim>;
    for (;;) {
      if (session.stop || stands(sampleOf(log, job, session.timeout), session.timeout)) return undefined;
      const mustWait = this.pending.size > 0 && budget.isBlind(model);
      settle = mustWait ? undefined : budget.claim(model, request);
      if (settle) break;
      if (this.pending.size > 0 && (mustWait || budget.hasHolds)) await Promise.race(this.pending);
      else session.halt("budget", budget.summary);
    }

    if (!log.contents.find("request", request.id)) log.append("request", this.scrub(request));
    const at = new Date().toISOString();
    const start = performance.now();
    const call = session.withDeadline((signal) => this.backend(request, signal));
    this.pending.add(call);
    const { reply, advice } = await call;
    this.pending.delete(call);
    settle(reply);

    const attempt: Attempt = {
      id: randomId(),
      at,
      latency_ms: Math.round(performance.now() - start),
      ...this.scrubReply(reply),
    };
    if (reply.outcome === "timeout") attempt.timeout_s = session.timeout;
    recordAttempt(session, keyOf(job), attempt);
    return { reply: attempt, advice };
  }

  private settle(job: Job, { reply: attempt, advice }: Logged): void {
    if (attempt.outcome === "cancelled") return;
    const { session, streak } = this;
    // A sample that an earlier run failed on, like a prompt that is too long, says nothing new about the model.
    const failedBefore =
      attempt.outcome !== "answered" &&
      session.log.contents.attempts(keyOf(job)).some(({ id }) => !session.made.has(id));
    if (!session.rules.underLoad && advice?.action !== "skip" && !failedBefore)
      streak.note(job.cell.item, attempt.outcome);
    if (streak.meansDown) {
      const fix =
        attempt.outcome === "timeout"
          ? "Check the server, and raise `timeout` to draw them again."
          : "Fix the cause, then run again.";
      this.halt(attempt, `That makes ${count(streak.length, "failed sample")} in a row. ${fix}`);
    }
    checkPin(session, this.model, attempt);
    session.onSample?.(job, attempt);
  }

  private halt({ outcome, error }: Reply, fix: string): void {
    const cause = error ?? (outcome === "timeout" ? "no answer came in time" : "a gateway answered from its cache");
    const { name, endpoint } = this.model.info;
    this.session.halt("fault", `${name} at ${endpoint}: ${cause.replace(/\.$/, "")}. ${fix}`);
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
