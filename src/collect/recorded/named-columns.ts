import { numberIfPlain } from "../../base/text.js";
import type { Sample } from "../../evidence/types.js";
import { type InputRow, nameIn } from "../../plan/rows.js";
import type { Item } from "../../plan/types.js";

/**
 * Carries the further columns that the caller asked for. One that holds one value for each item, blanks aside,
 * describes the items. Any other describes the samples.
 */
export function namedColumns(names: readonly string[]) {
  const columns = names.map((name) => ({ name, cells: [] as (string | null)[], present: false, varies: false }));
  const samples: Sample[] = [];
  return {
    add(row: InputRow, { fields }: Item, sample: Sample): void {
      if (columns.length > 0) samples.push(sample);
      for (const column of columns) {
        const { name } = column;
        const cell = nameIn(row, name) ?? null;
        column.cells.push(cell);
        if (!row.has(name)) continue;
        column.present = true;
        const known = nameIn(fields, name);
        if (known === undefined) fields.set(name, row.get(name));
        else column.varies ||= cell !== null && cell !== known;
      }
    },
    settle(items: readonly Item[]): void {
      for (const { name, cells, present, varies } of columns) {
        if (varies) {
          for (const { fields } of items) fields.delete(name);
          samples.forEach((sample, i) => {
            sample[name] ??= cells[i] === null ? null : numberIfPlain(cells[i]!);
          });
        } else if (present) for (const { fields } of items) if (!fields.has(name)) fields.set(name, null);
      }
    },
  };
}
