import { svgSize } from "../downloads.js";
import { Html, html } from "../html.js";
import type { Spec } from "../types.js";
import { narrowed, ROW_LABEL_PIXELS } from "./narrow.js";
import { drawSvg, withIdPrefix } from "./svg.js";

/** The room for a chart on a phone 375 pixels wide. */
const PHONE = 343;
/** Chart text is 12 pixels, and may shrink to 11. */
const LEAST_SCALE = 11 / 12;
/** Widths of the page's column at which page.css changes from one drawing to the other. */
const BREAKS = [540, 720, 960];
const LEAST_PLOT = 120;

/** The chart for a page. One that a phone would shrink too far is drawn a second time, narrow. */
export async function responsiveSvg(spec: Spec, id: string): Promise<Html> {
  const wide = await drawSvg(spec);
  if (leastWidth(wide) <= PHONE) return framed(wide, id, "");
  const needs = BREAKS.find((width) => width >= leastWidth(wide)) ?? BREAKS.at(-1);
  return html`${framed(wide, id, `wide from-${needs}`)}${framed(await drawNarrow(spec, wide), `${id}n`, "narrow")}`;
}

const leastWidth = (svg: string) => Math.ceil(svgSize(svg)[0] * LEAST_SCALE);

/** A guess from the wide drawing's left margin nearly always fits, which saves a third drawing. */
async function drawNarrow(spec: Spec, wide: string): Promise<string> {
  const margin = Number(/transform="translate\(([\d.]+)/.exec(wide)?.[1] ?? 0);
  const guess = PHONE - Math.min(margin, ROW_LABEL_PIXELS + 16) - 12;
  const first = await drawSvg(narrowed(spec, guess));
  if (leastWidth(first) <= PHONE) return first;
  return drawSvg(narrowed(spec, Math.max(LEAST_PLOT, guess - (svgSize(first)[0] - PHONE))));
}

/** What still does not fit scrolls sideways, and so must take the keyboard's focus. */
function framed(svg: string, id: string, classes: string): Html {
  const scrolls = leastWidth(svg) > (classes === "narrow" ? PHONE : BREAKS.at(-1)!);
  return html`<div class="drawing ${classes}" style="--least:${leastWidth(svg)}px"${scrolls && html` tabindex="0"`}>${new Html(withIdPrefix(svg, id))}</div>\n`;
}
