import type { Message } from "../plan/types.js";

/** Counted in samples. A time-out counts as failed, although it stays as data. */
export interface Calls {
  new: number;
  reused: number;
  failed: number;
}

/** What a run would do. Tokens and cost are estimates for the new calls, and null where they are unknown. */
export interface Preview {
  calls: { new: number; reused: number };
  /** With `probabilities`, the new calls if those serve. `calls.new` is then the worst case, in which none do. */
  atBest?: number;
  /** Samples in batches that are paid for and still out. They count as neither new nor reused. */
  pending: number;
  /** Those of the new calls that go to a judge or for embeddings. Their tokens are not counted, so `usd` is then null. */
  helperCalls: number;
  inputTokens: number;
  outputTokens: number | null;
  usd: number | null;
  /** The first item's prompt under each condition. */
  prompts: { condition: string; item: string; model: string; endpoint: string; messages: Message[] }[];
}
