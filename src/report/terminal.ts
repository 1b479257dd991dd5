import { printable } from "../base/text.js";
import { tableText } from "./table.js";
import type { KeyFigure, WriteUp } from "./types.js";

const TERMINAL_ROWS = 40;

/** A write-up as plain text, in the page's order. A dry run has only some of the parts. */
export function writeUpText(writeUp: Pick<WriteUp, "title"> & Partial<WriteUp>): string {
  const { title, byline = [], headline, keyFigures = [], tables: [main] = [], conditions = [] } = writeUp;
  const { findings = [], warnings = [], advice = [], excerpts = [] } = writeUp;
  const paragraphs = [
    headline ? [headline] : [],
    keyFigures.map((figure) => keyFigureText(figure, conditions)),
    main ? tableText(main, TERMINAL_ROWS).split("\n") : [],
    ...excerpts.flatMap(({ title, panels }) =>
      panels.filter(({ diff }) => diff).map(({ text }) => [title, ...text.split("\n")]),
    ),
    [
      ...findings.map((finding) => `- ${finding}`),
      ...warnings.map(({ text, advice }) => `! ${text}${advice ? ` ${advice}` : ""}`),
      ...advice.map((step) => `> ${step}`),
    ],
  ].filter((lines) => lines.length > 0);
  const heading = byline.length > 0 ? `${title}: ${byline.join(" · ")}` : title;
  const body = paragraphs.map((lines) => lines.map((line) => `  ${line}`).join("\n")).join("\n\n");
  return printable(`${heading}\n${body}`.trimEnd());
}

function keyFigureText({ label, values, note }: KeyFigure, conditions: WriteUp["conditions"]): string {
  const named = values.map(({ text, condition }) => {
    const whose = condition !== undefined && conditions.length > 1 && conditions[condition]?.label;
    return whose ? `${text} for ${whose}` : text;
  });
  return `${label}: ${named.join(", ")}${note ? ` (${note})` : ""}`;
}
