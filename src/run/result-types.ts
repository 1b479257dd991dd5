import type { Calls, Preview } from "../collect/calls.js";
import type { Sample } from "../evidence/types.js";
import type { Row } from "../report/types.js";
import type { DataFrame } from "./frames.js";

export interface Summary<Table extends string = never> {
  name: string;
  kind: string;
  findings: string[];
  warnings: string[];
  /** Expectations and pins that did not hold. */
  failures: string[];
  /** Whether every planned sample was drawn. */
  complete: boolean;
  calls: Calls;
  tables: Record<Table, Row[]> & { samples: Sample[] };
  /** Present on a dry run. */
  preview?: Preview;
}

/** An experiment's outcome. Each table is there as plain rows in `tables`, and as a DataFrame under its own name. */
export type Result<Table extends string = never> = Summary<Table> & { readonly [name in Table | "samples"]: DataFrame };

type Shared = "cells" | "conditions" | "comparisons" | "movement" | "expectations";

export type ScoreResult = Result<Shared>;
export type VotesResult = Result<Shared | "shares" | "groups" | "convergence" | "accuracy">;
export type CoverageResult = Result<Shared | "issues" | "matches" | "unmatched" | "discovery">;
export type RepeatResult = Result<Shared | "variants">;
export type LoadResult = Result<"levels">;
