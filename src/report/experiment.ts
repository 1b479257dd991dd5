import { distinct } from "../base/collections.js";
import { count, printable } from "../base/text.js";
import { folded, panelHtml, sentenceHtml } from "./fragments.js";
import { type Html, html } from "./html.js";
import { markdown } from "./markdown.js";
import { colourAt } from "./theme.js";
import type { Chart, Excerpt, KeyFigure, Table, WriteUp } from "./types.js";

/** A stretch of markup, under the name by which `verify` points to it. */
export type Part = [place: string, content: Html];

export type Look =
  "title" | "note" | "headline" | "figures" | "figure" | "values" | "key" | "warning" | "panels" | "panel";

/** What differs between a page and a notebook's output. */
export interface Medium {
  /** Makes ids unique. */
  id: string;
  /** The attribute that styles an element. */
  look(name: Look): Html;
  chart(chart: Chart, index: number): Promise<Html>;
  table(table: Table, isMain: boolean): Html;
  /** Whether the author is the reader, and gets advice. */
  advises: boolean;
}

/** An experiment in the order of reading: the answer, the main chart and table, and then the evidence, folded. */
export async function experimentParts(writeUp: WriteUp, medium: Medium): Promise<Part[]> {
  const { charts, tables, excerpts, findings, prompts } = writeUp;
  const drawn: Html[] = [];
  for (const [i, chart] of charts.entries()) drawn.push(await medium.chart(chart, i));
  const [main, ...more] = drawn;
  const tabled = tables.map((table, i): Part => {
    const body = medium.table(table, i === 0);
    return [`table ${table.name}`, i === 0 ? body : folded(table.title, body, count(table.rows.length, "row"))];
  });
  const listed = html`<ul>\n${findings.map((finding) => html`<li>${sentenceHtml(finding)}</li>\n`)}</ul>`;
  const asked = html`${prompts.map((prompt) => excerptHtml(prompt, medium))}`;
  const parts: Part[] = [
    ["headline", opening(writeUp, medium)],
    [`chart "${charts[0]?.title}"`, html`${main}`],
    ...tabled.slice(0, 1),
    ["warnings", cautions(writeUp, medium)],
    ["excerpts", html`${excerpts.map((excerpt) => excerptHtml(excerpt, medium))}`],
    ["findings", html`${findings.length > 0 && folded("All findings, with their tests", listed)}`],
    [
      "further charts",
      html`${
        more.length > 0 &&
        folded(
          "More charts",
          html`${more}`,
          printable(
            charts
              .slice(1)
              .map(({ title }) => title)
              .join(" · "),
          ),
        )
      }`,
    ],
    ...tabled.slice(1),
    ["prompts", html`${prompts.length > 0 && folded("Prompts and rubrics", asked)}`],
  ];
  return parts.filter(([, { markup }]) => markup);
}

function opening({ title, byline, notes, headline, keyFigures, conditions }: WriteUp, { id, look }: Medium): Html {
  const coloured =
    conditions.length > 1 && keyFigures.some(({ values }) => values.some((value) => value.condition !== undefined));
  const named = distinct(keyFigures.flatMap(({ values }) => values.map(({ condition }) => condition))).sort(
    (a, b) => a - b,
  );
  const key = named.map(
    (i) =>
      html`<span><span style="color:${colourAt(i)}" aria-hidden="true">●</span> ${printable(conditions[i]?.label ?? "")}</span> `,
  );
  const figures = keyFigures.map((figure) => keyFigureHtml(figure, coloured ? conditions : [], look));
  return html`<h2${look("title")}>${printable(title)}</h2>
${byline.length > 0 && html`<p${look("note")}>${printable(byline.join(" · "))}</p>\n`}${notes && markdown(notes, 3, id).html}<p${look("headline")}>${sentenceHtml(headline)}</p>
${coloured && html`<p${look("key")}>${key}</p>\n`}${figures.length > 0 && html`<div${look("figures")}>\n${figures}</div>\n`}`;
}

function keyFigureHtml(
  { label, values, note }: KeyFigure,
  conditions: WriteUp["conditions"],
  look: Medium["look"],
): Html {
  const shown = values.map(({ text, condition }, i) => {
    const whose = condition === undefined ? undefined : conditions[condition]?.label;
    // Mixed with the text's own colour, so that it stands out from a light page and from a dark one.
    const colour =
      whose &&
      html` title="${printable(whose)}" style="color:color-mix(in srgb,${colourAt(condition!)} 60%,currentColor)"`;
    return html`${i > 0 && html` <small>${values.length === 2 ? "vs" : "·"}</small> `}<b${colour}>${printable(text)}</b>`;
  });
  return html`<div${look("figure")}><div>${printable(label)}</div><div${look("values")}>${shown}</div>${note && html`<div${look("note")}>${printable(note)}</div>`}</div>\n`;
}

function cautions({ warnings, advice }: WriteUp, { look, advises }: Medium): Html {
  return html`${warnings.map(
    ({ text, advice }) =>
      html`<p${look("warning")}><strong>Caution.</strong> ${sentenceHtml(advises && advice ? `${text} ${advice}` : text)}</p>\n`,
  )}${advises && advice.map((step) => html`<p><strong>Next.</strong> ${sentenceHtml(step)}</p>\n`)}`;
}

function excerptHtml({ title, panels }: Excerpt, { look }: Medium): Html {
  const shown = panels.map(
    (panel) =>
      html`<div${look("panel")}><div${look("note")}>${printable(panel.label)}</div>${panelHtml(panel)}</div>\n`,
  );
  return html`<p><strong>${printable(title)}</strong></p>\n<div${look("panels")}>${shown}</div>\n`;
}
