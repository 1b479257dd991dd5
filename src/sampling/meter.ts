import { sum } from "d3-array";
import { estimateTokens } from "../base/text.js";
import type { Usage } from "../models/prices.js";
import type { Reply } from "../models/reply.js";
import { tokenCap } from "../plan/conditions.js";
import type { Request } from "../plan/types.js";

export type Asked = Pick<Request, "messages" | "params">;

/** The longest output, thinking included, that hosted models allow when no cap is set. */
const UNCAPPED_TOKENS = 131_072;
/** A token is at least a byte, and the estimate takes it for four. */
const MOST_OVER_ESTIMATE = 4;
/** Some servers ignore a cap, or think beyond it. One is believed after this many answers have kept to it. */
const PROBATION = 4;

export function inputTokens({ messages, params: { tools, response_format } }: Asked): number {
  const described = [tools, response_format].filter(Boolean).map((part) => JSON.stringify(part));
  return sum([...messages.map(({ content }) => content), ...described], (text) => estimateTokens(text) + 4) + 3;
}

/** The `service_tier` that a request asks for, such as flex or priority. */
export const tierOf = ({ params }: Pick<Asked, "params">) => params.service_tier as string | undefined;

/** Learns how many tokens the calls to one model take. */
export class Meter {
  private readonly largest = { input: 0, output: 0 };
  /** The most by which a prompt has exceeded its estimate, as a factor. */
  private overEstimate: number | undefined;
  private keptToCap = 0;
  private brokeCap = false;

  /** What a call is expected to take: its cap, or as much as the largest so far. */
  likely(request: Asked): Usage {
    return {
      input_tokens: Math.max(inputTokens(request), this.largest.input),
      output_tokens: Math.max(tokenCap(request) ?? 0, this.largest.output),
      service_tier: tierOf(request),
    };
  }

  /** The most that a call can take. `believeCap` is for calls that have to start together. */
  worst(request: Asked, believeCap: boolean): Usage {
    const cap = !this.brokeCap && (believeCap || this.keptToCap >= PROBATION) ? tokenCap(request) : undefined;
    const input = inputTokens(request) * Math.min(this.overEstimate ?? Infinity, MOST_OVER_ESTIMATE);
    return {
      input_tokens: Math.max(Math.ceil(input), this.largest.input),
      output_tokens: Math.max(cap ?? UNCAPPED_TOKENS, this.largest.output),
      service_tier: tierOf(request),
    };
  }

  /** What a call took, estimated where the reply does not say. */
  read(request: Asked, reply: Reply): Usage {
    const { outcome, text, reasoning = "", tool_calls, cached_tokens, service_tier = tierOf(request) } = reply;
    const cap = tokenCap(request) ?? Infinity;
    const seen = estimateTokens(text + reasoning + (tool_calls ? JSON.stringify(tool_calls) : ""));
    // A reply that never came whole may have run on.
    const unseen = outcome === "answered" || outcome === "refused" ? 0 : this.likely(request).output_tokens!;
    const { input_tokens = inputTokens(request), output_tokens = Math.max(seen, unseen) } = reply;

    this.largest.input = Math.max(this.largest.input, input_tokens);
    this.largest.output = Math.max(this.largest.output, output_tokens);
    this.overEstimate = Math.max(this.overEstimate ?? 1, input_tokens / inputTokens(request));
    if (output_tokens > cap) this.brokeCap = true;
    else if (outcome === "answered" || outcome === "truncated") this.keptToCap++;
    return { input_tokens, output_tokens, cached_tokens, service_tier };
  }
}
