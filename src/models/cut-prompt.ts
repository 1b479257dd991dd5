import { sum } from "d3-array";
import { estimateTokens, whole } from "../base/text.js";
import type { Request } from "../plan/types.js";
import { type Exchange, failure } from "./reply.js";

/** No context window is so small that a prompt is cut to less. */
const FEWEST_KEPT = 120;
/** A cut prompt fills the window or half of it, give or take the few tokens that are kept from its start. */
const SLACK = 8;

/** Words, numbers, and pairs of characters in scripts with no spaces. Tokenisers join hardly any two of these. */
const PIECE = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]{1,2}|\p{sc=Thai}{1,4}|\d{1,3}|[\p{L}\p{M}]{1,16}/gu;

function piecesIn(text: string): number {
  let pieces = 0;
  while (PIECE.test(text)) pieces++;
  return pieces;
}

/**
 * Fails an answer to a prompt that the server cut without a word, as Ollama does. The one sign is a count of input tokens
 * that is too low for the text. Others may count only uncached tokens, so theirs must also be the size of a window.
 */
export function unlessCut(exchange: Exchange, request: Pick<Request, "messages">): Exchange {
  const { reply } = exchange;
  const { input_tokens: read = 0, fingerprint } = reply;
  const isOllama = fingerprint === "fp_ollama";
  const fillsWindow = read > 1000 && Math.abs(read - 2 ** Math.round(Math.log2(read))) <= SLACK;
  if (exchange.advice || read < FEWEST_KEPT || !(isOllama || fillsWindow)) return exchange;

  const texts = request.messages.map(({ content }) => content);
  const likely = sum(texts, estimateTokens);
  if (read >= likely) return exchange;
  const fewest = sum(texts, piecesIn);
  if (read >= 0.9 * fewest && !(isOllama && fillsWindow && likely > 1.5 * read)) return exchange;
  const window = 2 ** Math.ceil(Math.log2(1.5 * likely));
  return failure(
    `the server read only ${whole(read)} of the prompt's ${whole(likely)} or so tokens, so it cut the prompt to fit its context window`,
    { action: "stop", fix: `Raise the window: start Ollama with OLLAMA_CONTEXT_LENGTH=${window}, or set num_ctx.` },
    reply,
  );
}
