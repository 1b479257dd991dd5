import { parseJson } from "../answers/json.js";
import { isRecord } from "../base/collections.js";
import { messageOf } from "../base/errors.js";
import { type Advice, type Exchange, failure, type Reply } from "./reply.js";

/** An error that a server reported. One inside a 200 or a stream has no status. */
interface Fault {
  status?: number;
  body: unknown;
  headers?: Pick<Headers, "get">;
}

/** What a fault says, whichever server's shape it has. */
interface Complaint {
  /** The HTTP status, or the one that the body names. */
  code: number | undefined;
  message: string;
  /** Only the server's own words and codes: the rest of an error may echo the request. */
  words: string;
  /** The innermost error object. */
  fields: Record<string, unknown>;
}

const anyOf = (...patterns: RegExp[]) => new RegExp(patterns.map(({ source }) => source).join("|"), "i");

const OUT_OF_MONEY = /insufficient_quota|credit.balance|(spend|usage)_limit_(exceeded|reached)/i;
const FILTERED = anyOf(
  /content.filter|content_policy_violation|content management policy|requires moderation|(input|prompt) was flagged/,
  /data_inspection_failed|content exists risk|error_type:refusal/,
);
const CAP_REACHED = /(token cap|output limit|max.(completion.|output.)?tokens)( limit)? (was |has been |is )?reached/i;
const TOO_LONG = anyOf(
  /context.(length|size|window)|(prompt|input|request) is too (long|large)|maximum context/,
  /input token count.*exceeds|string_above_max_length|reduce the length of the messages/,
);
const UNREACHABLE = /ECONNREFUSED|ENOTFOUND|EAI_AGAIN|E(HOST|NET)UNREACH|CERT|SSL|EPROTO|timed out|socks/i;

const stop = (fix: string): Advice => ({ action: "stop", fix });

/** An error and those inside it: Gemini wraps it in a list, most servers under `error`, OpenRouter as text in `raw`. */
function layersOf(body: unknown): unknown[] {
  if (Array.isArray(body)) return layersOf(body[0]);
  if (!isRecord(body)) return [body];
  const raw = isRecord(body.metadata) ? body.metadata.raw : undefined;
  const inner = body.error || (typeof raw === "string" ? (parseJson(raw) ?? raw) : raw);
  return inner ? [body, ...layersOf(inner)] : [body];
}

function complaintIn({ status, body }: Fault): Complaint {
  const layers = layersOf(body);
  const records = layers.filter(isRecord);
  const said = layers
    .flatMap((layer) => (isRecord(layer) ? layer.message : layer))
    .filter((m) => typeof m === "string");
  const codes = records.flatMap(({ code, type, details, metadata }) => [
    code,
    type,
    isRecord(details) ? details.error_code : "",
    isRecord(metadata) ? `error_type:${metadata.error_type}` : "",
  ]);
  const innermost = layers.at(-1);
  return {
    code: status ?? records.map(({ code }) => code).find((code) => typeof code === "number"),
    message: said.length > 0 ? said.join(": ") : (JSON.stringify(innermost) ?? ""),
    words: [...codes, ...said].join(" "),
    fields: records.at(-1) ?? {},
  };
}

/** Google's structured details of an error. */
const detailsOf = ({ details }: Complaint["fields"]) => (Array.isArray(details) ? details.filter(isRecord) : []);

function waitHint(headers: Fault["headers"], fields: Complaint["fields"]): number | undefined {
  const after = headers?.get("retry-after") ?? "";
  const hints = [
    Number.parseFloat(headers?.get("retry-after-ms") ?? ""),
    after ? Number(after) * 1000 : NaN,
    Date.parse(after) - Date.now(),
    ...detailsOf(fields).map(({ retryDelay }) => Number.parseFloat(String(retryDelay)) * 1000),
  ];
  const hint = hints.find(Number.isFinite);
  return hint === undefined ? undefined : Math.max(0, hint);
}

/** Some errors are the model's answer to this prompt. Drawing those again until they pass would bias the sample. */
function asData({ code = 400, message, words, fields }: Complaint): Pick<Reply, "outcome" | "text"> | undefined {
  if (code !== 400 && code !== 403 && !/error_type:(refusal|content_policy)/.test(words)) return undefined;
  const attempted = typeof fields.failed_generation === "string" ? fields.failed_generation : undefined;
  if (CAP_REACHED.test(words) || attempted?.search(CAP_REACHED) === 0) return { outcome: "truncated", text: "" };
  if (attempted !== undefined) return { outcome: "answered", text: attempted };
  // A firewall's page has the same words as OpenRouter's guardrails, but does not start with them.
  const blocked = code === 403 && /^request blocked/i.test(message);
  return blocked || FILTERED.test(words) ? { outcome: "refused", text: "" } : undefined;
}

function adviceFor({ code, words, fields }: Complaint, afterMs: number | undefined): Advice {
  if (code === 402 || OUT_OF_MONEY.test(words)) return stop("Add credit or raise the spending limit.");
  if (code === 429) {
    if (detailsOf(fields).some(({ violations }) => /PerDay/.test(JSON.stringify(violations))))
      return stop("The daily quota is used up. Run again tomorrow, or raise it.");
    // One request that is over the limit for a whole minute never gets in.
    return /request too large/i.test(words) ? { action: "skip" } : { action: "wait", afterMs };
  }
  if (code === undefined || code >= 500 || code === 408 || code === 409) return { action: "retry", afterMs };
  const blamesCap = /^max_/.test(String(fields.param)) && !/input tokens|messages|prompt/i.test(words);
  if (code === 413 || (TOO_LONG.test(words) && !blamesCap)) return { action: "skip" };
  if (code === 401 || code === 403 || /valid api key|api key not valid/i.test(words)) {
    return stop(
      "Check the key: LLM_API_KEY goes only to LLM_BASE_URL, OPENAI_API_KEY only to OpenAI or OPENAI_BASE_URL, and any other server needs apiKeyEnv, headersEnv or its AI SDK provider's own setting.",
    );
  }
  if (code === 404 || code === 405 || code < 400)
    return stop("Check the model's name and the address, which usually ends in /v1.");
  return stop("Change or remove what the server refuses: dropping it unasked would change the experiment.");
}

export function diagnose(fault: Fault, seen?: Partial<Reply>): Exchange {
  const { status: http_status, headers } = fault;
  const complaint = complaintIn(fault);
  const error = http_status ? `HTTP ${http_status}: ${complaint.message}` : complaint.message;
  const data = asData(complaint);
  if (data) return { reply: { ...seen, ...data, http_status, error } };
  return failure(error, adviceFor(complaint, waitHint(headers, complaint.fields)), { ...seen, http_status });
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
