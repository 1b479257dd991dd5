import { all, any, not, type Place, type Sign } from "./context.js";
import { amended, asserted, inBlockQuote, reported, SECOND_THOUGHT } from "./signs.js";

/** A place where a possible verdict stands. Its value is null if it cannot be used, as when it is off the scale. */
export interface Mention<T> extends Place {
  value: T | null;
}

/** One kind of evidence that a mention is the verdict. */
export interface Tier {
  name: string;
  holds: Sign;
  /** Where the tier's mentions disagree, these signs set some aside, in order. */
  prefer?: Sign[];
  /** For weak evidence: it counts only if its mentions pass this test, and never overturns an earlier verdict. */
  onlyIf?: (mentions: Place[]) => boolean;
}

const SECOND_THOUGHTS = new RegExp(SECOND_THOUGHT, "gi");
const amendment: Tier = { name: "amendment", holds: all(amended, asserted) };

/**
 * The verdict among the mentions. The first tier that holds for any of them decides, and if its mentions disagree the
 * answer is ambiguous: a weaker tier never breaks the tie. A verdict given after a change of mind replaces earlier ones.
 */
export function weigh<T>(everyMention: Mention<T>[], tiers: readonly Tier[]): T | null {
  const mentions = everyMention.filter(not(reported));
  const unquoted = mentions.filter(not(inBlockQuote));
  // Some models set their own verdict in a block quotation, so it counts where nothing outside it is a verdict.
  const quotesOthers = unquoted.length < mentions.length && strongest(unquoted, tiers);
  return verdict(quotesOthers ? unquoted : mentions, tiers);
}

function verdict<T>(mentions: Mention<T>[], tiers: readonly Tier[]): T | null {
  const from = lastChangeOfMind(mentions);
  const later = mentions.filter(({ start }) => start >= from);
  const strong = later.length > 0 ? [...tiers.filter((tier) => !tier.onlyIf), amendment] : [];
  return agreed((strongest(later, strong) ?? strongest(mentions, tiers) ?? []).map(({ value }) => value));
}

/** The one value that all of these are, else null. */
export function agreed<T>(values: (T | null)[]): T | null {
  return values.every((value) => value === values[0]) ? (values[0] ?? null) : null;
}

/** Neighbours that are offered together, as in `60-70` or `A or B`, are no verdict, but still stand where one would. */
export function voidAlternatives<T>(mentions: Mention<T>[], joined: (a: Mention<T>, b: Mention<T>) => boolean): void {
  const seconds = mentions.flatMap((second, i) =>
    i > 0 && joined(mentions[i - 1]!, second) && !amended(second) ? [i] : [],
  );
  for (const i of seconds) mentions[i - 1]!.value = mentions[i]!.value = null;
}

/** The text between two places. */
export function between(first: Place, second: Place): string {
  return first.text.slice(first.end, second.start);
}

/** A tier of ordinary sentences, in which only what is asserted counts. */
export function claims(...signs: Sign[]): Sign {
  return all(any(...signs), asserted);
}

function strongest<T>(mentions: Mention<T>[], tiers: readonly Tier[]): Mention<T>[] | undefined {
  for (const { holds, prefer = [], onlyIf } of tiers) {
    const found = mentions.filter(holds);
    if (found.length > 0 && (onlyIf?.(found) ?? true)) return prefer.reduce(narrow<T>, found);
  }
  return undefined;
}

function narrow<T>(mentions: Mention<T>[], sign: Sign): Mention<T>[] {
  const kept = mentions.length > 1 ? mentions.filter(sign) : [];
  return kept.length > 0 ? kept : mentions;
}

function lastChangeOfMind(mentions: Place[]): number {
  const never = Number.POSITIVE_INFINITY;
  if (mentions.length < 2) return never;
  const { text, start } = mentions.at(-1)!;
  let last = mentions.findLast(amendment.holds)?.start ?? -1;
  for (const { index } of text.slice(0, start).matchAll(SECOND_THOUGHTS)) last = Math.max(last, index);
  return last > mentions[0]!.start ? last : never;
}
