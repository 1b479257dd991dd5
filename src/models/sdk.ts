import { isRecord } from "../base/collections.js";
import type { SdkModel } from "../plan/model-types.js";
import { sdkOptions } from "../plan/sdk-params.js";
import type { Message } from "../plan/types.js";
import { proxyFor } from "./proxy.js";
import type { Backend } from "./reply.js";
import { diagnoseSdkError, type Generated, readGenerated } from "./sdk-result.js";
import { scrubber } from "./secrets.js";
import { fileFetch } from "./transport.js";

const toPrompt = (messages: Message[]) =>
  messages.map(({ role, content }) =>
    role === "system" || role === "developer"
      ? { role: "system", content }
      : { role, content: [{ type: "text", text: content }] },
  );

/** A language model of the AI SDK. Its `doGenerate` makes one request, and never retries. */
export async function sdkBackend(given: SdkModel, url: string | undefined): Promise<Backend> {
  const model = url && proxyFor(url) ? throughProxy(given) : given;
  const scrub = scrubber(undefined, await keysOf(model));
  return async ({ messages, params }, signal) => {
    const options = { ...sdkOptions(model, structuredClone(params)), prompt: toPrompt(messages), abortSignal: signal };
    try {
      return scrub(readGenerated((await model.doGenerate(options)) as Generated));
    } catch (error) {
      return scrub(diagnoseSdkError(error));
    }
  };
}

/** Providers use Node's `fetch` unless they are given another, and that goes round the environment's proxy. */
function throughProxy(model: SdkModel): SdkModel {
  const { config } = model;
  return config?.fetch ? model : Object.create(model, { config: { value: { ...config, fetch: fileFetch } } });
}

/** The keys that the provider sends, which its server may echo. One that is missing fails the first call instead. */
async function keysOf({ config }: SdkModel): Promise<string[]> {
  const resolve = async () => (typeof config?.headers === "function" ? config.headers() : config?.headers);
  const headers = await resolve().catch(() => undefined);
  return Object.entries(isRecord(headers) ? headers : {}).flatMap(([name, value]) =>
    /key|token|auth/i.test(name) && typeof value === "string" ? value.split(" ").at(-1)! : [],
  );
}
