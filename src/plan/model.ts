import { basename } from "node:path";
import { InputError } from "../base/errors.js";
import { hash, randomId } from "../base/hash.js";
import type { ModelOption } from "./model-option.js";
import type { Connection, Model, ModelInfo, Server } from "./model-types.js";

const OPENAI_URL = "https://api.openai.com/v1";

export const HOW_TO_GET_A_MODEL =
  "Set OPENAI_API_KEY for OpenAI, or set LLM_BASE_URL and LLM_MODEL (and LLM_API_KEY, if it needs one) for any " +
  "OpenAI-compatible server. For a free local one, install Ollama, run `ollama pull smollm2`, and use " +
  "LLM_BASE_URL=http://localhost:11434/v1 LLM_MODEL=smollm2.";

type Spec = Exclude<ModelOption, string>;

const env = (name: string) => process.env[name]?.trim() || undefined;

/** A URL as it may be logged: without credentials or query, either of which can hold a key. */
export function endpointOf(url: string): string | undefined {
  const parsed = URL.canParse(url) ? new URL(url) : undefined;
  return parsed && /^https?:$/.test(parsed.protocol) ? parsed.origin + parsed.pathname.replace(/\/+$/, "") : undefined;
}

export function isLoopback(endpoint: string): boolean {
  return /^https?:\/\/(localhost|127(\.\d+){3}|0\.0\.0\.0|\[::1\])(:|\/|$)/.test(endpoint);
}

/** Whether the server is on this machine or its private network, where it probably holds one model at a time. */
export function isLocal(endpoint: string): boolean {
  return (
    isLoopback(endpoint) ||
    /^https?:\/\/((10|192\.168|172\.(1[6-9]|2\d|3[01]))(\.\d+)+|[^./]+(\.local)?)(:|\/|$)/.test(endpoint)
  );
}

/**
 * The model that an option means. On replay, `recorded` are the models of earlier runs, likeliest first: they stand
 * in for the environment, so that a colleague's variables cannot change a report.
 */
export function resolveModel(option: ModelOption | undefined, dir: string, recorded: readonly ModelInfo[] = []): Model {
  const spec: Spec = typeof option === "string" ? { name: option } : (option ?? {});
  const { pin, server, quantization, price } = spec;
  const { connection, ...identity } = spec.command || spec.call ? ownCode(spec, dir, recorded) : served(spec, recorded);
  return { info: { ...identity, pin, server, quantization }, connection, price };
}

type Resolved = ModelInfo & { connection: Connection };

function ownCode(spec: Spec, cwd: string, recorded: readonly ModelInfo[]): Resolved {
  const { command: argv, call } = spec;
  if (argv && call) throw new InputError("has both command and call. Keep one.");
  const stray = (["baseURL", "apiKeyEnv", "pin"] as const).find((key) => spec[key] !== undefined);
  if (stray) throw new InputError(`has no effect on a ${argv ? "command" : "function"}. Remove it.`, [stray]);

  const program = argv ? basename(argv[0]!) : "function";
  const name = spec.name ?? program;
  // The arguments are hashed because they can hold keys and local paths.
  const endpoint = argv ? `command:${program}#${hash(argv).slice(0, 8)}` : "function";
  // Code can change unseen, so without a version each run gets one of its own, which only a replay finds again.
  const version =
    spec.version ??
    recorded.find((model) => model.name === name && model.endpoint === endpoint)?.version ??
    `unversioned-${randomId()}`;
  return {
    name,
    endpoint,
    version,
    connection: argv ? { type: "command", argv, cwd } : { type: "function", call: call! },
  };
}

function served(spec: Spec, recorded: readonly ModelInfo[]): Resolved {
  const given = spec.baseURL && endpointOf(spec.baseURL);
  const known = recorded.find(
    ({ name, endpoint }) =>
      endpoint.startsWith("http") && (spec.name ?? name) === name && (given ?? endpoint) === endpoint,
  );
  const name = spec.name ?? known?.name ?? env("LLM_MODEL");
  if (!name) throw new InputError(`no model is named. Give one, or set LLM_MODEL. ${HOW_TO_GET_A_MODEL}`);

  const url = spec.baseURL ?? known?.endpoint ?? env("LLM_BASE_URL") ?? env("OPENAI_BASE_URL") ?? OPENAI_URL;
  const endpoint = endpointOf(url);
  if (!endpoint) throw new InputError("the address must be a URL such as http://localhost:11434/v1.", ["baseURL"]);
  if (endpoint.endsWith("/chat/completions"))
    throw new InputError("leave /chat/completions off the address.", ["baseURL"]);
  if (spec.apiKeyEnv && !/^[A-Za-z_]\w{0,63}$/.test(spec.apiKeyEnv)) {
    throw new InputError("must be the name of an environment variable, not the key itself.", ["apiKeyEnv"]);
  }
  return { name, endpoint, version: spec.version, connection: serverAt(url, endpoint, spec.apiKeyEnv) };
}

/** Each key goes only to the server that it was set for. */
function serverAt(url: string, endpoint: string, apiKeyEnv: string | undefined): Server {
  const isAt = (variable: string) => endpoint === endpointOf(env(variable) ?? "");
  const openai = endpoint === OPENAI_URL || isAt("OPENAI_BASE_URL");
  const ownKey = isAt("LLM_BASE_URL") && env("LLM_API_KEY") ? "LLM_API_KEY" : undefined;
  const openaiKey = openai && (env("OPENAI_API_KEY") || endpoint === OPENAI_URL) ? "OPENAI_API_KEY" : undefined;
  return { type: "server", url, openai, keyVariable: apiKeyEnv ?? ownKey ?? openaiKey };
}
