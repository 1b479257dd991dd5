import { csvLines, fileStem } from "../downloads.js";
import type { Payload } from "../payload.js";
import { jsonReader } from "../sliced-json.js";
import type { Row } from "../types.js";

/** `compute`, run once for each element or object. */
export function once<K extends object, V>(compute: (key: K) => V): (key: K) => V {
  const known = new WeakMap<K, V>();
  return (key) => known.get(key) ?? known.set(key, compute(key)).get(key)!;
}

/** A section's data, unpacked when it is first needed. */
export const payloadOf = once(async (section: HTMLElement): Promise<Payload> => {
  const binary = atob(section.querySelector("script[data-llm-retest]")!.textContent!);
  const bytes = new Uint8Array(binary.length).map((_, i) => binary.charCodeAt(i));
  const chunks = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip")).getReader();
  const reader = jsonReader();
  for (let chunk = await chunks.read(); !chunk.done; chunk = await chunks.read()) reader.push(chunk.value);
  return reader.value() as Payload;
});

export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]>,
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export const button = (label: string, action: () => unknown) =>
  element("button", { type: "button", onclick: action }, label);

export const toolbar = (...tools: HTMLElement[]) => element("div", { className: "tools" }, ...tools);

/** The file is named after its experiment and what it holds. */
export function download(section: HTMLElement, what: string, extension: string, ...texts: string[]): void {
  const whose = section.dataset.name ? [section.dataset.name, what] : [document.title, what, section.id.slice(1)];
  const href = URL.createObjectURL(new Blob(texts));
  element("a", { href, download: `${fileStem(...whose)}.${extension}` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** The mark tells Excel that this is UTF-8. */
export function downloadCsv(section: HTMLElement, what: string, rows: readonly Row[]): void {
  download(section, what, "csv", "\ufeff", ...csvLines(rows));
}
