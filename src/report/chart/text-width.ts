/** In ems, for a broad sans-serif. */
const WIDTHS: [RegExp, number][] = [
  [/\p{M}|\p{Cf}/u, 0],
  [/[^ -\u10ff\u2000-\u2025]|[MWm@%]/u, 1.02],
  [/[A-Zw<>=+#&~^]/, 0.8],
  [/[ .,:;'ijlt]/, 0.35],
];

/** Pixels: an estimate that is the same on every machine, and errs wide. Vega's own takes no account of CJK. */
export function textWidth(text: string, fontSize = 12): number {
  let ems = 0;
  for (const character of text) ems += WIDTHS.find(([characters]) => characters.test(character))?.[1] ?? 0.62;
  return Math.ceil(ems * fontSize);
}
