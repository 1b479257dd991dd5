import * as z from "zod";
import { distinct, groupBy } from "../../base/collections.js";
import type { Sample } from "../../evidence/types.js";
import { type ModelOption, modelOption } from "../../plan/model-option.js";
import type { Session } from "../../sampling/session.js";
import { type EmbeddingModel, embed } from "./embeddings.js";
import { outputOf } from "./levels.js";

export const embedOption = z.union([
  z
    .string()
    .min(1)
    .transform((model): { model: ModelOption; threshold?: number } => ({ model })),
  z.strictObject({
    model: modelOption.describe("An embedding model. A bare name is looked for on the baseline's server."),
    threshold: z
      .number()
      .min(0)
      .max(1)
      .optional()
      .describe("The cosine from which two outputs mean the same. Default 0.92."),
  }),
]);

/** Fills each sample's `meaning`: an output joins the commonest one that it is close enough to. */
export async function groupByMeaning(
  samples: Sample[],
  model: EmbeddingModel,
  threshold: number,
  session: Session,
): Promise<void> {
  const compared = samples.filter(({ normalized }) => normalized !== null);
  const cells = [...groupBy(compared, ({ item, condition }) => JSON.stringify([item, condition])).values()].map(
    (cell) => [...groupBy(cell, ({ normalized }) => normalized).values()].sort((a, b) => b.length - a.length),
  );
  const textOf = (alike: Sample[]) => outputOf(alike[0]!)!;
  // A cell with one output needs no vector.
  const vectorOf = await embed(
    distinct(cells.flatMap((variants) => (variants.length > 1 ? variants.map(textOf) : []))),
    model,
    session,
  );

  for (const variants of cells) {
    const vectors = variants.map((alike) => vectorOf(textOf(alike)));
    if (variants.length > 1 && vectors.includes(undefined)) continue;
    leadersOf(vectors, threshold).forEach((leader, i) => {
      for (const sample of variants[i]!) sample.meaning = variants[leader]![0]!.normalized!;
    });
  }
}

/** Lets two vectors that point exactly the same way reach a threshold of 1. */
const ROUNDING = 1e-12;

/** For each vector, the first leader whose cosine with it reaches `threshold`. One that has none becomes a leader. */
export function leadersOf(vectors: readonly (number[] | undefined)[], threshold: number): number[] {
  const units = vectors.map((vector = []) => {
    const length = Math.sqrt(vector.reduce((sum, x) => sum + x * x, 0));
    return length > 0 ? new Float64Array(vector).map((x) => x / length) : undefined;
  });
  // Between unit vectors, the squared distance is 2 - 2 cos.
  const reach = 2 - 2 * threshold + ROUNDING;
  const leaders: number[] = [];
  return units.map((unit, i) => {
    const near = unit && leaders.find((leader) => isWithin(unit, units[leader]!, reach));
    if (unit && near === undefined) leaders.push(i);
    return near ?? i;
  });
}

/** A squared distance only grows as it is summed, so most pairs are ruled out by their first few dimensions. */
function isWithin(a: Float64Array, b: Float64Array, squaredDistance: number): boolean {
  if (a.length !== b.length) return false;
  let sum = 0;
  for (let i = 0; i < a.length && sum <= squaredDistance; i++) {
    const gap = a[i]! - b[i]!;
    sum += gap * gap;
  }
  return sum <= squaredDistance;
}
