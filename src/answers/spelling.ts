import { canonicalNumeral } from "./numeral.js";
import { plain } from "./plain.js";

/** Markup around a whole value. Brackets go only if they hold no list, as `(1, 2)` and `[1, 2]` are different answers. */
const MARKUP =
  /^(?:"([^"]+)"|'([^']+)'|「([^「」]+)」|\$\$?([^$]+)\$\$?|\\[([]([^\n]+)\\[)\]]|\\(?:text|textbf|mathrm)\{([^{}]+)\})$/;
const BRACKETS = /^(?:\(([^(),]+)\)|\[\[?([^[\],]+)\]\]?|【([^【】]+)】|([A-Za-z])\))$/;

/** A value without its emphasis, quotes, maths delimiters and final full stop. */
export function undecorated(text: string): string {
  return peel(plain(text), MARKUP);
}

/** The key under which two spellings are the same label: `(B)`, `b` and `**B**` share one, as do `70` and `070.0`. */
export function labelKey(text: string): string {
  if (/^[A-Za-z]+$/.test(text)) return text.toLowerCase();
  const key = peel(peel(undecorated(text), BRACKETS), MARKUP)
    .toLowerCase()
    .replace(/\\(?:displaystyle|left\b|right\b|[,;!])/g, "")
    .replace(/\\[dt]frac/g, "\\frac")
    .replace(/\s+/g, " ")
    .trim();
  return canonicalNumeral(/^-?[1-9]\d{0,2}(?:,\d{3}){1,9}(?:\.\d+)?$/.test(key) ? key.replaceAll(",", "") : key) ?? key;
}

/** Real answers have few layers, and a fixed number keeps the time linear. */
function peel(text: string, wrapper: RegExp, layers = 3): string {
  const stopped = text.replace(/(?<=[^.])[.。]$/, "");
  const inside = layers > 0 ? wrapper.exec(stopped)?.slice(1).find(Boolean) : undefined;
  return inside ? peel(inside.trim(), wrapper, layers - 1) : stopped;
}
