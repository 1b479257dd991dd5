import { InputError } from "../base/errors.js";
import { hash, randomId } from "../base/hash.js";
import { VERSION } from "../base/package.js";
import { byTime } from "./contents.js";
import type { LineTypes } from "./format.js";
import type { CallLog } from "./log.js";
import { awaitedUploads } from "./uploads.js";

export type Run = LineTypes["run"];

const FIRST_TAKE = "first";
const MADE_TAKE = /Z-[\da-f]{6}$/;
/** How long a take that was cut short may be continued. A nightly gate must not pass on last night's answers. */
const STILL_NOW_MS = 12 * 3_600_000;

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
  if (options.offline || !(options.fresh || now)) return latest?.take ?? FIRST_TAKE;
  if (
    latest &&
    !log.underWay.has(latest.id) &&
    (awaitsBatch(log, latest) || (!options.fresh && wasCutShort(log, latest)))
  )
    return latest.take;
  // Samples are shared by request and take, so a new take must be new to every experiment, in every copy of the log.
  return `${new Date().toISOString().slice(0, 16)}Z-${randomId().slice(0, 6)}`;
}

const wasCutShort = (log: CallLog, { id, at, options }: Run) =>
  options.now === true && !log.contents.find("end", id) && Date.now() - Date.parse(at) < STILL_NOW_MS;

/** Whether a batch that has been paid for is still out, on a take that was made for this run. */
const awaitsBatch = (log: CallLog, { take }: Run) =>
  MADE_TAKE.test(take) && awaitedUploads(log).some(({ samples }) => samples.some((sample) => sample.take === take));

/** Logs the run, unless it is the same as the latest of its variant. Returns its id. */
export function recordRun(log: CallLog, run: Omit<Run, "id" | "at">): string {
  const runs = runsOf(log, run.experiment);
  const [latest] = runs;
  const fingerprint = ({ name, kind, take, conditions, items, options }: typeof run) =>
    hash([name, kind, take, conditions, items ?? null, options]);
  const own = runs.find(({ options }) => options.variant === run.options.variant);
  if (own && fingerprint(own) === fingerprint(run)) return own.id;
  // Later than the latest even if the clock, or a colleague's, says otherwise.
  const at = new Date(Math.max(Date.now(), Date.parse(latest?.at ?? "") + 1 || 0)).toISOString();
  const id = randomId();
  log.append("run", { id, at, ...run, release: VERSION });
  return id;
}
