import type { Value } from "../report/types.js";
import type { Distribution } from "../stats/index.js";
import type { Sample } from "./types.js";

// Token probabilities, as the evidence holds them: in two further columns of each sample.

/** Why a cell was sampled although probabilities were asked for. Each finishes "… were sampled, because". */
export const OBSTACLES = {
  absent: "the model gave no token probabilities",
  garbled: "the token probabilities were garbled",
  reasoning: "the verdict follows reasoning, which decides it",
  split: "a value spans tokens that cannot be told apart",
  several: "one answer holds several values",
  unread: "an answer was unreadable or cut short",
  penalty: "the server's repeat penalty falls on values that the prompt has just used",
  mass: "too much of the probability was missing",
  drift: "the probabilities changed from call to call",
  misfit: "the answers drawn did not fit the probabilities",
};

export type SampledBecause = keyof typeof OBSTACLES;

/** What a condition's probabilities stand for: the server's whole sampler, or the model at the request's temperature. */
export type ChanceStage = "sampler" | "model";

/** A call's chance of each value, for the `chances` column. */
export const writeChances = (chances: ReadonlyMap<Value, number>): string =>
  JSON.stringify([...chances].flatMap(([value, p]) => (p >= 1e-6 ? [[value, Number(p.toPrecision(6))]] : [])));

/** The distribution of a cell's samples, or undefined if its figures come from the samples themselves. */
export function distributionOf(samples: readonly Sample[]): Distribution<Value> | undefined {
  if (!samples.some(({ chances }) => chances) || samples.some(({ sampled_because }) => sampled_because))
    return undefined;
  return {
    calls: samples.flatMap(({ chances }) => (chances ? new Map<Value, number>(JSON.parse(chances as string)) : [])),
  };
}
