import type { Config } from "vega-lite";

/** Okabe and Ito's colours, which colour-blind readers can tell apart, in an order that suits light and dark. */
export const CONDITION_COLOURS = [
  "#2b83c6",
  "#d55e00",
  "#009e73",
  "#cc79a7",
  "#e69f00",
  "#56b4e9",
  "#8c8c8c",
  "#b8a800",
];

/** Paul Tol's muted colours: for labels and variants, so that none is taken for a condition. */
export const CATEGORY_COLOURS = [
  "#5548b0",
  "#88ccee",
  "#cc6677",
  "#ddcc77",
  "#117733",
  "#aa4499",
  "#44aa99",
  "#999933",
];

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
  view: { stroke: null, continuousWidth: 440, continuousHeight: 220 },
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
  text: { color: ink, fontSize: 11 },
  rule: { color: ink },
  mark: { color: CONDITION_COLOURS[0]! },
  range: { category: CONDITION_COLOURS },
};
