import * as z from "zod";
import { calling } from "../plan/options.js";
import { KINDS, type KindName } from "../run/kinds.js";

/** What belongs to one experiment alone, and so is never a default. */
const OWN_KEYS = ["name", "notes"];

/** Every option that some kind takes. Each is checked by the kind that inherits it. */
const defaults = Object.values(KINDS)
  .flatMap(({ options }) => Object.keys(options.shape))
  .filter((key) => !OWN_KEYS.includes(key));

export const studySchema = z.strictObject({
  ...Object.fromEntries(defaults.map((key) => [key, z.unknown().optional()])),
  $schema: z.string().optional(),
  title: z.string().optional(),
  notes: z.string().optional().describe("Markdown that opens the report."),
  budget: calling.shape.budget.describe("What all the experiments together may spend in one run."),
  experiments: z.array(z.looseObject({ kind: z.enum(Object.keys(KINDS) as KindName[]) })).min(1),
});
