import { basename } from "node:path";
import { InputError } from "../base/errors.js";
import { hash, randomId } from "../base/hash.js";
import { endpointOf, queryOf } from "./address.js";
import { isMarked, variantOf } from "./identity.js";
import type { ModelOption, ModelSpec } from "./model-option.js";
import type { Connection, Model, ModelInfo, SdkModel, Server } from "./model-types.js";

const OPENAI_URL = "https://api.openai.com/v1";
const SDK_VERSIONS = ["v2", "v3", "v4"];
const VARIABLE_NAME = /^[A-Za-z_]\w{0,63}$/;
const HEADER_NAME = /^[\w!#$%&'*+.^`|~-]+$/;

export const HOW_TO_GET_A_MODEL =
  "Set OPENAI_API_KEY for OpenAI, or set LLM_BASE_URL and LLM_MODEL (and LLM_API_KEY, if it needs one) for any " +
  "OpenAI-compatible server. For a free local one, install Ollama, run `ollama pull smollm2`, and use " +
  "LLM_BASE_URL=http://localhost:11434/v1 LLM_MODEL=smollm2.";

const env = (name: string) => process.env[name]?.trim() || undefined;

/**
 * The model that an option means. On replay, `recorded` are the models of earlier runs, likeliest first: they stand
 * in for the environment, so that a colleague's variables cannot change a report.
 */
export function resolveModel(option: ModelOption | undefined, dir: string, recorded: readonly ModelInfo[] = []): Model {
  const spec: ModelSpec = typeof option === "string" ? { name: option } : (option ?? {});
  const [way, second] = (["sdk", "command", "call"] as const).filter((key) => spec[key]);
  if (second) throw new InputError(`has both ${way} and ${second}. Keep one.`);

  const { pin, server, quantization, price } = spec;
  const { connection, ...identity } = spec.sdk
    ? throughSdk(spec, spec.sdk)
    : way
      ? ownCode(spec, dir, recorded)
      : served(spec, recorded);
  const info = { ...identity, pin, server, quantization };
  return { info: { ...info, variant: isMarked(info) ? variantOf(info) : undefined }, connection, price };
}

/** The option that asks a logged model again. Undefined where that takes more than the log holds. */
export function optionFor({ name, endpoint, version, pin, server, quantization, query, sdk }: ModelInfo) {
  const isWhole = endpoint.startsWith("http") && !query && !sdk;
  return isWhole ? { name, baseURL: endpoint, version, pin, server, quantization } : undefined;
}

type Resolved = ModelInfo & { connection: Connection };

function refuseStray(spec: ModelSpec, what: string, ...more: (keyof ModelSpec)[]): void {
  const stray = (["baseURL", "apiKeyEnv", "headersEnv", ...more] as const).find((key) => spec[key] !== undefined);
  if (stray) throw new InputError(`has no effect on ${what}. Remove it.`, [stray]);
}

function throughSdk(spec: ModelSpec, model: SdkModel): Resolved {
  const { specificationVersion, provider, modelId, config, settings } = model;
  refuseStray(spec, "an AI SDK model, whose provider has its own settings");
  if ((spec.name ?? modelId) !== modelId) throw new InputError(`is "${modelId}" already. Remove it.`, ["name"]);
  if (!SDK_VERSIONS.includes(specificationVersion)) {
    throw new InputError(
      `follows specification ${specificationVersion} of the AI SDK. Use a release of its provider for v2 to v4.`,
    );
  }
  const given = config?.baseURL ?? config?.url?.({ path: "", modelId }) ?? "";
  const endpoint = endpointOf(given);
  const url = endpoint && given;
  const hasSettings = Object.keys(settings ?? {}).length > 0;
  return {
    name: modelId,
    endpoint: endpoint ?? `ai-sdk:${provider}`,
    version: spec.version,
    query: url && queryOf(url),
    sdk: hasSettings ? `${provider}#${hash(settings).slice(0, 8)}` : provider,
    connection: { type: "sdk", model, url },
  };
}

function ownCode(spec: ModelSpec, cwd: string, recorded: readonly ModelInfo[]): Resolved {
  const { command: argv, call } = spec;
  refuseStray(spec, argv ? "a command" : "a function", "pin");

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

function served(spec: ModelSpec, recorded: readonly ModelInfo[]): Resolved {
  const given = spec.baseURL && endpointOf(spec.baseURL);
  const known = recorded.find(
    ({ name, endpoint, sdk }) =>
      endpoint.startsWith("http") && !sdk && (spec.name ?? name) === name && (given ?? endpoint) === endpoint,
  );
  const name = spec.name ?? known?.name ?? env("LLM_MODEL");
  if (!name) throw new InputError(`no model is named. Give one, or set LLM_MODEL. ${HOW_TO_GET_A_MODEL}`);

  const url = spec.baseURL ?? known?.endpoint ?? env("LLM_BASE_URL") ?? env("OPENAI_BASE_URL") ?? OPENAI_URL;
  const endpoint = endpointOf(url);
  if (!endpoint) throw new InputError("the address must be a URL such as http://localhost:11434/v1.", ["baseURL"]);
  if (endpoint.endsWith("/chat/completions"))
    throw new InputError("leave /chat/completions off the address.", ["baseURL"]);
  checkVariables(spec);
  const query = known && !given ? known.query : queryOf(url);
  return { name, endpoint, version: spec.version, query, connection: serverAt(url, endpoint, spec) };
}

function checkVariables({ apiKeyEnv, headersEnv = {} }: ModelSpec): void {
  const problem = "must be the name of an environment variable, not the key itself.";
  if (apiKeyEnv && !VARIABLE_NAME.test(apiKeyEnv)) throw new InputError(problem, ["apiKeyEnv"]);
  for (const [header, variable] of Object.entries(headersEnv)) {
    if (!HEADER_NAME.test(header)) throw new InputError("cannot be the name of a header.", ["headersEnv", header]);
    if (!VARIABLE_NAME.test(variable)) throw new InputError(problem, ["headersEnv", header]);
  }
}

/** Each key goes only to the server that it was set for. */
function serverAt(url: string, endpoint: string, { apiKeyEnv, headersEnv }: ModelSpec): Server {
  const isAt = (variable: string) => endpoint === endpointOf(env(variable) ?? "");
  const openai = endpoint === OPENAI_URL || isAt("OPENAI_BASE_URL");
  const ownKey = isAt("LLM_BASE_URL") && env("LLM_API_KEY") ? "LLM_API_KEY" : undefined;
  const openaiKey = openai && (env("OPENAI_API_KEY") || endpoint === OPENAI_URL) ? "OPENAI_API_KEY" : undefined;
  return { type: "server", url, openai, keyVariable: apiKeyEnv ?? ownKey ?? openaiKey, headerVariables: headersEnv };
}
