import { range } from "d3-array";
import { parseJson } from "../../answers/json.js";
import { atOption, InputError, messageOf } from "../../base/errors.js";
import { hash } from "../../base/hash.js";
import { loadItems } from "../../plan/items.js";
import type { RowSource } from "../../plan/row-source.js";
import type { Item } from "../../plan/types.js";
import { seededRandom } from "../../stats/index.js";
import type { Generator } from "./generator.js";

/** A level's items. Level 0 is the warm-up. */
export type Inputs = (level: number, attempt: number) => Item[];

interface Source {
  generator?: Generator;
  items?: RowSource;
  seed: number;
  runs: number;
  /** Whether `gold` is JSON, which a spreadsheet holds as text. */
  json: boolean;
}

export function inputsOf({ generator, items, seed, runs, json }: Source, dir: string, fields: string[]): Inputs {
  const graded = (item: Item): Item => {
    const gold = !json
      ? item.gold !== null && String(item.gold)
      : typeof item.gold === "string"
        ? (parseJson(item.gold) ?? item.gold)
        : item.gold;
    if (item.gold === null) throw new InputError(`item "${item.id}" has no gold to be graded against.`);
    return { ...item, gold };
  };
  if (items !== undefined) {
    const own = atOption(["items"], () => loadItems(items, dir, fields).map(graded));
    return (level) => (level === 0 ? own.slice(-1) : own);
  }
  if (!generator) throw new InputError("names no generator. Give `generator`, or `items` with gold.", ["task"]);

  const truths = new Map<string, string>();
  return (level, attempt) =>
    atOption(["generator"], () => {
      const rows = (level === 0 ? [runs] : range(runs)).map((index) => {
        try {
          const made = generator({
            index,
            truth: seededRandom(`truth ${seed} ${index}`),
            wording: seededRandom(`wording ${seed} ${level} ${attempt} ${index}`),
          });
          return { ...made, id: String(index + 1) };
        } catch (error) {
          throw new InputError(`threw: ${messageOf(error)}`);
        }
      });
      return loadItems(rows, dir, fields).map((item) => {
        const truth = hash(item.gold);
        if ((truths.get(item.id) ?? truth) !== truth)
          throw new InputError(`gave item ${item.id} another gold at another level. Draw gold from \`truth\` alone.`);
        truths.set(item.id, truth);
        return graded(item);
      });
    });
}
