import { groupBy, isPresent } from "../base/collections.js";
import { count, whole } from "../base/text.js";
import type { Columns } from "./columns.js";
import type { Row, Value, WriteUp } from "./types.js";

// An item's raw answers, as a page's dialog and a notebook's output both list them.

/** What the renderers know of an experiment's `source`. */
export interface Recording {
  samples: Columns;
  criteria?: { each: { name: string }[] };
  items: (Truth & { id: string; fields?: Record<string, string>; columns?: Row; criteria?: Truth[] })[];
}

interface Truth {
  gold?: unknown;
  ratings?: Value[];
}

export interface ShownPassage {
  label: string;
  text: string;
}

/** What the item gave the model, and what was expected back. */
export function itemPassages(
  item: Recording["items"][number],
  criteria: Recording["criteria"],
  only?: string,
): ShownPassage[] {
  const written = (value: unknown) => (typeof value === "string" ? value : JSON.stringify(value));
  const truth = ({ gold, ratings }: Truth, of = "") => [
    [`Expected${of}`, gold],
    [`Raters${of}`, ratings?.map((rating) => rating ?? "–").join(", ")],
  ];
  const byCriterion = (criteria?.each ?? []).flatMap(({ name }, i) =>
    !only || only === name ? truth(item.criteria?.[i] ?? {}, `: ${name}`) : [],
  );
  return [...Object.entries({ ...item.fields, ...item.columns }), ...truth(item), ...byCriterion]
    .filter(([, value]) => isPresent(value))
    .map(([label, value]) => ({ label: String(label), text: written(value) }));
}

const RUNS_NAMED = 8;

/** A passage for each answer. Runs that were asked and answered alike share one. */
export function answerPassages(samples: readonly Row[], conditions: WriteUp["conditions"]): ShownPassage[] {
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
    [...groupBy(some, (sample) => `${sample.input}\n${reading(sample)}\n${said(sample)}`).values()].flatMap((alike) => {
      const reps = alike.slice(0, RUNS_NAMED).map(({ rep }) => whole(rep as number));
      const runs =
        alike.length > RUNS_NAMED
          ? count(alike.length, "rep")
          : `${alike.length > 1 ? "reps" : "rep"} ${reps.join(", ")}`;
      const first = alike[0]!;
      const passage = (what: string, text: string) => ({ label: [how, runs, what].filter(Boolean).join(" · "), text });
      return [...(first.input ? [passage("sent", String(first.input))] : []), passage(reading(first), said(first))];
    }),
  );
}
