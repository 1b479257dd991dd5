import { InputError } from "../../base/errors.js";
import { fold, quote, quoteId } from "../../base/text.js";
import { isMissing } from "../../plan/missing.js";
import { goldIn, type InputRow, textOf } from "../../plan/rows.js";
import type { Item } from "../../plan/types.js";

/** `8`, `8.0` and `8,0` are one gold, and so are `Yes` and `yes`. */
function spelling(gold: unknown): string {
  const text = textOf(gold).toLowerCase().normalize();
  return /^-?\d+[.,]\d+$/.test(text) ? text.replace(",", ".").replace(/\.?0*$/, "") : text;
}

/** Gives the item the row's gold, if it has one, and says whether it did. A criterion's is the field `<criterion>_gold`. */
export function keepGold(
  item: Item,
  row: InputRow,
  column: string | undefined,
  criterion: string | undefined,
  labels?: readonly string[],
): boolean {
  const gold = column ? goldIn(row, column) : null;
  if (gold === null) return false;
  const field = criterion && `${fold(criterion)}_gold`;
  const known = field ? item.fields.get(field) : item.gold;
  if (known === gold) return true;
  if (known === null || known === undefined || (isMissing(known, labels) && !isMissing(gold, labels))) {
    if (field) item.fields.set(field, gold);
    else item.gold = gold;
  } else if (!isMissing(gold, labels) && spelling(gold) !== spelling(known)) {
    throw new InputError(
      `gives item ${quoteId(item.id)} the gold ${quote(textOf(gold))}, after ${quote(textOf(known))}. ` +
        "Correct one, or give each item an id of its own.",
    );
  }
  return true;
}
