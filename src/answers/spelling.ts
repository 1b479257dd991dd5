import { canonicalNumeral } from "./numeral.js";
import { plain, withoutTypesetting } from "./plain.js";

/** Markup around a whole value. Brackets go only if they hold no list, as `(1, 2)` and `[1, 2]` are different answers. */
const MARKUP =
  /^(?:"([^"]+)"|'([^']+)'|「([^「」]+)」|\$\$?((?:\\?\$)?[^$]+)\$\$?|\\[([]([^\n]+)\\[)\]]|\\(?:text|textbf|mathrm)\{([^{}]+)\}|\\boxed\{((?![^\n]*\\boxed)[^\n]+)\})$/;
const BRACKETS = /^(?:\(([^(),]+)\)|\[\[?([^[\],]+)\]\]?|【([^【】]+)】|([A-Za-z])\))$/;
/** A number with its currency, and with commas or spaces between its thousands. */
const AMOUNT =
  /^(-?)(?:(?:us)?[$€£¥₹] ?)?(-?)([1-9]\d{0,2}(?:[, ]\d{3}){1,9}(?:\.\d+)?|[\d.]+)(?: ?(?:[$€£]|dollars?|usd|euros?))?$/;

/** A value without its emphasis, quotes, maths delimiters and final full stop. */
export function undecorated(text: string): string {
  return peel(plain(text), MARKUP);
}

/** The key under which two spellings are the same label: `(B)`, `b` and `**B**` share one, as do `$70` and `070.0`. */
export function labelKey(text: string): string {
  if (/^[A-Za-z]+$/.test(text)) return text.toLowerCase();
  const key = peel(peel(withoutTypesetting(undecorated(text)).trim(), BRACKETS), MARKUP)
    .toLowerCase()
    .replace(/\^\{?\\circ\}?/g, "°")
    .replace(/\s+/g, " ")
    .replace(/(?<=\\\w{1,20}|[\d}]) (?=[\\{])/g, "")
    .trim();
  return canonicalNumeral(AMOUNT.exec(key)?.slice(1).join("").replace(/[, ]/g, "") ?? key) ?? key;
}

/** Real answers have few layers, and a fixed number keeps the time linear. */
function peel(text: string, wrapper: RegExp, layers = 4): string {
  const stopped = text.replace(/(?<=[^.])[.。]$/, "");
  const inside = layers > 0 ? wrapper.exec(stopped)?.slice(1).find(Boolean) : undefined;
  return inside ? peel(inside.trim(), wrapper, layers - 1) : stopped;
}
