import { isPresent } from "../base/collections.js";
import type { Declarations, Tables } from "../evidence/columns.js";
import type { Cell, Evidence, ItemFacts, Sample } from "../evidence/types.js";
import type { Chart, Excerpt, KeyFigure, Row, Value, Warning } from "../report/types.js";
import type { Answers } from "../stats/index.js";
import type { Contrast, Pairing } from "./contrasts.js";

/** What a finding is about, in the order in which that matters to a reader. */
export const TOPICS = [
  /** In a comparison of versions: what the latest edit did, or why that cannot be told. */
  "edit",
  /** Which of the versions is best. */
  "winner",
  /** The figures cannot be relied on: most answers are unread, or samples are missing. */
  "trust",
  /** A gate, pin or target failed. */
  "gate",
  /** The judge cannot tell items apart, or is far from gold. */
  "fault",
  /** Two conditions clearly differ. */
  "difference",
  /** They do not clearly differ. */
  "doubt",
  /** How well it agrees with gold or people. */
  "rightness",
  /** How well it agrees with itself. */
  "steadiness",
  "detail",
] as const;

export interface Finding {
  topic: (typeof TOPICS)[number];
  /** Orders the findings of one topic, the greatest first. */
  weight?: number;
  /** One claim, with at most one bracket. */
  text?: string;
  /** The same for a newcomer, should it lead: one short sentence with no bracket, p-value or name of a statistic. */
  headline?: string;
  /** The words that open the headline to name its criteria. A second sentence need not repeat them. */
  opening?: string;
}

/** A table as the reader sees it. Without `rows`, it shows the result's table of that name. */
export interface View {
  name: string;
  title: string;
  caption?: string;
  /** Those that are empty in every row are left out. */
  columns: readonly string[];
  rows?: readonly Row[];
  /** The declarations of columns that the table of that name does not have. */
  declared?: Declarations;
  /** Whether this is the one table that stands open. */
  main?: boolean;
}

/** The figure that sums a condition up, for setting criteria side by side. */
export interface Overview {
  table: string;
  column: string;
}

/** A number for each answer, whose mean is what a study compares: a score, or 1 for a right vote. */
export interface Quantity {
  /** Such as "the mean score". */
  name: string;
  unit: "figure" | "share";
  /** The most that two figures can differ by, where there is a scale. */
  range?: number;
  cells: readonly Cell[];
  numbersOf(place: number): Answers<number>;
}

export interface Analysis {
  findings: Finding[];
  warnings: Warning[];
  /** Next steps for the author. They stay off the page. */
  advice: string[];
  /** Expectations and pins that did not hold. */
  failures: string[];
  /** The first four are shown. */
  keyFigures: KeyFigure[];
  tables: Record<string, Row[]>;
  views: View[];
  /** The main one first. They are made only when something is shown. */
  charts: (() => Chart | undefined)[];
  /** What stands open under the main table. */
  excerpts: Excerpt[];
  /** Prompts beyond the conditions' own, and other text to fold away. */
  prompts: Excerpt[];
  methods: string[];
  contrasts: Contrast[];
  /** What `planStudy` plans for. */
  quantities: Quantity[];
  overview?: Overview;
  /** Further fields of the result and its JSON. */
  details: Record<string, unknown>;
}

/** What one step adds to an analysis. */
export type Contribution = Partial<Omit<Analysis, "findings" | "keyFigures">> & {
  findings?: (Finding | undefined)[];
  keyFigures?: (KeyFigure | undefined)[];
};

/** The contributions as one analysis. Lists keep their order, and of two tables or details of one name the later stays. */
export function joined(...all: (Contribution | undefined)[]): Analysis {
  const parts = all.filter(isPresent);
  const listed = <Key extends Exclude<keyof Analysis, "tables" | "details" | "overview">>(key: Key) =>
    parts.flatMap((part): unknown[] => part[key] ?? []).filter(isPresent) as Analysis[Key];
  return {
    findings: listed("findings"),
    warnings: listed("warnings"),
    advice: listed("advice"),
    failures: listed("failures"),
    keyFigures: listed("keyFigures"),
    views: listed("views"),
    charts: listed("charts"),
    excerpts: listed("excerpts"),
    prompts: listed("prompts"),
    methods: listed("methods"),
    contrasts: listed("contrasts"),
    quantities: listed("quantities"),
    overview: parts.findLast(({ overview }) => overview)?.overview,
    tables: Object.assign({}, ...parts.map(({ tables }) => tables)),
    details: Object.assign({}, ...parts.map(({ details }) => details)),
  };
}

/** How the answers of a kind that repeats a question are compared with each other. */
export interface Repeating<Settings = unknown> {
  /** Whether answers are numbers, which lie near or far, or labels, which are equal or not. */
  level: "numbers" | "labels";
  /** What must be equal for two answers to be the same; null if there is none. */
  answerOf(sample: Sample, settings: Settings): Value;
  /** What ranks versions, from a row of the `conditions` table: higher is steadier, and null is out of the running. */
  steadiness(condition: Row): number | null;
  /** The settings for a comparison; by default the last part's. `places` maps a part's samples to the comparison's. */
  combine?(
    parts: { evidence: Evidence<Settings>; places: Map<number, number> }[],
    items: readonly ItemFacts[],
  ): Settings;
}

/** The pure half of a kind: from evidence to figures. */
export interface Analyser<Settings = unknown> {
  tables: Tables;
  /** With criteria, it is called once for each, and sees evidence of that one alone. */
  analyse(evidence: Evidence<Settings>, cells: Cell[], pairing: Pairing): Analysis;
  /** Absent where calls are no repeats, and their failures are what is measured. */
  repeating?: Repeating<Settings>;
}
