import type { Server } from "../plan/model-types.js";
import { createClient } from "./client.js";
import { diagnoseThrown } from "./faults.js";
import { type Exchange, failure } from "./reply.js";
import { jsonFetch } from "./transport.js";

/** One request to an embeddings endpoint. A reply that is `answered` comes with a vector for each text. */
export async function embedTexts(
  server: Server,
  model: string,
  input: string[],
  signal: AbortSignal,
): Promise<Exchange & { vectors?: number[][] }> {
  const client = await createClient(server, await jsonFetch(server));
  try {
    const response = await client.embeddings
      .create({ model, input, encoding_format: "float" }, { signal })
      .asResponse();
    const { data, usage } = await response.json();
    const vectors = input.map((_, i) => data?.find?.(({ index }: { index: number }) => index === i)?.embedding);
    if (!vectors.every(Array.isArray)) return failure("the response lacks a vector for some text");
    return { reply: { outcome: "answered", text: "", input_tokens: usage?.prompt_tokens }, vectors };
  } catch (error) {
    return diagnoseThrown(error);
  }
}
