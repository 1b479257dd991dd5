import type * as z from "zod";
import type { Analyser } from "../analysis/types.js";
import type { Context, Prepared } from "../collect/types.js";

export interface Kind<Schema extends z.ZodObject = z.ZodObject, Settings = unknown> extends Analyser<Settings> {
  options: Schema;
  /** Throws an InputError for anything that is wrong, before any call. */
  prepare(options: z.output<Schema>, context: Context): Prepared<Settings>;
}
