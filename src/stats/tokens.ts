// Token probabilities: from what a server reports to what it samples from, and checks that the two agree.
import { max, min, sum } from "d3-array";
import { type Distribution, scaledCalls } from "./answers.js";
import { seededRandom } from "./random.js";

export interface Sampler {
  temperature: number;
  /** Applied after the temperature. 1 by default. */
  topP?: number;
}

/** Heat lifts a long tail more than a short one. Above 1, the unlisted tokens are taken to be this much rarer than the last listed. */
const TAIL_RARITY = 100;

/**
 * The chance of each listed token under the sampler, from natural-log probabilities at temperature 1, in the order
 * given. The chances sum to less than 1 by what the tokens that are not listed may hold.
 */
export function temper(logprobs: readonly number[], { temperature, topP = 1 }: Sampler): number[] {
  const top = max(logprobs);
  if (top === undefined) return [];
  if (temperature === 0) return logprobs.map((_, i) => Number(i === logprobs.indexOf(top)));
  const weigh = (logprob: number) => Math.exp((logprob - top) / temperature);
  const unlisted = 1 - sum(logprobs, (logprob) => Math.exp(logprob));
  const last = min(logprobs, (logprob) => (Math.exp(logprob) > 0 ? logprob : undefined)) ?? top;
  const each = Math.min(Math.log(unlisted), temperature > 1 ? last - Math.log(TAIL_RARITY) : last);
  const tail = unlisted > 0 ? unlisted * Math.exp((each - top) / temperature - each) : 0;
  const total = sum(logprobs, weigh) + tail;
  const chances = logprobs.map((logprob) => weigh(logprob) / total);

  let kept = 0;
  for (const i of [...chances.keys()].sort((a, b) => chances[b]! - chances[a]!)) {
    if (kept > 0 && kept >= topP) chances[i] = 0;
    kept += chances[i]!;
  }
  return chances.map((chance) => chance / Math.max(kept, topP));
}

/** Calls have been seen to differ by under a point. This leaves room for busier servers. */
const MOST_DRIFT = 0.1;

/** The most probability that would have to move to turn one of a cell's calls into another, and whether that is little. */
export function callsAgree<T>(distribution: Distribution<T>): { drift: number; agree: boolean } {
  const calls = scaledCalls(distribution);
  const apart = (a: Map<T, number>, b: Map<T, number>) => sum(a, ([value, p]) => Math.max(0, p - (b.get(value) ?? 0)));
  const drift = max(calls, (a) => max(calls, (b) => apart(a, b))) ?? 0;
  return { drift, agree: drift <= MOST_DRIFT };
}

/** One real call: the chances that it reported, and the value that it gave. */
export interface Draw<T> {
  chances: ReadonlyMap<T, number>;
  value: T;
}

/** No outcome counts as rarer than this, so that one stray value cannot decide alone. */
const RAREST = 1e-3;

const surpriseAt = (chance: number) => -Math.log(Math.max(RAREST, chance));

const missingFrom = (chances: Iterable<number>) => Math.max(0, 1 - sum(chances));

const SIMULATIONS = 999;
const FIT_LEVEL = 0.01;

/** Many draws show even a server's own cut-offs, which change the surprise by less than this share. */
const TOLERANCE = 0.2;

/**
 * Whether sampled values, from any number of cells, fit their distributions. Their total surprise (−log chance) must be
 * near its expected value, or else no rarity among that of seeded draws. Too little means that they vary too little.
 */
export function samplesFit<T>(draws: readonly Draw<T>[]): { fits: boolean } {
  const each = draws.map(({ chances }) => [...chances.values(), missingFrom(chances.values())]);
  const observed = sum(draws, ({ chances, value }, i) => surpriseAt(chances.get(value) ?? each[i]!.at(-1)!));
  const expected = sum(each, (outcomes) => sum(outcomes, (chance) => chance * surpriseAt(chance)));
  if (Math.abs(observed - expected) <= TOLERANCE * expected) return { fits: true };

  const random = seededRandom("fit");
  const simulated = new Float64Array(SIMULATIONS);
  for (const outcomes of each) {
    const surprises = outcomes.map(surpriseAt);
    for (let trial = 0; trial < SIMULATIONS; trial++) {
      let at = 0;
      for (let left = random(); at < outcomes.length - 1 && left >= outcomes[at]!; at++) left -= outcomes[at]!;
      simulated[trial]! += surprises[at]!;
    }
  }
  const beyond = (sign: number) => 1 + simulated.filter((total) => sign * (total - observed) >= -1e-9).length;
  return { fits: (2 * Math.min(beyond(1), beyond(-1))) / (SIMULATIONS + 1) > FIT_LEVEL };
}

/** One sampled token: the log-probabilities listed for its place, and its position among them, or −1. */
export interface TokenDraw {
  logprobs: readonly number[];
  chosen: number;
}

/**
 * The log of how much likelier the tokens are if the listed values come before the sampler than if they come after it.
 * Beyond ±3 (20 to 1) the evidence is strong. It is 0 at temperature 1, where the two are the same.
 */
export function evidenceForRaw(draws: readonly TokenDraw[], sampler: Sampler): number {
  return sum(draws, ({ logprobs, chosen }) => {
    const surprise = (chances: number[]) => surpriseAt(chances[chosen] ?? missingFrom(chances));
    return surprise(temper(logprobs, { temperature: 1 })) - surprise(temper(logprobs, sampler));
  });
}
