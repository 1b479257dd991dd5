import type * as z from "zod";
import type { discoverOptions } from "../kinds/coverage/discover.js";
import type { decideOptions } from "../kinds/votes/decide.js";
import type { KINDS } from "./kinds.js";
import type { suggestOptions } from "./suggest-rubric.js";

// tslab's TypeScript cannot read zod's types, so the build writes this file's declarations out from the same schemas.

export type ScoreOptions = z.input<typeof KINDS.score.options>;
export type VotesOptions = z.input<typeof KINDS.votes.options>;
export type PairwiseOptions = z.input<typeof KINDS.pairwise.options>;
export type CoverageOptions = z.input<typeof KINDS.coverage.options>;
export type RepeatOptions = z.input<typeof KINDS.repeat.options>;
export type LoadOptions = z.input<typeof KINDS.load.options>;
export type DecideOptions = z.input<typeof decideOptions>;
export type DiscoverOptions = z.input<typeof discoverOptions>;
export type SuggestOptions = z.input<typeof suggestOptions>;
