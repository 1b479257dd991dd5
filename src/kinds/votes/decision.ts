import type { Calls } from "../../collect/calls.js";

export interface Decision {
  /** The verdict, or "undecided" on a tie or after too many malformed answers. */
  label: string;
  decided: boolean;
  tally: Record<string, number>;
  /** Each label's chance, where token probabilities decided. */
  probabilities?: Record<string, number>;
  /** Answers that were unreadable or failed. */
  malformed: number;
  calls: Calls;
}
