import { escapePattern } from "../base/text.js";
import type { Scale } from "./scales.js";
import { stripThinking, withoutThinkingMarkers } from "./thinking.js";

export interface Token {
  token: string;
  logprob: number;
  /** The likeliest tokens at this place. */
  top: [token: string, logprob: number][];
}

/** The values that may be given, and the answer that the tokens should spell. */
export interface Expected {
  values?: readonly string[];
  scale?: Scale;
  text?: string;
}

/**
 * Why probabilities cannot serve: the verdict follows `reasoning`; values are `split` over tokens that do not tell
 * them apart; the tokens are `garbled` or do not spell the answer; or the answer is `unread`.
 */
export type Obstacle = "reasoning" | "split" | "garbled" | "unread";

/** One entry for each token, so that temperature can be applied before spellings are summed. */
export type VerdictTokens<T> =
  { alternatives: { token: string; logprob: number; value: T | undefined }[] } | { reason: Obstacle };

/** Up to this much probability on tokens that start several values counts as missing. More would bias the rest. */
const MAX_UNTOLD = 0.01;
/** A lead-in such as `{"score": ` or `The answer is` is one short clause. Anything more may have swayed the verdict. */
const LEAD_IN =
  /^[^\p{L}\p{N}]*(?:json\s[^\p{L}\p{N}]*)?(?:[\p{L}\p{N}_']{1,20}(?![\p{L}\p{N}_'])[^\p{L}\p{N}_'.,;!?。、，\n]*){0,8}[^\p{L}\p{N}.,;!?。]*$/u;
const MAX_LEAD_IN = 200;
const NUMBER = /-?\d+(?:\.\d+)?/g;
/** White space and punctuation that a token carries around its piece of a value. */
const DRESS = /^[\s"'`*_([{:$]+|[\s"'`*_)\]},.:;!$]+$/g;
/** Tokens that are far likelier to open a sentence than a label such as `info` or `irrelevant`. */
const OPENER = /^(?:[a-z]|an|as|in|it|is|my|no|on|so|to|we|the|this)$/;

/** Finds the token that holds an answer's verdict, and the value that each alternative to it stands for. */
export function verdictTokens<T>(
  tokens: readonly Token[],
  read: (text: string) => T | undefined,
  { values, scale, text }: Expected = {},
): VerdictTokens<T> {
  const spelled = tokens.map(({ token }) => token).join("");
  if (tokens.length === 0 || !spelled.includes(text?.trim() ?? "")) return { reason: "garbled" };
  const verdict = read(text ?? spelled);
  if (verdict === undefined) return { reason: "unread" };
  // With an open set of answers, nothing says how a token that was not drawn would have gone on.
  if (!values && !scale) return { reason: "split" };

  const place = verdictPlace(spelled, verdict, read, values ?? scale!.map(String), values ? anyOf(values) : NUMBER);
  if (!place) return { reason: "reasoning" };
  const { index, written } = decidingToken(tokens, place.start, values ? sharedStart(values) : "");
  const drawn = tokens[index]!;
  if (isGarbled(drawn)) return { reason: "garbled" };

  const isListed = drawn.top.some(([token]) => token === drawn.token);
  const top = isListed ? drawn.top : [...drawn.top, [drawn.token, drawn.logprob] as const];
  const stems = top.map(([token]) => stem(written + token));
  const own = stem(written + drawn.token);
  const startedBy = values ? labelsStartedBy(values, stems, own) : numbersStartedBy(scale!, tokens, index);
  const options = top.map(([token, logprob], i) => ({ token, logprob, spellings: startedBy(stems[i]!) }));
  const valueIn = (spellings: string[]) => (spellings.length === 1 ? place.readAs(spellings[0]!) : undefined);

  const untold = mass(options.filter(({ spellings }) => spellings.length > 1).map(({ logprob }) => logprob));
  if (untold > MAX_UNTOLD || valueIn(startedBy(own)) !== verdict || (!values && own !== place.spelling))
    return { reason: "split" };
  return { alternatives: options.map(({ spellings, ...listed }) => ({ ...listed, value: valueIn(spellings) })) };
}

const undressed = (text: string) => text.replace(DRESS, "");
const stem = (text: string) => undressed(text).toLowerCase();
const mass = (logprobs: number[]) => logprobs.reduce((sum, logprob) => sum + Math.exp(logprob), 0);

function anyOf(labels: readonly string[]): RegExp {
  const longestFirst = labels.map(stem).sort((a, b) => b.length - a.length);
  return new RegExp(`(?<![a-z])(?:${longestFirst.map(escapePattern).join("|")})(?![a-z])`, "gi");
}

/** The verdict stands where writing another value would change the reading to it. */
function verdictPlace<T>(
  text: string,
  verdict: T,
  read: (text: string) => T | undefined,
  probes: readonly string[],
  value: RegExp,
) {
  for (const { 0: spelling, index: start } of text.slice(0, MAX_LEAD_IN).matchAll(value)) {
    const before = text.slice(0, start);
    const leadIn = withoutThinkingMarkers(before);
    if (!LEAD_IN.test(leadIn) || stem(stripThinking(before)) !== stem(leadIn)) return undefined;
    // An explanation that repeats the verdict would contradict the other value, so it is also tried without one.
    const readAs = (other: string) =>
      read(before + other + text.slice(start + spelling.length)) ?? read(before + other);
    if (probes.some((probe) => (readAs(undressed(probe)) ?? verdict) !== verdict)) return { start, spelling, readAs };
  }
  return undefined;
}

/** What every label starts with, such as `output (`, decides nothing. */
function sharedStart(labels: readonly string[]): string {
  const [first = "", ...others] = labels.map(stem);
  let length = 0;
  while (length < first.length - 1 && others.every((label) => label[length] === first[length])) length++;
  return first.slice(0, length);
}

/** The first token to reach past the shared start of the values, and how much of the value was written before it. */
function decidingToken(tokens: readonly Token[], start: number, shared: string): { index: number; written: string } {
  let before = "";
  let index = 0;
  while (index < tokens.length - 1 && before.length + tokens[index]!.token.length <= start + shared.length)
    before += tokens[index++]!.token;
  return { index, written: before.slice(start) };
}

function isGarbled({ logprob, top }: Token): boolean {
  return !Number.isFinite(logprob) || top.length === 0 || !(mass(top.map(([, other]) => other)) < 1.02);
}

/** A longer label is ruled out where the tokenizer has a longer token for it, as `no` is not how it starts `none`. */
function labelsStartedBy(labels: readonly string[], stems: string[], drawn: string): (start: string) => string[] {
  const spellings = labels.map(undressed);
  return (start) => {
    const started = start ? spellings.filter((label) => stem(label).startsWith(start)) : [];
    if (!started.some((label) => stem(label) === start)) return OPENER.test(start) && start !== drawn ? [] : started;
    const hasOwnToken = (label: string) =>
      stems.some((other) => other.length > start.length && stem(label).startsWith(other));
    return started.filter((label) => !hasOwnToken(label));
  };
}

/** A tokenizer that has any token of two digits writes a score in one. Others write it digit by digit. */
function numbersStartedBy([low, high]: Scale, tokens: readonly Token[], index: number): (start: string) => string[] {
  const whole = tokens.some(
    ({ token, top }) => /\d\d/.test(token) || top.some(([other]) => /^\s?\d{2,3}$/.test(other)),
  );
  const points = tokens[index + 1]?.top.filter(([token]) => token.startsWith(".")) ?? [];
  const fractional = high - low <= 1 && mass(points.map(([, logprob]) => logprob)) > MAX_UNTOLD;
  return (start) => {
    if (start === "-") return low < 0 ? ["-1", "-2"] : [];
    if (!/^-?\d+$/.test(start)) return [];
    const longer =
      Number(start) !== 0 &&
      (!whole || start.length >= 3) &&
      Number(`${start}0`) <= high &&
      Number(`${start}0`) >= Math.min(low, 0);
    return [start, ...(longer ? [`${start}0`] : []), ...(fractional ? [`${start}.5`] : [])];
  };
}
