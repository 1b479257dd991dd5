import { isRecord } from "../base/collections.js";
import { diagnose } from "./faults.js";
import { remainder } from "./remainder.js";
import { type Exchange, failure, type Reply, type ToolCall } from "./reply.js";

/** A chat completion or one of its chunks, as servers really send them: any field may be absent. */
export interface Completion {
  id?: unknown;
  model?: unknown;
  system_fingerprint?: unknown;
  provider?: unknown;
  service_tier?: unknown;
  error?: unknown;
  choices?: { message?: Said; delta?: Said; finish_reason?: unknown; logprobs?: unknown; error?: unknown }[];
  usage?: {
    prompt_tokens?: unknown;
    completion_tokens?: unknown;
    total_tokens?: unknown;
    reasoning_tokens?: unknown;
    completion_tokens_details?: { reasoning_tokens?: unknown };
    prompt_tokens_details?: { cached_tokens?: unknown };
    prompt_cache_hit_tokens?: unknown;
  };
}

export interface Said {
  content?: unknown;
  reasoning?: unknown;
  reasoning_content?: unknown;
  refusal?: unknown;
  tool_calls?: { function?: { name?: unknown; arguments?: unknown } }[];
}

export type ResponseHeaders = Pick<Headers, "get">;

const FINISHED = new Set(["stop", "tool_calls", "function_call", "eos", "eos_token", "end_turn", "stop_sequence"]);
const CUT_SHORT = new Set(["length", "max_tokens", "model_length"]);
/** Gemini adds its own reason, as in `content_filter: PROHIBITED_CONTENT`, or gives that alone. */
const FILTERED = /^(content_filter|refusal|safety|prohibited_content|recitation|blocklist|spii)\b/i;
const CACHE_STATUS_HEADERS = ["x-openrouter-cache-status", "helicone-cache", "cf-aig-cache-status"];

const text = (value: unknown) => (typeof value === "string" && value ? value : undefined);
const number = (value: unknown) => (typeof value === "number" ? value : undefined);

/** The text of `content`, which some servers send as a list of text and thinking parts. */
function partsOf(content: unknown, type: "text" | "thinking"): string {
  if (!Array.isArray(content)) return (type === "text" && text(content)) || "";
  return content.map((part) => (part?.type === type ? partsOf(part[type], "text") : "")).join("");
}

/** A message or delta, with the answer and the thinking apart. */
export function readSaid(said: Said | undefined) {
  return {
    content: partsOf(said?.content, "text"),
    reasoning: text(said?.reasoning) ?? text(said?.reasoning_content) ?? partsOf(said?.content, "thinking"),
    refusal: text(said?.refusal) ?? "",
  };
}

function toolCallsOf(said: Said | undefined): ToolCall[] | undefined {
  if (!Array.isArray(said?.tool_calls) || said.tool_calls.length === 0) return undefined;
  return said.tool_calls.map((call) => ({
    name: text(call?.function?.name) ?? "",
    arguments: text(call?.function?.arguments) ?? JSON.stringify(call?.function?.arguments ?? {}),
  }));
}

function tokensOf(usage: Completion["usage"]): Partial<Reply> {
  const [input, output, total] = [usage?.prompt_tokens, usage?.completion_tokens, usage?.total_tokens].map(number);
  // Gemini counts thinking in the total alone.
  const unlisted = total && input !== undefined ? Math.max(0, total - input - (output ?? 0)) : 0;
  return {
    input_tokens: input,
    output_tokens: unlisted ? (output ?? 0) + unlisted : output,
    cached_tokens: number(usage?.prompt_tokens_details?.cached_tokens) ?? number(usage?.prompt_cache_hit_tokens),
    reasoning_tokens:
      number(usage?.completion_tokens_details?.reasoning_tokens) ??
      number(usage?.reasoning_tokens) ??
      (unlisted || undefined),
  };
}

/** What a response with status 200 really holds, which is not always an answer. */
export function readCompletion(body: unknown, headers: ResponseHeaders): Exchange {
  const completion: Completion = isRecord(body) ? body : {};
  const choice = Array.isArray(completion.choices) ? completion.choices[0] : undefined;
  const { content, reasoning, refusal } = readSaid(choice?.message);
  const finish = text(choice?.finish_reason);
  const reply: Reply = {
    outcome: "answered",
    text: content || refusal,
    reasoning: reasoning || undefined,
    tool_calls: toolCallsOf(choice?.message),
    finish_reason: finish,
    response_id: text(completion.id),
    model: text(completion.model),
    fingerprint: text(completion.system_fingerprint),
    provider: text(completion.provider) ?? text(headers.get("x-litellm-model-id")),
    gateway_retries:
      Number(headers.get("x-litellm-attempted-retries")) + Number(headers.get("x-litellm-attempted-fallbacks")) ||
      undefined,
    service_tier: text(completion.service_tier),
    ...tokensOf(completion.usage),
    logprobs: choice?.logprobs ?? undefined,
  };

  const error = completion.error ?? choice?.error;
  if (error) return diagnose({ body: error, headers }, reply);
  if (choice) reply.rest = remainder(body, reply);
  if (refusal || FILTERED.test(finish ?? "")) reply.outcome = "refused";
  else if (!choice?.message) {
    return failure(`the response holds no answer: ${JSON.stringify(body)}`, { action: "retry" }, reply);
  } else if (finish && CUT_SHORT.has(finish)) reply.outcome = "truncated";
  else if (finish && !FINISHED.has(finish.toLowerCase())) {
    return failure(`the answer ended with the reason "${finish}"`, { action: "retry" }, reply);
  }
  if (
    CACHE_STATUS_HEADERS.some((name) => /^hit/i.test(headers.get(name) ?? "")) ||
    headers.get("x-litellm-cache-key")
  ) {
    reply.outcome = "cached";
  }
  return { reply };
}
