import type * as z from "zod";
import { checkLimits, pins } from "../analysis/gate.js";
import { InputError } from "../base/errors.js";
import { fold } from "../base/text.js";
import { isTracing } from "../base/trace.js";
import type { Context, Prepared } from "../collect/types.js";
import type { Tables } from "../evidence/columns.js";
import type { Kind } from "../kinds/kind.js";
import { validate } from "../plan/validate.js";
import { ExpectationError, IncompleteError } from "./errors.js";
import { collectSooner } from "./heap.js";
import { backingOf, toResult } from "./result.js";
import type { AnyResult, Summary } from "./result-types.js";

/** The options of a call, validated. An export replays, whatever the study or notebook says. */
export function checkedOptions<Schema extends z.ZodType<object>>(schema: Schema, input: unknown): z.output<Schema> {
  const options = validate(schema, input);
  return isTracing() ? { ...options, offline: true, fresh: undefined } : options;
}

/** Checks and plans an experiment, with no call. The function that comes back runs it, to its end or as far as it gets. */
export function prepare(kind: Kind, input: unknown, context: Context): () => Promise<AnyResult> {
  const options = checkedOptions(kind.options, input);
  let prepared: Prepared<unknown>;
  const undo = collectSooner();
  try {
    prepared = kind.prepare(options, context);
  } finally {
    undo();
  }
  if (prepared.outline.expect) checkLimits(prepared.outline.expect, kind.tables.cells!);
  checkCarried(options.keep as string[] | undefined, kind.tables);
  if (options.dryRun) {
    return async () => {
      const preview = prepared.preview();
      return toResult(
        { evidence: prepared.outline, calls: { ...preview.calls, failed: 0 }, notices: prepared.notices ?? [] },
        preview,
      );
    };
  }
  const run = async () => toResult({ ...(await prepared.collect()), origin: { options, dir: context.dir } });
  return () => {
    const undo = collectSooner();
    return run().finally(undo);
  };
}

/** Refuses a kept column that a figure of ours would hide. */
function checkCarried(keep: readonly string[] = [], tables: Tables): void {
  const hidden = keep.find((name) =>
    Object.values(tables).some((ours) => ours.item && Object.hasOwn(ours, fold(name))),
  );
  if (hidden) throw new InputError(`"${hidden}" is the name of a column of our own. Rename yours.`, ["keep"]);
}

/** Throws if the run was stopped by anything but its own budget, or if another model answered than the pinned one. */
export function insistOnEnd<R extends Summary>(result: R): R {
  const { stop, evidence } = backingOf(result);
  const { failures } = pins(evidence);
  if (failures.length > 0) throw new ExpectationError(failures.join("\n"), result);
  if (!stop || stop.reason === "budget") return result;
  throw new IncompleteError(stop.message, result);
}
