import { readFileSync, statSync } from "node:fs";
import { getBOMEncoding } from "@exodus/bytes/encoding-lite.js";
import { InputError, messageOf } from "./errors.js";
import { LIMITS, megabytes } from "./limits.js";
import { writePieces } from "./pieces.js";
import { trace } from "./trace.js";

export function readBytes(file: string, limit: number = LIMITS.fileBytes): Buffer {
  const stats = statSync(file, { throwIfNoEntry: false });
  if (!stats?.isFile()) throw new InputError(`there is no file ${file}. Check the path.`);
  if (stats.size > limit) {
    throw new InputError(`${file} is ${megabytes(stats.size)}, over the limit of ${megabytes(limit)}. Split it.`);
  }
  trace({ file });
  return readFileSync(file);
}

/** A UTF-8 or UTF-16 file as text, with Unix line ends. */
export const readText = (file: string, limit?: number): string => decode(readBytes(file, limit), file);

/** The text of a file's bytes, about a megabyte of whole lines at a time. All at once, it can take twice their size. */
export function* inStretches(bytes: Buffer, file: string): Generator<string> {
  const step = getBOMEncoding(bytes)?.startsWith("utf-16") ? bytes.length : 1 << 20;
  for (let from = 0, to = 0; from < bytes.length; from = to) {
    to = bytes.indexOf("\n", from + step) + 1 || bytes.length;
    yield decode(bytes.subarray(from, to), file);
  }
}

function decode(bytes: Buffer, file: string): string {
  try {
    return new TextDecoder(getBOMEncoding(bytes) ?? "utf-8", { fatal: true }).decode(bytes).replace(/\r\n?/g, "\n");
  } catch {
    throw new InputError(`${file} is not UTF-8 text. Save it as UTF-8 (in Excel, "CSV UTF-8").`);
  }
}

export function parseJsonAt(text: string, place: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    throw new InputError(`${place} is not valid JSON: ${messageOf(error)}`);
  }
}

/** Replaces `file` in one step, so that a crash leaves the old content or the new, never a part. */
export const writeText = (file: string, text: string | Uint8Array): void => writePieces(file, [text]);
