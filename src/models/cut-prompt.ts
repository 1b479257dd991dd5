// Ollama cuts a prompt that is too long to its context window, or to half of it, and answers as if nothing had happened.
// The one sign is its count of input tokens.
import { sum } from "d3-array";
import { estimateTokens, whole } from "../base/text.js";
import type { Request } from "../plan/types.js";
import { type Backend, type Exchange, failure, type Reply } from "./reply.js";

/** No context window is so small that a prompt is cut to less. */
const FEWEST_KEPT = 120;
/** What is added to a prompt to see whether its count still grows. */
const PADDING = " x".repeat(16);

/** Words, numbers, and short runs in scripts with no spaces. Tokenisers join hardly any two of these. */
const PIECE = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]{1,2}|\p{sc=Thai}{1,4}|\d{1,3}|[\p{L}\p{M}]{1,16}/gu;

function piecesIn(text: string): number {
  let pieces = 0;
  while (PIECE.test(text)) pieces++;
  return pieces;
}

/** Windows are powers of two or round thousands. A cut keeps a few more tokens from the start, or leaves room for one. */
function isWindowSized(tokens: number): boolean {
  const windows = [2 ** Math.round(Math.log2(tokens)), Math.round(tokens / 1000) * 1000];
  return tokens > 500 && windows.some((window) => tokens >= window - 1 && tokens <= window + 4);
}

const sumOver = ({ messages }: Request, size: (text: string) => number) =>
  sum(messages, ({ content }) => size(content));

/** Other servers may count only the tokens that they had not cached, so theirs must be both too few and window-sized. */
function judge({ input_tokens: read = 0, fingerprint }: Reply, request: Request): "whole" | "cut" | "doubtful" {
  const [isOllama, fillsWindow] = [fingerprint === "fp_ollama", isWindowSized(read)];
  if (read < FEWEST_KEPT || !(isOllama || fillsWindow)) return "whole";
  if (read < 0.9 * sumOver(request, piecesIn)) return "cut";
  return isOllama && fillsWindow ? "doubtful" : "whole";
}

function asCut(reply: Reply, request: Request): Exchange {
  const read = reply.input_tokens!;
  const window = 2 ** Math.ceil(Math.log2(Math.max(2.5 * read, 1.5 * sumOver(request, estimateTokens))));
  return failure(
    `the server read only ${whole(read)} tokens: it cut the prompt to fit its context window`,
    { action: "stop", fix: `Raise the window: start Ollama with OLLAMA_CONTEXT_LENGTH=${window}, or set num_ctx.` },
    reply,
  );
}

function padded({ messages, params, ...request }: Request): Request {
  const last = messages.at(-1)!;
  const longer = messages.with(-1, { ...last, content: last.content + PADDING });
  return { ...request, messages: longer, params: { ...params, max_tokens: 1 } };
}

/** `backend`, failing the answers to cut prompts. A count that could be chance is settled by one call with a longer prompt. */
export function refusingCutPrompts(backend: Backend): Backend {
  /** By request, its doubtful count, or null once that has proved to be chance. */
  const doubts = new Map<string, number | null>();
  const resend = (why: string, reply: Reply) => failure(why, { action: "resend" }, reply);

  return async (request, signal, where) => {
    const doubted = doubts.get(request.id);
    const exchange = await backend(doubted ? padded(request) : request, signal, where);
    const { reply, advice } = exchange;
    if (advice || reply.outcome === "error") return exchange;
    if (doubted) {
      if (reply.input_tokens === doubted) return asCut(reply, request);
      doubts.set(request.id, null);
      return resend("this call had a longer prompt, and showed that the server does not cut it", reply);
    }
    const verdict = doubts.get(request.id) === null ? "whole" : judge(reply, request);
    if (verdict !== "doubtful") return verdict === "cut" ? asCut(reply, request) : exchange;
    doubts.set(request.id, reply.input_tokens!);
    return resend("the prompt's count of tokens is that of a full context window", reply);
  };
}
