import * as z from "zod";
import { firstDuplicate } from "../base/collections.js";
import { messageOf } from "../base/errors.js";
import { LIMITS } from "../base/limits.js";
import { fold } from "../base/text.js";
import { modelOption } from "./model-option.js";
import { callback, pattern, plainObject, positiveInt, word } from "./option-parts.js";
import { answersOption, rowSource } from "./row-source.js";

// The build turns these schemas into the published types and the study's JSON Schema.
// `tsType` names the type of what JSON cannot hold.

export const rubricObject = z.strictObject({
  name: z.string().optional(),
  instructions: z.string().optional().describe("Text that goes above the bands."),
  bands: z
    .array(
      z.strictObject({ min: z.number(), max: z.number(), label: word.optional(), description: z.string().optional() }),
    )
    .optional(),
});

export const rubricOption = z
  .union([z.string().min(1), rubricObject, z.null()])
  .describe("Score bands, or a YAML, JSON or text file of them. Fills {{rubric}}.");

const message = z.strictObject({ role: z.enum(["system", "developer", "user", "assistant"]), content: z.string() });

/** What a condition may override. */
export const asking = z.strictObject({
  model: modelOption.optional().describe("A name, a server, a command or a function."),
  prompt: z
    .union([z.string().min(1), z.array(message).min(1)])
    .optional()
    .describe("A template with {{field}}, a .txt or .md file of one, or a list of messages."),
  system: z.string().nullable().optional().describe("A template for the system message."),
  rubric: rubricOption.optional(),
  params: plainObject.optional().describe("Request fields, sent as written. Null removes an inherited one."),
  take: word.optional().describe("The named occasion of sampling."),
  concurrency: positiveInt.max(4096).optional().describe("Calls in flight. Default 8."),
  structured: z.boolean().optional().describe("Asks the server to enforce a JSON schema on the answer."),
});

const conditionOption = asking.extend({
  label: z.string().min(1).optional().describe("What pages and sentences call it. Default: its name."),
});

/** A factor's levels: a list, or a map from each level's name to its value. */
const levels = z.union([z.array(z.unknown()).min(1), plainObject]);

/** How calls are made and where they are kept. */
export const calling = z.strictObject({
  name: word.optional().describe("Ties the versions of an experiment together in the log."),
  title: z.string().min(1).optional().describe("The heading on a page. Default: the name."),
  notes: z.string().optional().describe("Markdown for the report."),
  log: z
    .union([z.string().min(1), z.literal(false)])
    .optional()
    .describe("The call log. Default calls.jsonl; false keeps none."),
  fresh: z.boolean().optional().describe("Starts a new take."),
  offline: z.boolean().optional().describe("Uses the log alone and makes no call."),
  dryRun: z.boolean().optional().describe("Previews the prompt, calls and cost, and makes no call."),
  timeout: z.number().positive().max(86_400).optional().describe("Seconds for one whole call. Default 600."),
  signal: z.instanceof(AbortSignal).meta({ tsType: "AbortSignal" }).optional(),
  budget: z
    .strictObject({ calls: z.int().min(0).optional(), usd: z.number().min(0).optional() })
    .refine((budget) => budget.calls !== undefined || budget.usd !== undefined, "needs calls, usd or both")
    .optional()
    .describe("A hard stop that keeps what was drawn."),
});

const limitsOption = z
  .record(
    z.string(),
    z
      .strictObject({ min: z.number().optional(), max: z.number().optional() })
      .refine((limit) => limit.min !== undefined || limit.max !== undefined, "needs min, max or both"),
  )
  .describe("Limits on columns of `cells`, such as { score_sd: { max: 5 } }.");

const flaggedPattern = z
  .strictObject({ pattern: z.string().min(1), flags: z.string().optional() })
  .transform(({ pattern, flags }, { issues }) => {
    try {
      return new RegExp(pattern, flags);
    } catch (error) {
      issues.push({ code: "custom", message: messageOf(error), input: pattern, path: ["pattern"] });
      return z.NEVER;
    }
  });

export type OwnReader = (text: string, where: { item: Record<string, unknown>; condition: string }) => unknown;

export const probabilitiesOption = z
  .boolean()
  .describe("Takes the figures from token probabilities, in three calls a cell, and samples where they cannot serve.");

export const ratersOption = z
  .array(word)
  .min(1)
  .refine((raters) => firstDuplicate(raters.map(fold)) === undefined, "names a rater twice.")
  .describe("Item columns that hold each rater's verdict. Without `gold`, their consensus is the gold.");

/** The options of every experiment that repeats a question. */
export const sharedOptions = z.strictObject({
  ...asking.shape,
  ...calling.shape,
  items: rowSource.optional().describe("Rows, a DataFrame, or a CSV, TSV, JSON, JSON Lines or YAML file."),
  answers: answersOption.optional(),
  conditions: z
    .record(z.string().min(1), conditionOption.nullable())
    .optional()
    .describe("Ways of asking, by name. The first is the baseline."),
  grid: z
    .record(z.string().min(1), levels)
    .optional()
    .describe("Makes a condition of each combination, such as { model: […], temperature: […] }."),
  against: z
    .enum(["baseline", "all"])
    .optional()
    .describe('Compares each condition with the baseline, or with "all" the others.'),
  by: word.optional().describe("An item column. The `slices` table has the main figures for each of its values."),
  cluster: word.optional().describe("An item column. Items that share its value are not taken as independent."),
  keep: z.array(word).optional().describe("Short columns of the items or answers to carry into the tables."),
  perturb: z
    .array(z.enum(["whitespace", "labels", "examples"]))
    .min(1)
    .optional()
    .describe("Adds conditions that should not matter, and a plain repeat to judge them against."),
  runs: positiveInt.max(LIMITS.samples).optional().describe("Samples for each cell."),
  limit: positiveInt.optional().describe("Runs a seeded subset of this many items."),
  only: z.array(word).min(1).optional().describe("Runs the items with these ids, and no others."),
  holdout: z
    .number()
    .gt(0)
    .lt(1)
    .optional()
    .describe("A seeded share of the items, such as 0.3, that no version is asked about until `confirm`."),
  shuffle: z.int().optional().describe("A seed for the order in which items are asked."),
  seedPerRep: z.int().min(0).optional().describe("Sends seed + rep with each sample."),
  retries: z.int().min(0).max(10).optional().describe("After a 5xx or a broken connection. Default 1."),
  onRateLimit: z.enum(["wait", "fail"]).optional().describe("What a 429 does. Default wait."),
  batch: z.boolean().optional().describe("Draws through the OpenAI Batch API."),
  read: z
    .union([
      pattern,
      callback<OwnReader>(
        "(text: string, where: { item: { [key: string]: any }; condition: string }) => string | number | boolean | object | null | undefined",
      ),
    ])
    .optional()
    .describe("A regular expression or function in place of the built-in answer reader."),
  format: z
    .union([...pattern.options, flaggedPattern])
    .optional()
    .describe('The form asked for: "bare", "json", "free" or a pattern.'),
  expect: limitsOption.optional(),
});

export type RubricOption = z.output<typeof rubricOption>;
export type Asking = z.output<typeof asking>;
export type Calling = z.output<typeof calling>;
export type SharedOptions = z.output<typeof sharedOptions> & { probabilities?: boolean };

export type ConditionOption = z.output<typeof conditionOption>;
