import type { VERSIONS } from "../analysis/versions/columns.js";
import { modelKey, wording } from "../analysis/versions/edits.js";
import { distinct, isPresent } from "../base/collections.js";
import { InputError } from "../base/errors.js";
import type { ProgressDisplay } from "../collect/progress.js";
import type { Versions } from "../evidence/types.js";
import { kindNamed } from "../run/kinds.js";
import { backingOf, evidenceOf, toResult } from "../run/result.js";
import type { AnyResult, Result, Summary, Tabled } from "../run/result-types.js";
import { openLog } from "../sampling/log.js";
import { runsOf } from "../sampling/takes.js";
import { checkComparable, combined, editedItems, onCriteria, otherCriteria, sharedCriteria } from "./combine.js";
import { drawAfresh } from "./confirm.js";
import { numberInHistory, rubricsIn } from "./history.js";
import type { Lineage, NumberedResult, Version } from "./lineage.js";
import { isUnfinished, lineageOf, versionCalled } from "./lineage.js";

export interface CompareOptions {
  /** The version that every other is tested against. Default "previous": each against the one before it. */
  baseline?: string;
}

export type Comparison<Of extends Result = AnyResult> = Of &
  Tabled<typeof VERSIONS> & {
    /** The version closest to gold or, without gold, the steadiest. Null if none beats the first, or the `baseline`. */
    winner: string | null;
    /** On what `confirm` returns, whether the fresh runs bore the version out. Null elsewhere. */
    confirmed: boolean | null;
    /**
     * Runs the winner and the version that it started from on a take that played no part in choosing it, and on the
     * held-out items if there are any. Calling it again costs nothing, and gives no second chance. `options` are laid over
     * the experiment's, and `version` picks another than the winner.
     */
    confirm(options?: { version?: string; [option: string]: unknown }): Promise<Comparison<Of>>;
  };

const TOO_FEW = "needs two versions to compare: several results, or one with several conditions.";

/** Sets results of one kind side by side, the latest last. Each of their conditions is a version. */
export function compareResults(
  results: readonly Summary[],
  { baseline }: CompareOptions,
  progress?: () => ProgressDisplay,
): Comparison {
  if (results.length === 0) throw new InputError(TOO_FEW);
  if (results.some((result) => !kindNamed(evidenceOf(result).kind)!.repeating))
    throw new InputError(
      "load sweeps are compared from their JSON: llm-retest report a.json b.json --out sweeps.html.",
    );
  const { entries, ...omitted } = fitted(results);
  const lineage = lineageOf(entries, baseline);
  if (lineage.versions.length < 2 && omitted.leftOut.length === 0) throw new InputError(TOO_FEW);

  const comparison = comparisonOf(entries, lineage, { tried: triedIn(lineage), ...omitted });
  const confirm: Comparison["confirm"] = async ({ version = comparison.winner, ...overrides } = {}) => {
    const chosen = version === null ? undefined : versionCalled(lineage.versions, version, "version");
    const rival = chosen && lineage.rivals.get(chosen)!;
    if (!chosen || !rival || chosen === rival) {
      const others = lineage.versions.filter((one) => lineage.rivals.get(one) !== one).map(({ name }) => `"${name}"`);
      const problem = chosen ? `"${chosen.name}" is what others are tested against` : "there is no winner to confirm";
      throw new InputError(`${problem}. Pick one with \`version\`: ${others.join(", ") || "run another first"}.`);
    }
    const { unseen, ...fresh } = await drawAfresh([rival, chosen], entries, overrides, progress);
    const drawn = distinct(fresh.versions.map(({ backing }) => backing)).map((backing) => ({ backing, number: 1 }));
    return withConfirm(comparisonOf(drawn, fresh, { tried: 2, confirming: true, unseen }));
  };
  const withConfirm = (result: Comparison) => Object.defineProperty(result, "confirm", { value: confirm });
  return withConfirm(comparison);
}

/** The results that can be compared with the latest, on the criteria that they share. */
function fitted(results: readonly Summary[]) {
  const fromHistory = distinct(results.map(numberInHistory)).length === results.length;
  // A log holds whatever was ever tried, so what does not fit the latest edit is left out. Results passed by hand must fit.
  const all = results.map(evidenceOf);
  const ofLatestEdit = fromHistory ? [all.slice(-2), all.slice(-1)] : [all];
  const shared = ofLatestEdit.map(sharedCriteria).find(({ length }) => length > 0) ?? [];
  const each = results.map((result, i) => {
    try {
      const evidence = onCriteria(all[i]!, shared, all.at(-1)!);
      checkComparable(evidence, onCriteria(all.at(-1)!, shared, all.at(-1)!));
      const number = fromHistory ? numberInHistory(result)! : i + 1;
      return { backing: { ...backingOf(result), evidence }, number, asked: all[i]!.criteria };
    } catch (error) {
      if (error instanceof InputError && fromHistory) return undefined;
      throw error;
    }
  });
  const entries = each.filter(isPresent);
  const leftOut = results.filter((_, i) => !each[i]).map(({ name }) => name);
  const unshared = otherCriteria(
    all.filter((_, i) => each[i]),
    shared,
  );
  return { entries, leftOut, unshared };
}

function comparisonOf(
  entries: readonly NumberedResult[],
  { versions, steps, rivals, otherModel }: Lineage,
  facts: Pick<Versions, "tried" | "leftOut" | "unshared" | "confirming" | "unseen">,
): Comparison {
  const backings = entries.map(({ backing }) => backing);
  const names = (some: Version[]) => some.map(({ name }) => name);
  const evidence = combined(
    versions,
    backings.map(({ evidence }) => evidence),
  );
  evidence.versions = {
    ...facts,
    sources: versions.map(({ backing }) => backings.indexOf(backing)),
    edited: editedItems(distinct(versions.filter((one) => !otherModel.includes(one)).map(({ backing }) => backing))),
    steps,
    rivals: names(versions.map((version) => rivals.get(version)!)),
    unfinished: names(versions.filter(isUnfinished)),
    otherModel: names(otherModel),
  };
  if (!facts.confirming)
    return toResult({
      evidence,
      calls: { new: 0, reused: evidence.samples.length, failed: 0 },
      notices: [],
    }) as Comparison;
  const total = (key: "new" | "reused" | "failed") => backings.reduce((sum, { calls }) => sum + calls[key], 0);
  const { reusedFrom, stop, notices } = backings.at(-1)!;
  const calls = { new: total("new"), reused: total("reused"), failed: total("failed") };
  return toResult({ evidence, calls, reusedFrom, stop, notices }) as Comparison;
}

/** The ways of asking these models that the log has seen for these experiments, whether or not they are among the results. */
function triedIn({ versions, otherModel }: Lineage): number {
  const running = versions.filter((one) => !otherModel.includes(one));
  const models = new Set(running.map(({ condition }) => modelKey(condition)));
  const logged = distinct(running.map(({ backing }) => backing.logged))
    .flatMap(({ log, experiment }) => (log ? runsOf(openLog(log), experiment) : []))
    .flatMap((run) => run.conditions.map((condition) => ({ ...condition, rubrics: rubricsIn(run) })))
    .filter((condition) => !condition.perturbation && models.has(modelKey(condition)));
  return Math.max(running.length, distinct(logged.map(wording)).length);
}
