import { createHash } from "node:crypto";
import { shuffler } from "d3-array";
import { randomLcg } from "d3-random";

/** Uniform numbers in [0, 1). The seed is hashed, so that neighbouring seeds give unrelated streams. */
export function seededRandom(seed: string | number): () => number {
  return randomLcg(createHash("sha256").update(String(seed)).digest().readUInt32BE() / 2 ** 32);
}

/** A shuffled copy (Fisher–Yates). */
export function shuffled<T>(array: readonly T[], random: () => number): T[] {
  return shuffler(random)([...array]);
}
