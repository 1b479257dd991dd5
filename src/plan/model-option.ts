import * as z from "zod";
import { isRecord } from "../base/collections.js";
import type { ModelFunction, SdkModel } from "./model-types.js";
import { argv, callback, word } from "./option-parts.js";

const ANSWER_TYPE =
  "string | { text: string; usage?: { input_tokens?: number; output_tokens?: number; cached_tokens?: number; reasoning_tokens?: number } | object }";
const REQUEST_TYPE =
  "{ messages: { role: string; content: string }[]; params: { [key: string]: unknown }; item: { id: string; [column: string]: any }; condition: string; rep: number; signal: AbortSignal }";

const sdkModel = z
  .custom<SdkModel>(
    (value) => isRecord(value) && typeof value.doGenerate === "function" && typeof value.modelId === "string",
    "must be a language model of the AI SDK",
  )
  .meta({ tsType: "{ specificationVersion: string; provider: string; modelId: string; doGenerate: Function }" });

const modelSpec = z.strictObject({
  name: z.string().min(1).optional().describe("Defaults to LLM_MODEL."),
  baseURL: z.string().min(1).optional().describe("Defaults to LLM_BASE_URL, then OPENAI_BASE_URL, then OpenAI."),
  apiKeyEnv: z.string().min(1).optional().describe("The environment variable that holds this server's key."),
  headersEnv: z
    .record(z.string(), z.string().min(1))
    .optional()
    .describe("Extra headers: each one's name, and the environment variable that holds its value."),
  pin: z.string().min(1).optional().describe("The exact model that the server must report."),
  sdk: sdkModel.optional().describe("A language model of the AI SDK."),
  command: argv.optional().describe("A program and its arguments: prompt on stdin, answer on stdout."),
  call: callback<ModelFunction>(`(request: ${REQUEST_TYPE}) => ${ANSWER_TYPE} | Promise<${ANSWER_TYPE}>`).optional(),
  version: word.optional().describe("Another one draws anew. A command or function is reused only if it has one."),
  server: z.string().optional().describe("The serving software. The report names it, and another one draws anew."),
  quantization: z.string().optional().describe("The report names it, and another one draws anew."),
  price: z
    .strictObject({ input: z.number().min(0), output: z.number().min(0), cachedInput: z.number().min(0).optional() })
    .optional()
    .describe("US dollars per million tokens."),
});

export type ModelSpec = z.output<typeof modelSpec>;

export const modelOption = z.union([
  z.string().min(1),
  sdkModel.transform((sdk): ModelSpec => ({ name: sdk.modelId, sdk })),
  modelSpec,
]);

export type ModelOption = z.output<typeof modelOption>;
