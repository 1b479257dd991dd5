import { groupBy } from "../base/collections.js";
import { count, whole } from "../base/text.js";
import type { Columns } from "./columns.js";
import type { Row, WriteUp } from "./types.js";

// An item's raw answers, as a page's dialog and a notebook's output both list them.

/** What the renderers know of an experiment's `source`. */
export interface Recording {
  samples: Columns;
  items: { id: string; fields?: Record<string, string>; gold?: unknown }[];
}

export interface Passage {
  label: string;
  text: string;
}

/** What the item gave the model, and what was expected back. */
export function itemPassages({ fields = {}, gold }: Partial<Recording["items"][number]> = {}): Passage[] {
  const given = Object.entries(fields).map(([label, text]) => ({ label, text }));
  if (gold === undefined || gold === null) return given;
  return [...given, { label: "Expected", text: typeof gold === "string" ? gold : JSON.stringify(gold) }];
}

const RUNS_NAMED = 8;

/** A passage for each answer. Runs that were asked and answered alike share one. */
export function answerPassages(samples: readonly Row[], conditions: WriteUp["conditions"]): Passage[] {
  const labels = new Map<unknown, string>(
    conditions.length > 1 ? conditions.map(({ name, label }) => [name, label]) : [],
  );
  const asked = ({ condition, criterion, order }: Row) =>
    [labels.get(condition), criterion, order && `order ${order}`].filter(Boolean).join(" · ");
  const reading = ({ status, value }: Row) =>
    [status !== "ok" && status, value !== null && `read as ${value}`].filter(Boolean).join(", ");
  const said = ({ text, tool_calls, error }: Row) =>
    text === null && !error ? "(text left out)" : [text, tool_calls, error].filter(Boolean).join("\n");

  return [...groupBy(samples, asked)].flatMap(([how, some]) =>
    [...groupBy(some, (sample) => `${reading(sample)}\n${said(sample)}`).values()].map((alike) => {
      const reps = alike.slice(0, RUNS_NAMED).map(({ rep }) => whole(rep as number));
      const runs =
        alike.length > RUNS_NAMED
          ? count(alike.length, "rep")
          : `${alike.length > 1 ? "reps" : "rep"} ${reps.join(", ")}`;
      return { label: [how, runs, reading(alike[0]!)].filter(Boolean).join(" · "), text: said(alike[0]!) };
    }),
  );
}
