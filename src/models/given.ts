import { hash } from "../base/hash.js";
import { type Item, itemRecord, type PlannedCell } from "../plan/types.js";
import type { Reply } from "./reply.js";

export const fieldsHash = (item: Item): string => hash(itemRecord(item));

/** Whether a reply may speak for a cell with its request: a function's answer can rest on more than the request. */
export function fitsCell({ given }: Pick<Reply, "given">, { item, condition, model }: PlannedCell): boolean {
  if (!given) return true;
  if (given.condition !== undefined && given.condition !== condition.name) return false;
  // A run that is known only from the log has just those columns that its prompts use.
  return (
    given.item === undefined || (given.item === item.id && (!model.connection || given.fields === fieldsHash(item)))
  );
}
