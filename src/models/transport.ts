import { Readable } from "node:stream";
import type { Dispatcher } from "undici";
import { parseJson } from "../answers/json.js";
import { LIMITS, megabytes } from "../base/limits.js";
import { requireModule } from "../base/package.js";
import { isLoopback } from "../plan/model.js";

let agents: { direct: Dispatcher; proxied: Dispatcher } | undefined;

/** Connections are shared by all runs. The sampler's deadline is the only one, so undici's own are off. */
export function dispatcherFor(endpoint: string): Dispatcher {
  const { Agent, EnvHttpProxyAgent } = requireModule("undici") as typeof import("undici");
  const options = { headersTimeout: 0, bodyTimeout: 0 };
  agents ??= { direct: new Agent(options), proxied: new EnvHttpProxyAgent(options) };
  return isLoopback(endpoint) ? agents.direct : agents.proxied;
}

async function* capped(body: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  let size = 0;
  for await (const chunk of body) {
    size += chunk.length;
    if (size > LIMITS.answerBytes) throw new RangeError(`the response is over ${megabytes(LIMITS.answerBytes)}`);
    yield chunk;
  }
}

/**
 * A `fetch` for the SDK's JSON calls on undici's request API, which spares the web streams that cost more than the
 * rest of a call. It follows no redirect, so a key cannot be led to another host.
 */
export function leanFetch(dispatcher: Dispatcher, streamed: boolean): typeof fetch {
  return async (input, init = {}) => {
    const url = new URL(input as string);
    const {
      statusCode: status,
      headers: received,
      body,
    } = await dispatcher.request({
      origin: url.origin,
      path: url.pathname + url.search,
      method: init.method ?? "GET",
      headers: init.headers as Headers,
      body: init.body as string,
      signal: init.signal,
      // llama.cpp hangs up after a stream without saying so, and the next call on that connection would fail.
      reset: streamed,
    });
    const headers = {
      get: (name: string) => received[name]?.toString() ?? null,
      entries: () => Object.entries(received),
    };
    const head = { status, ok: status >= 200 && status < 300, url: url.href, headers };
    if (streamed && head.ok) return { ...head, body: Readable.from(capped(body)) } as unknown as Response;

    const chunks: Buffer[] = [];
    for await (const chunk of capped(body)) chunks.push(chunk);
    const text = Buffer.concat(chunks).toString();
    // Of an error's body the SDK keeps only the key `error`, which not every server uses.
    if (!head.ok)
      return { ...head, text: async () => JSON.stringify({ error: parseJson(text) ?? text }) } as unknown as Response;
    return { ...head, text: async () => text, json: async () => JSON.parse(text) } as unknown as Response;
  };
}
