import * as z from "zod";
import { isRecord } from "./base/collections.js";
import { InputError } from "./base/errors.js";
import type { Proposal } from "./collect/proposal.js";
import type { Context } from "./collect/types.js";
import { discoverOptions, prepareDiscovery } from "./kinds/coverage/discover.js";
import { deciding, decisionIn } from "./kinds/votes/decide.js";
import type { Decision } from "./kinds/votes/decision.js";
import { liveProgress } from "./notebook/progress.js";
import { validate } from "./plan/validate.js";
import { ExpectationError, IncompleteError } from "./run/errors.js";
import { type KindName, kindNamed } from "./run/kinds.js";
import type {
  CoverageOptions,
  DecideOptions,
  DiscoverOptions,
  LoadOptions,
  PairwiseOptions,
  RepeatOptions,
  ScoreOptions,
  SuggestOptions,
  VotesOptions,
} from "./run/option-types.js";
import { evidenceOf } from "./run/result.js";
import type {
  CoverageResult,
  Known,
  LoadResult,
  Naming,
  PairwiseResult,
  RepeatResult,
  Result,
  ScoreResult,
  Summary,
  VotesResult,
} from "./run/result-types.js";
import { checkedOptions, insistOnEnd, prepare } from "./run/run.js";
import { prepareSuggestion, suggestOptions } from "./run/suggest-rubric.js";
import { type CompareOptions, type Comparison, compareResults } from "./study/compare.js";
import { publish } from "./study/publish.js";
import { type Section, toMaterial } from "./study/sections.js";

const here = (): Context => ({ dir: process.cwd(), progress: liveProgress() });

async function run<R extends Summary>(kind: KindName, options: unknown): Promise<R> {
  return insistOnEnd((await prepare(kindNamed(kind)!, options, here())()) as unknown as R);
}

/** How far do scores spread, and does a band rubric narrow them? */
export const scoreRuns = <Kept extends string = never, Factor extends string = never>(
  options: ScoreOptions & Naming<Kept, Factor>,
): Promise<ScoreResult<Known<Kept> | Known<Factor>>> => run("score", options);

/** How often does the label flip, and how many votes settle it? */
export const labelVotes = <Kept extends string = never, Factor extends string = never>(
  options: VotesOptions & Naming<Kept, Factor>,
): Promise<VotesResult<Known<Kept> | Known<Factor>>> => run("votes", options);

/** Which of two answers is better, does their order matter, and would the ranking survive a re-run? */
export const pairwiseVotes = <Kept extends string = never, Factor extends string = never>(
  options: PairwiseOptions & Naming<Kept, Factor>,
): Promise<PairwiseResult<Known<Kept> | Known<Factor>>> => run("pairwise", options);

/** Which issues does a free-text answer always, sometimes or never raise? */
export const issueCoverage = <Kept extends string = never, Factor extends string = never>(
  options: CoverageOptions & Naming<Kept, Factor>,
): Promise<CoverageResult<Known<Kept> | Known<Factor>>> => run("coverage", options);

/** Is the output the same, and if not, does the difference matter? */
export const repeatProbe = <Kept extends string = never, Factor extends string = never>(
  options: RepeatOptions & Naming<Kept, Factor>,
): Promise<RepeatResult<Known<Kept> | Known<Factor>>> => run("repeat", options);

/** Do accuracy and waiting time hold as concurrency grows? */
export const loadSweep = (options: LoadOptions): Promise<LoadResult> => run("load", options);

/** One verdict for a pipeline: asks, asks again if the answer is malformed, and votes until the result is clear. */
export async function decide(options: DecideOptions): Promise<Decision> {
  const { tables, calls } = insistOnEnd(await prepare(deciding, options, { dir: process.cwd() })());
  return decisionIn(tables.samples, calls, options);
}

/** Has a model propose an issue catalogue from a result's answers. Returns YAML to edit, for `issues`. */
export async function discoverIssues(result: Summary, options: DiscoverOptions = {}): Promise<string> {
  return proposed(prepareDiscovery(evidenceOf(result), checkedOptions(discoverOptions, options), here()), result);
}

async function proposed({ collect, toYaml }: Proposal, result: Summary): Promise<string> {
  const { evidence, stop } = await collect();
  if (stop) throw new IncompleteError(stop.message, result);
  return toYaml(evidence.samples);
}

/** Throws unless the result is complete and met its `expect`. For test runners. */
export function assertExpectations(result: Summary): void {
  if (!evidenceOf(result).expect)
    throw new InputError(`"${result.name}" has no \`expect\`, so there is nothing to assert.`);
  const problems = result.failures.length > 0 || result.complete ? result.failures : result.warnings;
  if (problems.length > 0) throw new ExpectationError(problems.join("\n"), result);
}

const compareOptions = z.strictObject({ baseline: z.string().min(1).optional() });

/** Sets versions side by side, the latest last: what was edited, what changed, and whether that is more than luck. */
export function compare<Of extends Result>(results: Of | readonly Of[], options?: CompareOptions): Comparison<Of>;
export function compare<Of extends Result>(...results: (Of | readonly Of[])[]): Comparison<Of>;
export function compare(...given: unknown[]): Comparison {
  const last = given.at(-1);
  const isOptions = last === undefined || (isRecord(last) && !(last instanceof Promise) && !("tables" in last));
  const options = validate(compareOptions, (isOptions && given.pop()) || {});
  return compareResults(given.flat() as Summary[], options, liveProgress());
}

/** Has a model read a result's unstable and wrong items, and propose a revised rubric. Returns YAML to edit, for `rubric`. */
export async function suggestRubric(result: Summary, options: SuggestOptions = {}): Promise<string> {
  return proposed(prepareSuggestion(evidenceOf(result), checkedOptions(suggestOptions, options), here()), result);
}

export interface ReportOptions {
  title?: string;
  sections: readonly Section[];
  /** Default report.html. */
  out?: string;
  /** Leaves out the text of prompts, items and answers. */
  omitText?: boolean;
}

const reportOptions = z.strictObject({
  title: z.string().default("Report"),
  sections: z.array(z.custom<Section>()),
  out: z.string().default("report.html"),
  omitText: z.boolean().optional(),
});

/** Writes one HTML file that opens from disk, and returns its path. */
export async function report(options: ReportOptions): Promise<string> {
  const { sections, ...publication } = validate(reportOptions, options);
  return publish(sections.flatMap(toMaterial), publication);
}
