import { fences } from "./fences.js";

const BULLET =
  /^([ \t]*)(?:[-*+–][ \t]+|[•・●▪◦][ \t]*|\(?\d{1,3}[.)][ \t]+|（?\d{1,3}[．、）](?!\d)[ \t]*|[①-⑳][ \t]*)(?:\[[ xX]\] )?/;
/** `## Title`, `**Title**`, `【Title】` or a short lead-in such as `Weaknesses:`. */
const HEADING = /^(?:#{1,6}\s.*|\*\*[^*.。!?]{1,60}\*\*[:：]?|【[^】]*】|.{1,80}[:：]\**)$/;
/** A numbered heading names a point, and the text under it belongs to that point. */
const NUMBERED_HEADING = /^()(?:#{1,6} \d{1,3}[.)] +)/;
const SENTENCE_END =
  /(?<!\b(?:e\.g|i\.e|vs|cf|al|Figs?|Eqs?|Sec|Tab|No|Dr|Mr|Ms|approx|\p{Lu}))[.!?]["'”’)*]{0,3}(?=[ \t]+[^\s\p{Ll}])|[。！？][」』）]?/gu;

interface Span {
  start: number;
  end: number;
}

interface Block extends Span {
  kind: "item" | "prose" | "code" | "heading";
  indent: number;
}

/**
 * The points that a review makes, each a verbatim part of it: a list item with all that is indented under it, a
 * sentence of the text outside lists, or a whole code block.
 */
export function passages(text: string): string[] {
  const points: Block[] = [];
  for (const block of blocks(text)) {
    const last = points.at(-1);
    if (last?.kind === "item" && continues(last, block, text)) last.end = block.end;
    else points.push(block);
  }
  return points
    .filter(({ kind }) => kind !== "heading")
    .flatMap(({ kind, start, end }) => (kind === "prose" ? sentences(text.slice(start, end)) : text.slice(start, end)))
    .map((passage) => passage.trim())
    .filter((passage) => /[\p{L}\p{N}]/u.test(passage));
}

/** An item that only names a group, such as `- Security:`, gives way to the items under it. */
function continues(item: Block, next: Block, text: string): boolean {
  if (next.kind === "code") return true;
  if (next.indent <= item.indent) return false;
  if (next.kind !== "item" || !HEADING.test(text.slice(item.start, Math.min(item.end, item.start + 100)).trim()))
    return true;
  item.kind = "heading";
  return false;
}

function* blocks(text: string): Generator<Block> {
  let from = 0;
  for (const { start, end } of fences(text)) {
    yield* lines(text, { start: from, end: start });
    yield { kind: "code", start, end, indent: 0 };
    from = end;
  }
  yield* lines(text, { start: from, end: text.length });
}

function* lines(text: string, span: Span): Generator<Block> {
  for (const { 0: line, index } of text.slice(span.start, span.end).matchAll(/.+/g)) {
    const indent = line.search(/\S/);
    if (indent < 0) continue;
    const mark = (BULLET.exec(line) ?? NUMBERED_HEADING.exec(line))?.[0] ?? "";
    const kind = mark ? "item" : HEADING.test(line.trim()) ? "heading" : "prose";
    const start = span.start + index;
    yield { kind, start: start + mark.length, end: start + line.length, indent };
  }
}

function sentences(line: string): string[] {
  const ends = Array.from(line.matchAll(SENTENCE_END), (match) => match.index + match[0].length);
  return [0, ...ends].map((start, i) => line.slice(start, ends[i]));
}
