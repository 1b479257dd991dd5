// `fetch` as the SDK needs it, without the web streams that cost more than the rest of a call. On 10,000 calls to a
// report, undici's `fetch` took twice the processor time, and its `request` with real `Response`s 1.4 times. What is
// returned here has only those parts of a `Response` that the SDK reads, so package.json pins the SDK's version.
import type { IncomingMessage } from "node:http";
import { pipeline, type Readable } from "node:stream";
import { buffer } from "node:stream/consumers";
import { createBrotliDecompress, createUnzip } from "node:zlib";
import { parseJson } from "../answers/json.js";
import { LIMITS, megabytes } from "../base/limits.js";
import type { Server } from "../plan/model-types.js";
import { connectionTo, type Outgoing } from "./connection.js";

const DECODERS = new Map([
  ["gzip", createUnzip],
  ["deflate", createUnzip],
  ["br", createBrotliDecompress],
]);

/** Some servers compress a response unasked. An error on the way reaches whoever reads the result. */
function bodyOf(response: IncomingMessage): Readable {
  const decoder = DECODERS.get(response.headers["content-encoding"]?.toLowerCase() ?? "");
  return decoder ? pipeline(response, decoder(), () => {}) : response;
}

/** Fails the body once it grows past the limit. */
function capped(body: Readable): Readable {
  let size = 0;
  return body.on("data", ({ length }: Buffer) => {
    size += length;
    if (size > LIMITS.answerBytes)
      body.destroy(new RangeError(`the response is over ${megabytes(LIMITS.answerBytes)}`));
  });
}

function textOf(body: Readable): Promise<string> {
  return new Promise((resolve, reject) => {
    const chunks: Buffer[] = [];
    body.on("data", (chunk) => chunks.push(chunk)).on("error", reject);
    body.on("end", () => resolve(Buffer.concat(chunks).toString()));
  });
}

/** For calls that send JSON, and get JSON or a stream of events. */
export async function jsonFetch({ url: address }: Server, streamed = false): Promise<typeof fetch> {
  const send = await connectionTo(new URL(address).origin);
  return async (url, { method, headers: given, body, signal } = {}) => {
    const sent = Object.fromEntries(given as Headers);
    // llama.cpp hangs up after a stream without saying so, and the next call on that connection would fail.
    if (streamed) sent.connection = "close";
    const response = await send(url as string, { method, headers: sent, body: body as string, signal });

    const status = response.statusCode!;
    const headers = {
      get: (name: string) => response.headers[name]?.toString() ?? null,
      entries: () => Object.entries(response.headers),
    };
    const head = { status, ok: status >= 200 && status < 300, url, headers };
    if (streamed && head.ok) return { ...head, body: capped(bodyOf(response).pause()) } as unknown as Response;

    const text = await textOf(capped(bodyOf(response)));
    // Of an error's body the SDK keeps only the key `error`, which not every server uses.
    if (!head.ok)
      return { ...head, text: async () => JSON.stringify({ error: parseJson(text) ?? text }) } as unknown as Response;
    return { ...head, text: async () => text, json: async () => JSON.parse(text) } as unknown as Response;
  };
}

/** For all but the many small calls: the Batch API, whose files are multipart and of any size, and AI SDK providers. */
export const fileFetch: typeof fetch = Object.assign(
  async (url: string | URL | Request, init?: RequestInit) => {
    const request = new Request(url, init);
    const body = request.body ? Buffer.from(await request.arrayBuffer()) : undefined;
    const outgoing = {
      method: request.method,
      headers: Object.fromEntries(request.headers),
      body,
      signal: init?.signal,
    };
    const response = await followed(new URL(request.url), outgoing);
    const headers = Object.entries(response.headers).map(([name, value]): [string, string] => [name, String(value)]);
    return new Response(await buffer(bodyOf(response)), { status: response.statusCode, headers });
  },
  // The SDK tries `fetch.Response` on a form to see whether uploads will work.
  { Response },
);

/** A download may lead on to a file store, which gets none of our headers. */
async function followed(url: URL, outgoing: Outgoing, hops = 3): Promise<IncomingMessage> {
  const response = await (await connectionTo(url.origin))(url.origin + url.pathname + url.search, outgoing);
  const { location } = response.headers;
  if (outgoing.method !== "GET" || !location || response.statusCode! < 300 || hops === 0) return response;
  response.resume();
  const next = new URL(location, url);
  return followed(next, next.origin === url.origin ? outgoing : { ...outgoing, headers: {} }, hops - 1);
}
