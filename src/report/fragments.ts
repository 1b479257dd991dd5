import { printable } from "../base/text.js";
import { type Html, html } from "./html.js";

// Markup that pages and notebook outputs share.

/** A finding, with the options that it names in back quotes set as code. What it quotes stays as it is. */
export function sentenceHtml(sentence: string): Html {
  const parts = printable(sentence).split(/(“[^”]*”|`[\w()]+`)/);
  return html`${parts.map((part, i) => (i % 2 === 1 && part.startsWith("`") ? html`<code>${part.slice(1, -1)}</code>` : part))}`;
}

export function folded(summary: string, body: Html, size?: string): Html {
  return html`<details><summary>${printable(summary)}${size && html` <small>(${size})</small>`}</summary>\n${body}</details>\n`;
}

export function panelHtml({ text, diff }: { text: string; diff?: boolean }): Html {
  const marked = (line: string) =>
    line.startsWith("+") ? html`<ins>${line}</ins>` : line.startsWith("-") ? html`<del>${line}</del>` : line;
  const shown = printable(text);
  // The parser drops a line end that follows <pre>, so we give it one to drop.
  return html`<pre style="white-space:pre-wrap">\n${diff ? shown.split(/(?<=\n)/).map(marked) : shown}</pre>`;
}
