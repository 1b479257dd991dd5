import { existsSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import * as z from "zod";
import { obtain } from "../../../base/collections.js";
import { InputError } from "../../../base/errors.js";
import { readText } from "../../../base/files.js";
import { parseData } from "../../../plan/json.js";
import { onlyTarget, shaped, type Tool, type ToolRows } from "./tool.js";

// The fields are those that `--log_samples` writes in lm-evaluation-harness 0.4. It records no usage and no failures.

const line = z.object({
  doc_id: z.union([z.number(), z.string()]),
  doc: z.record(z.string(), z.unknown()).nullish(),
  doc_hash: z.string().nullish(),
  prompt_hash: z.string().nullish(),
  target: z.unknown().optional(),
  /** For each request, a response for each of the task's `repeats`. */
  resps: z.array(z.array(z.unknown())),
  filter: z.string().nullish(),
});

/** The samples do not name their model. The results file of the same run, beside them, does. */
function modelBeside(file: string | undefined): string | undefined {
  const [, date] = /_(\d{4}-\d\d-\d\dT[\d.-]+)\.jsonl$/.exec(basename(file ?? "")) ?? [];
  const results = date && join(dirname(file!), `results_${date}.json`);
  if (!results || !existsSync(results)) return undefined;
  const { model_name } = shaped(
    z.object({ model_name: z.string().nullish() }),
    parseData(readText(results), results),
    results,
  );
  return model_name?.replace(/^(?:[/~.]|[A-Za-z]:\\).*[/\\](?=.)/, "") || undefined;
}

/** A target is saved as Python prints it, and GSM8K's is a whole solution that ends in `#### 18`. */
function goldOf(target: unknown, reading: ToolRows): unknown {
  if (typeof target !== "string") return onlyTarget([target].flat(), reading);
  if (!/^\[['"].*['"]\]$/s.test(target)) return target.split(/^#### /m).at(-1);
  return onlyTarget(target.slice(2, -2).split(/['"], ['"]/), reading);
}

export const lmEval: Tool = {
  wrote: (record) => "doc_id" in record && "resps" in record && "filtered_resps" in record,
  *rows(records, reading) {
    const condition = modelBeside(reading.file);
    const firsts = new Map<unknown, z.output<typeof line>>();
    let number = 0;
    for (const record of records) {
      const found = shaped(line, record, `lm-evaluation-harness's sample ${++number}`);
      const { doc_id, doc, target, resps } = found;
      const first = obtain(firsts, doc_id, () => found);
      if (first.doc_hash !== found.doc_hash || first.prompt_hash !== found.prompt_hash)
        throw new InputError(`has two different prompts under the doc_id ${doc_id}. Give one task at a time.`);
      // The same responses are written again for each filter.
      if (first.filter !== found.filter) continue;
      if (resps.length !== 1 || resps[0]!.some((response) => typeof response !== "string")) {
        throw new InputError(
          "is from an lm-evaluation-harness task that is scored by log-likelihood, so it holds no answers. " +
            "Use a task whose output_type is generate_until.",
        );
      }
      const gold = goldOf(target, reading);
      for (const text of resps[0]!) yield { extra: doc, doc, item: doc_id, condition, text, gold, status: "ok" };
    }
  },
};
