import type { Message } from "../plan/types.js";
import type { Row } from "../report/types.js";
import type { Sample } from "./evidence.js";
import type { DataFrame } from "./frames.js";

/** Counted in samples. A time-out counts as failed, although it stays as data. */
export interface Calls {
  new: number;
  reused: number;
  failed: number;
}

/** What a run would do. Tokens and cost are estimates for the new calls, and null where they are unknown. */
export interface Preview {
  calls: { new: number; reused: number };
  /** Those of the new calls that go to a judge or for embeddings. Their tokens are not counted, so `usd` is then null. */
  helperCalls: number;
  inputTokens: number;
  outputTokens: number | null;
  usd: number | null;
  /** The first item's prompt under each condition. */
  prompts: { condition: string; item: string; model: string; endpoint: string; messages: Message[] }[];
}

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

export interface Decision {
  /** The verdict, or "undecided" on a tie or after too many malformed answers. */
  label: string;
  decided: boolean;
  tally: Record<string, number>;
  /** Answers that were unreadable or failed. */
  malformed: number;
  calls: Calls;
}
