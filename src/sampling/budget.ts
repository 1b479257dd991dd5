import { obtain } from "../base/collections.js";
import { InputError } from "../base/errors.js";
import { LIMITS } from "../base/limits.js";
import { count, whole } from "../base/text.js";
import { costOf, type Usage } from "../models/prices.js";
import type { Reply } from "../models/reply.js";
import type { Model } from "../plan/model-types.js";
import { type Asked, Meter } from "./meter.js";

export interface Allowance {
  calls?: number;
  usd?: number;
}

/** What an experiment or a whole study may spend, and what it has spent. */
export interface Account {
  name: string;
  limits: Allowance;
  calls: number;
  usd: number;
}

export const openAccount = (name: string, limits: Allowance | undefined): Account | undefined =>
  limits && { name, limits, calls: 0, usd: 0 };

/** Books what a claimed call came to. */
export type Settle = (reply: Reply) => void;

const callsIn = ({ limits, calls }: Account) => (limits.calls ?? Infinity) - calls;
const usdIn = ({ limits, usd }: Account) => (limits.usd ?? Infinity) - usd;

/**
 * Keeps an experiment within its accounts. A call starts only if its likely cost fits beside the worst that those in
 * flight can come to, so only the last call to start can overshoot.
 */
export class Budget {
  /** Whether token caps are believed from the first call, since calls have to start together. */
  believesCaps = false;
  private readonly holds = new Set<{ usd: number }>();
  private held = 0;
  private readonly meters = new Map<string, Meter>();
  readonly countsDollars: boolean;

  constructor(private readonly accounts: readonly Account[]) {
    this.countsDollars = accounts.some(({ limits }) => limits.usd !== undefined);
  }

  /** Refuses, before any call, a plan that is huge and unbudgeted or that cannot be priced. */
  approve(newCalls: number, models: Iterable<Model> = []): void {
    if (this.accounts.length === 0 && newCalls > LIMITS.unbudgetedCalls) {
      throw new InputError(
        `this would make up to ${whole(newCalls)} new calls, and without a budget the most is ${whole(LIMITS.unbudgetedCalls)}. ` +
          `Set budget: { calls: ${newCalls} } if you mean it, or try \`limit\` first.`,
      );
    }
    const unpriced = this.countsDollars && [...models].find((model) => costOf(model, {}) === null);
    if (unpriced) {
      throw new InputError(
        `the price of ${unpriced.info.name} is unknown. Give the model a price: { input, output } in dollars per million tokens, or budget calls.`,
        ["budget", "usd"],
      );
    }
  }

  get callsLeft(): number {
    return Math.min(...this.accounts.map(callsIn));
  }

  get usdLeft(): number {
    return Math.min(...this.accounts.map(usdIn)) - this.held;
  }

  /** Whether calls in flight hold money that may yet come free. */
  get hasHolds(): boolean {
    return this.holds.size > 0 && this.callsLeft > 0;
  }

  /** Whether `n` such calls may be in flight at once, each held at its token cap. */
  bears(n: number, model: Model, request: Asked): boolean {
    if (n > this.callsLeft) return false;
    if (!this.countsDollars) return true;
    const meter = this.meterOf(model);
    const cost = (usage: Usage) => costOf(model, usage)!;
    return (n - 1) * cost(meter.worst(request, true)) + cost(meter.likely(request)) <= this.usdLeft;
  }

  /** Books one call, or returns undefined if the budget cannot bear it now. */
  claim(model: Model, request: Asked, batch = false): Settle | undefined {
    if (this.callsLeft <= 0) return undefined;
    if (this.countsDollars && costOf(model, this.meterOf(model).likely(request), batch)! > this.usdLeft)
      return undefined;
    return this.book(model, request, batch);
  }

  /** Books one call whatever is left, for one that is under way already. */
  book(model: Model, request: Asked, batch: boolean): Settle {
    for (const account of this.accounts) account.calls++;
    if (!this.countsDollars) return () => {};
    const meter = this.meterOf(model);
    const cost = (usage: Usage) => costOf(model, usage, batch) ?? 0;
    const hold = { usd: cost(meter.worst(request, batch || this.believesCaps)) };
    this.holds.add(hold);
    this.held += hold.usd;
    return (reply) => {
      if (!this.holds.delete(hold)) return;
      this.held = this.holds.size > 0 ? this.held - hold.usd : 0;
      // A request that the server turned away is free. Anything else may have been billed.
      if (reply.http_status && reply.outcome !== "truncated" && !reply.text) return;
      const usd = cost(meter.read(request, reply));
      for (const account of this.accounts) account.usd += usd;
    };
  }

  /** Takes back the count of a call that the server turned away. */
  refund(): void {
    for (const account of this.accounts) account.calls--;
  }

  /** Says that the account with the least left is spent. */
  get summary(): string {
    const left = (account: Account) => (callsIn(account) <= 0 ? -Infinity : usdIn(account));
    const { name, limits, calls, usd } = this.accounts.reduce((a, b) => (left(b) < left(a) ? b : a));
    const dollars = limits.usd === undefined ? "" : ` and about $${Number(usd.toPrecision(2))}`;
    return `${name} is spent, after ${count(calls, "call")}${dollars}.`;
  }

  private meterOf({ info }: Model): Meter {
    return obtain(this.meters, `${info.endpoint} ${info.name}`, () => new Meter());
  }
}
