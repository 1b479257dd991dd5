import stringify from "safe-stable-stringify";
import { withoutOuterFence } from "./fences.js";
import { parseBareJson, tokens } from "./json.js";
import { canonicalNumeral } from "./numeral.js";

/**
 * A spelling under which answers are equal if they differ only in white space, a surrounding code fence, the order of
 * JSON keys or the way a JSON number is written. White space inside a JSON string is content.
 */
export function normalise(text: string): string {
  const inside = withoutOuterFence(text);
  return parseBareJson(inside) === undefined ? inside.replace(/\s{2,}|[^\S ]/g, " ") : canonicalJson(inside);
}

/** Numbers pass through the parser as strings, which keeps all their digits; a letter tells them from real strings. */
function canonicalJson(json: string): string {
  const tagged = replaceTokens(json, (token) => {
    if (token.startsWith('"')) return `"s${token.slice(1)}`;
    return /\d/.test(token) ? `"n${canonicalNumeral(token) ?? token}"` : token;
  });
  return replaceTokens(stringify(JSON.parse(tagged))!, (token) => {
    if (token.startsWith('"s')) return `"${token.slice(2)}`;
    return token.startsWith('"n') ? token.slice(2, -1) : token;
  });
}

/** JSON whose long numbers are strings, so that parsing keeps the digits that a double would lose. */
export const withLongNumbersQuoted = (json: string): string =>
  replaceTokens(json, (token) => (/^-?[\d.]{16,}$/.test(token) ? `"${canonicalNumeral(token) ?? token}"` : token));

function replaceTokens(json: string, replace: (token: string) => string): string {
  let result = "";
  let from = 0;
  for (const { start, end } of tokens(json)) {
    result += json.slice(from, start) + replace(json.slice(start, end));
    from = end;
  }
  return result + json.slice(from);
}
