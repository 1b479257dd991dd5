import { appendFileSync, createReadStream, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";

/** Names the file in which dependencies are noted. A variable, because a notebook runs in a process of its own. */
const VARIABLE = "LLM_RETEST_TRACE";

export type Dependency =
  /** A file that was read. If it was read as rows, `columns` are all that was looked for in them. */
  | { file: string; columns?: readonly string[]; sheet?: string }
  /** The ids of lines that were looked up in a log, and a line that a copy of it must hold as well. */
  | { log: string; ids?: string[]; line?: string };

export const isTracing = (): boolean => Boolean(process.env[VARIABLE]);

export function trace(dependency: Dependency): void {
  if (isTracing()) appendFileSync(process.env[VARIABLE]!, `${JSON.stringify(dependency)}\n`);
}

/** Runs `replay`, and yields what it depended on, in this process or in one that it started. */
export async function* dependenciesOf(replay: () => Promise<void>): AsyncGenerator<Dependency> {
  const dir = mkdtempSync(join(tmpdir(), "llm-retest-"));
  const file = join(dir, "trace.jsonl");
  writeFileSync(file, "");
  process.env[VARIABLE] = file;
  try {
    await replay();
    delete process.env[VARIABLE];
    for await (const line of createInterface({ input: createReadStream(file) })) yield JSON.parse(line);
  } finally {
    delete process.env[VARIABLE];
    rmSync(dir, { recursive: true });
  }
}
