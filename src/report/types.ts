export type Value = string | number | boolean | null;
export type Row = Record<string, Value>;

/** A Vega-Lite specification. */
export type Spec = Record<string, unknown>;

export interface Chart {
  title: string;
  caption?: string;
  /** Marks whose data have an `item`, and perhaps a `condition`, open those answers on a page. */
  spec: Spec;
}

/**
 * How a column's values are written. A `share` is a fraction shown as a percentage, and `points` a change in one. A
 * `figure` is an estimate and gets rounded, while an `exact` number was given or read and does not.
 */
export type Unit = "text" | "flag" | "count" | "figure" | "exact" | "share" | "points" | "p" | "ms";

export interface TableColumn {
  /** The key in each row. It brings its `_lo` and `_hi` along. */
  name: string;
  /** The header, in plain words. */
  label: string;
  /** One sentence, for a tooltip. */
  meaning?: string;
  /** Absent in a user's own table. */
  unit?: Unit;
  /** What to show in place of a value, such as a condition's label for its name. */
  aliases?: [value: string, shown: string][];
}

export interface Table {
  name: string;
  title: string;
  caption?: string;
  rows: readonly Row[];
  /** The columns to show. Downloads have every column. */
  columns: readonly TableColumn[];
}

/** Text shown exactly as it is, in panels side by side. */
export interface Excerpt {
  title: string;
  panels: { label: string; text: string; diff?: boolean }[];
}

/** One large figure under the headline. */
export interface KeyFigure {
  label: string;
  /** One value, or one for each of a few conditions. `condition` is its place among them, which gives its colour. */
  values: { text: string; condition?: number }[];
  note?: string;
}

/** Something that limits the figures. Its `advice` is for the author, and stays off the page. */
export interface Warning {
  text: string;
  advice?: string;
}

/** An experiment, as far as a reader is concerned, in the order of reading. */
export interface WriteUp {
  name: string;
  title: string;
  notes?: string;
  /** A few words each, such as the model, the number of calls and the date. */
  byline: string[];
  headline: string;
  /** The conditions' names and labels, in the order that gives their colours. */
  conditions: { name: string; label: string }[];
  keyFigures: KeyFigure[];
  /** The first is the main one. */
  charts: Chart[];
  /** The first is the main one, with a row for each condition. */
  tables: Table[];
  /** What stands open under the main table, such as the edit between two versions. */
  excerpts: Excerpt[];
  findings: string[];
  warnings: Warning[];
  /** Next steps for the author. They stay off the page. */
  advice: string[];
  prompts: Excerpt[];
  /** Sentences. One that several experiments of a page share is said once. */
  methods: string[];
  provenance: Row[];
}

export type Content =
  | { type: "markdown"; text: string }
  | { type: "code"; text: string }
  | { type: "table"; columns: string[]; rows: Row[] }
  | { type: "chart"; spec: Spec };

/** One piece of a page, with the `source` that the page carries so that it can be made again. */
export type Block = (Content | { type: "experiment"; writeUp: WriteUp }) & { source: unknown };
