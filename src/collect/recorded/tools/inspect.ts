import * as z from "zod";
import { isRecord } from "../../../base/collections.js";
import { InputError } from "../../../base/errors.js";
import { readBytes } from "../../../base/files.js";
import { parseData } from "../../../plan/json.js";
import { zipTexts } from "../../../plan/zip.js";
import { byId, onlyTarget, shaped, type Tool, type ToolRow, type ToolRows } from "./tool.js";

// The fields are those of EvalLog, EvalSample and ModelOutput in inspect_ai 0.3.

const content = z.union([
  z.string(),
  z.array(z.object({ type: z.string(), text: z.string().nullish(), refusal: z.boolean().nullish() })),
]);

const tokens = z.number().nullish();

const choice = z.object({
  message: z.object({
    content,
    tool_calls: z.array(z.object({ function: z.string(), arguments: z.unknown() })).nullish(),
  }),
  stop_reason: z.string().nullish(),
});

const sample = z.object({
  id: z.union([z.string(), z.number()]),
  epoch: z.int().min(1),
  input: z.union([z.string(), z.array(z.object({ content }))]).default(""),
  target: z.union([z.string(), z.array(z.string())]).default(""),
  output: z
    .object({
      model: z.string().nullish(),
      choices: z.array(choice).default([]),
      completion: z.string().nullish(),
      usage: z
        .object({
          input_tokens: tokens,
          output_tokens: tokens,
          input_tokens_cache_read: tokens,
          input_tokens_cache_write: tokens,
        })
        .nullish(),
      time: z.number().nullish(),
      error: z.string().nullish(),
    })
    .nullish(),
  scores: z.unknown().optional(),
  metadata: z.record(z.string(), z.unknown()).nullish(),
  error: z.object({ message: z.string() }).nullish(),
  limit: z.object({ type: z.string() }).nullish(),
  invalidation: z.unknown().optional(),
  attachments: z.record(z.string(), z.string()).nullish(),
});

const log = z.object({
  status: z.string().default("started"),
  eval: z.object({ model: z.string() }),
  samples: z.array(z.unknown()).nullish(),
});

const STOPS: Record<string, string> = { max_tokens: "truncated", model_length: "truncated", content_filter: "refused" };

/** A `.eval` file in the shape of a `.json` log. Each sample's transcript is dropped as soon as it is unpacked. */
export function unpackEval(file: string): unknown {
  const wanted = /^(?:header|_journal\/start|samples\/.*_epoch_\d+(?:\/sample)?)\.json$/s;
  // A sample that was run again is appended under the same name, and the later one holds.
  const samples = new Map<string, unknown>();
  let header = {};
  for (const [name, text] of zipTexts(readBytes(file), file, wanted)) {
    const data = parseData(text, `${file}: ${name}`);
    if (name.startsWith("samples/")) samples.set(name, shaped(sample, data, `Inspect's ${name}`));
    else header = { ...header, ...(data as object) };
  }
  if (!("eval" in header)) throw new InputError(`${file} is not an Inspect log: it has no header.`);
  return { ...header, samples: [...samples.values()] };
}

function toRow(found: z.output<typeof sample>, model: string, reading: ToolRows): ToolRow {
  const { id, epoch, input, target, output, scores, metadata, limit, attachments } = found;
  const resolved = (text: string) => text.replace(/^attachment:\/\/(\w+)$/, (link, key) => attachments?.[key] ?? link);
  const textIn = (said: z.output<typeof content>) =>
    typeof said === "string"
      ? resolved(said)
      : said.flatMap(({ type, text }) => (type === "text" ? resolved(text ?? "") : [])).join("\n");
  const { message, stop_reason } = output?.choices[0] ?? {};
  const text = resolved(output?.completion ?? "") || textIn(message?.content ?? "");
  const calls = message?.tool_calls?.map((call) => ({
    name: call.function,
    arguments: JSON.stringify(call.arguments),
  }));

  const refused = Array.isArray(message?.content) && message.content.some(({ refusal }) => refusal);
  const limited = limit && (/time|working/.test(limit.type) ? "timeout" : "truncated");
  const stopped = limited || (refused ? "refused" : STOPS[stop_reason ?? ""]);
  const error =
    found.error?.message ??
    (found.invalidation ? "the sample was invalidated" : undefined) ??
    (stopped ? undefined : (output?.error ?? (message || text ? undefined : "the sample has no output")));
  const usage = output?.usage;
  return {
    extra: metadata,
    metadata,
    scores,
    item: id,
    input: typeof input === "string" ? resolved(input) : input.map((turn) => textIn(turn.content)).join("\n\n"),
    condition: model,
    rep: epoch - 1,
    text,
    gold: onlyTarget([target].flat(), reading),
    status: error ? "error" : (stopped ?? "ok"),
    error,
    tool_calls: calls?.length ? calls : undefined,
    served_model: output?.model,
    latency_ms: output?.time && Math.round(output.time * 1000),
    // Inspect counts cached tokens apart from the rest of the input.
    input_tokens:
      usage && (usage.input_tokens ?? 0) + (usage.input_tokens_cache_read ?? 0) + (usage.input_tokens_cache_write ?? 0),
    output_tokens: usage?.output_tokens,
    cached_tokens: usage?.input_tokens_cache_read,
  };
}

export const inspect: Tool = {
  wrote: (record) => isRecord(record.eval) && "task" in record.eval && "model" in record.eval,
  *rows(records, reading) {
    for (const record of records) {
      const { status, eval: spec, samples } = shaped(log, record, "this Inspect log");
      if (!samples?.length) throw new InputError(`is an Inspect log with no samples. Its status is "${status}".`);
      if (status !== "success")
        reading.notices.add(`The Inspect log has the status "${status}", so it may lack samples.`);
      // Samples are logged as they finish.

      yield* samples
        .map((data, i) => toRow(shaped(sample, data, `Inspect's sample ${i + 1}`), spec.model, reading))
        .sort((a, b) => byId(a.item, b.item));
    }
  },
};
