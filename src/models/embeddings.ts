import type { Server } from "../plan/model-types.js";
import { createClient } from "./client.js";
import { diagnoseThrown } from "./faults.js";
import { type Exchange, failure } from "./reply.js";
import { jsonFetch } from "./transport.js";

/** One request to an embeddings endpoint. A reply that is `answered` comes with a vector for each text. */
export type Embedder = (input: string[], signal: AbortSignal) => Promise<Exchange & { vectors?: number[][] }>;

export async function embedderAt(server: Server, model: string): Promise<Embedder> {
  const client = await createClient(server, await jsonFetch(server));
  return async (input, signal) => {
    try {
      const response = await client.embeddings
        .create({ model, input, encoding_format: "float" }, { signal })
        .asResponse();
      const { data, usage } = await response.json();
      // Gemini leaves out an index of 0.
      const vectors = input.map((_, i) => data?.find?.(({ index = 0 }) => index === i)?.embedding);
      if (!vectors.every(Array.isArray)) return failure("the response lacks a vector for some text");
      return {
        reply: { outcome: "answered", text: "", input_tokens: usage?.prompt_tokens, output_tokens: 0 },
        vectors,
      };
    } catch (error) {
      return diagnoseThrown(error);
    }
  };
}
