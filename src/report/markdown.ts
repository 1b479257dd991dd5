import MarkdownIt from "markdown-it";
import { Html } from "./html.js";
import { mathematics } from "./mathematics.js";

export interface Heading {
  id: string;
  text: string;
}

// Raw HTML stays text, which is markdown-it's default.
const parser = new MarkdownIt().use(mathematics);
// An SVG runs no script as an image, and browsers refuse to follow a link to one.
const isSafeLink = parser.validateLink;
parser.validateLink = (url) => url.startsWith("data:image/svg+xml") || isSafeLink(url);

const { rules } = parser.renderer;
const drawImage = rules.image!;

// A page makes no request, so an image that is not inline becomes a link.
rules.image = (tokens, index, ...rest) => {
  const { content, attrs } = tokens[index]!;
  const source = String(attrs?.find(([name]) => name === "src")?.[1] ?? "");
  const { escapeHtml } = parser.utils;
  if (source.startsWith("data:")) return drawImage(tokens, index, ...rest);
  return `<a href="${escapeHtml(source)}">${escapeHtml(content || source)}</a>`;
};

// A wide table scrolls by itself, and leaves the page as wide as it was.
rules.table_open = () => '<div class="scrolls" role="group" tabindex="0" aria-label="Table"><table>\n';
rules.table_close = () => "</table></div>\n";

/** A fenced block or a code span, which is kept, or else a comment. One left open at a line's start runs to the end. */
const CODE_OR_COMMENT =
  /(^ {0,3}(`{3,}|~{3,})[^`\n]*\n.*?^ {0,3}\2|(?<!`)(`+)(?!`)(?:(?!\n\n).)+?(?<!`)\3(?!`))|<!--.*?-->|^ {0,3}<!--.*/gms;

/** The text without the HTML comments that a notebook hides from its author. */
export const withoutComments = (text: string): string =>
  text.includes("<!--") ? text.replace(CODE_OR_COMMENT, "$1") : text;

/** Markdown whose highest heading becomes level `top`. Headings of that level get ids that start with `id`. */
export function markdown(text: string, top: number, id: string): { html: Html; headings: Heading[] } {
  const tokens = parser.parse(withoutComments(text), {});
  const levelOf = (tag: string) => Number(tag[1]);
  const highest = Math.min(...tokens.filter(({ type }) => type === "heading_open").map(({ tag }) => levelOf(tag)));
  const headings: Heading[] = [];
  tokens.forEach((token, i) => {
    if (!token.type.startsWith("heading_")) return;
    const depth = levelOf(token.tag) - highest;
    token.tag = `h${Math.min(6, top + depth)}`;
    if (depth > 0 || token.nesting !== 1) return;
    const heading = { id: `${id}-${i}`, text: tokens[i + 1]!.children!.map(({ content }) => content).join("") };
    token.attrSet("id", heading.id);
    headings.push(heading);
  });
  return { html: new Html(parser.renderer.render(tokens, parser.options, {})), headings };
}

/** The Markdown that reads as exactly `text`, on one line. */
export const escapeMarkdown = (text: string): string => text.replace(/\s+/g, " ").replace(/[!-/:-@[-`{-~]/g, "\\$&");
