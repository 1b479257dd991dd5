import { printable } from "../base/text.js";
import { responsiveSvg } from "./chart/responsive.js";
import { toColumns } from "./columns.js";
import { experimentParts, type Medium, type Part } from "./experiment.js";
import { folded, panelHtml } from "./fragments.js";
import { Html, html } from "./html.js";
import { type Heading, markdown } from "./markdown.js";
import { payloadHtml } from "./payload.js";
import { captionOf, ownTable, PAGE_ROWS, rowsNote, tableHtml } from "./table.js";
import type { Block, Chart, Spec, Table } from "./types.js";

interface Drawn {
  parts: Part[];
  headings?: Heading[];
  tables?: Table[];
  specs?: Spec[];
}

export const sectionId = (index: number): string => `s${index + 1}`;

/** One block as a section of the page, with its data inside it. */
export async function blockParts(block: Block, index: number): Promise<{ parts: Part[]; headings: Heading[] }> {
  const id = sectionId(index);
  const writeUp = block.type === "experiment" ? block.writeUp : undefined;
  const name = writeUp ? `experiment "${writeUp.name}"` : `${block.type} ${index + 1}`;
  const { parts, headings = [], tables = [], specs } = await drawBlock(block, id);
  const data = payloadHtml({
    source: block.source,
    tables: tables.map(({ name, columns, rows }) => ({ name, shown: columns, data: toColumns(rows) })),
    specs,
    conditions: writeUp?.conditions,
  });
  const places = parts.map(([place, content]): Part => [place ? `${name}, ${place}` : name, content]);
  const named = writeUp && html` data-name="${printable(writeUp.name)}"`;
  places[0]![1] = html`<section id="${id}" class="${block.type}"${named}>${places[0]![1]}`;
  return {
    parts: [...places, [`${name}, ${writeUp ? "samples" : "data"}`, new Html([...data.pieces, "</section>"])]],
    headings,
  };
}

async function drawBlock(block: Block, id: string): Promise<Drawn> {
  switch (block.type) {
    case "markdown": {
      const { html: content, headings } = markdown(block.text, 2, id);
      return { parts: [["", content]], headings };
    }
    case "code":
      return { parts: [["", folded("Code", panelHtml({ text: block.text }))]] };
    case "table": {
      const table = ownTable(block);
      return { parts: [["", scrollingTable(table, false)]], tables: [table] };
    }
    case "chart":
      return { parts: [["", await figure({ title: "", spec: block.spec }, id)]], specs: [block.spec] };
    case "experiment": {
      const { title, tables, charts } = block.writeUp;
      const parts = await experimentParts(block.writeUp, onPage(id));
      return { parts, headings: [{ id, text: title }], tables, specs: charts.map(({ spec }) => spec) };
    }
  }
}

const onPage = (id: string): Medium => ({
  id,
  look: (name) => html` class="${name}"`,
  chart: (chart, index) => figure(chart, `${id}-${index}`),
  table: (table, isMain) => html`${isMain && html`<h3>${printable(table.title)}</h3>\n`}${scrollingTable(table, true)}`,
  advises: false,
});

async function figure({ title, caption, spec }: Chart, id: string): Promise<Html> {
  const words =
    title && html`<figcaption><strong>${printable(title)}</strong>. ${printable(caption ?? "")}</figcaption>`;
  return html`<figure>\n${await responsiveSvg(spec, id)}${words}</figure>`;
}

function scrollingTable(table: Table, linked: boolean): Html {
  const left =
    table.rows.length > PAGE_ROWS &&
    html`<span class="unscripted"> The rest are in the page's data: open it in a browser with JavaScript to see them.</span>`;
  const caption = captionOf(table);
  return html`${caption && html`<p class="note">${printable(caption)}</p>\n`}<div class="rows" role="group" tabindex="0" aria-label="${printable(table.title || "Table")}">${tableHtml(table, PAGE_ROWS, linked)}</div>
<p class="note extent"><span role="status">${rowsNote(PAGE_ROWS, table.rows.length)}</span>${left}</p>`;
}
