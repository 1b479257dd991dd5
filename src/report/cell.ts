import { distinct, groupBy } from "../base/collections.js";
import { clipMiddle, count, printable } from "../base/text.js";
import { answerPassages, itemPassages, type Recording } from "./answers.js";
import { methodsHtml, provenanceHtml } from "./appendix.js";
import { drawSvg } from "./chart/svg.js";
import { fromColumns } from "./columns.js";
import { standaloneSvg } from "./downloads.js";
import { experimentParts, type Look, type Medium } from "./experiment.js";
import { folded, panelHtml } from "./fragments.js";
import { Html, html } from "./html.js";
import { markdown } from "./markdown.js";
import { payloadHtml } from "./payload.js";
import { CELL_CHARACTERS, captionOf, ownTable, rowsNote, tableHtml } from "./table.js";
import type { Block, Chart, Table, WriteUp } from "./types.js";

// A block as a notebook's output. No script runs there, and an untrusted notebook keeps inline styles only.

export const CELL_ROWS = 12;
/** Past this many, items share a fold, so that the output's elements do not grow with the data. */
const MOST_FOLDS = 200;

const STYLES: Record<Look, string> = {
  title: "font-size:1.15em;margin:0.6em 0 0.1em",
  note: "font-size:0.9em;opacity:0.8;margin:0.1em 0",
  headline: "font-size:1.3em;font-weight:600;line-height:1.35;margin:0.6em 0",
  figures: "display:flex;flex-wrap:wrap",
  figure: "flex:1 1 11em;margin:0 8px 8px 0;padding:8px 12px;border:1px solid #8886;border-radius:6px",
  values: "font-size:1.6em",
  key: "font-size:0.9em",
  warning: "border-left:3px solid #d9822b;padding-left:8px",
  panels: "display:flex;flex-wrap:wrap",
  panel: "flex:1 1 20em;margin-right:12px",
};

const IN_CELL: Medium = {
  id: "shown",
  look: (name) => html` style="${STYLES[name]}"`,
  chart: image,
  table: (shown, isMain) => table(shown, isMain ? shown.rows.length : CELL_ROWS),
  advises: true,
};

/** The class keeps Jupyter from typesetting an answer's dollar signs. The payload is what `report` publishes. */
export async function cellHtml(block: Block, footnote = ""): Promise<Html> {
  const note = footnote && html`<p${IN_CELL.look("note")}>${footnote}</p>`;
  return html`<div class="mathjax_ignore tex2jax_ignore">${await blockHtml(block)}${note}${payloadHtml({ source: block.source })}</div>`;
}

async function blockHtml(block: Block): Promise<Html> {
  switch (block.type) {
    case "markdown":
    case "code":
      return markdown(block.text, 2, IN_CELL.id).html;
    case "table":
      return html`${table(ownTable(block), CELL_ROWS)}${everyRow(block)}`;
    case "chart":
      return image({ title: "", spec: block.spec });
    case "experiment": {
      const { writeUp, source } = block;
      const parts = await experimentParts(writeUp, IN_CELL);
      const sources = html`${methodsHtml([writeUp])}${provenanceHtml(writeUp)}`;
      return html`${parts.map(([, content]) => content)}${everyAnswer(source as Recording, writeUp)}${folded("Methods and provenance", sources)}`;
    }
  }
}

/** An image, because an untrusted notebook strips inline SVG. */
async function image({ title, caption, spec }: Chart): Promise<Html> {
  const source = `data:image/svg+xml;base64,${Buffer.from(standaloneSvg(await drawSvg(spec), "")).toString("base64")}`;
  const words =
    title && html`<p${IN_CELL.look("note")}><strong>${printable(title)}</strong>. ${printable(caption ?? "")}</p>`;
  return html`<p><img src="${source}" alt="${printable(title || "Chart")}"></p>${words}`;
}

function table(shown: Table, most: number): Html {
  const note = [captionOf(shown), rowsNote(most, shown.rows.length)].filter(Boolean).join(" ");
  const stacked = tableHtml(shown, most).markup.replaceAll(
    "<small>",
    '<small style="display:block;white-space:nowrap">',
  );
  return html`${new Html(stacked)}${note && html`<p${IN_CELL.look("note")}>${printable(note)}</p>`}`;
}

// Whoever shares a notebook shares its outputs' payloads, so they must be able to open all that those hold.

function everyRow({ columns, rows }: Block & { type: "table" }): Html | undefined {
  const isCut = (value: unknown) => String(value).length > CELL_CHARACTERS;
  if (rows.length <= CELL_ROWS && !rows.some((row) => Object.values(row).some(isCut))) return undefined;
  return folded(
    "Every row",
    panelHtml({
      text: [columns, ...rows.map((row) => columns.map((name) => row[name]))]
        .map((cells) => cells.join("\t"))
        .join("\n"),
    }),
  );
}

function everyAnswer({ samples, items, criteria }: Recording, { conditions }: WriteUp): Html {
  const byItem = groupBy(fromColumns(samples), ({ item }) => item);
  const perFold = Math.ceil(items.length / MOST_FOLDS);
  const folds = [...groupBy(items.entries(), ([i]) => Math.floor(i / perFold)).values()].map((entries) => {
    const some = entries.map(([, item]) => item);
    const lines = some.flatMap((item) => [
      ...(some.length > 1 ? [`━━ ${item.id}`] : []),
      ...[...itemPassages(item, criteria), ...answerPassages(byItem.get(item.id) ?? [], conditions)].map(
        ({ label, text }) => `── ${label}\n${text}`,
      ),
    ]);
    const ends = distinct([some[0]!, some.at(-1)!]).map(({ id }) => clipMiddle(id, 80));
    return folded(ends.join(" to "), panelHtml({ text: lines.join("\n") }));
  });
  return folded("Every answer", html`<div style="margin-left:1em">${folds}</div>`, count(samples.length, "sample"));
}
