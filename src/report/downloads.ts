import Papa from "papaparse";
import { textWidth } from "./chart/text-width.js";
import { html } from "./html.js";
import type { Row } from "./types.js";

// The files that a page's buttons and `save` both write.

/** A name that any file system takes, from any text. */
export function fileStem(...parts: string[]): string {
  const slug = (part: string) => [...part.toLowerCase().replace(/[^\p{L}\p{M}\p{N}_]+/gu, "-")].slice(0, 40).join("");
  const stem = parts.map(slug).join("-").replace(/-+/g, "-").replace(/^-|-$/g, "");
  // Windows keeps these for its devices.
  return /^(con|prn|aux|nul|com\d|lpt\d|)$/.test(stem) ? `${stem}_` : stem;
}

/** What a spreadsheet would run. A signed number is not, and nor is a bullet list that calls no function or program. */
const FORMULA = /^(?:[=@\t\r]|[+-](?![\d.]+$| (?!.*(?:\w\(|\|))))/s;

const ROWS_AT_A_TIME = 500;

/** A header and a line for each row, in stretches, since all of them may not fit in one string. A missing value is empty. */
export function* csvLines(rows: readonly Row[]): Generator<string> {
  for (let at = 0; at < rows.length; at += ROWS_AT_A_TIME) {
    const fields = Object.keys(rows[0]!);
    // R, pandas and spreadsheets all know TRUE and FALSE.
    const data = rows
      .slice(at, at + ROWS_AT_A_TIME)
      .map((row) =>
        fields.map((field) => (typeof row[field] === "boolean" ? String(row[field]).toUpperCase() : row[field])),
      );
    yield `${Papa.unparse({ fields, data }, { header: at === 0, escapeFormulae: FORMULA, newline: "\n" })}\n`;
  }
}

/** A drawn chart as a file of its own: under its title, and dark on white whatever surrounds it. */
export function standaloneSvg(svg: string, title: string): string {
  const [drawnWidth, drawnHeight] = svgSize(svg);
  const width = Math.max(drawnWidth, textWidth(title, 16) + 12);
  const top = title ? 30 : 0;
  const open = html`<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${drawnHeight + top}" viewBox="0 ${-top} ${width} ${drawnHeight + top}">`;
  const heading = html`<title>${title}</title><text x="6" y="-10" font-family="sans-serif" font-size="14" font-weight="bold" fill="#222">${title}</text>`;
  const ground = `<rect y="${-top}" width="100%" height="100%" fill="#fff"/>`;
  const inked = svg.replace(/<[^>]+>/g, (tag) => tag.replaceAll('="currentColor"', '="#222"'));
  return `${open.markup}${ground}${title && heading.markup}${inked}</svg>\n`;
}

export function svgSize(svg: string): [width: number, height: number] {
  const [, width, height] = /viewBox="0 0 ([\d.]+) ([\d.]+)"/.exec(svg)!;
  return [Number(width), Number(height)];
}
