import { createInterface } from "node:readline";
import { Readable } from "node:stream";
import type { Batch } from "openai/resources/batches";
import { distinct } from "../base/collections.js";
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

export type { Batch };

/** The HTTP status behind an error that the service threw, if there is one. */
export const statusOf = (error: unknown) => (error as { status?: number }).status;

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

    /** Each reply with its `custom_id`, in any order. A line at a time, since a file can be gigabytes. */
    async *replies(batch: Batch): AsyncGenerator<[string, Exchange]> {
      for (const file of distinct([batch.output_file_id, batch.error_file_id])) {
        const { body } = await client.files.content(file, read);
        for await (const line of createInterface({ input: Readable.from(body ?? []), crlfDelay: Infinity })) {
          if (!line.trim()) continue;
          const { custom_id: id, response, error } = JSON.parse(line);
          yield response?.status_code === 200
            ? [id, readCompletion(response.body, NO_HEADERS)]
            : [id, diagnose({ status: response?.status_code, body: error ?? response?.body })];
        }
      }
    },
  };
}
