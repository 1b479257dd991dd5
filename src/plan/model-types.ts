import type { Message, Params } from "./types.js";

/** What a function may say that its answer took. */
export interface FunctionUsage {
  input_tokens?: number;
  output_tokens?: number;
  cached_tokens?: number;
  reasoning_tokens?: number;
}

type FunctionAnswer = string | { text: string; usage?: FunctionUsage };

export type ModelFunction = (request: {
  messages: Message[];
  params: Params;
  item: Record<string, unknown>;
  condition: string;
  rep: number;
  signal: AbortSignal;
}) => FunctionAnswer | Promise<FunctionAnswer>;

/** A language model of Vercel's AI SDK, as far as specifications v2 to v4 agree. */
export interface SdkModel {
  specificationVersion: string;
  provider: string;
  modelId: string;
  doGenerate(options: object): PromiseLike<unknown>;
  /** Outside the specification, but where the providers keep their address and key. */
  config?: {
    baseURL?: string;
    url?(at: { path: string; modelId: string }): string;
    headers?: unknown;
    fetch?: unknown;
  };
  settings?: unknown;
}

/** US dollars per million tokens. */
export interface Price {
  input: number;
  output: number;
  cachedInput?: number;
}

/** What may be logged and published about a model. */
export interface ModelInfo {
  name: string;
  /** A URL without credentials or query, `ai-sdk:PROVIDER`, `command:PROGRAM#HASH` or `function`. */
  endpoint: string;
  version?: string;
  pin?: string;
  server?: string;
  quantization?: string;
  /** A hash of the address's query, less its keys. */
  query?: string;
  /** The AI SDK provider that it is reached through, such as `anthropic.messages`. */
  sdk?: string;
  /** Goes into request ids, to tell it from other models of the same name, endpoint and version. See identity.ts. */
  variant?: string;
}

export interface Server {
  type: "server";
  /** As the user gave it: it may hold credentials. */
  url: string;
  /** The environment variable that holds this server's key, if it has one. */
  keyVariable?: string;
  /** For each extra header, the environment variable that holds its value. */
  headerVariables?: Record<string, string>;
  /** Whether OpenAI's organisation, project and custom headers belong here. */
  openai: boolean;
}

/** How a model is reached. Never logged or published. */
export type Connection =
  | Server
  | { type: "sdk"; model: SdkModel; url: string | undefined }
  | { type: "command"; argv: string[]; cwd: string }
  | { type: "function"; call: ModelFunction };

export interface Model {
  info: ModelInfo;
  /** Absent where the model is known only from the log. */
  connection?: Connection;
  price?: Price;
}
