import { inspect } from "node:util";
import { type DataFrame, Series } from "danfojs-node";
import { frameRows } from "../../plan/frame-rows.js";
import { OWN_TABLE, tableText } from "../../report/table.js";

// The entry point of the bundled danfo. A frame left as a cell's last value prints its head, not its insides.

// The class that all frames and series extend is not exported.
let base = Series.prototype;
while (Object.getPrototypeOf(base) !== Object.prototype) base = Object.getPrototypeOf(base);

Object.defineProperty(base, inspect.custom, {
  value(this: DataFrame) {
    return tableText({ name: OWN_TABLE, columns: this.columns, rows: frameRows(this) }, 10);
  },
});

export * from "danfojs-node";
