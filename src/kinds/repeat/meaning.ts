import * as z from "zod";
import { distinct, groupBy } from "../../base/collections.js";
import type { Sample } from "../../evidence/types.js";
import { type ModelOption, modelOption } from "../../plan/model-option.js";
import type { Session } from "../../sampling/session.js";
import { type EmbeddingModel, embed } from "./embeddings.js";
import { leadersOf } from "./leaders.js";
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
    const vectors = variants.map((alike) => vectorOf(textOf(alike)) ?? []);
    if (variants.length > 1 && vectors.some(({ length }) => length === 0)) continue;
    leadersOf(vectors, threshold).forEach((leader, i) => {
      for (const sample of variants[i]!) sample.meaning = variants[leader]![0]!.normalized!;
    });
  }
}
