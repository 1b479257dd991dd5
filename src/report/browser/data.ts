import Papa from "papaparse";
import type { Payload } from "../payload.js";
import type { Row } from "../types.js";

const payloads = new WeakMap<Element, Promise<Payload>>();

/** A section's data, unpacked when it is first needed. */
export function payloadOf(section: Element): Promise<Payload> {
  if (!payloads.has(section)) {
    const binary = atob(section.querySelector("script[data-llm-retest]")!.textContent!);
    const bytes = new Uint8Array(binary.length).map((_, i) => binary.charCodeAt(i));
    payloads.set(section, new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json());
  }
  return payloads.get(section)!;
}

export function button(label: string, action: () => unknown): HTMLButtonElement {
  return Object.assign(document.createElement("button"), { type: "button", textContent: label, onclick: action });
}

export function download(name: string, text: string): void {
  const href = URL.createObjectURL(new Blob([text]));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** The mark tells Excel that this is UTF-8, and text that looks like a formula is kept as text. */
export function downloadCsv(name: string, rows: Row[]): void {
  download(`${name}.csv`, `\ufeff${Papa.unparse(rows, { escapeFormulae: /^[=+\-@\t\r]/ })}`);
}

export function toolbar(...tools: HTMLElement[]): HTMLElement {
  const bar = Object.assign(document.createElement("div"), { className: "tools" });
  bar.append(...tools);
  return bar;
}
