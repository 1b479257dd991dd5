// Comparing every two embeddings in full would take far longer than fetching them. After a random rotation, the first few
// dimensions are a fair sample of a squared distance, and rule out most pairs (ADSampling: Gao and Long, SIGMOD 2023).
import { seededRandom } from "../../stats/index.js";

/** The root of a sum of m squared normal values passes √m by this much with a chance of under one in a million. */
const MARGIN = 5;
/** Lets two vectors that point exactly the same way reach a threshold of 1. */
const ROUNDING = 1e-12;
/** One round leaves sparse vectors too lumpy. */
const ROUNDS = 2;

/** For each vector, the first leader whose cosine with it reaches `threshold`. One that has none becomes a leader. */
export function leadersOf(vectors: readonly (readonly number[])[], threshold: number): number[] {
  const size = 2 ** Math.ceil(Math.log2(vectors.reduce((most, { length }) => Math.max(most, length), 1)));
  const random = seededRandom("rotation");
  const signs = Array.from({ length: ROUNDS }, () => new Float64Array(size).map(() => (random() < 0.5 ? -1 : 1)));
  const units = vectors.map((vector) => rotatedUnit(vector, signs));

  // Between unit vectors, the squared distance is 2 - 2 cos.
  const reach = 2 - 2 * threshold + ROUNDING;
  const limits = new Float64Array(size).map((_, i) => reach * Math.min(1, (Math.sqrt(i + 1) + MARGIN) ** 2 / size));
  const leaders: number[] = [];
  return units.map((unit, i) => {
    const near = unit && leaders.find((leader) => isWithin(unit, units[leader]!, limits));
    if (unit && near === undefined) leaders.push(i);
    return near ?? i;
  });
}

/** The vector at length 1, turned by random signs and Hadamard transforms. Undefined if it is all zeros. */
function rotatedUnit(vector: readonly number[], rounds: Float64Array[]): Float64Array | undefined {
  const turned = new Float64Array(rounds[0]!.length);
  turned.set(vector);
  for (const signs of rounds) {
    for (let i = 0; i < turned.length; i++) turned[i]! *= signs[i]!;
    hadamard(turned);
  }
  const length = Math.sqrt(turned.reduce((sum, x) => sum + x * x, 0));
  for (let i = 0; i < turned.length; i++) turned[i]! /= length;
  return length > 0 ? turned : undefined;
}

/** In place, for a length that is a power of two. It keeps angles, and scales all lengths alike. */
function hadamard(values: Float64Array): void {
  for (let half = 1; half < values.length; half *= 2) {
    for (let start = 0; start < values.length; start += 2 * half) {
      for (let i = start; i < start + half; i++) {
        const other = values[i + half]!;
        values[i + half] = values[i]! - other;
        values[i]! += other;
      }
    }
  }
}

/** Whether the squared distance keeps under the limit for each number of dimensions, as it is summed. */
function isWithin(a: Float64Array, b: Float64Array, limits: Float64Array): boolean {
  let sum = 0;
  for (let i = 0; i < limits.length; i++) {
    const gap = a[i]! - b[i]!;
    sum += gap * gap;
    if (sum > limits[i]!) return false;
  }
  return true;
}
