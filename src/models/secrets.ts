import { distinct, isRecord } from "../base/collections.js";
import { clipMiddle } from "../base/text.js";
import type { Connection } from "../plan/model-types.js";
import type { Reply } from "./reply.js";

const LONG = 16;

/**
 * A key may be a placeholder such as "anything", and another program's variable may hold a plain word. Blanking those in
 * answers would corrupt them, but an error message can bear it.
 */
const looksReal = (key: string) => key.length >= LONG || (key.length >= 8 && /[^a-z]/i.test(key));
const SECRET_NAME = /(^|_)(KEY|TOKEN|SECRET|PASSWORD)$/i;

function keysOf(connection: Connection | undefined): string[] {
  const keys = [process.env.LLM_API_KEY, process.env.OPENAI_API_KEY];
  const headers = customHeaders().map(([, value]) => value);
  if (connection?.type === "server") {
    const url = new URL(connection.url);
    const inQuery = [...url.searchParams].filter(([name]) =>
      /key|token|secret|sig|code|password|credential|auth/i.test(name),
    );
    keys.push(process.env[connection.keyVariable ?? ""], ...inQuery.map(([, value]) => value));
    keys.push(decodeURIComponent(url.password || url.username), basicCredentials(url));
    headers.push(...Object.values(connection.headerVariables ?? {}).flatMap((name) => process.env[name]?.trim() ?? []));
  }
  keys.push(...headers.flatMap((value) => [value, value.split(" ").at(-1)]));
  return distinct(keys).map((key) => key.trim());
}

/** A function that blanks every key we know of in a JSON value, since servers and commands echo them. */
export function scrubber(connection?: Connection, moreKeys: string[] = []): <T>(value: T) => T {
  const keys = [...keysOf(connection), ...moreKeys];
  const others = Object.entries(process.env).flatMap(([name, value = ""]) =>
    SECRET_NAME.test(name) && value.length >= LONG ? value : [],
  );
  const spellings = (some: string[]) =>
    distinct([...some, ...others].flatMap((key) => [key, encodeURIComponent(key)])).sort((a, b) => b.length - a.length);
  const [anywhere, inErrors] = [spellings(keys.filter(looksReal)), spellings(keys.filter(({ length }) => length > 2))];

  function scrub(value: unknown, secrets: string[]): unknown {
    if (typeof value === "string") return secrets.reduce((text, secret) => text.replaceAll(secret, "[secret]"), value);
    if (Array.isArray(value)) return value.map((child) => scrub(child, secrets));
    if (!isRecord(value)) return value;
    const copy = { ...value };
    for (const key of Object.keys(copy)) copy[key] = scrub(copy[key], key === "error" ? inErrors : secrets);
    return copy;
  }
  return <T>(value: T) => (inErrors.length > 0 ? (scrub(value, anywhere) as T) : value);
}

/** A function that makes a reply fit for the log. It cuts a long error only after scrubbing, when no key can be cut in two. */
export function replyScrubber(connection: Connection | undefined): (reply: Reply) => Reply {
  const scrub = scrubber(connection);
  return (given) => {
    const reply = scrub(given);
    // Token by token, they would spell out the key.
    if (reply.text !== given.text || reply.reasoning !== given.reasoning) reply.logprobs = undefined;
    return reply.error === undefined ? reply : { ...reply, error: clipMiddle(reply.error, 600) };
  };
}

/** The text without what has the shape of a key, even of one that the environment does not hold. */
export const withoutKeyShapes = (text: string): string =>
  text
    .replace(/(https?:\/\/|:\/\/(?=[^\s/"'@]+:))[^\s/"'@]+@/g, "$1")
    .replace(/\b(?:sk-[\w-]{16,}|hf_\w{20,}|AIza[\w-]{30,}|(?<=Bearer )[\w.-]{16,})/g, "[secret]")
    .replace(/([?&][\w-]*(?:key|token)=)[^\s&"']+/gi, "$1[secret]");

export const holdsKey = (text: string): boolean => withoutKeyShapes(scrubber()(text)) !== text;

/** The headers of OPENAI_CUSTOM_HEADERS, which the SDK would send to any server. */
export function customHeaders(): [string, string][] {
  const lines = (process.env.OPENAI_CUSTOM_HEADERS ?? "").matchAll(/^([^:\n]+):(.*)$/gm);
  return [...lines].map(([, name, value]) => [name!.trim(), value!.trim()]);
}

export function basicCredentials({ username, password }: URL): string | undefined {
  return username || password
    ? Buffer.from(decodeURIComponent(`${username}:${password}`)).toString("base64")
    : undefined;
}
