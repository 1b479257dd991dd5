// The words of Vega-Lite 6, from its JSON Schema. Its own types are too new for the compiler that checks cells.

// biome-ignore format: a word a line would fill pages
export const SPEC_KEYS = [
  "$schema", "align", "autosize", "background", "bounds", "center", "columns", "concat", "config", "data", "datasets",
  "description", "encoding", "facet", "hconcat", "height", "layer", "mark", "name", "padding", "params", "projection",
  "repeat", "resolve", "spacing", "spec", "title", "transform", "usermeta", "vconcat", "view", "width",
] as const;

// biome-ignore format: a word a line would fill pages
export const MARKS = [
  "arc", "area", "bar", "boxplot", "circle", "errorband", "errorbar", "geoshape", "image", "line", "point", "rect",
  "rule", "square", "text", "tick", "trail",
] as const;

// biome-ignore format: a word a line would fill pages
export const CHANNELS = [
  "angle", "color", "column", "description", "detail", "facet", "fill", "fillOpacity", "href", "key", "latitude",
  "latitude2", "longitude", "longitude2", "opacity", "order", "radius", "radius2", "row", "shape", "size", "stroke",
  "strokeDash", "strokeOpacity", "strokeWidth", "text", "theta", "theta2", "time", "tooltip", "url", "x", "x2",
  "xError", "xError2", "xOffset", "y", "y2", "yError", "yError2", "yOffset",
] as const;

// biome-ignore format: a word a line would fill pages
export const CHANNEL_KEYS = [
  "aggregate", "align", "axis", "bandPosition", "bin", "bounds", "center", "columns", "condition", "datum", "field",
  "format", "formatType", "header", "impute", "legend", "rescale", "scale", "sort", "spacing", "stack", "timeUnit",
  "title", "type", "value",
] as const;

export const FIELD_TYPES = ["quantitative", "nominal", "ordinal", "temporal", "geojson"] as const;

/** Any string, with `Known` offered for completion. A spec kept in a variable has lost its literal types. */
type Word<Known extends readonly string[]> = Known[number] | (string & {});

/** Each of `Keys`, with the types that `Typed` gives some of them. */
type Keyed<Keys extends readonly string[], Typed> = Typed & { [key in Exclude<Keys[number], keyof Typed>]?: unknown };

type Channel = Keyed<typeof CHANNEL_KEYS, { type?: Word<typeof FIELD_TYPES> }>;

/** A Vega-Lite spec. Its `data` may be a DataFrame, plain rows or `{ values }`. */
export type ChartSpec = Keyed<typeof SPEC_KEYS, ChartParts>;

interface ChartParts {
  data?: object | null;
  mark?: Word<typeof MARKS> | { type: Word<typeof MARKS>; [property: string]: unknown };
  encoding?: { [name in (typeof CHANNELS)[number]]?: Channel | readonly Channel[] | null };
  layer?: readonly ChartSpec[];
  concat?: readonly ChartSpec[];
  hconcat?: readonly ChartSpec[];
  vconcat?: readonly ChartSpec[];
  spec?: ChartSpec;
}
