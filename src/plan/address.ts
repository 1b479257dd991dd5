import { hash } from "../base/hash.js";

/** Query parameters that say who is asking, and not what is asked. */
const CREDENTIAL = /(key|token|secret|password|signature|credential|auth|authorization)$|^(sig|code)$/i;

/** A URL as it may be logged: without credentials or query, either of which can hold a key. */
export function endpointOf(url: string): string | undefined {
  const parsed = URL.canParse(url) ? new URL(url) : undefined;
  return parsed && /^https?:$/.test(parsed.protocol) ? parsed.origin + parsed.pathname.replace(/\/+$/, "") : undefined;
}

/** Tells `?deployment=a` from `?deployment=b`, and stays when a key is changed. Hashed, in case one has an odd name. */
export function queryOf(url: string): string | undefined {
  const pairs = [...new URL(url).searchParams].filter(([name]) => !CREDENTIAL.test(name));
  return pairs.length > 0 ? hash(pairs.sort()).slice(0, 8) : undefined;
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
