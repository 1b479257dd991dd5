import { readSync } from "node:fs";
import { isRecord } from "../base/collections.js";
import { InputError } from "../base/errors.js";
import { isSound, LINE_START, type Line, LOG_VERSION } from "./format.js";

/** Small enough that a chunk's text stays on the heap and dies young. Larger ones left 100 MB behind in a long log. */
const CHUNK_BYTES = 1 << 16;
const NEWLINE = 10;

/** Passes each whole line from `offset` on to `visit`. Returns where those end, and the text after them. */
export function scanLines(fd: number, offset: number, visit: (text: string) => void): { end: number; tail: string } {
  const chunk = Buffer.allocUnsafe(CHUNK_BYTES);
  let pending: Buffer[] = [];
  let end = offset;
  for (let position = offset; ; ) {
    const bytes = chunk.subarray(0, readSync(fd, chunk, 0, CHUNK_BYTES, position));
    if (bytes.length === 0) return { end, tail: Buffer.concat(pending).toString() };
    const last = bytes.lastIndexOf(NEWLINE);
    if (last >= 0) {
      // Only the line that began in an earlier chunk is copied.
      const first = bytes.indexOf(NEWLINE);
      visit(Buffer.concat([...pending, bytes.subarray(0, first)]).toString());
      if (first < last) for (const text of bytes.toString("utf8", first + 1, last).split("\n")) visit(text);
      pending = [];
      end = position + last + 1;
    }
    pending.push(Buffer.from(bytes.subarray(last + 1)));
    position += bytes.length;
  }
}

/** The sound lines in one line of text, with `undefined` for each damaged piece. */
export function parseLine(text: string, file: string): (Line | undefined)[] {
  const line = parsePiece(text, file);
  if (line) return [line];
  // `cat` glues the next log's first line to a torn last one.
  const pieces = text.split(LINE_START).filter((piece) => piece.trim());
  return pieces.map((piece) => parsePiece(piece, file));
}

function parsePiece(text: string, file: string): Line | undefined {
  let line: unknown;
  try {
    line = JSON.parse(text);
  } catch {
    return undefined;
  }
  if (isSound(line)) return line;
  if (isRecord(line) && typeof line.v === "number" && line.v > LOG_VERSION) {
    throw new InputError(
      `${file} is in log format ${line.v}, and this llm-retest reads up to ${LOG_VERSION}. Upgrade llm-retest.`,
    );
  }
  return undefined;
}
