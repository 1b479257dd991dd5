import { Gunzip, Gzip } from "fflate";
import { InputError } from "../base/errors.js";
import { LIMITS, megabytes } from "../base/limits.js";
import type { Columns } from "./columns.js";
import { Html } from "./html.js";
import { jsonPieces, jsonReader } from "./sliced-json.js";
import type { Spec, TableColumn, WriteUp } from "./types.js";

export interface StoredTable {
  name: string;
  /** Pages of 0.1.0 have names alone. */
  shown: readonly (TableColumn | string)[];
  data: Columns;
}

/** The data that travels with one block of a page or notebook. */
export interface Payload {
  source: unknown;
  /** For the page's script: whole tables and chart specs, in the order of their elements. */
  tables?: StoredTable[];
  specs?: Spec[];
  conditions?: WriteUp["conditions"];
}

/** One block's data once unpacked, which must fit in Node's default heap with room to work. */
const DATA_BYTES = 1280 * 1024 * 1024;

const OPEN = '<script type="application/gzip" data-llm-retest="1">';
const ELEMENT = /<script type="application\/gzip" data-llm-retest="(\d+)">([^<]*)/g;

/** Refuses to write what could not be read again. */
export function checkSize(what: string, bytes: number, limit: number = LIMITS.fileBytes): void {
  if (bytes <= limit) return;
  throw new InputError(
    `${what} is over ${megabytes(limit)}. Publish less on one page, or leave the text out with \`omitText\` (--omit-text).`,
  );
}

/** Compressed in JavaScript, since zlib's output differs between Node versions. */
export function payloadHtml(payload: Payload): Html {
  const pieces = [OPEN];
  let rest = Buffer.alloc(0);
  let [plain, packed] = [0, 0];
  const stream = new Gzip({ mtime: 0, level: 3 }, (chunk) => {
    packed += chunk.length;
    // Base64 takes three bytes at a time.
    const bytes = Buffer.concat([rest, chunk]);
    const whole = bytes.length - (bytes.length % 3);
    pieces.push(bytes.toString("base64", 0, whole));
    rest = bytes.subarray(whole);
  });
  for (const bytes of utf8(jsonPieces(payload))) {
    plain += bytes.length;
    checkSize("the data of one section", plain, DATA_BYTES);
    checkSize("the page", (packed * 4) / 3);
    stream.push(bytes);
  }
  stream.push(new Uint8Array(), true);
  return new Html([...pieces, `${rest.toString("base64")}</script>`]);
}

/** The text in stretches of one reused buffer. The compressor allocates anew for each, so they are few and long. */
function* utf8(pieces: Iterable<string>): Generator<Uint8Array> {
  const [encoder, buffer] = [new TextEncoder(), Buffer.allocUnsafe(1 << 20)];
  let used = 0;
  for (let rest of pieces) {
    while (rest) {
      const { read, written } = encoder.encodeInto(rest, buffer.subarray(used));
      [rest, used] = [rest.slice(read), used + written];
      if (!rest) break;
      yield buffer.subarray(0, used);
      used = 0;
    }
  }
  yield buffer.subarray(0, used);
}

/** The payloads in a page or a notebook's output. */
export function readPayloads(markup: string): Payload[] {
  return [...markup.matchAll(ELEMENT)].map(([, version, base64]) => {
    if (version !== "1")
      throw new InputError(`this page is in report format ${version}. Upgrade llm-retest to read it.`);
    return inflate(Buffer.from(base64!, "base64")) as Payload;
  });
}

/** In small steps, so that a page built to explode is refused before it fills the memory. */
function inflate(bytes: Buffer): unknown {
  const reader = jsonReader();
  let size = 0;
  const stream = new Gunzip((chunk) => {
    size += chunk.length;
    if (size > DATA_BYTES) throw new InputError(`the data in this page is over ${megabytes(DATA_BYTES)}.`);
    reader.push(chunk);
  });
  const step = 1 << 15;
  for (let at = 0; at < bytes.length; at += step) stream.push(bytes.subarray(at, at + step), at + step >= bytes.length);
  return reader.value();
}
