import { inspect } from "node:util";
import { dateRange } from "../analysis/provenance.js";
import { memoise } from "../base/collections.js";
import { InputError } from "../base/errors.js";
import { whole } from "../base/text.js";
import type { Preview } from "../collect/calls.js";
import { previewFindings } from "../collect/preview.js";
import type { Collected } from "../collect/types.js";
import { isRedrawn } from "../evidence/status.js";
import type { Evidence } from "../evidence/types.js";
import { writeUpText } from "../report/terminal.js";
import type { Row } from "../report/types.js";
import { analysisOf } from "./analyse.js";
import { toFrame } from "./frames.js";
import { kindNamed } from "./kinds.js";
import type { Result, Summary } from "./result-types.js";

/** What stands behind a result, out of the user's way. */
export interface Backing extends Collected<unknown> {
  /** How it was run, so that `confirm` can run it again. */
  origin?: { options: Record<string, unknown>; dir: string };
}

const backings = new WeakMap<object, Backing>();

export const isResult = (value: unknown): value is Summary => backings.has(value as object);

export function backingOf(result: unknown): Backing {
  if (isResult(result)) return backings.get(result)!;
  throw new InputError(
    result instanceof Promise
      ? "got a promise in place of a result. Put `await` before the call."
      : "expected the result of an experiment.",
  );
}

export function evidenceOf(result: Summary): Evidence {
  if (result.preview) throw new InputError(`"${result.name}" is a dry run, which has no samples.`);
  return backingOf(result).evidence;
}

/** Whether the run got anywhere: it has a sample that is not an error. */
export const hasAnswers = ({ tables }: Summary): boolean => tables.samples.some(({ status }) => status !== "error");

export function toResult(backing: Backing, preview?: Preview): Result {
  const { evidence, calls, notices, stop } = backing;
  const { findings, warnings, failures, tables, details } = analysisOf(evidence);
  const unfinished =
    evidence.missing > 0 ||
    backing.helperFailed ||
    (!kindNamed(evidence.kind)?.measuresFailures && evidence.samples.some(({ status }) => isRedrawn(status)));
  const summary: Summary = {
    name: evidence.name,
    kind: evidence.kind,
    findings: preview ? previewFindings(preview) : findings,
    warnings: preview ? notices : [...(stop ? [stop.message] : []), ...warnings, ...notices],
    failures: preview ? [] : failures,
    complete: !preview && !stop && !unfinished,
    calls,
    ...details,
    tables: { samples: evidence.samples, ...tables },
    ...(preview && { preview }),
  };
  backings.set(summary, backing);

  const frame = memoise((name: string) => toFrame((summary.tables as Record<string, Row[]>)[name]!));
  for (const name of Object.keys(summary.tables)) Object.defineProperty(summary, name, { get: () => frame(name) });
  return Object.defineProperty(summary, inspect.custom, { value: () => resultText(summary) }) as Result;
}

/** How many samples were new, and how many were reused from when. */
export function callsText(result: Summary): string {
  const { calls, reusedFrom } = backingOf(result);
  const when = reusedFrom ? ` (recorded ${dateRange(reusedFrom)})` : "";
  return `${whole(calls.new)} new, ${whole(calls.reused)} reused${when}, ${whole(calls.failed)} failed`;
}

export function resultText(result: Summary): string {
  const name = result.name === result.kind ? result.name : `${result.name} (${result.kind})`;
  return writeUpText({
    title: name,
    byline: result.preview ? [] : [callsText(result)],
    findings: result.findings,
    warnings: result.warnings.map((text) => ({ text })),
  });
}
