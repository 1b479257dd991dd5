export type Value = string | number | boolean | null;
export type Row = Record<string, Value>;

/** A Vega-Lite specification. */
export type Spec = Record<string, unknown>;

export interface Chart {
  title: string;
  caption?: string;
  spec: Spec;
}

export interface Table {
  name: string;
  title: string;
  caption?: string;
  rows: readonly Row[];
  /** The columns to show. Each brings its `_lo` and `_hi` along; downloads have every column. */
  columns: readonly string[];
  /** Whether it stands open on the page and appears in a notebook. */
  main?: boolean;
}

/** Text shown exactly as it is, in panels side by side. */
export interface Excerpt {
  title: string;
  panels: { label: string; text: string; diff?: boolean }[];
}

/** An experiment, as far as a reader is concerned. */
export interface WriteUp {
  name: string;
  notes?: string;
  findings: string[];
  warnings: string[];
  charts: Chart[];
  tables: Table[];
  excerpts: Excerpt[];
  prompts: Excerpt[];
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
