import { sum } from "d3-array";
import { byCondition } from "../../analysis/cells.js";
import { under } from "../../analysis/sentences.js";
import type { Finding } from "../../analysis/types.js";
import { countIf, distinct, groupBy } from "../../base/collections.js";
import { count, list } from "../../base/text.js";
import type { ConditionFacts, Evidence } from "../../evidence/types.js";
import { varies } from "../../evidence/types.js";
import type { CellRow } from "./columns.js";
import type { RepeatSettings, Sameness } from "./levels.js";
import { LEVELS } from "./levels.js";
import type { Probe } from "./tables.js";

// Outputs differ. Does that matter, and why do they?

/** The levels at which a change matters, with what changes there. */
const CONSEQUENCES = { value: "decision", behaviour: "behaviour", meaning: "meaning" };

export const changedAt = (rows: readonly CellRow[], suffix: Sameness["suffix"]) =>
  rows.filter((row) => (row[`distinct${suffix}`] ?? 0) > 1);

export function consequence(
  { levels }: RepeatSettings,
  cells: Probe[],
  rows: CellRow[],
): { sentence: string; unknown?: boolean } {
  const deeper = LEVELS.flatMap(({ column, suffix }) => {
    if (
      !(column in CONSEQUENCES) ||
      !levels.includes(column) ||
      rows.every((row) => row[`modal_share${suffix}`] === null)
    )
      return [];
    const what = CONSEQUENCES[column as keyof typeof CONSEQUENCES];
    const items = distinct(changedAt(rows, suffix).map(({ item }) => item)).length;
    const where = rows.some(({ item }) => item !== rows[0]!.item) ? ` on ${count(items, "item")}` : "";
    if (items > 0) return { matters: true, text: `the ${what} changed${where}` };
    const lacking = sum(cells, ({ variants }) => countIf(variants.flat(), (sample) => sample[column] === null));
    return {
      matters: lacking > 0,
      text: lacking > 0 ? `${count(lacking, "output")} had no ${what}` : `the ${what} never changed`,
    };
  });
  const mattering = list(deeper.filter(({ matters }) => matters).map(({ text }) => text));
  if (changedAt(rows, "_normalized").length === 0)
    return {
      sentence: mattering
        ? `Only the formatting differs, but that matters: ${mattering}.`
        : "The differences are formatting only.",
    };
  if (deeper.length === 0) return { sentence: "The wording differs, and not just the formatting.", unknown: true };
  return {
    sentence: mattering
      ? `That matters: ${mattering}.`
      : `The wording differs, but ${list(deeper.map(({ text }) => text))}.`,
  };
}

export function causes(evidence: Evidence, cells: Probe[]): Finding[] {
  const varied = byCondition(
    evidence,
    cells.filter(({ variants }) => variants.length > 1),
  );
  const said = evidence.conditions.flatMap((condition) => {
    const cause = causeUnder(condition, varied.get(condition.name)!);
    return cause ? { condition: condition.name, cause } : [];
  });
  return [...groupBy(said, ({ cause }) => cause)].map(([cause, alike]) => ({
    topic: "steadiness",
    text: under(evidence, alike, cause),
  }));
}

function causeUnder({ params, seedPerRep, ignores }: ConditionFacts, varied: Probe[]): string | undefined {
  const withinOne = varied.some(({ samples }) =>
    [...groupBy(samples, ({ fingerprint }) => fingerprint)].some(
      ([print, alike]) => print !== null && varies(alike, "exact"),
    ),
  );
  const backEnd = varied.some(({ samples }) => varies(samples, "fingerprint"));
  const thinks = varied.some(({ samples }) => samples.some(({ reasoning_tokens }) => reasoning_tokens));
  if (params?.temperature === 0 && varied.length > 0) {
    if (ignores?.includes("temperature")) return "this server ignores the temperature, so this is plain sampling.";
    if (thinks)
      return "the model thinks before it answers, and such models often ignore a temperature of 0, so this may be plain sampling.";
  }
  if (!withinOne)
    return backEnd ? "the server's fingerprint changed during the run, so the back end changed." : undefined;
  const sampled =
    params !== undefined && params.temperature !== 0 && (params.seed === undefined || seedPerRep !== undefined);
  return `one fingerprint gave several outputs, so inference itself varies${sampled ? ", as it should when the temperature is not 0" : ""}.`;
}
