import type { ClientRequest, IncomingMessage, OutgoingHttpHeaders } from "node:http";
import { obtain } from "../base/collections.js";
import { proxyAgent, proxyFor } from "./proxy.js";

/** Idle connections close before the 5 seconds after which uvicorn, and so vLLM, drops them unannounced. */
const POOL = { keepAlive: true, timeout: 4000, maxFreeSockets: Infinity };
const CONNECT_MS = 10_000;

export interface Outgoing {
  method: string | undefined;
  headers: OutgoingHttpHeaders;
  body: string | Buffer | undefined;
  signal: AbortSignal | null | undefined;
}

/** Sends one request to a URL on its server. It follows no redirect, so a key cannot be led to another host. */
export type Send = (url: string, outgoing: Outgoing) => Promise<IncomingMessage>;

const connections = new Map<string, Promise<Send>>();

/** The way to a server, whose connections all runs share. A notebook may set its proxy between two of them. */
export function connectionTo(origin: string): Promise<Send> {
  const proxy = proxyFor(origin);
  return obtain(connections, `${origin} ${proxy}`, () => open(origin, proxy));
}

/**
 * Node's own client parses natively from its first call, where
 * `fetch` would count the compiling of its parser in the first calls' latency.
 */
async function open(origin: string, proxy: string | undefined): Promise<Send> {
  const { protocol, hostname, port } = new URL(origin);
  const { Agent, request } = await (protocol === "https:" ? import("node:https") : import("node:http"));
  const agent = proxy ? await proxyAgent(proxy, POOL) : new Agent(POOL);
  const host = hostname.replace(/^\[|\]$/g, "");
  // Some servers hang up after each answer without saying so. The first reused connection shows which kind this is.
  let keepsAlive: boolean | undefined;

  return (url, { method, headers, body, signal }) =>
    new Promise((resolve, reject) => {
      signal?.throwIfAborted();
      if (keepsAlive === false) headers.connection = "close";
      const call = request({ agent, protocol, host, port, path: url.slice(origin.length), method, headers }, resolve);
      // Far cheaper than the `signal` option, which watches the whole stream.
      const abort = () => call.destroy(signal!.reason);
      signal?.addEventListener("abort", abort);
      call.on("close", () => signal?.removeEventListener("abort", abort));

      if (!call.reusedSocket) watchConnecting(call, reject);
      else if (!keepsAlive) {
        call.on("response", () => {
          keepsAlive = true;
        });
        call.on("error", () => {
          if (!signal?.aborted) keepsAlive ??= false;
        });
      }
      call.on("error", reject).end(body);
    });
}

/** A host that cannot be reached is a dead endpoint, and no slow model. The sampler's deadline covers all the rest. */
function watchConnecting(call: ClientRequest, reject: (error: Error) => void): void {
  function fail(message: string): void {
    reject(Object.assign(new Error(message), { code: "EHOSTUNREACH" }));
    call.destroy();
  }
  const timer = setTimeout(fail, CONNECT_MS, "no connection was made in time").unref();
  const connected = () => clearTimeout(timer);
  call.on("close", connected).on("socket", (socket) => {
    if ("encrypted" in socket) socket.once("secureConnect", connected);
    else if (socket.connecting) socket.once("connect", connected);
    else connected();
  });
  call.on(
    "proxyConnect",
    ({ statusCode }) => statusCode !== 200 && fail(`the proxy refused it with HTTP ${statusCode}`),
  );
}
