import { createRequire } from "node:module";
import { dirname } from "node:path";

/** `require`, resolving from this package. */
export const load = createRequire(import.meta.url);

export const VERSION: string = load("llm-retest/package.json").version;
export const PACKAGE_ROOT: string = dirname(load.resolve("llm-retest/package.json"));
