import { stripThinking } from "../answers/thinking.js";
import { memoise } from "../base/collections.js";
import type { ConditionFacts, Sample } from "../evidence/types.js";
import { ignoredParams } from "../plan/ignored.js";
import type { ModelInfo } from "../plan/model-types.js";
import type { Condition } from "../plan/types.js";
import type { Attempt } from "../sampling/format.js";

const FOLDERS = /(?<![\w:/.~-])(?:(?:file:\/\/)?\/(?:[^\s/'"():]+\/)+|[A-Za-z]:\\+(?:[^\n\\'"():]+\\+)+)/g;

/** A command's or function's error may name files on this machine, and samples get published. */
export const withoutPaths = (text: string): string => text.replace(FOLDERS, "…/");

/** Dates to the second repeat, and so take little room in memory and in a page. */
const toSecond = memoise((time: string) => `${time}Z`);

type Place = Pick<Sample, "item" | "condition" | "rep" | "criterion" | "order">;

/** A sample that has not been read yet: any answer has the status `ok`. */
export function toSample(
  { item, condition, rep, ...way }: Place,
  attempt: Partial<Attempt>,
  promptHash?: string,
  attempts?: number,
): Sample {
  return {
    item,
    condition,
    ...way,
    rep,
    status:
      attempt.outcome === "answered" ? "ok" : attempt.outcome === "cancelled" ? "error" : (attempt.outcome ?? "error"),
    text: attempt.text ? withoutThinking(attempt.text) : "",
    value: null,
    compliant: null,
    tool_calls: attempt.tool_calls ? JSON.stringify(attempt.tool_calls) : null,
    error: attempt.error ? withoutPaths(attempt.error) : null,
    served_model: attempt.model ? servedName(attempt.model) : null,
    fingerprint: attempt.fingerprint ?? null,
    provider: attempt.provider ?? null,
    prompt_hash: promptHash ?? null,
    recorded_at: attempt.at ? toSecond(attempt.at.slice(0, 19)) : null,
    latency_ms: attempt.latency_ms ?? null,
    input_tokens: attempt.input_tokens ?? null,
    output_tokens: attempt.output_tokens ?? null,
    reasoning_tokens: attempt.reasoning_tokens ?? null,
    cached_tokens: attempt.cached_tokens ?? null,
    attempts: attempts ?? null,
    gateway_retries: attempt.gateway_retries ?? null,
    batch: attempt.batch !== undefined,
  };
}

/** llama.cpp and vLLM may give the model's file as its name. */
const servedName = memoise((name: string) => name.replace(/^(?:[/~]|[A-Za-z]:\\).*[/\\]/, ""));

export const publicModel = (model: ModelInfo): ModelInfo => ({
  ...model,
  name: servedName(model.name),
  pin: model.pin && servedName(model.pin),
});

/** Thinking stays in the log, whether it came inline or in a field of its own. */
function withoutThinking(text: string): string {
  const answer = stripThinking(text);
  if (answer.length === text.length) return text;
  // A slice would keep the whole text alive. An answer that was all thinking stays unreadable, and not empty.
  return answer.trim() ? Buffer.from(answer).toString() : "<think>…";
}

/** A condition as the evidence holds it, with the request fields that its server is known to ignore. */
export function publicCondition<C extends Partial<Condition>>(condition: C): C & Pick<ConditionFacts, "ignores"> {
  if (!condition.model) return condition;
  const ignores = ignoredParams(condition as Condition);
  return { ...condition, model: publicModel(condition.model), ignores: ignores.length > 0 ? ignores : undefined };
}
