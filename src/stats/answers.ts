// A cell's answers are samples or token probabilities. Every figure takes either, so that callers need not care.
import { bisectRight, cumsum, mean, sum } from "d3-array";
import { tally } from "./shares.js";
import { sampleVariance } from "./spread.js";
import type { Sides } from "./urn.js";

/** Token probabilities: each call's chance of each value. A call's chances sum to the mass it accounts for, at most 1. */
export interface Distribution<T> {
  calls: Map<T, number>[];
}

/** What a cell answered: its readable samples, or its token probabilities. */
export type Answers<T> = readonly T[] | Distribution<T>;

/** One item's answers under the baseline and under another condition. */
export type AnswerPair<T> = readonly [baseline: Answers<T>, other: Answers<T>];

export const isSampled = <T>(answers: Answers<T>): answers is readonly T[] => Array.isArray(answers);

/**
 * Token probabilities move by about half a point with a server's cache and batches, even where the calls at hand agree.
 * That is the standard error of this many samples, so no distribution counts as more exact.
 */
export const MOST_WORTH = 5000;

/** Each call that accounts for anything, scaled to sum to 1. */
export function scaledCalls<T>({ calls }: Distribution<T>): Map<T, number>[] {
  return calls.flatMap((call) => {
    const mass = sum(call.values());
    const possible = [...call].filter(([, chance]) => chance > 0);
    return mass > 0 ? [new Map(possible.map(([value, chance]) => [value, chance / mass]))] : [];
  });
}

/** The share of the probability that is accounted for: 1 for samples. */
export const massOf = <T>(answers: Answers<T>): number =>
  isSampled(answers) ? 1 : Math.min(1, mean(answers.calls, (call) => sum(call.values())) ?? 0);

/** How many answers there are to draw on. A distribution has no end of them, unless it is empty. */
export function countOf<T>(answers: Answers<T>): number {
  if (isSampled(answers)) return answers.length;
  return massOf(answers) > 0 ? Infinity : 0;
}

/** Each value's share of the answers, commonest first. The shares sum to 1, unless there are no answers. */
export function sharesOf<T>(answers: Answers<T>): Map<T, number> {
  if (isSampled(answers)) return new Map(Array.from(tally(answers), ([value, n]) => [value, n / answers.length]));
  if (!sharesKept.has(answers)) sharesKept.set(answers, meanChances(answers));
  return sharesKept.get(answers) as Map<T, number>;
}

/** Nearly every figure starts from a distribution's shares. */
const sharesKept = new WeakMap<object, Map<unknown, number>>();

function meanChances<T>(distribution: Distribution<T>): Map<T, number> {
  const calls = scaledCalls(distribution);
  const shares = new Map<T, number>();
  for (const call of calls) {
    for (const [value, chance] of call) shares.set(value, (shares.get(value) ?? 0) + chance / calls.length);
  }
  return new Map([...shares].sort((a, b) => b[1] - a[1]));
}

/** The number of samples whose shares would be as uncertain, given the missing mass and the variation between calls. */
export function worthOf<T>(distribution: Distribution<T>): number {
  const calls = scaledCalls(distribution);
  const shares = sharesOf(distribution);
  const ofOneSample = 1 - sum(shares.values(), (share) => share ** 2);
  const betweenCalls = sum(shares.keys(), (value) => sampleVariance(calls.map((call) => call.get(value) ?? 0)));
  const unsteadiness = betweenCalls > 0 ? betweenCalls / calls.length / ofOneSample : 0;
  return Math.max(2, 1 / (1 / MOST_WORTH + unsteadiness + (1 - massOf(distribution)) ** 2));
}

/** So many evenly spaced quantiles of a distribution, to stand in for samples. */
function quantilesOf<T>(distribution: Distribution<T>, size: number): T[] {
  const samples: T[] = [];
  let below = 0;
  for (const [value, share] of sharesOf(distribution)) {
    below += share;
    while (samples.length + 0.5 < below * size) samples.push(value);
  }
  return samples;
}

/** More stand-ins would only slow the permutation tests, to find shifts too small to matter. */
const MOST_STAND_INS = 300;

/** Samples as they are, and for a distribution as many stand-ins as it is worth. */
export const asSamples = <T>(answers: Answers<T>): readonly T[] =>
  isSampled(answers) ? answers : quantilesOf(answers, Math.round(Math.min(MOST_STAND_INS, worthOf(answers))));

export const asSides = <T>([baseline, other]: AnswerPair<T>): Sides<T> => [asSamples(baseline), asSamples(other)];

/** What so many calls might have answered. */
export function drawn<T>(distribution: Distribution<T>, size: number, random: () => number): T[] {
  const shares = sharesOf(distribution);
  const [values, upTo] = [[...shares.keys()], cumsum(shares.values())];
  return Array.from(
    { length: values.length > 0 ? size : 0 },
    () => values[bisectRight(upTo, random(), 0, values.length - 1)]!,
  );
}
