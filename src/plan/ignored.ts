import type { Condition, Params } from "./types.js";

interface Service {
  /** Matches its address, or what the user gave as `server`. */
  is: RegExp;
  ignores(params: Params, model: string): string[];
}

const PENALTIES = ["frequency_penalty", "presence_penalty"];

/** What each service's own documentation or source says that its OpenAI-compatible endpoint accepts and then ignores. */
const SERVICES: Service[] = [
  {
    is: /^https?:\/\/api\.anthropic\.com\b|^anthropic\b/i,
    ignores: ({ temperature }) => [
      ...["seed", "response_format", "reasoning_effort", "logit_bias", "logprobs", "top_logprobs", ...PENALTIES],
      // It samples at 1 instead.
      ...(Number(temperature) > 1 ? ["temperature"] : []),
    ],
  },
  {
    is: /^https?:\/\/api\.deepseek\.com\b|^deepseek\b/i,
    ignores({ thinking }, model) {
      const mode = (thinking as { type?: string })?.type ?? (model === "deepseek-chat" ? "disabled" : "enabled");
      return mode === "disabled" ? [] : ["temperature", "top_p", ...PENALTIES];
    },
  },
  {
    is: /^https?:\/\/([^/]+:11434|ollama\.com)\b|^ollama\b/i,
    ignores: () => ["max_completion_tokens", "top_k", "min_p", "repeat_penalty", "logit_bias", "tool_choice"],
  },
];

/** The request fields that a condition sets and its server is known to ignore. A report must not claim them. */
export function ignoredParams({ model, params, seedPerRep }: Pick<Condition, "model" | "params" | "seedPerRep">) {
  // An AI SDK provider speaks the service's own protocol, and warns of what it drops.
  const service = SERVICES.find(({ is }) => !model.sdk && (is.test(model.endpoint) || is.test(model.server ?? "")));
  const isSet = (name: string) => name in params || (name === "seed" && seedPerRep !== undefined);
  return service?.ignores(params, model.name).filter(isSet) ?? [];
}
