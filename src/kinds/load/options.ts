import * as z from "zod";
import { firstDuplicate } from "../../base/collections.js";
import { LIMITS } from "../../base/limits.js";
import { positiveInt, word } from "../../plan/option-parts.js";
import { asking, calling } from "../../plan/options.js";
import { rowSource } from "../../plan/row-source.js";
import { generatorOption, sloOption, taskObject } from "./task.js";

export const loadOptions = z.strictObject({
  ...asking.pick({ model: true, params: true, take: true, structured: true }).shape,
  ...calling.shape,
  task: z.union([z.string().min(1), taskObject]).describe('"invoice", "decisions", or a task of your own or its file.'),
  levels: z
    .array(positiveInt.max(4096))
    .min(1)
    .refine((levels) => firstDuplicate(levels) === undefined, "lists a level twice.")
    .optional()
    .describe("Calls in flight at each level. Default 1, 2, 4, 8."),
  runs: positiveInt
    .max(LIMITS.unbudgetedCalls)
    .optional()
    .describe("Requests at each level. Default 24, or three times the highest level."),
  slo: sloOption.optional(),
  seed: z.int().optional().describe("Decides the truths. Default 1."),
  generator: generatorOption.optional(),
  items: rowSource.optional().describe("Your own inputs, each with `gold`."),
  context: z
    .strictObject({
      server: word.optional(),
      quantization: word.optional(),
      slots: word.optional(),
      power: word.optional(),
      machine: word.optional(),
    })
    .optional()
    .describe("What the server cannot tell us. Recorded as unknown when absent."),
});
