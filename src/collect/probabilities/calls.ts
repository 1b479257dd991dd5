import type { Expected } from "../../answers/tokens.js";
import { verdictTokens } from "../../answers/tokens.js";
import type { SampledBecause } from "../../evidence/chances.js";
import { tokenProbabilities } from "../../models/logprobs.js";
import type { Condition } from "../../plan/types.js";
import type { Value } from "../../report/types.js";
import type { Attempt } from "../../sampling/format.js";
import type { Sampler } from "../../stats/index.js";
import { evidenceForRaw, temper } from "../../stats/index.js";
import type { Reader } from "../reading.js";

/** What one call shows: each listed token's log-probability and value, and the value that was drawn. */
export interface Shown {
  alternatives: { token: string; logprob: number; value: Value | undefined }[];
  value: Value;
  postSampling: boolean;
}

/** The token probabilities at an answer's verdict, or why it has none that could serve. */
export function shownBy(attempt: Attempt, read: Reader, expected: Expected): Shown | SampledBecause {
  if (attempt.outcome !== "answered") return "unread";
  const { logprobs, text } = attempt;
  if (!logprobs) return "absent";
  if (attempt.reasoning_tokens || attempt.reasoning?.trim()) return "reasoning";
  const given = tokenProbabilities({ logprobs });
  if (!given) return "garbled";
  const value = read(text);
  if (value === undefined) return "unread";
  const verdict = verdictTokens(given.tokens, read, { ...expected, text });
  if ("reason" in verdict) return verdict.reason;
  const { postSampling } = given;
  return isPlaceholder(verdict.alternatives) && !postSampling ? "garbled" : { ...verdict, value, postSampling };
}

/** Only a cut-off leaves a token no rival. Some servers write 0 for whichever was drawn, and −9999 for all others. */
const isPlaceholder = ([first, ...rivals]: Shown["alternatives"]) => first?.logprob === 0 && rivals.length === 0;

/** The temperature and `top_p` that a request asks for. Servers take 1 for either where none is sent. */
export function samplerOf({ params }: Pick<Condition, "params">): Sampler {
  const given = (name: string) => (typeof params[name] === "number" ? params[name] : 1);
  return { temperature: given("temperature"), topP: given("top_p") };
}

/** The chance of each value, with the spellings of one joined. `tempered` if the server has applied the temperature. */
export function chancesOf(
  { alternatives, postSampling }: Shown,
  sampler: Sampler,
  tempered: boolean,
): Map<Value, number> {
  const applied = postSampling ? { temperature: 1 } : tempered ? { ...sampler, temperature: 1 } : sampler;
  const each = temper(
    alternatives.map(({ logprob }) => logprob),
    applied,
  );
  const chances = new Map<Value, number>();
  alternatives.forEach(({ value }, i) => {
    if (value !== undefined) chances.set(value, (chances.get(value) ?? 0) + each[i]!);
  });
  return chances;
}

/** Odds of 20 to 1, as a natural log. */
const STRONG_EVIDENCE = 3;

/** Servers report before the temperature, unless the answers drawn say strongly that this one does not. */
export function seemsTempered(calls: readonly Shown[], sampler: Sampler): boolean {
  const draws = calls.map(({ alternatives, value }) => ({
    logprobs: alternatives.map(({ logprob }) => logprob),
    chosen: alternatives.findIndex((each) => each.value === value),
  }));
  return evidenceForRaw(draws, sampler) < -STRONG_EVIDENCE;
}
