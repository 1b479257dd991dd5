import { createRequire } from "node:module";
import { dirname } from "node:path";

/** `require`, resolving from this package. */
export const requireModule = createRequire(import.meta.url);

export const VERSION: string = requireModule("llm-retest/package.json").version;
export const PACKAGE_ROOT: string = dirname(requireModule.resolve("llm-retest/package.json"));
