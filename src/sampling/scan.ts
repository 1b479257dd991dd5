import { closeSync, existsSync, openSync, readSync } from "node:fs";
import { isRecord } from "../base/collections.js";
import { InputError } from "../base/errors.js";
import { isSound, LINE_START, type Line, LOG_VERSION } from "./format.js";

const CHUNK_BYTES = 1 << 16;
const NEWLINE = 10;

/** Passes each whole line from `offset` on to `visit`, with its place. Returns where those end, and the text after them. */
export function scanLines(
  fd: number,
  offset: number,
  visit: (text: string, start: number, end: number) => void,
): { end: number; tail: string } {
  const chunk = Buffer.allocUnsafe(CHUNK_BYTES);
  let pending: Buffer[] = [];
  let start = offset;
  for (let position = offset; ; ) {
    const bytes = chunk.subarray(0, readSync(fd, chunk, 0, CHUNK_BYTES, position));
    if (bytes.length === 0) return { end: start, tail: Buffer.concat(pending).toString() };
    let from = 0;
    for (let to = bytes.indexOf(NEWLINE); to >= 0; to = bytes.indexOf(NEWLINE, from)) {
      // Only the line that began in an earlier chunk is copied.
      const text =
        from > 0 ? bytes.toString("utf8", from, to) : Buffer.concat([...pending, bytes.subarray(0, to)]).toString();
      visit(text, start, position + to);
      from = to + 1;
      start = position + from;
      pending = [];
    }
    pending.push(Buffer.from(bytes.subarray(from)));
    position += bytes.length;
  }
}

export function bytesAt(fd: number, position: number, length: number): Buffer {
  const bytes = Buffer.alloc(length);
  return bytes.subarray(0, readSync(fd, bytes, 0, length, position));
}

function reading<T>(file: string, read: (fd: number) => T): T {
  const fd = openSync(file, "r");
  try {
    return read(fd);
  } finally {
    closeSync(fd);
  }
}

/** A function that reads the line with this id again. If the file has lost it since, the line has no other fields. */
export const rereader =
  (file: string, { type, id }: Line, start: number, end: number) =>
  (): Line => {
    const text = existsSync(file) ? reading(file, (fd) => bytesAt(fd, start, end - start).toString()) : "";
    return parseLine(text, file).find((line) => line?.id === id) ?? { type, id };
  };

/** Passes each sound line of a log to `visit`. */
export function scanFile(file: string, visit: (line: Line) => void): void {
  const take = (text: string) => {
    for (const line of parseLine(text, file)) if (line) visit(line);
  };
  reading(file, (fd) => take(scanLines(fd, 0, take).tail));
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
