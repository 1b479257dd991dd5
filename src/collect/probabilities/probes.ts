import { deviation, sum } from "d3-array";
import { escapePattern } from "../../base/text.js";
import { tokenProbabilities } from "../../models/logprobs.js";
import { planCells } from "../../plan/cells.js";
import type { Condition, PlannedCell } from "../../plan/types.js";
import type { Attempt } from "../../sampling/format.js";
import type { Sampler } from "../../stats/index.js";
import type { Shown } from "./calls.js";

// A probe is one call that gives no sample, and shows what the server does between its probabilities and its answers.

export type Probes = Record<"temperature" | "penalty", PlannedCell>;

/** Free text repeats words soon enough to meet a penalty. */
const FREE_TEXT: Partial<Condition> = {
  messages: [{ role: "user", content: "Describe the sea in one long paragraph." }],
  params: { temperature: 0, max_tokens: 48, logprobs: true, top_logprobs: 2 },
  seedPerRep: undefined,
};

/** The probes of the condition that has this first cell. */
export function probesOf({ item, condition, model }: PlannedCell): Probes {
  // One call alone could not keep up a level of concurrency.
  const cellWith = (changes: Partial<Condition>) =>
    planCells([item], [{ condition: { ...condition, ...changes, concurrency: undefined }, model }])[0]!;
  return { temperature: cellWith({ params: { ...condition.params, temperature: 1 } }), penalty: cellWith(FREE_TEXT) };
}

/**
 * Whether a server applies the temperature before it reports, from one prompt asked at `temperature` and at 1. Temperature
 * divides the gaps between log-probabilities, so they differ in that ratio if it does. Undefined if they cannot tell.
 */
export function appliesTemperature(asked: Attempt, atOne: Attempt, { temperature }: Sampler): boolean | undefined {
  const [own, plain] = [asked, atOne].map((attempt) => new Map(tokenProbabilities(attempt)?.tokens[0]?.top));
  const shared = [...own!.keys()].filter((token) => plain!.has(token));
  const spread = (top: Map<string, number>) => deviation(shared, (token) => top.get(token));
  const ratio = Math.log(spread(own!)! / spread(plain!)!);
  return Number.isFinite(ratio) ? Math.abs(ratio + Math.log(temperature)) < Math.abs(ratio) : undefined;
}

/**
 * Ollama reports before the temperature. It may then penalise the prompt's last 64 tokens, by a setting that a request
 * can neither see nor change: in 0.24, a digit that it listed at 72% was drawn 17% of the time.
 */
export const mayPenalise = ({ fingerprint }: Attempt): boolean => fingerprint === "fp_ollama";

/** The characters that 64 tokens take, generously. */
const PENALTY_REACH = 400;
/** A penalty on tokens with less probability than this moves no figure. */
const NEGLIGIBLE = 0.01;

/** Whether a penalty would reach the tokens that may hold the call's verdict. */
export function isExposed({ alternatives }: Shown, cell: PlannedCell): boolean {
  const recent = cell
    .request(0)
    .messages.map(({ content }) => content)
    .join("\n")
    .slice(-PENALTY_REACH);
  // A word after a space is another token than the same word without one.
  const occurs = (token: string) =>
    /^\p{L}/u.test(token) ? new RegExp(`(?<![a-z ])${escapePattern(token)}`).test(recent) : recent.includes(token);
  return sum(alternatives, ({ token, logprob }) => (occurs(token) ? Math.exp(logprob) : 0)) > NEGLIGIBLE;
}

/** At temperature 0, a server without a penalty takes the likeliest token every time. */
export function showsNoPenalty(greedy: Attempt): boolean {
  return tokenProbabilities(greedy)?.tokens.every(({ logprob, top }) => logprob >= (top[0]?.[1] ?? 0) - 1e-4) ?? false;
}
