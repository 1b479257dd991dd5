import { sum } from "d3-array";
import { InputError } from "../base/errors.js";
import { LIMITS } from "../base/limits.js";
import { count, estimateTokens, whole } from "../base/text.js";
import { costOf, type Usage } from "../models/prices.js";
import type { Reply } from "../models/reply.js";
import { tokenCap } from "../plan/conditions.js";
import type { Model } from "../plan/model-types.js";
import type { Request } from "../plan/types.js";

export function inputTokens({
  messages,
  params: { tools, response_format },
}: Pick<Request, "messages" | "params">): number {
  const described = [tools, response_format].filter(Boolean).map((part) => JSON.stringify(part));
  return sum([...messages.map(({ content }) => content), ...described], (text) => estimateTokens(text) + 4) + 3;
}

/** What a reply with no usage probably took. One that never came whole may have run on to its `most`. */
function outputTokens({ outcome, text, reasoning = "", tool_calls }: Reply, most: number): number {
  const seen = estimateTokens(text + reasoning + (tool_calls ? JSON.stringify(tool_calls) : ""));
  return outcome === "answered" || outcome === "refused" ? seen : Math.max(seen, most);
}

/** Counts what an experiment spends. Calls in flight are held against it at their likely cost. */
export class Budget {
  private calls = 0;
  private spent = 0;
  private held = 0;
  /** The most tokens that each model has used in a call: what the next one is expected to take. */
  private readonly largest = new Map<Model, Required<Omit<Usage, "cached_tokens">>>();

  constructor(
    private readonly limits: { calls?: number; usd?: number } | undefined,
    private readonly batch = false,
  ) {}

  /** Refuses, before any call, a plan that is huge and unbudgeted or that cannot be priced. */
  approve(newCalls: number, models: Iterable<Model>): void {
    if (!this.limits && newCalls > LIMITS.unbudgetedCalls) {
      throw new InputError(
        `this would make ${whole(newCalls)} new calls, and without a budget the most is ${whole(LIMITS.unbudgetedCalls)}. ` +
          `Set budget: { calls: ${newCalls} } if you mean it, or try \`limit\` first.`,
      );
    }
    if (this.limits?.usd === undefined) return;
    for (const model of models) {
      if (costOf(model, {}) !== null) continue;
      throw new InputError(
        `the price of ${model.info.name} is unknown. Give the model a price: { input, output } in dollars per million tokens, or budget calls.`,
        ["budget", "usd"],
      );
    }
  }

  /** Whether a call to this model must go alone, because nothing yet says what one costs. */
  isBlind(model: Model): boolean {
    return this.limits?.usd !== undefined && !this.largest.has(model);
  }

  /** Claims one call. Returns the function that settles it, or undefined if the budget cannot bear it. */
  claim(model: Model, request: Pick<Request, "messages" | "params">): ((reply: Reply) => void) | undefined {
    const usd = this.limits?.usd;
    if (this.callsLeft <= 0) return undefined;
    if (usd === undefined) {
      this.calls++;
      return () => {};
    }
    const seen = this.largest.get(model);
    const likely = {
      input_tokens: Math.max(inputTokens(request), seen?.input_tokens ?? 0),
      output_tokens: Math.max(tokenCap(request) ?? 0, seen?.output_tokens ?? 0),
    };
    const hold = costOf(model, likely, this.batch)!;
    if (this.spent + this.held + hold > usd) return undefined;
    this.calls++;
    this.held += hold;
    return (reply) => {
      this.held -= hold;
      // A refused request is free. Anything else may have been billed, so where usage is missing we estimate it.
      if (reply.http_status) return;
      const used = {
        input_tokens: reply.input_tokens ?? inputTokens(request),
        output_tokens: reply.output_tokens ?? outputTokens(reply, likely.output_tokens),
      };
      this.spent += costOf(model, { ...used, cached_tokens: reply.cached_tokens }, this.batch)!;
      const before = this.largest.get(model) ?? used;
      this.largest.set(model, {
        input_tokens: Math.max(used.input_tokens, before.input_tokens),
        output_tokens: Math.max(used.output_tokens, before.output_tokens),
      });
    };
  }

  get callsLeft(): number {
    return (this.limits?.calls ?? Infinity) - this.calls;
  }

  /** Whether calls in flight hold money that may yet come free. */
  get hasHolds(): boolean {
    return this.held > 1e-12 && this.callsLeft > 0;
  }

  get summary(): string {
    const dollars = this.limits?.usd === undefined ? "" : ` and about $${this.spent.toPrecision(2)}`;
    return `The budget is spent, after ${count(this.calls, "call")}${dollars}.`;
  }
}
