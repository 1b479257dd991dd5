import { isRecord } from "../base/collections.js";
import type { Reply } from "./reply.js";

type IsKept = (value: unknown, reply: Reply) => boolean;

const as =
  (field: keyof Reply): IsKept =>
  (value, reply) =>
    value === reply[field];

const isSaid: IsKept = (value, { text, reasoning }) =>
  typeof value === "string" && (text.includes(value) || (reasoning?.includes(value) ?? false));

/** By the key under which servers send it: whether the reply has a value already, or it is the same in all replies. */
const KEPT = new Map<string, IsKept>([
  ...["content", "text", "refusal", "reasoning", "reasoning_content", "thinking", "summary"].map(
    (key) => [key, isSaid] as const,
  ),
  ["arguments", (value, { tool_calls }) => tool_calls?.some((call) => call.arguments === value) ?? false],
  ["logprobs", as("logprobs")],
  ["finish_reason", as("finish_reason")],
  ["id", as("response_id")],
  ["model", as("model")],
  ["system_fingerprint", as("fingerprint")],
  ["provider", as("provider")],
  ["service_tier", as("service_tier")],
  ["prompt_tokens", as("input_tokens")],
  ["completion_tokens", as("output_tokens")],
  ["total_tokens", (value, { input_tokens = NaN, output_tokens = NaN }) => value === input_tokens + output_tokens],
  ["cached_tokens", as("cached_tokens")],
  ["reasoning_tokens", as("reasoning_tokens")],
  ["object", (value) => value === "chat.completion" || value === "chat.completion.chunk"],
  ["role", (value) => value === "assistant"],
  ["index", (value) => value === 0],
]);

/** A response's body in its own shape, less what `reply` holds already and what is empty. Undefined if that is all. */
export function remainder(body: unknown, reply: Reply): unknown {
  if (Array.isArray(body)) {
    const left = body.map((entry) => remainder(entry, reply));
    return left.some((entry) => entry !== undefined) ? left : undefined;
  }
  if (!isRecord(body)) return body ?? undefined;
  const left: [string, unknown][] = [];
  for (const [key, value] of Object.entries(body)) {
    const rest = KEPT.get(key)?.(value, reply) ? undefined : remainder(value, reply);
    if (rest !== undefined) left.push([key, rest]);
  }
  return left.length > 0 ? Object.fromEntries(left) : undefined;
}
