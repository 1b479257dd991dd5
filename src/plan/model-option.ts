import * as z from "zod";
import type { ModelFunction } from "./model-types.js";
import { argv, callback, word } from "./option-parts.js";

export const modelOption = z.union([
  z.string().min(1),
  z.strictObject({
    name: z.string().min(1).optional().describe("Defaults to LLM_MODEL."),
    baseURL: z.string().min(1).optional().describe("Defaults to LLM_BASE_URL, then OPENAI_BASE_URL, then OpenAI."),
    apiKeyEnv: z.string().min(1).optional().describe("The environment variable that holds this server's key."),
    pin: z.string().min(1).optional().describe("The exact model that the server must report."),
    command: argv.optional().describe("A program and its arguments: prompt on stdin, answer on stdout."),
    call: callback<ModelFunction>(
      "(request: { messages: { role: string; content: string }[]; params: { [key: string]: unknown }; signal: AbortSignal }) => string | Promise<string>",
    ).optional(),
    version: word.optional().describe("Lets the samples of a command or function be reused."),
    server: z.string().optional().describe("The serving software, for the report."),
    quantization: z.string().optional().describe("For the report."),
    price: z
      .strictObject({ input: z.number().min(0), output: z.number().min(0), cachedInput: z.number().min(0).optional() })
      .optional()
      .describe("US dollars per million tokens."),
  }),
]);

export type ModelOption = z.output<typeof modelOption>;
