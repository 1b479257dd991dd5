import type { Evidence } from "../evidence/types.js";
import type { Account } from "../sampling/budget.js";
import type { Stop } from "../sampling/session.js";
import type { Run } from "../sampling/takes.js";
import type { Calls, Preview } from "./calls.js";
import type { ProgressDisplay } from "./progress.js";

/** What an experiment needs from whoever runs it. */
export interface Context {
  /** Relative paths start here. */
  dir: string;
  /** For an experiment with no `name`: what its study calls it, and what it is known by in the log. */
  unnamed?: { name: string; key: string };
  /** The conditions as they were written, since an object puts names that are whole numbers first. */
  conditionOrder?: readonly string[];
  progress?: () => ProgressDisplay;
  /** Whether the prompt is whatever text a pipeline passed, and so never the name of a file. */
  promptIsText?: boolean;
  /** Whether this is a question about now, which may not rest on earlier answers. */
  now?: boolean;
  /** Whether it reaches its answer even where calls failed, so that those leave no take unfinished. */
  answersAnyway?: boolean;
  /** The budget of the study, which all its experiments draw on. */
  account?: Account;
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
