import { join } from "node:path";
import type * as Danfo from "danfojs-node";
import { PACKAGE_ROOT, requireModule } from "../base/package.js";
import type { Row } from "../report/types.js";

export type DataFrame = Danfo.DataFrame;
export type Series = Danfo.Series;

const bundle = (): typeof Danfo => requireModule(join(PACKAGE_ROOT, "dist", "danfo.cjs"));

/** danfo.js, for `concat`, `merge` and the rest. It takes a while to load, so it does on first use. */
export const danfo: typeof Danfo = new Proxy({} as typeof Danfo, { get: (_, name) => Reflect.get(bundle(), name) });

export const toFrame = (rows: readonly Row[]): DataFrame => new danfo.DataFrame(rows);
