import { inStretches, parseJsonAt, readBytes, readText } from "../base/files.js";
import { checkLineCount, checkRowCount, mayBeTooLong } from "./row-count.js";

const MAY_BE_ODD = /NaN|Infinity|\d[\d.]{15}|\d[eE][+-]?\d{3}/;
const TOKEN = /"[^"\\]*(?:\\.[^"\\]*)*"?|NaN|-?Infinity|-?\d+(?:\.\d+)?(?:[eE][+-]?\d+)?/g;

/** Whether JavaScript would change a number's digits. A double is written in 17 digits at most. */
function losesDigits(token: string): boolean {
  if (/^-?\d+$/.test(token)) return token.length > 15 && String(Number(token)) !== token;
  return !Number.isFinite(Number(token)) || (/[1-9](?:\d*[1-9])?/.exec(token.replace(".", ""))?.[0].length ?? 0) > 17;
}

/** JSON as Python writes it: `NaN` is null, and a number too long for JavaScript is kept whole, as text. */
export function parseData(text: string, place: string): unknown {
  const mend = (token: string) =>
    token.startsWith('"') ? token : token === "NaN" ? "null" : losesDigits(token) ? `"${token}"` : token;
  return parseJsonAt(MAY_BE_ODD.test(text) ? text.replace(TOKEN, mend) : text, place);
}

/** A JSON file that should be a list of rows. */
export function parseDocument(text: string, file: string): unknown {
  if (mayBeTooLong(text, ",")) checkRowCount(longestList(text));
  return parseData(text, file);
}

/** The length of the longest list or map at the top of a JSON text, or one level down. */
function longestList(text: string): number {
  const commas = [0, 0, 0];
  let [depth, most] = [0, 0];
  for (let at = 0; at < text.length; at++) {
    const mark = text[at];
    if (mark === '"') for (at++; at < text.length && text[at] !== '"'; ) at += text[at] === "\\" ? 2 : 1;
    else if (mark === "]" || mark === "}") depth--;
    else if (mark === "," && depth <= 2) most = Math.max(most, ++commas[depth]!);
    else if ((mark === "[" || mark === "{") && ++depth <= 2) commas[depth] = 0;
  }
  return most + 1;
}

export function* jsonLines(file: string): Generator<unknown> {
  const bytes = readBytes(file);
  if (mayBeTooLong(bytes, "\n")) checkLineCount(readText(file), /\S[^\n]*/g);
  let number = 1;
  for (const stretch of inStretches(bytes, file)) {
    for (const [i, line] of stretch.split("\n").entries()) {
      if (i > 0) number++;
      if (line.trim()) yield parseData(line, `${file}:${number}`);
    }
  }
}
