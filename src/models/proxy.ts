import type { Agent, AgentOptions } from "node:http";
import { getProxyForUrl } from "proxy-from-env";
import { InputError } from "../base/errors.js";
import { isLoopback } from "../plan/address.js";

/** The proxy that the environment sets for an address. One that cannot be used is refused, since calls must not go round it. */
export function proxyFor(address: string): string | undefined {
  const { origin, protocol, host } = new URL(address);
  if (isLoopback(origin)) return undefined;
  // As in curl, a domain in NO_PROXY covers the hosts under it.
  const [proxy, ...ofDomains] = host
    .split(".")
    .map((_, i, labels) => getProxyForUrl(`${protocol}//${labels.slice(i).join(".")}`));
  if (!proxy || (!/^[\d.:]+$/.test(host) && ofDomains.includes(""))) return undefined;
  if (URL.canParse(proxy) && /^(https?|socks(4a?|5h?)?):/i.test(proxy)) return proxy;
  throw new InputError(
    `the proxy for ${host} is not an http://, https:// or socks5:// address. Correct HTTPS_PROXY, HTTP_PROXY or ALL_PROXY, or put the host in NO_PROXY.`,
  );
}

export async function proxyAgent(proxy: string, { timeout, ...pool }: AgentOptions): Promise<Agent> {
  const agent = /^socks/i.test(proxy)
    ? new (await import("socks-proxy-agent")).SocksProxyAgent(proxy, pool)
    : new (await import("https-proxy-agent")).HttpsProxyAgent(proxy, pool);
  // The pool's limit is for idle connections. Given to the constructors, it would also cut off a slow answer.
  agent.options.timeout = timeout;
  return agent;
}
