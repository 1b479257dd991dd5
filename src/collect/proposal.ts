import * as z from "zod";
import { findJsonObjects } from "../answers/json.js";
import { stripThinking } from "../answers/thinking.js";
import { isRecord } from "../base/collections.js";
import type { Evidence, Sample } from "../evidence/types.js";
import { asking, calling } from "../plan/options.js";
import { prepareExperiment } from "./prepare.js";
import { freeText } from "./reading.js";
import type { Context, Prepared } from "./types.js";

// A model reads a result, and proposes a file for its author to edit: a catalogue, or a rubric.

export const proposalOptions = z.strictObject({
  ...asking.pick({ model: true, params: true, take: true, concurrency: true, structured: true }).shape,
  ...calling.omit({ notes: true, dryRun: true }).shape,
});

export interface Proposal {
  collect: Prepared<null>["collect"];
  toYaml(replies: Sample[]): string;
}

interface ProposalTask {
  /** What the log calls it. */
  role: string;
  prompt: string;
  /** What `structured` enforces. */
  schema: Record<string, unknown>;
  /** One call is made for each. */
  items: Record<string, string | number>[];
}

/** The calls are an experiment of their own, and so are logged, reused and budgeted like any other. */
export function prepareProposal(
  about: Evidence,
  { role, prompt, schema, items }: ProposalTask,
  options: z.output<typeof proposalOptions>,
  context: Context,
): Proposal["collect"] {
  const name = options.name ?? `${about.name}/${role}`;
  return prepareExperiment({ ...options, name, items, prompt }, context, {
    kind: role,
    runs: 1,
    format: "json",
    schemaFor: () => schema,
    reader: () => freeText,
    settings: null,
  }).collect;
}

/** The objects that a reply lists under `key`, or gives one after another. */
export function entriesIn(reply: string | null, key: string): Record<string, unknown>[] {
  return findJsonObjects(stripThinking(reply ?? ""))
    .flatMap((found): unknown => (isRecord(found) && Array.isArray(found[key]) ? found[key] : found))
    .filter(isRecord);
}
