import * as z from "zod";
import { distinct, groupBy } from "../../base/collections.js";
import { InputError } from "../../base/errors.js";
import { hash, randomId } from "../../base/hash.js";
import type { Sample } from "../../evidence/types.js";
import { keyFor } from "../../models/client.js";
import { embedTexts } from "../../models/embeddings.js";
import type { Exchange } from "../../models/reply.js";
import { replyScrubber } from "../../models/secrets.js";
import { resolveModel } from "../../plan/model.js";
import type { ModelOption } from "../../plan/model-option.js";
import { modelOption } from "../../plan/model-option.js";
import type { Model, Server } from "../../plan/model-types.js";
import { withRetries } from "../../sampling/retry.js";
import type { Session } from "../../sampling/session.js";
import { Throttle } from "../../sampling/throttle.js";
import { cosine } from "../../stats/index.js";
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

export const TEXTS_A_CALL = 64;

export function resolveEmbedder(
  model: ModelOption,
  chat: ModelOption | undefined,
  dir: string,
  offline = false,
): Model {
  const beside = typeof chat === "object" ? { baseURL: chat.baseURL, apiKeyEnv: chat.apiKeyEnv } : {};
  const embedder = resolveModel(typeof model === "string" ? { ...beside, name: model } : model, dir);
  if (embedder.connection?.type !== "server") throw new InputError("must be a model on a server.", ["model"]);
  if (!offline) keyFor(embedder.connection);
  return embedder;
}

/** Fills each sample's `meaning`: an output joins the commonest one that it is close enough to. */
export async function groupByMeaning(
  samples: Sample[],
  model: Model,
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
    const leaders: number[] = [];
    variants.forEach((alike, i) => {
      const near = leaders.find((leader) => (cosine(vectors[leader]!, vectors[i]!) ?? -1) >= threshold);
      if (near === undefined) leaders.push(i);
      for (const sample of alike) sample.meaning = variants[near ?? i]![0]!.normalized!;
    });
  }
}

async function embed(texts: string[], model: Model, session: Session): Promise<(text: string) => number[] | undefined> {
  const { log, budget } = session;
  // By name and not by address, so that a replay needs nothing from the environment.
  const idOf = (text: string) => hash([model.info.name, text]);
  const vectorOf = (text: string) => log.contents.find("embedding", idOf(text))?.vector;
  const missing = texts.filter((text) => !vectorOf(text));
  if (missing.length > 0 && session.rules.offline)
    session.halt("offline", "The log lacks some embeddings, and offline none is fetched.");

  const scrub = replyScrubber(model.connection);
  const { name, endpoint } = model.info;
  async function attempt(input: string[]): Promise<Exchange | undefined> {
    if (session.stop) return undefined;
    const settle = budget.claim(model, { messages: input.map((content) => ({ role: "user", content })), params: {} });
    if (!settle) return void session.halt("budget", budget.summary);
    let vectors: number[][] | undefined;
    const exchange = await session.withDeadline(async (signal) => {
      const embedded = await embedTexts(model.connection as Server, name, input, signal);
      vectors = embedded.vectors;
      return embedded;
    });
    settle(exchange.reply);
    const reply = scrub(exchange.reply);
    if (vectors)
      for (const [i, vector] of vectors.entries())
        log.append("embedding", { id: idOf(input[i]!), model: name, vector });
    else log.append("embedding", { id: randomId(), model: name, error: reply.error ?? reply.outcome });
    return { ...exchange, reply };
  }

  const throttle = new Throttle(1, 1);
  for (let at = 0; at < missing.length && !session.stop; at += TEXTS_A_CALL) {
    const { reply } = (await withRetries(session, throttle, () => attempt(missing.slice(at, at + TEXTS_A_CALL)))) ?? {};
    if (reply && reply.outcome !== "answered")
      session.halt(
        "fault",
        `Embedding with ${name} at ${endpoint} failed: ${reply.error ?? reply.outcome}. The answers are kept.`,
      );
  }
  return vectorOf;
}
