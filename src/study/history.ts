import { distinct, isRecord } from "../base/collections.js";
import { InputError } from "../base/errors.js";
import { hash } from "../base/hash.js";
import { logOf } from "../collect/plan.js";
import { suggest } from "../plan/suggest.js";
import type { Rubric } from "../plan/types.js";
import { kindNamed } from "../run/kinds.js";
import { hasAnswers } from "../run/result.js";
import type { AnyResult } from "../run/result-types.js";
import { prepare } from "../run/run.js";
import { loggedItems } from "../sampling/item-lines.js";
import { type Run, runsOf } from "../sampling/takes.js";

export interface HistoryOptions {
  /** Default calls.jsonl. */
  log?: string;
  /** The numbers of the versions to give, such as [1, 2]. Default: all. */
  versions?: readonly number[];
  /** Options laid over each version's own. A function, such as `read`, is not in the log and has to be given here. */
  [option: string]: unknown;
}

const numbers = new WeakMap<object, number>();

/** The number in the name of a result that `history` gave. */
export const numberInHistory = (result: object): number | undefined => numbers.get(result);

/** The rubric that a run gave each of its criteria. */
export const rubricsIn = ({ options: { criteria } }: Run): (Rubric | null)[] | undefined =>
  isRecord(criteria) ? Object.values(criteria).map((own) => (own as { rubric?: Rubric }).rubric ?? null) : undefined;

/**
 * Every version of a named experiment that has samples, the one that was run last at the end. Each keeps the number of
 * its first run. It makes no call.
 */
export async function history(
  name: string,
  { versions: wanted, ...options }: HistoryOptions = {},
): Promise<AnyResult[]> {
  const dir = process.cwd();
  const log = logOf(options, dir);
  const runs = runsOf(log, name).reverse();
  if (runs.length === 0) {
    const names = distinct(
      log.contents.all("run").map((run) => (run.name === run.experiment && kindNamed(run.kind) ? run.name : null)),
    );
    throw new InputError(
      `${log.file} has no experiment named "${name}". ${suggest(name, names) || "Give one a `name` and run it first."}`,
    );
  }

  // A version has the options of its last run.
  const versions = new Map(
    runs.map((run) => [hash([run.conditions, run.items, rubricsIn(run), run.options.only]), run]),
  );
  const results = new Map<Run, AnyResult>();
  for (const run of versions.values()) {
    const kind = kindNamed(run.kind);
    if (!kind?.repeating)
      throw new InputError(`"${name}" is no experiment that repeats a question, so it has no versions to compare.`);
    const [items, number] = [loggedItems(log, run.items), results.size + 1];
    const replay = { ...recalled(run, options), items, name: `${name} v${number}`, offline: true };
    const result = await prepare(kind, replay, { dir, replay: run })();
    if (!hasAnswers(result)) continue;
    results.set(run, result);
    numbers.set(result, number);
  }
  if (wanted && !(Array.isArray(wanted) && wanted.every((n) => Number.isInteger(n) && n >= 1 && n <= results.size)))
    throw new InputError(`must be a list of numbers from 1 to ${results.size}, such as [1, 2].`, ["versions"]);
  return runs
    .flatMap((run) => results.get(run) ?? [])
    .filter((result) => wanted?.includes(numbers.get(result)!) ?? true);
}

function recalled(
  { name, options: { now: _, variant: __, ...logged } }: Run,
  given: HistoryOptions,
): Record<string, unknown> {
  const revive = (value: unknown): unknown => {
    if (Array.isArray(value)) return value.map(revive);
    if (!isRecord(value)) return value;
    if (typeof value.$pattern === "string") return new RegExp(value.$pattern, String(value.flags));
    const set = Object.entries(value).filter(([, child]) => child !== undefined);
    return Object.fromEntries(set.map(([key, child]) => [key, revive(child)]));
  };
  const options = { ...(revive(logged) as object), ...given };
  const lost = Object.entries(options).find(([, value]) => isRecord(value) && value.$function);
  if (lost)
    throw new InputError(
      `"${name}" was run with its own \`${lost[0]}\`, which a log cannot hold. Pass it again: history("${name}", { ${lost[0]} }).`,
    );
  return options;
}
