import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { memoise } from "../base/collections.js";
import { digest } from "../base/hash.js";
import { PACKAGE_ROOT } from "../base/package.js";
import { printable } from "../base/text.js";
import { blockParts, type Part } from "./blocks.js";
import { sentenceHtml } from "./fragments.js";
import { Html, html } from "./html.js";
import type { Heading } from "./markdown.js";
import type { Block } from "./types.js";

export interface Page {
  title: string;
  /** The versions of llm-retest and of the chart engine that made it. */
  made: { version: string; charts: string };
  blocks: Block[];
}

/** The last element of a page: what it is, and a digest of each of its parts. */
export interface Seal extends Omit<Page, "blocks"> {
  parts: [place: string, digest: string][];
}

/** No escaped text can hold this. */
const BETWEEN_PARTS = "\n<!---->\n";
const SEAL = /^<script type="application\/json" id="seal">(.*)<\/script>\n<\/body>\n<\/html>\n?$/;
const SUMMARY_FINDINGS = 2;

const asset = memoise((name: string) => readFileSync(join(PACKAGE_ROOT, "dist", name), "utf8").trim());

export async function pageParts({ title, made, blocks }: Page): Promise<Part[]> {
  const body: Part[] = [];
  const headings: Heading[] = [];
  for (const [i, block] of blocks.entries()) {
    const drawn = await blockParts(block, i + 1);
    body.push(...drawn.parts);
    headings.push(...drawn.headings);
  }
  const script = asset("page.js");
  const allowed = `sha256-${createHash("sha256").update(script).digest("base64")}`;
  const head = html`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src '${allowed}'">
<link rel="icon" href="data:,">
<title>${printable(title)}</title>
<style>${new Html(asset("page.css"))}</style>
</head>
<body>`;
  const footer = html`</main>
<footer>Made with llm-retest ${made.version}.${
    blocks.some(({ type }) => type === "experiment") &&
    html` The samples are inside this page, and <code>llm-retest verify</code> recomputes its figures from them.`
  }</footer>`;
  return [
    ["the page's head", head],
    ["the summary", html`<main>\n<h1>${printable(title)}</h1>\n${summary(blocks)}${contents(headings)}`],
    ...body,
    ["the footer", footer],
    ["the page's script", html`<script>${new Html(script)}</script>`],
  ];
}

function summary(blocks: Block[]): Html {
  const entries = blocks.flatMap((block, i) => {
    if (block.type !== "experiment") return [];
    const { name, findings, warnings } = block.writeUp;
    const more =
      warnings.length > 0 &&
      html` <span class="note">Read with the ${warnings.length > 1 ? "warnings" : "warning"} below.</span>`;
    return html`<li><a href="#s${i + 1}">${printable(name)}</a>: ${sentenceHtml(findings.slice(0, SUMMARY_FINDINGS).join(" "))}${more}</li>\n`;
  });
  return html`${entries.length > 0 && html`<h2>Summary</h2>\n<ul class="findings">\n${entries}</ul>\n`}`;
}

function contents(headings: Heading[]): Html {
  const links = headings.map(({ id, text }) => html`<li><a href="#${id}">${printable(text)}</a></li>\n`);
  return html`${links.length > 0 && html`<nav aria-label="Contents"><strong>Contents</strong><ol>\n${links}</ol></nav>`}`;
}

/** One HTML file that needs nothing else. */
export async function renderPage(page: Page): Promise<string> {
  const parts = await pageParts(page);
  const seal: Seal = {
    title: page.title,
    made: page.made,
    parts: parts.map(([place, { markup }]) => [place, digest(markup)]),
  };
  const json = JSON.stringify(seal).replace(
    /[<\u2028\u2029]/g,
    (c) => `\\u${c.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
  const end = `<script type="application/json" id="seal">${json}</script>\n</body>\n</html>\n`;
  return [...parts.map(([, { markup }]) => markup), end].join(BETWEEN_PARTS);
}

/** A page taken apart again. The seal is undefined if its element was changed or followed by something new. */
export function splitPage(markup: string): { parts: string[]; seal: Seal | undefined } {
  const parts = markup.split(BETWEEN_PARTS);
  try {
    const json = SEAL.exec(parts.pop()!)?.[1] ?? "";
    const seal: Seal = JSON.parse(json);
    return { parts, seal: json.includes("<") || !seal.made.version || !Array.isArray(seal.parts) ? undefined : seal };
  } catch {
    return { parts, seal: undefined };
  }
}
