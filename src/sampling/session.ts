import { setMaxListeners } from "node:events";
import { distinct } from "../base/collections.js";
import { messageOf } from "../base/errors.js";
import { type Exchange, failure } from "../models/reply.js";
import type { Model } from "../plan/model-types.js";
import { type Account, type Allowance, Budget, openAccount, type Settle } from "./budget.js";
import type { Attempt } from "./format.js";
import { hearInterrupts, onInterrupt } from "./interrupt.js";
import { type CallLog, LogError } from "./log.js";
import type { Asked } from "./meter.js";
import type { Job } from "./reuse.js";

export interface CallingRules {
  offline?: boolean;
  concurrency?: number;
  timeout?: number;
  retries?: number;
  onRateLimit?: "wait" | "fail";
  batch?: boolean;
  budget?: Allowance;
  signal?: AbortSignal;
  /** For load tests: calls stream, and no run of failures ends them, since failures are what is measured. */
  underLoad?: boolean;
}

/** How long an abandoned call has to hand over the part that it had received. */
const GRACE_MS = 50;

/** Why drawing ended early. */
export interface Stop {
  reason: "budget" | "interrupt" | "fault" | "pin" | "offline";
  message: string;
}

/** The state of one experiment's drawing: what it may spend, what it has drawn, and whether it must stop. */
export class Session {
  readonly concurrency: number;
  readonly timeout: number;
  readonly budget: Budget;
  /** The ids of the attempts that this session made. */
  readonly made = new Set<string>();
  /** Told of each sample as it is settled. */
  onSample: ((job: Job, sample: Attempt) => void) | undefined;
  stop: Stop | undefined;
  private readonly halting = new AbortController();
  private readonly inFlight = new Set<() => void>();
  /** Calls that wait for money which those in flight hold. */
  private readonly awaitingMoney: (() => void)[] = [];

  constructor(
    readonly log: CallLog,
    readonly rules: CallingRules,
    study?: Account,
  ) {
    this.concurrency = rules.concurrency ?? 8;
    this.timeout = rules.timeout ?? 600;
    this.budget = new Budget(distinct([openAccount("The budget", rules.budget), study]));
    setMaxListeners(0, this.halting.signal);
  }

  /** Marks a run as under way until `guard` ends, so that no other in this process takes it for one that was cut short. */
  holds(run: string): string {
    this.log.underWay.set(run, this);
    return run;
  }

  /** Aborted once no further call may start. */
  get halted(): AbortSignal {
    return this.halting.signal;
  }

  /** Starts no more calls. Those in flight are paid for, so they may finish, unless the user wants out. */
  halt(reason: Stop["reason"], message: string): void {
    if (!this.stop || reason === "interrupt") this.stop = { reason, message };
    this.halting.abort();
    for (const wake of this.awaitingMoney.splice(0)) wake();
    if (reason === "interrupt") for (const cancel of this.inFlight) cancel();
  }

  /** Books a call against the budget, once there is room for it. Undefined means that the session has halted. */
  async claim(model: Model, request: Asked): Promise<Settle | undefined> {
    while (!this.stop) {
      const settle = this.budget.claim(model, request);
      if (settle) {
        return (reply) => {
          settle(reply);
          for (const wake of this.awaitingMoney.splice(0)) wake();
        };
      }
      if (this.budget.hasHolds) await new Promise<void>((wake) => this.awaitingMoney.push(wake));
      else this.halt("budget", this.budget.summary);
    }
    return undefined;
  }

  /** Runs `work`, halting if the log fails. Any other error is a defect, and goes on up. */
  async logging(work: () => unknown): Promise<void> {
    try {
      await work();
    } catch (error) {
      if (!(error instanceof LogError)) throw error;
      this.halt("fault", `Stopped spending: ${error.message}. Free some space, then run again.`);
    }
  }

  /** Runs `work`, halting on an interrupt or the user's signal. */
  async guard<T>(work: () => Promise<T>): Promise<T> {
    const { signal } = this.rules;
    const interrupt = () => this.halt("interrupt", "Interrupted.");
    const undo = onInterrupt(interrupt);
    signal?.addEventListener("abort", interrupt);
    if (signal?.aborted) interrupt();
    try {
      await hearInterrupts();
      return await work();
    } finally {
      signal?.removeEventListener("abort", interrupt);
      for (const [run, holder] of this.log.underWay) if (holder === this) this.log.underWay.delete(run);
      this.log.close();
      undo();
    }
  }

  /** Makes one call under the deadline. It ends on time even if `call` ignores its signal. */
  withDeadline(call: (signal: AbortSignal) => Promise<Exchange>): Promise<Exchange> {
    return new Promise((resolve) => {
      const controller = new AbortController();
      let abandoned: "timeout" | "cancelled" | undefined;
      const finish = ({ reply, advice }: Exchange) => {
        clearTimeout(timer);
        this.inFlight.delete(cancel);
        resolve(abandoned ? { reply: { ...reply, outcome: abandoned, error: undefined } } : { reply, advice });
      };
      const abandon = (outcome: typeof abandoned) => {
        abandoned ??= outcome;
        controller.abort();
        clearTimeout(timer);
        timer = setTimeout(finish, GRACE_MS, failure("abandoned"));
      };
      const cancel = () => abandon("cancelled");
      let timer = setTimeout(abandon, this.timeout * 1000, "timeout");
      this.inFlight.add(cancel);
      call(controller.signal).then(finish, (error) => finish(failure(messageOf(error))));
    });
  }
}
