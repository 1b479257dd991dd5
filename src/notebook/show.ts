import { printable } from "../base/text.js";
import { scrubber } from "../models/secrets.js";
import { drawSvg } from "../report/chart/svg.js";
import { findingsHtml, panelHtml } from "../report/fragments.js";
import { type Html, html } from "../report/html.js";
import { markdown } from "../report/markdown.js";
import { payloadHtml } from "../report/payload.js";
import { ownTable, rowsNote, tableHtml, tableText } from "../report/table.js";
import type { Block, Chart, Table, WriteUp } from "../report/types.js";
import { callsText, isResult, resultText } from "../run/result.js";
import type { Summary } from "../run/result-types.js";
import { type Section, toBlock, toMaterial } from "../study/sections.js";
import { runningKernel } from "./kernel.js";

const NOTEBOOK_ROWS = 12;

/** Draws results, DataFrames, Markdown and Vega-Lite specs in the cell. Outside a notebook it prints them. */
export async function show(...sections: Section[]): Promise<void> {
  const kernel = runningKernel();
  const separate = sections.flatMap((section): Section[] =>
    Array.isArray(section) && section.some(isResult) ? section : [section],
  );
  for (const section of separate) {
    const result = isResult(section) ? section : undefined;
    if (result && (!kernel || result.preview)) {
      console.log(resultText(result));
      continue;
    }
    for (const material of toMaterial(section)) {
      const block = toBlock(material.type === "experiment" ? material : scrubber()(material));
      if (!kernel) console.log(plainText(block));
      // The class keeps Jupyter from typesetting an answer's dollar signs. The payload is what `report` publishes.
      else
        kernel.display.html(
          html`<div class="mathjax_ignore tex2jax_ignore">${await blockHtml(block, result)}${payloadHtml({ source: block.source })}</div>`
            .markup,
        );
    }
  }
}

function plainText(block: Block): string {
  if (block.type === "table") return tableText(ownTable(block), NOTEBOOK_ROWS);
  return "text" in block ? printable(block.text) : "(A chart. Pass it to `report`, or show it in a notebook.)";
}

async function blockHtml(block: Block, result: Summary | undefined): Promise<Html> {
  switch (block.type) {
    case "markdown":
    case "code":
      return markdown(block.text, 2, "shown").html;
    case "table":
      return table(ownTable(block));
    case "chart":
      return image({ title: "", spec: block.spec });
    case "experiment":
      return experiment(block.writeUp, result!);
  }
}

async function experiment(writeUp: WriteUp, result: Summary): Promise<Html> {
  const { name, charts, tables, excerpts } = writeUp;
  const images: Html[] = [];
  for (const chart of charts) images.push(await image(chart));
  const panels = excerpts.map(({ title, panels }) => {
    const cells = panels.map(
      (panel) => html`<td style="text-align:left;vertical-align:top">${printable(panel.label)}${panelHtml(panel)}</td>`,
    );
    return html`<p><strong>${printable(title)}</strong></p><table><tr>${cells}</tr></table>`;
  });
  const frames = Object.entries(result.tables).flatMap(([name, rows]) => (rows.length > 0 ? name : []));
  return html`<p><strong>${printable(name)}</strong> · ${callsText(result)}</p>
${findingsHtml({ ...writeUp, warnings: result.warnings.map((text) => ({ text })) })}${images}${tables.slice(0, 1).map(table)}${panels}
<p><small>DataFrames: ${frames.join(", ")}</small></p>`;
}

/** An image, because an untrusted notebook strips inline SVG. It has its own white ground, for dark themes. */
async function image({ title, caption, spec }: Chart): Promise<Html> {
  const svg = (await drawSvg(spec)).replace("<svg ", '<svg style="background:#fff;color:#222" ');
  const source = `data:image/svg+xml;base64,${Buffer.from(svg).toString("base64")}`;
  return html`${title && html`<p><strong>${title}.</strong> ${caption}</p>`}<p><img src="${source}" alt="${title || "Chart"}"></p>`;
}

function table(shown: Table): Html {
  return html`${shown.title && html`<p><strong>${printable(shown.title)}</strong></p>`}${tableHtml(shown, NOTEBOOK_ROWS)}<p><small>${rowsNote(NOTEBOOK_ROWS, shown.rows.length)}</small></p>`;
}
