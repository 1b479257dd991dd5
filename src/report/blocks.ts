import { count, printable } from "../base/text.js";
import { drawSvg, withIdPrefix } from "./chart/svg.js";
import { toColumns } from "./columns.js";
import { findingsHtml, panelHtml } from "./fragments.js";
import { Html, html } from "./html.js";
import { type Heading, markdown } from "./markdown.js";
import { payloadHtml } from "./payload.js";
import { ownTable, PAGE_ROWS, rowsNote, tableHtml } from "./table.js";
import type { Block, Chart, Excerpt, Row, Spec, Table, WriteUp } from "./types.js";

/** A stretch of the page, under the name by which `verify` points to it. */
export type Part = [place: string, content: Html];

interface Drawn {
  name: string;
  parts: Part[];
  headings?: Heading[];
  tables?: Table[];
  specs?: Spec[];
}

/** One block as a section of the page, with its data inside it. */
export async function blockParts(block: Block, number: number): Promise<{ parts: Part[]; headings: Heading[] }> {
  const id = `s${number}`;
  const { name, parts, headings = [], tables = [], specs } = await drawBlock(block, id, number);
  const data = payloadHtml({
    source: block.source,
    tables: tables.map(({ name, columns, rows }) => ({ name, shown: columns, data: toColumns(rows) })),
    specs,
  });
  const places = parts.map(([place, content]): Part => [place ? `${name}, ${place}` : name, content]);
  places[0]![1] = html`<section id="${id}" class="${block.type}">${places[0]![1]}`;
  const held = block.type === "experiment" ? "samples" : "data";
  return { parts: [...places, [`${name}, ${held}`, html`${data}</section>`]], headings };
}

async function drawBlock(block: Block, id: string, number: number): Promise<Drawn> {
  const name = `${block.type} ${number}`;
  switch (block.type) {
    case "markdown": {
      const { html: content, headings } = markdown(block.text, 2, id);
      return { name, parts: [["", content]], headings };
    }
    case "code":
      return {
        name,
        parts: [["", html`<details><summary>Code</summary>${panelHtml({ label: "", text: block.text })}</details>`]],
      };
    case "table": {
      const table = { ...ownTable(block), title: `Table ${number}` };
      return { name, parts: [["", scrollingTable(table, name, false)]], tables: [table] };
    }
    case "chart":
      return { name, parts: [["", await figure({ title: "", spec: block.spec }, id)]], specs: [block.spec] };
    case "experiment":
      return experiment(block.writeUp, id, number);
  }
}

async function experiment(writeUp: WriteUp, id: string, number: number): Promise<Drawn> {
  const { name, notes, charts, tables, excerpts, prompts, methods, provenance } = writeUp;
  const parts: Part[] = [
    ["findings", html`<h2>${printable(name)}</h2>\n${notes && markdown(notes, 3, id).html}${findingsHtml(writeUp)}`],
  ];
  for (const [i, chart] of charts.entries()) parts.push([`chart "${chart.title}"`, await figure(chart, `${id}-${i}`)]);
  for (const table of tables) {
    const body = html`${table.caption && html`<p class="note">${table.caption}</p>`}${scrollingTable(table, `section ${number}`, true)}`;
    parts.push([
      `table ${table.name}`,
      folded(`${table.title} (${count(table.rows.length, "row")})`, body, table === tables[0]),
    ]);
  }
  if (excerpts.length > 0) parts.push(["excerpts", html`${excerpts.map((excerpt) => excerptHtml(excerpt, true))}`]);
  if (prompts.length > 0)
    parts.push(["prompts", html`<h3>Prompts and rubrics</h3>${prompts.map((prompt) => excerptHtml(prompt, false))}`]);
  parts.push(["methods", html`<h3>Methods</h3>\n<p>${printable(methods.join(" "))}</p>`]);
  parts.push(["provenance", html`<h3>Provenance</h3>\n${provenance.map(provenanceHtml)}`]);
  return {
    name: `experiment "${name}"`,
    parts,
    headings: [{ id, text: name }],
    tables,
    specs: charts.map(({ spec }) => spec),
  };
}

async function figure({ title, caption, spec }: Chart, id: string): Promise<Html> {
  const svg = new Html(withIdPrefix(await drawSvg(spec), id));
  return html`<figure>${title && html`<figcaption><strong>${title}.</strong> ${caption}</figcaption>`}\n${svg}\n</figure>`;
}

function folded(summary: string, body: Html, open = false): Html {
  return html`<details${open && html` open`}><summary>${printable(summary)}</summary>\n${body}</details>\n`;
}

function scrollingTable(table: Table, within: string, linked: boolean): Html {
  return html`<div class="rows" role="region" tabindex="0" aria-label="${table.title}, ${within}">${tableHtml(table, PAGE_ROWS, linked)}</div>
<p class="note">${rowsNote(PAGE_ROWS, table.rows.length)}</p>`;
}

function excerptHtml({ title, panels }: Excerpt, open: boolean): Html {
  const shown = panels.map(
    (panel) => html`<div><p class="note">${printable(panel.label)}</p>${panelHtml(panel)}</div>\n`,
  );
  return folded(title, html`<div class="panels">${shown}</div>`, open);
}

function provenanceHtml({ condition, ...facts }: Row, index: number): Html {
  const entries = Object.keys(facts)
    .filter((key) => facts[key] !== null)
    .map((key) => html`<dt>${key}</dt><dd>${printable(String(facts[key]))}</dd>\n`);
  return folded(String(condition), html`<dl>\n${entries}</dl>`, index === 0);
}
