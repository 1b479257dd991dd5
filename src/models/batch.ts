import type { Batch } from "openai/resources/batches";
import type { Server } from "../plan/model-types.js";
import { createClient } from "./client.js";
import { readCompletion } from "./completion.js";
import { diagnose } from "./faults.js";
import type { Exchange } from "./reply.js";
import { fileFetch } from "./transport.js";

export const BATCH_LIMITS = { requests: 50_000, bytes: 200_000_000 };
export const BATCH_URL = "/v1/chat/completions";

const ENDED = new Set(["completed", "expired", "cancelled", "failed"]);
const NO_HEADERS = new Headers();

export type BatchService = Awaited<ReturnType<typeof batchService>>;

/** The steps of the OpenAI Batch API, one by one, so that the log can record each. */
export async function batchService(server: Server, signal: AbortSignal) {
  const client = await createClient(server, fileFetch);
  // Reading is free and safe to repeat; creating is neither.
  const read = { signal, maxRetries: 3 };

  return {
    async upload(lines: string[]): Promise<string> {
      return (await client.files.create({ file: new File(lines, "samples.jsonl"), purpose: "batch" }, { signal })).id;
    },

    /** Not abortable: a batch that was made without our learning its id would have to be searched for. */
    async create(file: string): Promise<string> {
      return (await client.batches.create({ input_file_id: file, endpoint: BATCH_URL, completion_window: "24h" })).id;
    },

    /** The batch that was made from `file`, if one was. */
    async find(file: string): Promise<string | undefined> {
      for await (const batch of client.batches.list({ limit: 100 }, read))
        if (batch.input_file_id === file) return batch.id;
      return undefined;
    },

    /** The batch once it has ended. */
    async poll(id: string): Promise<Batch | undefined> {
      const batch = await client.batches.retrieve(id, read);
      return ENDED.has(batch.status) ? batch : undefined;
    },

    /** Replies by `custom_id`. Lines come in any order, and of a doubled one the first stands. */
    async replies(batch: Batch): Promise<Map<string, Exchange>> {
      const replies = new Map<string, Exchange>();
      for (const file of [batch.output_file_id, batch.error_file_id]) {
        const text = file ? await (await client.files.content(file, read)).text() : "";
        for (const line of text.split("\n").filter((line) => line.trim())) {
          const { custom_id: id, response, error } = JSON.parse(line);
          const exchange =
            response?.status_code === 200
              ? readCompletion(response.body, NO_HEADERS)
              : diagnose({ status: response?.status_code, body: error ?? response?.body });
          if (!replies.has(id)) replies.set(id, exchange);
        }
      }
      return replies;
    },
  };
}
