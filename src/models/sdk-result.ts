import { parseJson } from "../answers/json.js";
import { isRecord } from "../base/collections.js";
import { messageOf } from "../base/errors.js";
import { type Completion, readCompletion } from "./completion.js";
import { diagnose, diagnoseThrown } from "./faults.js";
import { remainder } from "./remainder.js";
import { type Exchange, failure } from "./reply.js";

/** What `doGenerate` gives. Specification v2 has plain values where v3 and v4 have objects. */
export interface Generated {
  content: { type: string; text?: string; toolName?: string; input?: string }[];
  finishReason: string | { unified: string; raw?: string };
  usage?: {
    inputTokens?: number | { total?: number; cacheRead?: number };
    outputTokens?: number | { total?: number; reasoning?: number };
    totalTokens?: number;
    reasoningTokens?: number;
    cachedInputTokens?: number;
  };
  response?: { id?: string; modelId?: string; headers?: Record<string, string>; body?: unknown };
  providerMetadata?: unknown;
  warnings?: Warning[];
}

interface Warning {
  type: string;
  feature?: string;
  setting?: string;
  details?: string;
  message?: string;
}

const FINISH_REASONS: Record<string, string> = {
  stop: "stop",
  length: "length",
  "content-filter": "content_filter",
  "tool-calls": "tool_calls",
};

const SAYS_DROPPED = /unsupported|not support|removed|ignored|dropped|clamped|instead/i;

const wordsOf = ({ feature, setting, details, message }: Warning) =>
  [feature ?? setting, details ?? message].filter(Boolean).join(": ").replace(/\.$/, "");

const isDrop = (warning: Warning) =>
  warning.type.startsWith("unsupported") || (warning.type !== "deprecated" && SAYS_DROPPED.test(wordsOf(warning)));

const parts = <T>(tokens: number | T | undefined): Partial<T> & { total?: number } =>
  (typeof tokens === "number" ? { total: tokens } : (tokens ?? {})) as Partial<T>;

/** The result in the shape of a chat completion, so that one set of rules says what it means. */
function asCompletion({ content, finishReason, usage = {}, response }: Generated): Completion {
  const ofType = (type: string) => content.filter((part) => part.type === type);
  const joined = (type: string) => ofType(type).reduce((all, { text }) => all + text, "");
  const { unified, raw } = typeof finishReason === "string" ? { unified: finishReason, raw: undefined } : finishReason;
  const [input, output] = [parts(usage.inputTokens), parts(usage.outputTokens)];
  const body: Completion & { modelVersion?: string } = isRecord(response?.body) ? response.body : {};
  const message = {
    content: joined("text"),
    reasoning: joined("reasoning"),
    // OpenAI's provider passes on no refusal.
    refusal: body.choices?.[0]?.message?.refusal,
    tool_calls: ofType("tool-call").map(({ toolName, input }) => ({ function: { name: toolName, arguments: input } })),
  };
  const blocked = isRecord(response?.body) && (response.body.promptFeedback as { blockReason?: string })?.blockReason;
  const finish_reason = blocked ? "content_filter" : (FINISH_REASONS[unified] ?? raw ?? unified);
  return {
    id: response?.id,
    model: body.modelVersion ?? response?.modelId,
    system_fingerprint: body.system_fingerprint,
    provider: body.provider,
    service_tier: body.service_tier,
    choices: [{ message, finish_reason, logprobs: body.choices?.[0]?.logprobs }],
    usage: {
      prompt_tokens: input.total,
      completion_tokens: output.total,
      total_tokens: usage.totalTokens,
      reasoning_tokens: output.reasoning ?? usage.reasoningTokens,
      prompt_tokens_details: { cached_tokens: input.cacheRead ?? usage.cachedInputTokens },
    },
  };
}

export function readGenerated(generated: Generated): Exchange {
  const { response, providerMetadata, warnings = [] } = generated;
  const exchange = readCompletion(asCompletion(generated), new Headers(response?.headers));
  const body = isRecord(response?.body) ? response.body : { providerMetadata };
  exchange.reply.rest = remainder({ ...body, warnings }, exchange.reply);

  const dropped = warnings.filter(isDrop).map(wordsOf);
  if (dropped.length === 0) return exchange;
  const fix = "That changes the experiment: remove it from the request, or use a model that takes it.";
  return failure(`the provider dropped or changed ${dropped.join("; ")}`, { action: "stop", fix }, exchange.reply);
}

interface SdkError {
  name?: string;
  url?: string;
  statusCode?: number;
  responseHeaders?: Record<string, string>;
  responseBody?: string;
  cause?: unknown;
}

export function diagnoseSdkError(error: unknown): Exchange {
  const { name = "", url, statusCode: status, responseHeaders, responseBody, cause } = (error ?? {}) as SdkError;
  if (status && status >= 300) {
    const body = (responseBody && parseJson(responseBody)) || responseBody || messageOf(error);
    return diagnose({ status, body, headers: new Headers(responseHeaders) });
  }
  if (url && !status && cause) return diagnoseThrown(error);
  // Raised before any request is made, so every other call would fail alike.
  if (/^AI_(Load|InvalidArgument|InvalidPrompt|Unsupported|NoSuch)/.test(name))
    return failure(messageOf(error), { action: "stop", fix: "Correct the provider's settings, or the params." });
  return failure(messageOf(error), { action: "retry" });
}
