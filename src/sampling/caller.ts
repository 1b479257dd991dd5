import { setImmediate as nextTurn } from "node:timers/promises";
import { randomId } from "../base/hash.js";
import { count } from "../base/text.js";
import { connect } from "../models/backend.js";
import type { Backend, Exchange, Reply } from "../models/reply.js";
import { scrubber } from "../models/secrets.js";
import type { Model } from "../plan/types.js";
import type { Attempt, SampleKey } from "./format.js";
import { type Job, keyOf, sampleOf, stands } from "./reuse.js";
import type { Session } from "./session.js";
import { pause, Throttle } from "./throttle.js";

/** Rate limits that one sample waits out. */
const MOST_WAITS = 8;
/** A server that asks for a longer wait has in effect closed. */
const LONGEST_WAIT_MS = 600_000;
/** Samples that may fail in a row before the model counts as down. */
const MOST_FAILURES = 20;
/** A function that answers at once never lets timers or signals in, so we do, this often. */
const TURN_MS = 50;

const backoff = (tries: number) => Math.min(30_000, 250 * 2 ** tries) * (0.75 + Math.random() / 2);

/** Draws samples from one model: retries within the rules, logs every attempt, and halts the session when it must. */
export class Caller {
  private readonly scrub: <T>(value: T) => T;
  private readonly throttle: Throttle;
  private failures = 0;
  private lastTurn = performance.now();
  private readonly pending = new Set<Promise<unknown>>();

  private constructor(
    private readonly session: Session,
    private readonly model: Model,
    private readonly backend: Backend,
    width: { most: number; least: number },
  ) {
    this.scrub = scrubber(model.connection);
    this.throttle = new Throttle(width.most, width.least);
  }

  static async open(session: Session, model: Model, width: { most: number; least: number }): Promise<Caller> {
    return new Caller(session, model, await connect(model.connection!, session.rules.underLoad ?? false), width);
  }

  async draw(job: Job): Promise<void> {
    const { session } = this;
    const { retries = 1, onRateLimit = "wait" } = session.rules;
    if (performance.now() - this.lastTurn > TURN_MS) {
      await nextTurn();
      this.lastTurn = performance.now();
    }
    for (let retried = 0, waited = 0; ; ) {
      await this.throttle.enter(session.halted);
      let waitMs: number | undefined;
      let made: (Exchange & { attempt: Attempt }) | undefined;
      try {
        made = await this.attempt(job);
        if (made?.advice?.action === "wait" && onRateLimit === "wait")
          waitMs = made.advice.afterMs ?? backoff(waited + 2);
        if (waitMs !== undefined && waitMs > LONGEST_WAIT_MS)
          this.halt(made!.reply, "Run again once the rate limit has passed.");
      } finally {
        this.throttle.leave(waitMs);
      }
      if (!made) return;

      const { advice, attempt } = made;
      if (advice?.action === "resend" || (waitMs !== undefined && waited++ < MOST_WAITS)) continue;
      if ((advice?.action === "retry" || advice?.action === "retry-or-stop") && retried < retries) {
        const hint = advice.action === "retry" ? advice.afterMs : undefined;
        await pause(Math.min(LONGEST_WAIT_MS, hint ?? backoff(retried)), session.halted);
        retried++;
        continue;
      }
      if (advice && "fix" in advice) this.halt(attempt, advice.fix);
      return this.settle(job, attempt);
    }
  }

  /** One logged call, unless the session has halted or another process has answered the sample meanwhile. */
  private async attempt(job: Job): Promise<(Exchange & { attempt: Attempt }) | undefined> {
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
      ...this.scrub(reply),
    };
    if (reply.outcome === "timeout") attempt.timeout_s = session.timeout;
    recordAttempt(session, keyOf(job), attempt);
    return { reply: attempt, advice, attempt };
  }

  private settle(job: Job, attempt: Attempt): void {
    if (attempt.outcome === "cancelled") return;
    const { session } = this;
    const failed = attempt.outcome === "error" || attempt.outcome === "cached";
    this.failures = failed ? this.failures + 1 : 0;
    if (this.failures >= MOST_FAILURES && !session.rules.underLoad) {
      this.halt(
        attempt,
        `That makes ${count(MOST_FAILURES, "failed sample")} in a row. Fix the cause, then run again.`,
      );
    }
    if (breaksPin(this.model.info.pin, attempt))
      session.halt("pin", "The server answered with another model than the pinned one.");
    session.onSample?.(job, attempt);
  }

  private halt({ error = "a gateway answered from its cache" }: Reply, fix: string): void {
    const { name, endpoint } = this.model.info;
    this.session.halt("fault", `${name} at ${endpoint}: ${error.replace(/\.$/, "")}. ${fix}`);
  }
}

export function breaksPin(pin: string | undefined, { outcome, model }: Pick<Reply, "outcome" | "model">): boolean {
  return pin !== undefined && (outcome === "answered" || outcome === "truncated") && model !== pin;
}

/** Logs an attempt. An answer whose id we have had before is a gateway's replay, and no sample. */
export function recordAttempt({ log, made }: Session, key: SampleKey, attempt: Attempt): void {
  if (attempt.outcome !== "error" && log.contents.isReplay(key.request, attempt.response_id))
    attempt.outcome = "cached";
  made.add(attempt.id);
  log.append("attempt", { ...key, ...attempt });
}
