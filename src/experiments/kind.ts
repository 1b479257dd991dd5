import type * as z from "zod";
import type { Row, Value } from "../report/types.js";
import type { Stop } from "../sampling/session.js";
import type { Run } from "../sampling/takes.js";
import type { Analysis, Evidence, ItemFacts, Sample } from "./evidence.js";
import type { ProgressDisplay } from "./progress.js";
import type { Calls, Preview } from "./result-types.js";
import type { Cell } from "./shared/cells.js";
import type { Pairing } from "./shared/contrasts.js";

/** What an experiment needs from whoever runs it. */
export interface Context {
  /** Relative paths start here. */
  dir: string;
  /** For an experiment with no `name`: what its study calls it, and what it is known by in the log. */
  unnamed?: { name: string; key: string };
  /** The conditions as they were written, since an object puts names that are whole numbers first. */
  conditionOrder?: readonly string[];
  progress?: () => ProgressDisplay;
  /** Whether this is a question about now, which may not rest on earlier answers. */
  now?: boolean;
  /** Whether it reaches its answer even where calls failed, so that those leave no take unfinished. */
  answersAnyway?: boolean;
  /** An earlier run whose conditions stand in for those of the options. */
  replay?: Run;
}

export interface Collected<Settings> {
  evidence: Evidence<Settings>;
  calls: Calls;
  /** When the reused samples were recorded. */
  reusedFrom?: [first: string, last: string];
  /** Warnings about this run rather than its evidence. They stay out of reports. */
  notices: string[];
  stop?: Stop;
  /** Whether a call to a judge failed in a way that the next run tries again. */
  helperFailed?: boolean;
  /** Where the experiment's versions are. */
  logged?: { log: string | false; experiment: string };
}

/** An experiment whose options have been checked and whose calls are planned. None has been made. */
export interface Prepared<Settings> {
  /** The evidence, but for its samples. */
  outline: Evidence<Settings>;
  /** Warnings that need no call. */
  notices?: string[];
  preview(): Preview;
  collect(): Promise<Collected<Settings>>;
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
  reread?(evidence: Evidence<Settings>): (sample: Sample) => Partial<Sample>;
  /** The settings for a comparison; by default the last part's. `places` maps a part's samples to the comparison's. */
  combine?(
    parts: { evidence: Evidence<Settings>; places: Map<number, number> }[],
    items: readonly ItemFacts[],
  ): Settings;
  /** The evidence without any text of the user's or the model's that is particular to this kind. */
  withoutText?(evidence: Evidence<Settings>): Evidence<Settings>;
}

export interface Kind<Schema extends z.ZodObject = z.ZodObject, Settings = unknown> extends Analyser<Settings> {
  options: Schema;
  /** Throws an InputError for anything that is wrong, before any call. */
  prepare(options: z.output<Schema>, context: Context): Prepared<Settings>;
}
