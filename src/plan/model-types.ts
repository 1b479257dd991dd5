import type { Message, Params } from "./types.js";

export type ModelFunction = (request: {
  messages: Message[];
  params: Params;
  signal: AbortSignal;
}) => string | Promise<string>;

/** US dollars per million tokens. */
export interface Price {
  input: number;
  output: number;
  cachedInput?: number;
}

/** What may be logged and published about a model. */
export interface ModelInfo {
  name: string;
  /** A URL without credentials, `command:PROGRAM#HASH` or `function`. */
  endpoint: string;
  version?: string;
  pin?: string;
  server?: string;
  quantization?: string;
}

export interface Server {
  type: "server";
  /** As the user gave it: it may hold credentials. */
  url: string;
  /** The environment variable that holds this server's key, if it has one. */
  keyVariable?: string;
  /** Whether OpenAI's organisation, project and custom headers belong here. */
  openai: boolean;
}

/** How a model is reached. Never logged or published. */
export type Connection =
  Server | { type: "command"; argv: string[]; cwd: string } | { type: "function"; call: ModelFunction };

export interface Model {
  info: ModelInfo;
  /** Absent where the model is known only from the log. */
  connection?: Connection;
  price?: Price;
}
