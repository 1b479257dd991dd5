/** A fenced code block: where it lies in the text, fence lines included, and what it holds. */
export interface Fence {
  start: number;
  end: number;
  inside: string;
}

const OPENING = /(`{3,})(?!`)[ \t]*(?:[\w+#.-][^`\r\n]{0,80})?\r?\n|^[ \t]*(~{3,})(?!~)[^\r\n]{0,80}\r?\n/.source;
const ONE_LINE = /^\s*```(?:json\b)?([^`\n]+)```\s*$/i;

/** The code blocks of a text, in order. As in Markdown, one that is never closed runs to the end. */
export function fences(text: string): Fence[] {
  const oneLine = ONE_LINE.exec(text);
  if (oneLine) return [{ start: 0, end: text.length, inside: oneLine[1]!.trim() }];
  const found: Fence[] = [];
  const opening = new RegExp(`(?<!\`)(?:${OPENING})`, "gm");
  const closing = /(?<![`~])(`{3,}|~{3,})[ \t]*$/gm;
  for (let open = opening.exec(text); open; open = opening.exec(text)) {
    closing.lastIndex = opening.lastIndex;
    let close = closing.exec(text);
    while (close && !close[1]!.startsWith(open[1] ?? open[2]!)) close = closing.exec(text);
    const end = close ? closing.lastIndex : text.length;
    found.push({ start: open.index, end, inside: text.slice(opening.lastIndex, close?.index).trimEnd() });
    opening.lastIndex = end;
  }
  return found;
}

/** The inside of a code fence that surrounds the whole text, else the text; trimmed either way. */
export function withoutOuterFence(text: string): string {
  const trimmed = text.trim();
  const [fence] = /^(?:```|~~~)/.test(trimmed) ? fences(trimmed) : [];
  return fence?.start === 0 && fence.end === trimmed.length ? fence.inside.trim() : trimmed;
}
