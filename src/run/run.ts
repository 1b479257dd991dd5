import type * as z from "zod";
import { cellsOf } from "../analysis/cells.js";
import { checkLimits, pinFailures } from "../analysis/gate.js";
import { isTracing } from "../base/trace.js";
import { toSample } from "../collect/samples.js";
import type { Context, Prepared } from "../collect/types.js";
import type { Kind } from "../kinds/kind.js";
import { validate } from "../plan/validate.js";
import { ExpectationError, IncompleteError } from "./errors.js";
import { backingOf, toResult } from "./result.js";
import type { Result } from "./result-types.js";

/** The options of a call, validated. An export replays, whatever the study or notebook says. */
export const checkedOptions = <Schema extends z.ZodType<object>>(schema: Schema, input: unknown): z.output<Schema> =>
  replayingIfTraced(validate(schema, input));

export function replayingIfTraced<T extends object>(options: T): T {
  return isTracing() ? { ...options, offline: true, fresh: undefined } : options;
}

/** Checks and plans an experiment, with no call. The function that comes back runs it, to its end or as far as it gets. */
export function prepare(kind: Kind, input: unknown, context: Context): () => Promise<Result> {
  const options = checkedOptions(kind.options, input);
  const prepared = kind.prepare(options, context);
  checkExpectations(kind, prepared);
  if (options.dryRun) {
    return async () => {
      const preview = prepared.preview();
      return toResult(
        { evidence: prepared.outline, calls: { ...preview.calls, failed: 0 }, notices: prepared.notices ?? [] },
        preview,
      );
    };
  }
  return async () => toResult({ ...(await prepared.collect()), origin: { options, dir: context.dir } });
}

/** A made-up failed sample shows which columns the kind's cells have. */
function checkExpectations(kind: Kind, { outline }: Prepared<unknown>): void {
  if (!outline.expect) return;
  const evidence = {
    ...outline,
    samples: [toSample({ item: outline.items[0]!.id, condition: outline.conditions[0]!.name, rep: 0 }, {})],
  };
  checkLimits(outline.expect, kind.analyse(evidence, cellsOf(evidence)).tables.cells![0]!);
}

/** Throws if the run was stopped by anything but its own budget, or if another model answered than the pinned one. */
export function insistOnEnd<R extends Result>(result: R): R {
  const { stop, evidence } = backingOf(result);
  const pins = pinFailures(evidence);
  if (pins.length > 0) throw new ExpectationError(pins.join("\n"), result);
  if (!stop || stop.reason === "budget") return result;
  throw new IncompleteError(stop.message, result);
}
