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
  return Array.from(objectSpans(text), ({ start, end }) => parseBareJson(text.slice(start, end))).filter(
    (value): value is object => value !== undefined,
  );
}

/** Where the outermost things that open like an object lie, with the last comma between members of each. */
export function* objectSpans(
  text: string,
): Generator<{ start: number; end: number; closed: boolean; lastComma: number }> {
  const opening = /\{\s*(?:"|'[^'\n]{1,80}' ?:|(?<!\w\{)[A-Za-z_]{2,40}: )/g;
  for (let open = opening.exec(text); open; open = opening.exec(text)) {
    const span = { start: open.index, end: text.length, closed: false, lastComma: open.index };
    for (const { start, end, depth } of tokens(text, open.index)) {
      if (text[start] === ",") span.lastComma = start;
      if (depth > 0) continue;
      Object.assign(span, { end, closed: true });
      break;
    }
    yield span;
    // Looking again inside a broken object would take quadratic time.
    opening.lastIndex = span.end;
  }
}

/** The strings, numbers, commas and brackets of JSON text, each with the depth of nesting after it. */
export function* tokens(text: string, from = 0): Generator<{ start: number; end: number; depth: number }> {
  const token = /[",[\]{}]|-?\d[\d.eE+-]*/g;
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
