import type { Agent, ClientRequest, IncomingMessage, OutgoingHttpHeaders } from "node:http";
import { memoise } from "../base/collections.js";
import { isLoopback } from "../plan/model.js";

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

/**
 * The way to a server, whose connections all runs share. Node's own client parses natively from its first call, where
 * `fetch` would count the compiling of its parser in the first calls' latency.
 */
export const connectionTo = memoise(async (address: string): Promise<Send> => {
  const { protocol, hostname, port, origin } = new URL(address);
  const { Agent, request } = await (protocol === "https:" ? import("node:https") : import("node:http"));
  const agent = (await proxyAgent(address)) ?? new Agent(POOL);
  const host = hostname.replace(/^\[|\]$/g, "");

  return (url, { method, headers, body, signal }) =>
    new Promise((resolve, reject) => {
      signal?.throwIfAborted();
      const call = request({ agent, protocol, host, port, path: url.slice(origin.length), method, headers }, resolve);
      // Far cheaper than the `signal` option, which watches the whole stream.
      const abort = () => call.destroy(signal!.reason);
      signal?.addEventListener("abort", abort);
      call.on("close", () => signal?.removeEventListener("abort", abort));
      if (!call.reusedSocket) limitConnecting(call);
      call.on("error", reject).end(body);
    });
});

async function proxyAgent(address: string): Promise<Agent | undefined> {
  const proxy = isLoopback(address) ? "" : (await import("proxy-from-env")).getProxyForUrl(address);
  return proxy.startsWith("http") ? new (await import("https-proxy-agent")).HttpsProxyAgent(proxy, POOL) : undefined;
}

/** A host that never answers is a dead endpoint, and no slow model. The sampler's deadline covers all the rest. */
function limitConnecting(call: ClientRequest): void {
  const giveUp = () => call.socket?.connecting && call.destroy(new Error("connecting timed out"));
  setTimeout(giveUp, CONNECT_MS).unref();
}
