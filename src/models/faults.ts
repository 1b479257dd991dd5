import { isRecord } from "../base/collections.js";
import { messageOf } from "../base/errors.js";
import { type Advice, type Exchange, failure, type Reply } from "./reply.js";

/** An error that a server reported. One inside a 200 or a stream has no status. */
interface Fault {
  status?: number;
  body: unknown;
  headers?: Pick<Headers, "get">;
}

const OUT_OF_MONEY = /insufficient_quota|credit.balance|(spend|usage)_limit_(exceeded|reached)/i;
const FILTERED =
  /content_filter|content_policy_violation|content management policy|requires moderation|(input|prompt) was flagged/i;
const TOO_LONG = /context.(length|size|window)|(prompt|input|request) is too (long|large)|maximum context/i;
const UNREACHABLE = /ECONNREFUSED|ENOTFOUND|EAI_AGAIN|E(HOST|NET)UNREACH|CERT|SSL|EPROTO|timed out/i;

/** The innermost error object: Gemini wraps it in a list, most servers under `error`. */
function unwrap(body: unknown): unknown {
  if (Array.isArray(body)) return unwrap(body[0]);
  return isRecord(body) && body.error ? unwrap(body.error) : body;
}

function waitHint(headers: Fault["headers"]): number | undefined {
  const after = headers?.get("retry-after") ?? "";
  const hints = [
    Number.parseFloat(headers?.get("retry-after-ms") ?? ""),
    after ? Number(after) * 1000 : NaN,
    Date.parse(after) - Date.now(),
  ];
  const hint = hints.find(Number.isFinite);
  return hint === undefined ? undefined : Math.max(0, hint);
}

function adviceFor(status: number | undefined, details: string, afterMs: number | undefined): Advice {
  if (status === 402 || OUT_OF_MONEY.test(details))
    return { action: "stop", fix: "Add credit or raise the spending limit." };
  if (status === 429) return { action: "wait", afterMs };
  if (status === undefined || status >= 500 || status === 408 || status === 409) return { action: "retry", afterMs };
  if (status === 413 || TOO_LONG.test(details)) return { action: "skip" };
  if (status === 401 || status === 403) {
    return {
      action: "stop",
      fix: "Check the key: LLM_API_KEY goes only to LLM_BASE_URL, OPENAI_API_KEY only to OpenAI or OPENAI_BASE_URL, and any other server needs apiKeyEnv.",
    };
  }
  if (status === 404 || status === 405 || status < 400) {
    return { action: "stop", fix: "Check the model's name and the address, which usually ends in /v1." };
  }
  return {
    action: "stop",
    fix: "Change or remove what the server refuses: dropping it unasked would change the experiment.",
  };
}

export function diagnose({ status, body, headers }: Fault, seen?: Partial<Reply>): Exchange {
  const error = unwrap(body);
  const fields = isRecord(error) ? error : {};
  const said = [error, fields.message].find((text) => typeof text === "string") ?? JSON.stringify(error) ?? "";
  // Only the server's own words: the rest of an error may echo the request.
  const ownWords = typeof error === "string" || fields.message ? said : "";
  const details = [fields.code, fields.type, isRecord(fields.details) && fields.details.error_code, ownWords].join(" ");
  const code = status ?? (typeof fields.code === "number" ? fields.code : undefined);
  const message = status ? `HTTP ${status}: ${said}` : said;
  if ((code === 400 || code === 403) && FILTERED.test(details)) {
    return { reply: { ...seen, outcome: "refused", text: "", http_status: status, error: message } };
  }
  return failure(message, adviceFor(code, details, waitHint(headers)), { ...seen, http_status: status });
}

/** What an exception from the SDK means. */
export function diagnoseThrown(thrown: unknown, seen?: Partial<Reply>): Exchange {
  const { status, headers, error, cause } = thrown as Fault & { error?: unknown; cause?: unknown };
  if (status || error) return diagnose({ status, headers, body: error ?? messageOf(thrown) }, seen);
  if (thrown instanceof SyntaxError)
    return failure(`the response is not JSON: ${thrown.message}`, { action: "retry" }, seen);
  if (cause instanceof RangeError || thrown instanceof RangeError)
    return failure(messageOf(cause ?? thrown), undefined, seen);

  const root = (cause ?? thrown) as NodeJS.ErrnoException;
  const message = `connection failed: ${root.message || root.code}`;
  return UNREACHABLE.test(`${root.code} ${message}`)
    ? failure(message, { action: "retry-or-stop", fix: "Start the server, or correct its address." }, seen)
    : failure(message, { action: "retry" }, seen);
}
