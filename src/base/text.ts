/** A whole number with thousands separators, the same in every locale. */
export function whole(n: number): string {
  return String(Math.round(n)).replace(/\B(?=(\d{3})+$)/g, ",");
}

export function count(n: number, noun: string, plural = `${noun}s`): string {
  return `${whole(n)} ${n === 1 ? noun : plural}`;
}

/** "a, b and c", or "a, b, c and 7 more" past `most`. */
export function list(words: readonly (string | number)[], most = 5, conjunction = "and"): string {
  const shown = words.length > most ? [...words.slice(0, most), `${whole(words.length - most)} more`] : words;
  return shown.length < 2 ? shown.join("") : `${shown.slice(0, -1).join(", ")} ${conjunction} ${shown.at(-1)}`;
}

/** The text on one line, cut to `length` characters. */
export function clip(text: string, length = 80): string {
  const characters = [
    ...text
      .slice(0, length * 8)
      .replace(/\s+/g, " ")
      .trim(),
  ];
  return characters.length > length ? `${characters.slice(0, length - 1).join("")}…` : characters.join("");
}

export const quote = (text: string, length = 60): string => `“${clip(text, length)}”`;

/** As `clip`, but the middle goes, since ids tend to differ at their ends and errors to end in their cause. */
export function clipMiddle(text: string, length: number): string {
  const characters = [...text.replace(/\s+/g, " ").trim()];
  const cut = characters.length - length + 1;
  return (cut > 1 ? characters.toSpliced(length >> 1, cut, "…") : characters).join("");
}

export const quoteId = (id: string): string => `“${clipMiddle(id, 60)}”`;

/** Spells out control and direction characters, so that they cannot act on a terminal or break an SVG. */
export function printable(text: string): string {
  return text.replace(
    /(?![\n\t])[\p{Cc}\p{Cs}\u202a-\u202e\u2066-\u2069\ufffe\uffff]/gu,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

/** The spelling under which `Review Comment`, `review-comment` and `review_comment` are one name. */
export function fold(name: string): string {
  return name
    .trim()
    .toLowerCase()
    .replace(/[\s_-]+/g, "_");
}

/** A rough token count for previews and scheduling: four bytes to the token. */
export const estimateTokens = (text: string): number => Math.ceil(Buffer.byteLength(text) / 4);

/** How many characters two texts start with in common. */
export function sharedPrefix(a: string, b: string): number {
  let length = 0;
  while (length < a.length && a[length] === b[length]) length++;
  return length;
}

/** The regular expression that matches exactly `text`. */
export const escapePattern = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");

/** The number that `text` is, if writing it gives the same text back. So `007` stays an id. */
export const numberIfPlain = (text: string): string | number =>
  text !== "" && String(Number(text)) === text && Number.isFinite(Number(text)) ? Number(text) : text;
