import { inspect } from "node:util";
import { DataFrame, Series } from "danfojs-node";
import { frameRows } from "../plan/frame-rows.js";
import { OWN_TABLE, tableText } from "../report/table.js";

// The entry point of the bundled danfo. A frame left as a cell's last value prints its head, not its insides.

for (const type of [DataFrame, Series]) {
  Object.defineProperty(type.prototype, inspect.custom, {
    value(this: DataFrame) {
      return tableText({ name: OWN_TABLE, columns: this.columns, rows: frameRows(this) }, 10);
    },
  });
}

export * from "danfojs-node";
