import { Gunzip, Gzip } from "fflate";
import { InputError } from "../base/errors.js";
import { randomId } from "../base/hash.js";
import { LIMITS, megabytes } from "../base/limits.js";
import type { Columns } from "./columns.js";
import { Html } from "./html.js";
import type { Spec, TableColumn } from "./types.js";

/** The data that travels with one block of a page or notebook. */
export interface Payload {
  source: unknown;
  /** For the page's script: whole tables and chart specs, in the order of their elements. */
  tables?: { name: string; shown: readonly TableColumn[]; data: Columns }[];
  specs?: Spec[];
}

const SLICE = 4096;
const OPEN = '<script type="application/gzip" data-llm-retest="1">';
const ELEMENT = /<script type="application\/gzip" data-llm-retest="(\d+)">([^<]*)/g;

/** Compressed in JavaScript, since zlib's output differs between Node versions. */
export function payloadHtml(payload: Payload): Html {
  const chunks: Uint8Array[] = [];
  const stream = new Gzip({ mtime: 0, level: 3 }, (chunk) => chunks.push(chunk));
  for (const bytes of utf8(jsonPieces(payload))) stream.push(bytes);
  stream.push(new Uint8Array(), true);
  return new Html(`${OPEN}${Buffer.concat(chunks).toString("base64")}</script>`);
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

/** `value` as JSON, with its long lists a slice at a time: the whole text of a million samples would take 150 MB. */
function* jsonPieces(value: unknown): Generator<string> {
  const lists: (unknown[] | Uint32Array)[] = [];
  const gap = randomId();
  const setAside = (_: string, child: unknown) =>
    (child instanceof Uint32Array || (Array.isArray(child) && child.length > SLICE)) && lists.push(child) ? gap : child;
  for (const [i, text] of JSON.stringify(value, setAside).split(`"${gap}"`).entries()) {
    yield text;
    const list = lists[i] ?? [];
    for (let at = 0; at < list.length; at += SLICE) {
      const slice = JSON.stringify([...list.slice(at, at + SLICE)]).slice(1, -1);
      yield `${at === 0 ? "[" : ","}${slice}${at + SLICE >= list.length ? "]" : ""}`;
    }
  }
}

/** The payloads in a page or a notebook's output. */
export function readPayloads(markup: string): Payload[] {
  return [...markup.matchAll(ELEMENT)].map(([, version, base64]) => {
    if (version !== "1")
      throw new InputError(`this page is in report format ${version}. Upgrade llm-retest to read it.`);
    return JSON.parse(inflate(Buffer.from(base64!, "base64")));
  });
}

/** In small steps, so that a page built to explode is refused before it fills the memory. */
function inflate(bytes: Buffer): string {
  const chunks: Uint8Array[] = [];
  let size = 0;
  const stream = new Gunzip((chunk) => {
    size += chunk.length;
    if (size > LIMITS.fileBytes) throw new InputError(`the data in this page is over ${megabytes(LIMITS.fileBytes)}.`);
    chunks.push(chunk);
  });
  const step = 1 << 15;
  for (let at = 0; at < bytes.length; at += step) stream.push(bytes.subarray(at, at + step), at + step >= bytes.length);
  return Buffer.concat(chunks).toString();
}
