import { inspect } from "node:util";
import { chosenFindings, headlineOf } from "../analysis/headline.js";
import { dateRange } from "../analysis/provenance.js";
import { distinct, memoise } from "../base/collections.js";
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
import type { AnyResult, Summary } from "./result-types.js";
import { withoutText } from "./without-text.js";
import { summaryOf } from "./write-up.js";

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

export function toResult(backing: Backing, preview?: Preview): AnyResult {
  const { evidence, calls, notices, stop } = backing;
  const { findings, warnings, advice, failures, tables, details } = analysisOf(evidence);
  const unfinished =
    evidence.missing > 0 ||
    backing.helperFailed ||
    (kindNamed(evidence.kind)!.repeating && evidence.samples.some(({ status }) => isRedrawn(status)));
  const said = warnings.map(({ text, advice }) => (advice ? `${text} ${advice}` : text));
  const planned = preview && previewFindings(preview);
  const summary: Summary = {
    name: evidence.name,
    kind: evidence.kind,
    headline: planned?.[0] ?? headlineOf(findings),
    findings: planned ?? chosenFindings(findings),
    warnings: preview ? notices : [...(stop ? [stop.message] : []), ...said, ...notices],
    advice: preview ? [] : distinct(advice),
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
  return Object.defineProperty(summary, inspect.custom, { value: () => resultText(summary) }) as AnyResult;
}

/** How many samples were new, and how many were reused from when. */
export function callsText(result: Summary): string {
  const { calls, reusedFrom } = backingOf(result);
  const when = reusedFrom ? ` (recorded ${dateRange(reusedFrom)})` : "";
  return `${whole(calls.new)} new, ${whole(calls.reused)} reused${when}, ${whole(calls.failed)} failed`;
}

export function resultText(result: Summary): string {
  const { evidence } = backingOf(result);
  const title = evidence.title ?? (result.name === result.kind ? result.name : `${result.name} (${result.kind})`);
  const warnings = result.warnings.map((text) => ({ text }));
  if (result.preview) return writeUpText({ title, findings: result.findings, warnings });
  return writeUpText({ ...summaryOf(evidence), title, byline: [callsText(result)], warnings });
}

/** The result with no text of prompts, items or answers, nor anything that was said about this run and may quote some. */
export function resultWithoutText(result: Summary): Summary {
  const { evidence, calls, helperFailed, stop } = backingOf(result);
  const preview = result.preview && { ...result.preview, prompts: [] };
  const bare = { evidence: withoutText(evidence), calls, helperFailed, notices: [] };
  return toResult({ ...bare, stop: stop && { reason: stop.reason, message: "The run was stopped early." } }, preview);
}
