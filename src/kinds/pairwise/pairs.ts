import { sum } from "d3-array";
import { firstDuplicate, groupBy } from "../../base/collections.js";
import { InputError } from "../../base/errors.js";
import { LIMITS } from "../../base/limits.js";
import { list, numberIfPlain, whole } from "../../base/text.js";
import { itemFields } from "../../plan/prompt.js";
import type { RowSource } from "../../plan/row-source.js";
import type { InputRow } from "../../plan/rows.js";
import { nameIn, readRecords, textOf, toRows } from "../../plan/rows.js";
import type { Condition, Item, Way } from "../../plan/types.js";
import { connectedGroups, MOST_SYSTEMS } from "../../stats/index.js";

// The items of a pairwise experiment: pairs as they are given, or made from one row for each output.

export const SYSTEMS = ["system_a", "system_b"];
/** The column that ties together the pairs that were made from one prompt's outputs. */
export const PROMPT_ID = "prompt_id";

export const ORDERS: Way[] = [
  { place: { order: "ab" }, fills: { first: { column: "a" }, second: { column: "b" } } },
  { place: { order: "ba" }, fills: { first: { column: "b" }, second: { column: "a" } } },
];

type Pair = { id: string; [PROMPT_ID]: string };

const isBlank = (row: InputRow, column: string) => textOf(row.get(column)).trim() === "";

/** All the pairs of each prompt's outputs, if the items are outputs. Otherwise undefined. */
export function pairsFromOutputs(source: RowSource, dir: string, toAsk: boolean): Pair[] | undefined {
  const wanted = ["a", "b", "id", "system", "output"];
  const rows = [...toRows(readRecords(source, dir, { wanted }), wanted)];
  const has = (column: string) => rows.some((row) => row.has(column));
  const lacking = ["a", "b"].find((column) => !has(column));
  if (toAsk && lacking && !has("output"))
    throw new InputError(`have no column "${lacking}". Give pairs in a and b, or outputs in id, system and output.`);
  if (has("a") || !has("output")) return undefined;

  rows.forEach((row, i) => {
    const blank = ["id", "system", "output"].find((column) => isBlank(row, column));
    if (blank) throw new InputError(`row ${i + 1} has no ${blank}. Each output needs an id, a system and its text.`);
  });
  const prompts = [...groupBy(rows, (row) => nameIn(row, "id")!)];
  const size = sum(prompts, ([, { length }]) => (length * (length - 1)) / 2);
  if (size * ORDERS.length > LIMITS.samples)
    throw new InputError(
      `these outputs make ${whole(size)} pairs, which is too many. Give the pairs to judge, in columns a and b.`,
    );

  return prompts.flatMap(([id, outputs]) => {
    const systemOf = (row: InputRow) => nameIn(row, "system")!;
    const twice = firstDuplicate(outputs.map(systemOf));
    if (twice) throw new InputError(`"${twice}" has two outputs for "${id}". Keep one.`);
    if (outputs.length < 2)
      throw new InputError(`"${id}" has one output, so it makes no pair. Add another, or remove it.`);
    return outputs.flatMap((a, i) =>
      outputs.slice(i + 1).map((b) => {
        const { system: _, output: __, ...shared } = Object.fromEntries([...b, ...a]);
        const [system_a, system_b] = [systemOf(a), systemOf(b)];
        return {
          ...shared,
          id: `${id}/${system_a}/${system_b}`,
          [PROMPT_ID]: id,
          system_a,
          system_b,
          gold: betterOf(a, b),
          a: a.get("output"),
          b: b.get("output"),
        };
      }),
    );
  });
}

/** A pair's gold from its outputs': the one with the higher number, or else the system or side that they name. */
function betterOf(a: InputRow, b: InputRow): unknown {
  const [first, second] = [a, b].map((row) => numberIfPlain(nameIn(row, "gold") ?? ""));
  if (typeof first !== "number" || typeof second !== "number") return first === second ? first : undefined;
  return first === second ? "tie" : first > second ? "a" : "b";
}

/** The ids of the pairs that `only` names, by their own id or their prompt's. */
export const pairsNamed = (pairs: readonly Pair[], only: readonly string[]): string[] =>
  only.flatMap((name) => {
    const ids = pairs.flatMap((pair) => (pair[PROMPT_ID] === name ? pair.id : []));
    return ids.length > 0 ? ids : name;
  });

export function checkSlots(conditions: readonly Condition[]): void {
  for (const condition of conditions) {
    const lacking = ["first", "second"].filter((slot) => !itemFields([condition]).includes(slot));
    if (lacking.length === 0) continue;
    const whose = conditions.length > 1 ? `of "${condition.name}" ` : "";
    const slots = list(lacking.map((slot) => `{{${slot}}}`));
    throw new InputError(
      `${whose}has no ${slots}. Each pair is asked in both orders, through {{first}} and {{second}}.`,
      ["prompt"],
    );
  }
}

/** Refuses a pair that lacks a side, if it is `toAsk`, and systems that could not be ranked. */
export function checkPairs(items: readonly Item[], toAsk: boolean): void {
  const named = items.some(({ fields }) => SYSTEMS.some((column) => !isBlank(fields, column)));
  for (const { id, fields } of items) {
    const blank = [...(toAsk ? ["a", "b"] : []), ...(named ? SYSTEMS : [])].find((column) => isBlank(fields, column));
    if (blank) throw new InputError(`the pair "${id}" has no ${blank}. Fill it in.`);
  }
  if (!named) return;
  const groups = connectedGroups(items.map(({ fields }) => [nameIn(fields, "system_a")!, nameIn(fields, "system_b")!]));
  if (groups.flat().length > MOST_SYSTEMS)
    throw new InputError(`name more than ${MOST_SYSTEMS} systems, which is the most that can be ranked.`);
  if (groups.length > 1) {
    const [one, other] = groups.map((systems) =>
      list(
        systems.map((system) => `"${system}"`),
        3,
      ),
    );
    throw new InputError(
      `no pair connects ${one} with ${other}, so they cannot be ranked together. Add a pair that does.`,
    );
  }
}
