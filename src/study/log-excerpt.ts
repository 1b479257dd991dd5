import { closeSync, existsSync, openSync, writeFileSync } from "node:fs";
import { LEFT_OUT } from "../evidence/shareable.js";
import { withoutThinking } from "../sampling/contents.js";
import { formatLine, type Line, type LineTypes } from "../sampling/format.js";
import { scanFile } from "../sampling/scan.js";
import { StoredAttempt } from "../sampling/stored.js";

/** The ids of the lines that a replay looked up, and the lines that describe its runs. */
export interface LogUse {
  ids: Set<string>;
  lines: Set<string>;
}

/** What an attempt keeps besides the fields that a replay reads. None can hold a prompt or an answer. */
const BOOKKEEPING = ["request", "take", "rep", "concurrency", "ordinal", "finish_reason", "http_status"];

/** Writes the part of a log that was used, a line at a time. */
export function copyUsedLines(log: string, copy: string, { ids, lines }: LogUse): void {
  const fd = openSync(copy, "w");
  const copied = new Set<string>();
  try {
    for (const line of lines) writeFileSync(fd, line);
    if (!existsSync(log)) return;
    scanFile(log, (line) => {
      const name = `${line.type} ${line.id}`;
      const fields = ids.has(line.id) && !copied.has(name) && usedFields(line);
      if (!fields) return;
      copied.add(name);
      writeFileSync(fd, formatLine(line.type, fields));
    });
  } finally {
    closeSync(fd);
  }
}

/** A line without the text that no report shows: a model's thinking, the rest of a reply, a check's output. */
function usedFields(line: Line): object | undefined {
  if (["run", "items", "edit", "batch"].includes(line.type)) return undefined;
  if (line.type === "check") return { ...line, output: "" };
  if (line.type !== "attempt") return line;
  const attempt = withoutThinking(line as Line & LineTypes["attempt"]);
  const read = new StoredAttempt(attempt, (text) => text);
  const kept = Object.entries(attempt).filter(([key]) => key in read || BOOKKEEPING.includes(key));
  // The tokens would spell the thinking, and a replay needs to know only that there was some.
  const thought = attempt.logprobs && (read.reasoning || attempt.reasoning_tokens);
  return { ...Object.fromEntries(kept), ...(thought ? { reasoning: LEFT_OUT, logprobs: LEFT_OUT } : {}) };
}
