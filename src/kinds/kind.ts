import type * as z from "zod";
import type { Analyser } from "../analysis/types.js";
import type { Context, Prepared } from "../collect/types.js";
import type { Shareable } from "../evidence/shareable.js";
import type { Evidence, Sample } from "../evidence/types.js";

/** All that a kind of experiment supplies. */
export interface Kind<Schema extends z.ZodObject = z.ZodObject, Settings = unknown> extends Analyser<Settings> {
  options: Schema;
  /** Throws an InputError for anything that is wrong, before any call. */
  prepare(options: z.output<Schema>, context: Context): Prepared<Settings>;
  /** The columns that follow from each sample's text alone, worked out again for `verify`. Undefined if none does. */
  reread?(evidence: Evidence<Settings>): ((sample: Sample) => Partial<Sample>) | undefined;
  /** Whether some of its columns come from the author's own code or from further calls, which `verify` cannot repeat. */
  takenAsRecorded?: boolean;
  /** What of its own may stay on a page whose text is left out. */
  withoutText(evidence: Evidence<Settings>): Shareable<Settings>;
}
