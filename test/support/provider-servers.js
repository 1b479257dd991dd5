import { createAnthropic } from "@ai-sdk/anthropic";
import { createGoogleGenerativeAI } from "@ai-sdk/google";
import { createOpenAI } from "@ai-sdk/openai";
import { completion } from "./server.js";

export const PROVIDER_KEY = "key-given-in-code-01";

/** The real provider packages, pointed at a test server. */
export function providersAt({ url }) {
  const settings = { baseURL: url, apiKey: PROVIDER_KEY };
  return {
    anthropic: createAnthropic(settings),
    google: createGoogleGenerativeAI(settings),
    openai: createOpenAI(settings),
  };
}

/** An answer in the protocol that the call's path belongs to: 10 tokens in, 7 out. `ending` is stop, length or refusal. */
export function nativeAnswer({ url, index }, text, ending = "stop") {
  const [id, model] = [`id-${index}`, "served-1"];
  if (url.endsWith("/messages")) {
    const stop_reason = { stop: "end_turn", length: "max_tokens", refusal: "refusal" }[ending];
    const usage = { input_tokens: 10, output_tokens: 7 };
    return { type: "message", id, model, content: [{ type: "text", text }], stop_reason, usage };
  }
  if (url.endsWith(":generateContent")) {
    const finishReason = { stop: "STOP", length: "MAX_TOKENS", refusal: "SAFETY" }[ending];
    const usageMetadata = { promptTokenCount: 10, candidatesTokenCount: 2, thoughtsTokenCount: 5, totalTokenCount: 17 };
    const candidates = [{ content: { role: "model", parts: [{ text }] }, finishReason }];
    return { responseId: id, modelVersion: model, candidates, usageMetadata };
  }
  if (url.endsWith("/responses")) {
    const reason = { length: "max_output_tokens", refusal: "content_filter" }[ending];
    const content = [{ type: "output_text", text, annotations: [] }];
    const output = [{ type: "message", role: "assistant", id: "msg-1", content }];
    const usage = { input_tokens: 10, output_tokens: 7 };
    return { id, model, created_at: 1, output, usage, incomplete_details: reason && { reason } };
  }
  const finish = ending === "refusal" ? "content_filter" : ending;
  return completion(text, { id, finish, usage: { prompt_tokens: 10, completion_tokens: 7 } });
}
