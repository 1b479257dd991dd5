import { sum } from "d3-array";
import { normalTail } from "./distributions.js";
import { asPValue, latticeStep, NEAR_MEAN, saddlepointTail, solveTilt } from "./saddlepoint.js";
import { ascending } from "./spread.js";

/** Up to this many differences every pattern of signs is counted, as two halves of at most 4,096. */
const MOST_EXACT = 24;

/** Every sum of the sizes under a choice of signs, in ascending order. */
function signedSums(sizes: readonly number[]): Float64Array {
  let sums = [0];
  for (const size of sizes) sums = sums.map((s) => s - size).concat(sums.map((s) => s + size));
  return ascending(sums);
}

function exactTail(sizes: readonly number[], observed: number): number {
  const left = signedSums(sizes.slice(0, sizes.length >> 1));
  const right = signedSums(sizes.slice(sizes.length >> 1));
  let reaching = 0;
  let short = right.length;
  for (const part of left) {
    while (short > 0 && part + right[short - 1]! >= observed) short--;
    reaching += right.length - short;
  }
  return reaching / 2 ** sizes.length;
}

/** The sum's cumulant generating function is Σ log cosh(t · size) (Robinson 1982). */
function approximateTail(sizes: readonly number[], target: number): number {
  const sd = Math.sqrt(sum(sizes, (size) => size ** 2));
  if (target < NEAR_MEAN * sd) return normalTail(target / sd);
  let variance = 0;
  const t = solveTilt(target, target / sd ** 2, (t) => {
    let mean = 0;
    variance = 0;
    for (const size of sizes) {
      const lean = Math.tanh(t * size);
      mean += size * lean;
      variance += size * size * (1 - lean * lean);
    }
    return { mean, variance };
  });
  const cumulant = sum(sizes, (size) => t * size + Math.log1p(Math.exp(-2 * t * size)) - Math.LN2);
  return saddlepointTail(Math.sqrt(2 * (t * target - cumulant)), t * Math.sqrt(variance));
}

/** The chance that random signs give the differences a sum at least as high as the one observed (Fisher 1935). */
export function signFlipTail(differences: readonly number[]): number {
  const sizes = differences.filter((d) => d !== 0).map(Math.abs);
  const observed = sum(differences);
  const total = sum(sizes);
  const tolerance = (1e-9 * total) / Math.max(1, sizes.length);
  if (sizes.length <= MOST_EXACT) return exactTail(sizes, observed - tolerance);
  if (observed >= total - tolerance) return asPValue(2 ** -sizes.length);
  // The sum moves in steps of twice the lattice step, so this is the usual half-step correction.
  const target = observed - latticeStep(sizes, tolerance);
  const tail = target < 0 ? 1 - approximateTail(sizes, -target) : approximateTail(sizes, target);
  return asPValue(Math.max(tail, 2 ** -sizes.length));
}

/** The two-sided p-value for paired differences being symmetric about zero. */
export function signFlipTest(differences: readonly number[]): number {
  return asPValue(2 * signFlipTail(sum(differences) < 0 ? differences.map((d) => -d) : differences));
}
