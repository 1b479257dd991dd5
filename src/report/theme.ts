import type { Config } from "vega-lite";

// Within each palette no two colours have the same lightness, and the first few lie furthest apart. That is what tells
// them apart in grey print, and for a colour-blind reader.

/** The hues of Okabe and Ito. CIE lightness: 46, 66, 56, 76, 36, 82, 51, 71. */
export const CONDITION_COLOURS = [
  "#0670ba",
  "#f0841f",
  "#0d9971",
  "#f5a2ce",
  "#6b4193",
  "#efc93e",
  "#d44a3d",
  "#48b9ec",
];

/** Muted, so that no label or variant is taken for a condition. CIE lightness: 40, 74, 53, 86, 46, 59, 80, 33. */
export const CATEGORY_COLOURS = [
  "#5851b4",
  "#67c1e8",
  "#cd586b",
  "#ecd781",
  "#257d3a",
  "#c471bb",
  "#75d8c0",
  "#862d55",
];

/** The colour in a palette's place `i`. Past its end, hues step by the golden angle, which never comes round. */
export function colourAt(i: number, palette = CONDITION_COLOURS): string {
  return palette[i] ?? `hsl(${((i * 137.508) % 360).toFixed(1)}, 48%, ${[34, 68, 50][i % 3]}%)`;
}

/** For what is absent or unreadable: nearly the paper's own colour, in light and dark. */
export const FAINT = "rgba(128, 128, 128, 0.2)";

export const NEUTRAL = "#9a9a9a";

const ink = "currentColor";
const guide = {
  labelColor: ink,
  titleColor: ink,
  labelFontSize: 12,
  titleFontSize: 12,
  titleFontWeight: "normal",
} as const;

/** Text and rules take the colour of the page around them, so one drawing serves light and dark. */
export const THEME: Config = {
  background: "transparent",
  font: "system-ui, sans-serif",
  padding: 6,
  view: { stroke: null, continuousWidth: 560, continuousHeight: 220 },
  axis: {
    ...guide,
    domainColor: NEUTRAL,
    tickColor: NEUTRAL,
    gridColor: NEUTRAL,
    gridOpacity: 0.2,
    labelLimit: 170,
    titlePadding: 8,
    labelSeparation: 6,
  },
  axisDiscrete: { domain: false, ticks: false, labelPadding: 6 },
  legend: { ...guide, orient: "top", labelLimit: 170, symbolOpacity: 1, columnPadding: 14 },
  header: { ...guide, labelLimit: 400 },
  title: { color: ink },
  text: { color: ink, fontSize: 12 },
  rule: { color: ink },
  mark: { color: CONDITION_COLOURS[0]! },
  range: { category: CONDITION_COLOURS },
};
