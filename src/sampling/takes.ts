import { InputError } from "../base/errors.js";
import { hash, randomId } from "../base/hash.js";
import { byTime } from "./contents.js";
import type { LineTypes } from "./format.js";
import type { CallLog } from "./log.js";

export type Run = LineTypes["run"];

const FIRST_TAKE = "first";

/** An experiment's runs, latest first. */
export function runsOf(log: CallLog, experiment: string): Run[] {
  const runs = log.contents.all("run").filter((run) => run.experiment === experiment);
  return runs.sort(byTime).reverse();
}

/** The take to draw on. A question about `now` may not rest on an earlier occasion, unless that was cut short. */
export function chooseTake(
  log: CallLog,
  latest: Run | undefined,
  options: { take?: string; fresh?: boolean; offline?: boolean },
  now: boolean,
): string {
  if (options.fresh && (options.take !== undefined || options.offline)) {
    throw new InputError(`starts a new take, which rules out ${options.offline ? "offline" : "take"}. Keep one.`, [
      "fresh",
    ]);
  }
  if (options.take !== undefined) return options.take;
  const unfinished =
    latest?.options.now === true && !log.contents.find("end", latest.id) && !log.underWay.has(latest.id);
  const startNew = options.fresh || (now && !options.offline && !unfinished);
  // Samples are shared by request and take, so a new take must be new to every experiment, in every copy of the log.
  return startNew
    ? `${new Date().toISOString().slice(0, 16)}Z-${randomId().slice(0, 6)}`
    : (latest?.take ?? FIRST_TAKE);
}

/** Logs the run, unless it is the same as the latest. Returns its id. */
export function recordRun(log: CallLog, run: Omit<Run, "id" | "at">): string {
  const [latest] = runsOf(log, run.experiment);
  const fingerprint = ({ name, kind, take, conditions, items, options }: typeof run) =>
    hash([name, kind, take, conditions, items ?? null, options]);
  if (latest && fingerprint(latest) === fingerprint(run)) return latest.id;
  // Later than the latest even if the clock, or a colleague's, says otherwise.
  const at = new Date(Math.max(Date.now(), Date.parse(latest?.at ?? "") + 1 || 0)).toISOString();
  const id = randomId();
  log.append("run", { id, at, ...run });
  return id;
}
