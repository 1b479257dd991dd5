import { join, resolve } from "node:path";
import * as z from "zod";
import { atOption, InputError } from "../../base/errors.js";
import { PACKAGE_ROOT } from "../../base/package.js";
import { type JsonSchema, loadSchema } from "../../plan/json-schema.js";
import { callback, plainObject, positiveInt, word } from "../../plan/option-parts.js";
import { asking } from "../../plan/options.js";
import { suggest } from "../../plan/suggest.js";
import { validate } from "../../plan/validate.js";
import { fromYaml } from "../../plan/yaml.js";
import { decisions } from "./decisions.js";
import type { Generator } from "./generator.js";
import { invoice } from "./invoice.js";

export const GENERATORS = { invoice, decisions };

export const sloOption = z
  .strictObject({
    pass_rate: z.number().min(0).max(1).optional(),
    ttft_p50_ms: z.number().positive().optional(),
    ttft_p95_ms: z.number().positive().optional(),
    total_p50_ms: z.number().positive().optional(),
    total_p95_ms: z.number().positive().optional(),
  })
  .describe("Targets: the least pass rate, and the longest waits.");

export const generatorOption = callback<Generator>(
  "(source: { index: number; truth: () => number; wording: () => number }) => { gold: unknown; [field: string]: unknown }",
);

export const taskObject = z.strictObject({
  id: word,
  version: positiveInt,
  description: z.string().optional(),
  generator: z.enum(["invoice", "decisions"]).optional(),
  prompt: asking.shape.prompt.unwrap(),
  system: z.string().optional(),
  params: plainObject.optional(),
  schema: plainObject.optional().describe("Left out, the answer is plain text that must equal `gold`."),
  grading: z.strictObject({ ignoreWhitespace: z.boolean().optional(), ignoreOrder: z.boolean().optional() }).optional(),
  slo: sloOption.optional(),
});

export type Task = z.output<typeof taskObject> & { checker?: JsonSchema };

export const isShipped = (id: string): id is keyof typeof GENERATORS => Object.hasOwn(GENERATORS, id);

/** A shipped task by its id, or the user's own from a file or an object. */
export function loadTask(option: string | z.output<typeof taskObject>, dir: string): Task {
  const complete = (task: z.output<typeof taskObject>): Task => ({
    ...task,
    checker: task.schema && atOption(["schema"], () => loadSchema(task.schema!, dir)),
  });
  if (typeof option !== "string") return complete(option);
  if (!isShipped(option) && !/[./\\]/.test(option))
    throw new InputError(`no task "${option}" is shipped. ${suggest(option, Object.keys(GENERATORS))}`);
  const file = isShipped(option) ? join(PACKAGE_ROOT, "tasks", `${option}.yaml`) : resolve(dir, option);
  return fromYaml(file, (data) => complete(validate(taskObject, data)));
}
