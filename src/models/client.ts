import type { ClientOptions, OpenAI } from "openai";
import { InputError } from "../base/errors.js";
import { HOW_TO_GET_A_MODEL } from "../plan/model.js";
import type { Server } from "../plan/model-types.js";
import { basicCredentials, customHeaders } from "./secrets.js";

/** The longest delay that a timer takes. The SDK's time-out must never fire before ours. */
const NEVER_MS = 2 ** 31 - 1;

/** Gateways that cache whole answers, asked not to. */
const NO_CACHE = { "X-OpenRouter-Cache": "false", "cf-aig-skip-cache": "true" };

/** The server's key, if it has one. */
export function keyFor({ keyVariable }: Server): string | undefined {
  if (!keyVariable) return undefined;
  const key = process.env[keyVariable]?.trim();
  if (key) return key;
  if (keyVariable === "OPENAI_API_KEY") throw new InputError(`there is no model to ask. ${HOW_TO_GET_A_MODEL}`);
  throw new InputError("the environment variable that apiKeyEnv names is not set. Set it to the server's key.");
}

/** The headers that `headersEnv` asks for. */
export function extraHeaders({ headerVariables = {} }: Server): [string, string][] {
  return Object.entries(headerVariables).map(([header, variable]) => {
    const value = process.env[variable]?.trim();
    if (value && /^[ -~]+$/.test(value)) return [header.toLowerCase(), value];
    const problem = value ? "holds a line break or other character that a header cannot" : "is not set";
    throw new InputError(`the environment variable that headersEnv names for ${header} ${problem}.`);
  });
}

/** An SDK client that never retries, and takes nothing from the environment that belongs to another server. */
export async function createClient(server: Server, fetch: ClientOptions["fetch"]): Promise<OpenAI> {
  const { OpenAI } = await import("openai");
  const url = new URL(server.url);
  const key = keyFor(server);
  const basic = basicCredentials(url);

  const headers = new Map<string, string | null>(Object.entries(NO_CACHE));
  if (!server.openai) for (const [name] of customHeaders()) headers.set(name.toLowerCase(), null);
  if (!server.openai || server.keyVariable !== "OPENAI_API_KEY") {
    headers.set("authorization", key ? `Bearer ${key}` : basic ? `Basic ${basic}` : null);
  }
  for (const [name, value] of extraHeaders(server)) headers.set(name, value);
  return new OpenAI({
    fetch,
    ...(server.openai ? {} : { organization: null, project: null }),
    baseURL: url.origin + url.pathname,
    defaultQuery: url.search ? Object.fromEntries(url.searchParams) : undefined,
    defaultHeaders: Object.fromEntries(headers),
    // The constructor insists on a key; the null header above keeps this one from being sent.
    apiKey: key ?? "none",
    adminAPIKey: null,
    maxRetries: 0,
    timeout: NEVER_MS,
    logLevel: "off",
  });
}

/**
 * For a client whose calls differ in their JSON body alone: the SDK builds the first, and the rest take its URL and
 * headers. Merging those anew would add a tenth or more to the processor time of a run. `buildRequest` is no documented
 * hook, which is one reason why package.json pins the SDK. The other is in transport.ts.
 */
export function buildOnce(client: OpenAI): void {
  const build = client.buildRequest.bind(client);
  let first: ReturnType<typeof build> | undefined;
  client.buildRequest = async (options) => {
    first ??= build(options);
    const { req, ...rest } = await first;
    return { ...rest, req: { ...req, body: JSON.stringify(options.body), signal: options.signal } };
  };
}
