import { createHash } from "node:crypto";
import { appendFileSync, mkdirSync } from "node:fs";
import { dirname } from "node:path";
import { stringify } from "safe-stable-stringify";
import { InputError, messageOf } from "./errors.js";
import { requireModule } from "./package.js";

// Text of hundreds of megabytes is handled a piece at a time, since joining it would hold it twice.

/** The `digest` of the pieces as one text. */
export function digestOfPieces(pieces: Iterable<string>): string {
  const sha = createHash("sha256");
  for (const piece of pieces) sha.update(piece);
  return sha.digest("hex").slice(0, 20);
}

/** The `hash` of a list, taken an entry at a time. */
export const hashOfList = (list: readonly unknown[]): string => digestOfPieces(entries(list));

function* entries(list: readonly unknown[]): Generator<string> {
  yield "[";
  for (const [i, entry] of list.entries()) {
    if (i > 0) yield ",";
    if (Array.isArray(entry)) yield* entries(entry);
    else yield stringify(entry) ?? "null";
  }
  yield "]";
}

/** Replaces `file` in one step, so that a crash leaves the old content or the new, never a part. */
export function writePieces(file: string, pieces: Iterable<string | Uint8Array>): void {
  try {
    mkdirSync(dirname(file), { recursive: true });
    (requireModule("write-file-atomic") as typeof import("write-file-atomic")).sync(file, "", {
      tmpfileCreated(temporary) {
        for (const piece of pieces) appendFileSync(temporary, piece);
      },
    });
  } catch (error) {
    throw new InputError(`cannot write ${file}: ${messageOf(error)}`);
  }
}
