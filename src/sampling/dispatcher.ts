import { randomId } from "../base/hash.js";
import type { Exchange, Reply } from "../models/reply.js";
import { replyScrubber } from "../models/secrets.js";
import type { Model } from "../plan/model-types.js";
import type { Attempt } from "./format.js";
import type { Asked } from "./meter.js";
import { withRetries } from "./retry.js";
import type { Session } from "./session.js";
import { Throttle } from "./throttle.js";

/** The calls in flight to one model: `most` at first, and no fewer than `least` however it asks us to slow down. */
export interface Width {
  most: number;
  least: number;
}

/** Something to ask of a model, which may take several attempts. */
export interface Errand {
  /** What the budget prices. */
  request: Asked;
  /** Whether it has been done meanwhile, as by another process. */
  isDone?(): boolean;
  /** Runs once an attempt is sure to be made. */
  before?(): void;
  call(signal: AbortSignal): Promise<Exchange>;
  /** Logs an attempt, whatever came of it. */
  record(attempt: Attempt): void;
}

export type Logged = Exchange & { reply: Attempt };

/** Makes every paid call to one model: within the budget, the deadline and the rate limit, retried, scrubbed and logged. */
export class Dispatcher {
  private readonly scrub: (reply: Reply) => Reply;
  private readonly throttle: Throttle;

  constructor(
    private readonly session: Session,
    private readonly model: Model,
    { most, least }: Width,
  ) {
    this.scrub = replyScrubber(model.connection);
    this.throttle = new Throttle(most, least);
  }

  /** The errand's last attempt, if it made one. Halts the session if every further call would fail too. */
  async run(errand: Errand): Promise<Logged | undefined> {
    const made = await withRetries(this.session, this.throttle, () => this.attempt(errand));
    if (made?.advice && "fix" in made.advice) this.halt(made.reply, made.advice.fix);
    return made;
  }

  halt({ outcome, error }: Reply, fix: string): void {
    const cause = error ?? (outcome === "timeout" ? "no answer came in time" : "a gateway answered from its cache");
    const { name, endpoint } = this.model.info;
    this.session.halt("fault", `${name} at ${endpoint}: ${cause.replace(/\.$/, "")}. ${fix}`);
  }

  private async attempt(errand: Errand): Promise<Logged | undefined> {
    const { session } = this;
    const settle = errand.isDone?.() ? undefined : await session.claim(this.model, errand.request);
    if (!settle) return undefined;

    errand.before?.();
    const at = new Date().toISOString();
    const start = performance.now();
    const { reply, advice } = await session.withDeadline(errand.call);
    const latency_ms = Math.round(performance.now() - start);
    settle(reply);

    const attempt: Attempt = { id: randomId(), at, latency_ms, ...this.scrub(reply) };
    if (reply.outcome === "timeout") attempt.timeout_s = session.timeout;
    errand.record(attempt);
    return { reply: attempt, advice };
  }
}
