import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { sum } from "d3-array";
import { memoise } from "../base/collections.js";
import { digest } from "../base/hash.js";
import { PACKAGE_ROOT } from "../base/package.js";
import { digestOfPieces } from "../base/pieces.js";
import { printable } from "../base/text.js";
import { appendix } from "./appendix.js";
import { blockParts, sectionId } from "./blocks.js";
import type { Part } from "./experiment.js";
import { Html, html } from "./html.js";
import type { Heading } from "./markdown.js";
import { checkSize } from "./payload.js";
import type { Block } from "./types.js";

export interface Page {
  title: string;
  /** The versions of llm-retest and of the chart engine that made it. */
  made: { version: string; charts: string };
  /** The title of the index that lists it, to which it then links. */
  index?: string;
  blocks: Block[];
}

/** The last element of a page: what it is, and a digest of each of its parts. */
export interface Seal extends Omit<Page, "blocks"> {
  /** For an index. Pages of 0.1.0 have none. */
  headlines?: [title: string, headline: string][];
  parts: [place: string, digest: string][];
}

/** No escaped text can hold this. */
const BETWEEN_PARTS = "\n<!---->\n";
const SEAL = /^<script type="application\/json" id="seal">(.*)<\/script>\n<\/body>\n<\/html>\n?$/;
const WAY_BACK = "the link to the index";

const asset = memoise((name: string) => readFileSync(join(PACKAGE_ROOT, "dist", name), "utf8").trim());

export async function pageParts({ title, made, index, blocks }: Page): Promise<Part[]> {
  const experiments = new Map(
    blocks.flatMap((block, i) => (block.type === "experiment" ? [[sectionId(i), block.writeUp] as const] : [])),
  );
  const sections = [];
  for (const [i, block] of blocks.entries()) sections.push(await blockParts(block, i));
  sections.push(appendix(experiments));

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
  const checkable = html` The samples are inside this page, and <code>llm-retest verify</code> recomputes its figures from them.`;
  const navigation = experiments.size > 0 && contents(sections.flatMap(({ headings }) => headings));
  return [
    ["the page's head", head],
    [WAY_BACK, wayBack(index)],
    ["the title", html`<h1>${printable(title)}</h1>\n</header>\n${navigation}<main>`],
    ...sections.flatMap(({ parts }) => parts),
    [
      "the footer",
      html`</main>\n<footer>Made with llm-retest ${made.version}.${experiments.size > 0 && checkable}</footer>`,
    ],
    ["the page's script", html`<script>${new Html(script)}</script>`],
  ];
}

const wayBack = (index: string | undefined): Html =>
  html`<header>${index !== undefined && html`<a class="back" href="index.html">← ${printable(index)}</a>`}`;

function contents(headings: Heading[]): Html {
  const links = headings.map(({ id, text }) => html`<li><a href="#${id}">${printable(text)}</a></li>\n`);
  return html`<nav aria-label="Contents"><ol>\n${links}</ol></nav>\n`;
}

export const headlinesOf = (blocks: Block[]): Seal["headlines"] =>
  blocks.flatMap((block) => (block.type === "experiment" ? [[block.writeUp.title, block.writeUp.headline]] : []));

/** One HTML file that needs nothing else, in pieces. */
export async function renderPage(page: Page): Promise<string[]> {
  const { blocks, ...facts } = page;
  const parts = await pageParts(page);
  return sealed(
    parts.map(([, { pieces }]) => pieces),
    {
      ...facts,
      headlines: headlinesOf(blocks),
      parts: parts.map(([place, { pieces }]) => [place, digestOfPieces(pieces)]),
    },
  );
}

/**
 * The page with a link to the index of that title, or undefined if it needs no change or has no place for one. Every
 * other part keeps its digest, so an edited page stays edited.
 */
export function linkedToIndex(parts: string[], seal: Seal, index: string): string[] | undefined {
  const at = seal.parts.findIndex(([place]) => place === WAY_BACK);
  if (seal.index === index || parts[at] !== wayBack(seal.index).markup) return undefined;
  const { markup } = wayBack(index);
  return sealed(
    parts.with(at, markup).map((part) => [part]),
    { ...seal, index, parts: seal.parts.with(at, [WAY_BACK, digest(markup)]) },
  );
}

function sealed(parts: (readonly string[])[], seal: Seal): string[] {
  const json = JSON.stringify(seal).replace(
    /[<\u2028\u2029]/g,
    (c) => `\\u${c.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
  const end = `<script type="application/json" id="seal">${json}</script>\n</body>\n</html>\n`;
  const pieces = [...parts.flatMap((part) => [...part, BETWEEN_PARTS]), end];
  checkSize(
    "the page",
    sum(pieces, (piece) => Buffer.byteLength(piece)),
  );
  return pieces;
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
