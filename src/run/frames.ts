import { join } from "node:path";
import type * as Danfo from "danfojs-node";
import { PACKAGE_ROOT, requireModule } from "../base/package.js";
import type { Row } from "../report/types.js";

export type DataFrame = Danfo.DataFrame;

const bundle = (): typeof Danfo => requireModule(join(PACKAGE_ROOT, "dist", "danfo.cjs"));

/** danfo.js, for `concat`, `merge` and the rest. It takes a while to load, so it does on first use. */
export const danfo: typeof Danfo = new Proxy({} as typeof Danfo, { get: (_, name) => Reflect.get(bundle(), name) });

/** Columns and types are given outright: danfo's own guesses swap values and read the id `007` as a number. */
export function toFrame(rows: readonly Row[]): DataFrame {
  const columns = Object.keys(rows[0] ?? {});
  if (columns.length === 0) return new danfo.DataFrame();
  const dtypes = columns.map((column) => {
    const type = typeof (rows.find((row) => row[column] !== null)?.[column] ?? 0);
    if (type !== "number") return type;
    return rows.every((row) => Number.isInteger(row[column])) ? "int32" : "float32";
  });
  const missing = dtypes.map((type) => (type === "float32" ? Number.NaN : null));
  const values = rows.map((row) => columns.map((column, i) => row[column] ?? missing[i]));
  return new danfo.DataFrame(values, { columns, dtypes });
}
