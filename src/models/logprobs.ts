import { isRecord } from "../base/collections.js";
import type { Reply } from "./reply.js";

/** One token of an answer. Logarithms are natural. */
export interface TokenChances {
  token: string;
  /** -Infinity where the server says only that it was outside the top. */
  logprob: number;
  /** The likeliest tokens at this place, likeliest first. Two of them may be spelt alike. */
  top: [token: string, logprob: number][];
}

export interface TokenProbabilities {
  tokens: TokenChances[];
  /** Whether the server says that temperature and its cut-offs have been applied. Others do not say. */
  postSampling: boolean;
}

interface Entry {
  token?: unknown;
  logprob?: unknown;
  prob?: unknown;
  top_logprobs?: unknown;
  top_probs?: unknown;
}

/** OpenAI's stand-in for a token outside the top. */
const OUTSIDE_TOP = -9999;
/** A certain token can round to just above a probability of 1. */
const ROUNDING = 1e-4;

const listOf = (value: unknown): Entry[] => (Array.isArray(value) ? value.map((entry) => entry ?? {}) : []);

/** Together's columns, as the entries that every other server sends. */
function fromColumns({ tokens, token_logprobs: chosen, top_logprobs: tops }: Record<string, unknown>): Entry[] {
  if (!Array.isArray(tokens) || !Array.isArray(chosen)) return [];
  return tokens.map((token, i) => {
    const top = Array.isArray(tops) ? tops[i] : undefined;
    const top_logprobs = isRecord(top) ? Object.entries(top).map(([token, logprob]) => ({ token, logprob })) : top;
    return { token, logprob: chosen[i], top_logprobs };
  });
}

/** NaN where the entry is garbled. JSON has no -Infinity, so some servers write null. */
function logprobOf({ token, logprob, prob }: Entry): number {
  const value = typeof prob === "number" ? Math.log(prob) : logprob === null ? -Infinity : logprob;
  if (typeof token !== "string" || typeof value !== "number" || value > ROUNDING) return NaN;
  return value <= OUTSIDE_TOP ? -Infinity : Math.min(0, value);
}

/** An attempt's token probabilities, whatever the server's shape. Undefined if it sent none, or garbled them. */
export function tokenProbabilities({ logprobs }: Pick<Reply, "logprobs">): TokenProbabilities | undefined {
  if (!isRecord(logprobs)) return undefined;
  const entries = Array.isArray(logprobs.content) ? listOf(logprobs.content) : fromColumns(logprobs);
  const tokens = entries.map((entry) => ({
    token: entry.token as string,
    logprob: logprobOf(entry),
    top: listOf(entry.top_probs ?? entry.top_logprobs)
      .map((other): [string, number] => [other.token as string, logprobOf(other)])
      .filter(([, logprob]) => logprob !== -Infinity)
      .sort(([, a], [, b]) => b - a),
  }));
  const garbled = tokens.some(({ logprob, top }) => Number.isNaN(logprob) || top.some(([, p]) => Number.isNaN(p)));
  if (tokens.length === 0 || garbled) return undefined;
  return { tokens, postSampling: entries.every(({ prob }) => prob !== undefined) };
}
