import { once } from "node:events";
import { isRecord } from "../base/collections.js";
import { LIMITS, megabytes } from "../base/limits.js";
import type { FunctionUsage, ModelFunction } from "../plan/model-types.js";
import { itemRecord } from "../plan/types.js";
import { fieldsHash } from "./given.js";
import { type Backend, type Exchange, failure, type Reply } from "./reply.js";

/** Each count under its own name, then as OpenAI and the AI SDK call it, so that their usage can be passed on as it is. */
const COUNTS: Record<keyof FunctionUsage, string[]> = {
  input_tokens: ["input_tokens", "prompt_tokens", "inputTokens"],
  output_tokens: ["output_tokens", "completion_tokens", "outputTokens"],
  cached_tokens: ["cached_tokens", "cachedInputTokens"],
  reasoning_tokens: ["reasoning_tokens", "reasoningTokens"],
};

/** The user's own function. The reply notes whether it looked at the item or the condition, since reuse depends on that. */
export function functionBackend(call: ModelFunction): Backend {
  return async ({ messages, params }, signal, { item, condition, rep }) => {
    let given: Reply["given"];
    let record: Record<string, unknown> | undefined;
    // Copies, since a function that appends to its conversation would otherwise change every later sample.
    const request = {
      messages: messages.map((message) => ({ ...message })),
      params: structuredClone(params),
      get item() {
        given = { ...given, item: item.id, fields: fieldsHash(item) };
        record ??= itemRecord(item);
        return record;
      },
      get condition() {
        given = { ...given, condition };
        return condition;
      },
      rep,
      signal,
    };
    // A time-out is data too, so it must also say what it was given.
    const abandoned = once(signal, "abort").then(() => failure("abandoned"));
    const exchange = await Promise.race([Promise.resolve(call(request)).then(readAnswer), abandoned]);
    exchange.reply.given = given;
    return exchange;
  };
}

function readAnswer(answer: unknown): Exchange {
  const { text, usage = {} } = isRecord(answer) ? answer : { text: answer };
  if (typeof text !== "string") {
    const what = isRecord(answer) ? "an object with no text" : answer === null ? "null" : typeof answer;
    return failure(`the function returned ${what}`, { action: "stop", fix: "Return a string, or { text, usage }." });
  }
  if (text.length > LIMITS.answerBytes) return failure(`the answer is over ${megabytes(LIMITS.answerBytes)}`);

  const stated = isRecord(usage) ? usage : {};
  const counts = Object.entries(COUNTS).flatMap(([field, names]) => {
    const count = names.map((name) => stated[name]).find((value) => Number.isFinite(value) && Number(value) >= 0);
    return count === undefined ? [] : [[field, count] as const];
  });
  return { reply: { outcome: "answered", text, ...Object.fromEntries(counts) } };
}
