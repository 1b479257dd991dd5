import { sum } from "d3-array";
import { Unzip, type UnzipDecoder, type UnzipFileInfo, UnzipInflate, unzipSync } from "fflate";
import { InputError, messageOf } from "../base/errors.js";
import { LIMITS, megabytes } from "../base/limits.js";
import { requireModule } from "../base/package.js";

/** Small, so that what one step unpacks is small too. */
const STEP = 1 << 14;

const damaged = (file: string, error: unknown) =>
  error instanceof InputError
    ? error
    : new InputError(`${file} is damaged, locked with a password, or not what its name says: ${messageOf(error)}.`);

function checkSize(size: number, what: string): void {
  if (size > LIMITS.fileBytes)
    throw new InputError(`${what} unpacks to over ${megabytes(LIMITS.fileBytes)}. Split it.`);
}

function listEntries(bytes: Uint8Array, file: string): UnzipFileInfo[] {
  const entries: UnzipFileInfo[] = [];
  try {
    unzipSync(bytes, { filter: (entry) => entries.push(entry) < 0 });
  } catch (error) {
    throw damaged(file, error);
  }
  return entries;
}

/** Refuses an archive that is broken, or too large to unpack at once. */
export function checkArchive(bytes: Uint8Array, file: string): void {
  checkSize(
    sum(listEntries(bytes, file), ({ originalSize }) => originalSize),
    file,
  );
}

class UnzipZstd implements UnzipDecoder {
  /** Zstandard's number among the methods of the ZIP format. */
  static compression = 93;
  ondata!: UnzipDecoder["ondata"];
  private stream = new (requireModule("fzstd") as typeof import("fzstd")).Decompress((data, final) =>
    this.ondata(null, data as Uint8Array<ArrayBuffer>, final ?? false),
  );
  push(data: Uint8Array, final: boolean): void {
    this.stream.push(data, final);
  }
}

/** The text of each entry whose name matches, one at a time, in the order written. */
export function* zipTexts(bytes: Uint8Array, file: string, names: RegExp): Generator<[name: string, text: string]> {
  const listed = new Set(listEntries(bytes, file).map(({ name }) => name));
  const ready: [string, string][] = [];
  const archive = new Unzip((entry) => {
    const chunks: Uint8Array[] = [];
    let size = 0;
    if (!listed.has(entry.name) || !names.test(entry.name)) return;
    entry.ondata = (error, chunk, final) => {
      if (error) throw error;
      size += chunk.length;
      checkSize(size, `${file}: ${entry.name}`);
      chunks.push(chunk);
      if (final) ready.push([entry.name, Buffer.concat(chunks).toString()]);
    };
    entry.start();
  });
  archive.register(UnzipInflate);
  archive.register(UnzipZstd);
  for (let at = 0; at < bytes.length; at += STEP) {
    try {
      archive.push(bytes.subarray(at, at + STEP), at + STEP >= bytes.length);
    } catch (error) {
      throw damaged(file, error);
    }
    yield* ready.splice(0);
  }
}
