import { distinct, firstDuplicate } from "../../base/collections.js";
import { clip, clipMiddle, printable } from "../../base/text.js";
import { tally } from "../../stats/index.js";
import { textWidth } from "./text-width.js";

/** Words tried, from the commonest. Names that share more than this are better numbered. */
const MOST_DROPPED = 30;
const WORD = /([\p{L}\p{M}\p{N}]+(?:\.\p{N}+)*)/u;

/** Labels of at most `pixels` that can still be told apart. They lose their ends if that will do, and else what they share. */
export function shortLabels(names: readonly string[], pixels: number): string[] {
  const full = names.map((name) => printable(clipMiddle(name, 300)));
  const differ = (labels: string[]) => firstDuplicate(labels) === undefined;
  const cutAtEnd = (room: number) => full.map((name) => (textWidth(name) > pixels ? fitted(name, room, clip) : name));
  // A difference in the last letter alone is too easily missed.
  if (differ(cutAtEnd(pixels * 0.85))) return cutAtEnd(pixels);

  const uses = tally(full.flatMap((name) => distinct(name.split(WORD).filter((_, i) => i % 2 === 1))));
  const dropped = new Set<string>();
  const without = (name: string) =>
    name
      .split(WORD)
      .map((part) => (dropped.has(part) ? "…" : part))
      .join("")
      .replace(/[^\p{L}\p{M}\p{N}]*…[^\p{L}\p{N}]*/gu, "…");
  const labels = () =>
    full.map((name) => (textWidth(name) > pixels ? fitted(without(name), pixels, clipMiddle) : name));
  for (const [word, count] of [...uses].filter(([, count]) => count > 1).slice(0, MOST_DROPPED)) {
    const enough = count <= full.length / 2 || full.every((name) => textWidth(without(name)) <= pixels);
    if (enough && differ(labels())) break;
    dropped.add(word);
    if (!differ(full.map(without))) dropped.delete(word);
  }
  return differ(labels()) ? labels() : full.map((name, i) => fitted(`${i + 1}. ${name}`, pixels, clipMiddle));
}

function fitted(text: string, pixels: number, cut: (text: string, length: number) => string): string {
  let length = Math.ceil(pixels / 4);
  while (length > 1 && textWidth(cut(text, length)) > pixels) length--;
  return cut(text, length);
}

/** Vega keys plain objects by data values, where `constructor` or `__proto__` would be taken for its own. */
export const harmless = (text: string): string => (text in {} ? `${text}\u200b` : printable(text));

/** Users' texts as an array in one of Vega's expressions, whose strings cannot hold a line separator. */
export const literal = (texts: readonly string[]): string =>
  JSON.stringify(texts.map(harmless)).replace(/[\u2028\u2029]/g, " ");

/** The part of an axis that labels a row for each of `names`, by its place. */
export function rowLabels(names: readonly string[], pixels: number) {
  const labels = shortLabels(names, pixels);
  const changed = labels.some((label, i) => label !== names[i]);
  return {
    labelLimit: 0,
    labelExpr: changed ? `${literal(labels)}[round(datum.index * ${names.length - 1})]` : "datum.label",
  };
}

/** The part of a legend that sets `names` on one line if they fit, and else in as many columns as the longest allows. */
export function legendLayout(names: readonly string[], pixels: number) {
  const SYMBOL = 30;
  const labels = shortLabels(names, pixels - SYMBOL);
  const widths = labels.map((label) => textWidth(label) + SYMBOL);
  const fits = widths.reduce((sum, width) => sum + width, 0) <= pixels;
  const changed = labels.some((label, i) => label !== names[i]);
  return {
    columns: fits ? names.length : Math.max(1, Math.floor(pixels / Math.max(...widths))),
    labelLimit: 0,
    labelExpr: changed ? `${literal(labels)}[datum.index]` : "datum.label",
  };
}
