import type { Item, Params, Request } from "../plan/types.js";

export type CallOutcome = "answered" | "truncated" | "refused" | "timeout" | "cached" | "error" | "cancelled";

export interface ToolCall {
  name: string;
  arguments: string;
}

/** What came back for one request. Its fields go into the log's attempt line as they are. */
export interface Reply {
  outcome: CallOutcome;
  text: string;
  reasoning?: string;
  tool_calls?: ToolCall[];
  finish_reason?: string;
  response_id?: string;
  model?: string;
  fingerprint?: string;
  provider?: string;
  /** Retries and fallbacks that a gateway says it made behind our back. */
  gateway_retries?: number;
  input_tokens?: number;
  /** All that is billed as output, thinking included. */
  output_tokens?: number;
  cached_tokens?: number;
  reasoning_tokens?: number;
  service_tier?: string;
  /** In the server's own shape. `tokenProbabilities` reads them. */
  logprobs?: unknown;
  /** Every field of the response that has no place above, where the server put it. */
  rest?: unknown;
  /** Time to the first character of the answer, on a streamed call. */
  ttft_ms?: number;
  /** The request fields that were changed because the server had refused them. Null is one that was left out. */
  adapted?: Params;
  /** The name under which the token cap was sent, where the server refused `max_tokens`. */
  cap_sent_as?: string;
  /** What a function looked at beyond its request: the item's id, a hash of its columns, the condition's name. */
  given?: { item?: string; fields?: string; condition?: string };
  http_status?: number;
  error?: string;
}

/** What to do about a failed call. */
export type Advice =
  | { action: "retry" | "wait"; afterMs?: number }
  /** Send it again at once: the back end has adapted to the server. */
  | { action: "resend" }
  /** The fault lies with this item, and says nothing about the others. */
  | { action: "skip" }
  /** Every further call would fail too. */
  | { action: "stop"; fix: string }
  /** Worth a retry, but the run stops if that fails too. */
  | { action: "retry-or-stop"; fix: string };

export interface Exchange {
  reply: Reply;
  advice?: Advice;
}

/** Which sample a request is made for. */
export interface Whereabouts {
  item: Item;
  condition: string;
  rep: number;
}

/** Makes one request, never more. It may throw once `signal` is aborted. */
export type Backend = (request: Request, signal: AbortSignal, where: Whereabouts) => Promise<Exchange>;

export function failure(error: string, advice?: Advice, rest?: Partial<Reply>): Exchange {
  return { reply: { text: "", ...rest, outcome: "error", error }, advice };
}
