import { appendFileSync } from "node:fs";

/**
 * `export` learns what a study or notebook depends on by replaying it with this variable set to a file, where each
 * dependency is noted. A variable, because a notebook runs in a process of its own.
 */
export const TRACE_VARIABLE = "LLM_RETEST_TRACE";

export type Dependency =
  | { file: string }
  /** Lines of a log, by id, and lines that it must hold as they are given. */
  | { log: string; ids?: string[]; lines?: string[] };

export const isTracing = (): boolean => Boolean(process.env[TRACE_VARIABLE]);

export function trace(dependency: Dependency): void {
  if (isTracing()) appendFileSync(process.env[TRACE_VARIABLE]!, `${JSON.stringify(dependency)}\n`);
}
