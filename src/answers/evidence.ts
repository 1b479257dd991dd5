import { all, any, not, pattern, precededBy, type Sign, type TextPlace } from "./context.js";
import { type Declaration, retracts } from "./declarations.js";
import type { NamingSigns } from "./signs.js";
import { concluding, endsAnswer, midSentence, OPEN } from "./signs.js";
import { amended, asserted, quoted, SECOND_THOUGHT, setAside } from "./stance.js";

/** A place where a possible verdict stands. Its value is null if it cannot be used, as when it is off the scale. */
export interface Mention<T> extends TextPlace {
  value: T | null;
}

/** One kind of evidence that a mention is the verdict. */
export interface Tier {
  name: string;
  holds: Sign;
  /** Where the tier's mentions disagree, these signs set some aside, in order. */
  prefer?: Sign[];
  /** The verdict is not declared as one, but inferred from a sentence. */
  inferred?: true;
  /** A later mention in this tier disputes a verdict from a stronger one, if this sign holds for it too. */
  disputes?: Sign;
  /** The tier's mentions count only from the last mention for which this sign holds. */
  since?: Sign;
  /** For weak evidence: it counts only if its mentions pass this test, and never overturns an earlier verdict. */
  onlyIf?: (mentions: TextPlace[]) => boolean;
}

const SECOND_THOUGHTS = new RegExp(SECOND_THOUGHT, "gi");
const amendment: Tier = { name: "amendment", holds: all(amended, asserted) };

/**
 * The verdict among the mentions. The first tier that holds for any of them decides, and if its mentions disagree the
 * answer is ambiguous: a weaker tier never breaks the tie. The verdict must also be the answer's last word: one given
 * after a change of mind replaces it, and a later conclusion that differs, or an `empty` declaration, leaves none.
 */
export function weigh<T>(everyMention: Mention<T>[], tiers: readonly Tier[], empty: Declaration[] = []): T | null {
  const own = everyMention.filter(not(setAside));
  const unquoted = own.filter(not(quoted));
  const mentions = unquoted.length < own.length && strongest(unquoted, tiers) ? unquoted : own;

  const from = lastChangeOfMind(mentions);
  const later = from < 0 ? [] : mentions.filter(({ start }) => start >= from);
  const strong = later.length > 0 ? [...tiers.filter((tier) => !tier.onlyIf), amendment] : [];
  const evidence = strongest(later, strong) ?? strongest(mentions, tiers);
  if (!evidence) return null;

  const last = evidence.mentions.at(-1)!;
  const disputed = mentions.some(
    (other) =>
      other.start > last.start &&
      other.value !== last.value &&
      tiers.some(({ holds, disputes }) => disputes?.(other) && holds(other)),
  );
  const retracted = empty.some((declaration) => retracts(declaration, last, evidence.tier.inferred ?? false));
  return disputed || retracted ? null : agreed(evidence.mentions.map(({ value }) => value));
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
export function between(first: TextPlace, second: TextPlace): string {
  return first.text.slice(first.end, second.start);
}

/**
 * The two tiers of markers such as `[[7]]`. One that stands apart is the strongest evidence, unless a final field
 * follows it. One inside a sentence may only be talked about, so it ranks below fields.
 */
export function markerTiers(marker: Sign, named: NamingSigns, finalField: Sign): [apart: Tier, inSentence: Tier] {
  const given = all(marker, any(asserted, named.phrase, all(endsAnswer, not(afterVerb))));
  return [
    {
      name: "marker",
      holds: all(given, not(midSentence)),
      since: finalField,
      prefer: [named.final, named.field, asserted, concluding],
    },
    { name: "marker in a sentence", holds: given, prefer: [concluding] },
  ];
}

/** A marker that closes an answer is outside its last sentence, unless a verb there leads to it. */
const afterVerb = precededBy(
  pattern`\b(?:give|rate|get|earn|say|be|deserve|choose|not)(?: it| this)?(?: an?)? ${OPEN}`,
);

/** A tier of ordinary sentences, in which only what is asserted counts. */
export function claims(...signs: Sign[]): Sign {
  return all(any(...signs), asserted);
}

function strongest<T>(
  mentions: Mention<T>[],
  tiers: readonly Tier[],
): { tier: Tier; mentions: Mention<T>[] } | undefined {
  for (const tier of tiers) {
    const from = tier.since ? Math.max(0, mentions.findLastIndex(tier.since)) : 0;
    const found = mentions.slice(from).filter(tier.holds);
    if (found.length > 0 && (tier.onlyIf?.(found) ?? true))
      return { tier, mentions: (tier.prefer ?? []).reduce(narrow<T>, found) };
  }
  return undefined;
}

function narrow<T>(mentions: Mention<T>[], sign: Sign): Mention<T>[] {
  const kept = mentions.length > 1 ? mentions.filter(sign) : [];
  return kept.length > 0 ? kept : mentions;
}

function lastChangeOfMind(mentions: TextPlace[]): number {
  const never = -1;
  if (mentions.length < 2) return never;
  const { text, start } = mentions.at(-1)!;
  let last = mentions.findLast(amendment.holds)?.start ?? -1;
  for (const { index } of text.slice(0, start).matchAll(SECOND_THOUGHTS)) last = Math.max(last, index);
  return last > mentions[0]!.start ? last : never;
}
