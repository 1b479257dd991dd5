import { distinct, groupBy } from "../base/collections.js";
import { list, printable, whole } from "../base/text.js";
import type { Part } from "./experiment.js";
import { folded, sentenceHtml } from "./fragments.js";
import { type Html, html } from "./html.js";
import type { Heading } from "./markdown.js";
import type { Value, WriteUp } from "./types.js";

// What a page says once, at its end, for all its experiments.

const METHODS: Heading = { id: "methods", text: "Methods" };
const PROVENANCE: Heading = { id: "provenance", text: "Data and provenance" };

/** `experiments` are keyed by their sections' ids. */
export function appendix(experiments: Map<string, WriteUp>): { parts: Part[]; headings: Heading[] } {
  if (experiments.size === 0) return { parts: [], headings: [] };
  const section = ({ id, text }: Heading, body: Html): Part => [
    `the ${id}`,
    html`<section id="${id}" class="appendix"><h2>${text}</h2>\n${body}</section>`,
  ];
  const sources = [...experiments].map(
    ([id, writeUp]) => html`<div data-of="${id}">${folded(writeUp.title, provenanceHtml(writeUp))}</div>\n`,
  );
  return {
    parts: [section(METHODS, methodsHtml([...experiments.values()])), section(PROVENANCE, html`${sources}`)],
    headings: [METHODS, PROVENANCE],
  };
}

/** A paragraph for each experiment, and then one for what each set of them shares. */
export function methodsHtml(writeUps: WriteUp[]): Html {
  const sentences = distinct(writeUps.flatMap(({ methods }) => methods));
  const usersOf = (sentence: string) => writeUps.filter(({ methods }) => methods.includes(sentence));
  const paragraphs = [
    ...groupBy(sentences, (sentence) =>
      usersOf(sentence)
        .map((user) => writeUps.indexOf(user))
        .join(),
    ).values(),
  ]
    .map((shared) => ({ users: usersOf(shared[0]!), text: shared.join(" ") }))
    .sort((a, b) => a.users.length - b.users.length);
  return html`${paragraphs.map(({ users, text }) => {
    const whose =
      users.length === writeUps.length
        ? "Every experiment"
        : list(
            users.map(({ title }) => title),
            Infinity,
          );
    return html`${writeUps.length > 1 && html`<h3>${printable(whose)}</h3>\n`}<p>${sentenceHtml(text)}</p>\n`;
  })}`;
}

/** Each fact once, and by condition only where the conditions differ in it. */
export function provenanceHtml({ provenance, conditions }: WriteUp): Html {
  const labels = new Map(conditions.map(({ name, label }) => [name, label]));
  const written = (value: Value) => (typeof value === "number" ? whole(value) : printable(String(value)));
  const facts = distinct(provenance.flatMap(Object.keys)).filter((fact) => fact !== "condition");
  const entries = facts.map((fact) => {
    const byValue = groupBy(provenance, (row) => row[fact] ?? null);
    const lines = [...byValue].flatMap(([value, rows]) => {
      const whose = list(
        rows.map(({ condition }) => labels.get(String(condition)) ?? String(condition)),
        Infinity,
      );
      return value === null
        ? []
        : html`<dd>${byValue.size > 1 && html`<i>${printable(whose)}:</i> `}${written(value)}</dd>`;
    });
    return lines.length > 0 && html`<dt>${fact}</dt>${lines}\n`;
  });
  return html`<dl>\n${entries}</dl>`;
}
