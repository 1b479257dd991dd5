import MarkdownIt from "markdown-it";
import { Html } from "./html.js";

export interface Heading {
  id: string;
  text: string;
}

// Raw HTML stays text, which is markdown-it's default.
const parser = new MarkdownIt();
const drawImage = parser.renderer.rules.image!;

// A page makes no request, so an image that is not inline becomes a link.
parser.renderer.rules.image = (tokens, index, ...rest) => {
  const { content, attrs } = tokens[index]!;
  const source = String(attrs?.find(([name]) => name === "src")?.[1] ?? "");
  const { escapeHtml } = parser.utils;
  if (source.startsWith("data:")) return drawImage(tokens, index, ...rest);
  return `<a href="${escapeHtml(source)}">${escapeHtml(content || source)}</a>`;
};

/** Markdown whose highest heading becomes level `top`. Headings of that level get ids that start with `id`. */
export function markdown(text: string, top: number, id: string): { html: Html; headings: Heading[] } {
  const tokens = parser.parse(text, {});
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
