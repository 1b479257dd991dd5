/** Uniform numbers in [0, 1). */
export type Random = () => number;

/**
 * Makes the input at `index`: the prompt's fields, and `gold`. All that decides `gold` must come from `truth`, which is
 * the same at every level; all the wording must come from `wording`, which never repeats.
 */
export type Generator = (source: { index: number; truth: Random; wording: Random }) => {
  gold: unknown;
  [field: string]: unknown;
};

export const between = (random: Random, min: number, max: number): number =>
  min + Math.floor(random() * (max - min + 1));

export const pick = <T>(random: Random, choices: readonly T[]): T => choices[between(random, 0, choices.length - 1)]!;

/** A mark for a document's first characters, so that no two share a prefix that a server could cache. */
export const stamp = (wording: Random): string =>
  between(wording, 36 ** 5, 36 ** 6 - 1)
    .toString(36)
    .toUpperCase();
