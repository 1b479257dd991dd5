import { distinct, isRecord } from "../base/collections.js";
import { InputError } from "../base/errors.js";
import { hash } from "../base/hash.js";
import { logOf } from "../collect/plan.js";
import { suggest } from "../plan/suggest.js";
import { kindNamed } from "../run/kinds.js";
import { hasAnswers } from "../run/result.js";
import type { AnyResult } from "../run/result-types.js";
import { prepare } from "../run/run.js";
import { loggedItems } from "../sampling/item-lines.js";
import { type Run, runsOf } from "../sampling/takes.js";

export interface HistoryOptions {
  /** Default calls.jsonl. */
  log?: string;
  /** Options laid over each version's own. A function, such as `read`, is not in the log and has to be given here. */
  [option: string]: unknown;
}

/** Every version of a named experiment that has samples, oldest first. It makes no call. */
export async function history(name: string, options: HistoryOptions = {}): Promise<AnyResult[]> {
  const dir = process.cwd();
  const log = logOf(options, dir);
  // A version keeps the place of its first run, and the options of its last.
  const versions = new Map(
    runsOf(log, name)
      .reverse()
      .map((run) => [hash([run.conditions, run.items]), run]),
  );
  if (versions.size === 0) {
    const names = distinct(
      log.contents.all("run").map((run) => (run.name === run.experiment && kindNamed(run.kind) ? run.name : null)),
    );
    throw new InputError(
      `${log.file} has no experiment named "${name}". ${suggest(name, names) || "Give one a `name` and run it first."}`,
    );
  }

  const results: AnyResult[] = [];
  for (const run of versions.values()) {
    const kind = kindNamed(run.kind);
    if (!kind?.repeating)
      throw new InputError(`"${name}" is no experiment that repeats a question, so it has no versions to compare.`);
    const items = loggedItems(log, run.items);
    const replay = { ...recalled(run, options), items, name: `${name} v${results.length + 1}`, offline: true };
    const result = await prepare(kind, replay, { dir, replay: run })();
    if (hasAnswers(result)) results.push(result);
  }
  return results;
}

function recalled(
  { name, options: { now: _, variant: __, ...logged } }: Run,
  given: HistoryOptions,
): Record<string, unknown> {
  const revive = (value: unknown): unknown => {
    if (Array.isArray(value)) return value.map(revive);
    if (!isRecord(value)) return value;
    if (typeof value.$pattern === "string") return new RegExp(value.$pattern, String(value.flags));
    return Object.fromEntries(Object.entries(value).map(([key, child]) => [key, revive(child)]));
  };
  const options = { ...(revive(logged) as object), ...given };
  const lost = Object.entries(options).find(([, value]) => isRecord(value) && value.$function);
  if (lost)
    throw new InputError(
      `"${name}" was run with its own \`${lost[0]}\`, which a log cannot hold. Pass it again: history("${name}", { ${lost[0]} }).`,
    );
  return options;
}
