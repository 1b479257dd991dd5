import type { Cell, Evidence, ItemFacts, Sample } from "../evidence/types.js";
import type { Chart, Excerpt, Row, Table, Value } from "../report/types.js";
import type { Contrast, Pairing } from "./contrasts.js";

/** A table as the reader sees it. Without `rows`, it shows the result's table of that name. */
export type View = Omit<Table, "rows" | "columns"> & {
  rows?: readonly Row[];
  columns: readonly string[];
  main?: boolean;
};

export interface Analysis {
  findings: string[];
  warnings: string[];
  tables: Record<string, Row[]>;
  views: View[];
  /** Each condition against the baseline. */
  contrasts?: Contrast[];
  /** Made only when something is shown. */
  charts(): Chart[];
  excerpts?: Excerpt[];
  methods: string[];
  /** Further fields of the result and its JSON. */
  details?: Record<string, unknown>;
}

/** The pure half of a kind: from evidence to figures. */
export interface Analyser<Settings = unknown> {
  analyse(evidence: Evidence<Settings>, cells: Cell[], pairing?: Pairing): Analysis;
  /** What must be equal for two answers to be the same; null if there is none. Enables "what moved it?". */
  answerOf?(sample: Sample, settings: Settings): Value;
  /** What ranks versions, from a row of the `conditions` table: higher is steadier, and null is out of the running. */
  steadiness?(condition: Row): number | null;
  /** Whether failed calls are what it measures, so that none is drawn again. */
  measuresFailures?: boolean;
  /** Whether `gold` may be the user's own text, and no mere label or score. */
  hasPrivateGold?: boolean;
  /** The columns that follow from each sample's text alone, worked out again for `verify`. */
  reread?(evidence: Evidence<Settings>): ((sample: Sample) => Partial<Sample>) | undefined;
  /** The settings for a comparison; by default the last part's. `places` maps a part's samples to the comparison's. */
  combine?(
    parts: { evidence: Evidence<Settings>; places: Map<number, number> }[],
    items: readonly ItemFacts[],
  ): Settings;
  /** The evidence without any text of the user's or the model's that is particular to this kind. */
  withoutText?(evidence: Evidence<Settings>): Evidence<Settings>;
}
