import { fences, withoutOuterFence } from "./fences.js";

/** Deeper values would overflow the stack of whatever walks them next. */
const MAX_DEPTH = 200;
/** A failed `JSON.parse` is slow, so text that cannot be JSON is turned away by its first characters. */
const JSON_START = /^\s*(?:\{\s*["}]|\[\s*[-\d"[\]{tfn]|"|-?\d[\d.eE+-]*\s*$|(?:true|false|null)\s*$)/;

/** The JSON value that the whole answer is, inside one code fence or none; else undefined. */
export function parseJson(text: string): unknown {
  return parseBareJson(withoutOuterFence(text));
}

/** The JSON value that the text is, with no fence; else undefined. */
export function parseBareJson(text: string): unknown {
  if (!JSON_START.test(text)) return undefined;
  for (const { depth } of tokens(text)) if (depth > MAX_DEPTH) return undefined;
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** The inside of the answer's first code fence, else the text. */
export function unfence(text: string): string {
  return fences(text)[0]?.inside ?? text;
}

/** The outermost JSON objects in prose, in order. */
export function findJsonObjects(text: string): object[] {
  const found: object[] = [];
  const opening = /\{\s*"/g;
  for (let open = opening.exec(text); open; open = opening.exec(text)) {
    let end = text.length;
    for (const token of tokens(text, open.index)) {
      if (token.depth > 0) continue;
      end = token.end;
      break;
    }
    const value = parseBareJson(text.slice(open.index, end));
    if (value) found.push(value);
    // Looking again inside a broken object would take quadratic time.
    opening.lastIndex = end;
  }
  return found;
}

/** The strings, numbers and brackets of JSON text, each with the depth of nesting after it. */
export function* tokens(text: string, from = 0): Generator<{ start: number; end: number; depth: number }> {
  const token = /["[\]{}]|-?\d[\d.eE+-]*/g;
  token.lastIndex = from;
  let depth = 0;
  for (let match = token.exec(text); match; match = token.exec(text)) {
    const [first] = match;
    let end = token.lastIndex;
    if (first === "[" || first === "{") depth++;
    else if (first === "]" || first === "}") depth--;
    else if (first === '"') {
      while (end < text.length && text[end] !== '"') end += text[end] === "\\" ? 2 : 1;
      end++;
    }
    yield { start: match.index, end, depth };
    token.lastIndex = end;
  }
}
