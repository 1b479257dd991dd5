import { max, median, min, sum } from "d3-array";
import { countIf, groupBy } from "../../base/collections.js";
import { estimateColumns } from "../../evidence/columns.js";
import type { Sample } from "../../evidence/types.js";
import { nearestRank, wilson } from "../../stats/index.js";
import type { LevelRow } from "./columns.js";
import type { Grading } from "./grade.js";

export type Slo = Partial<
  Record<"pass_rate" | "ttft_p50_ms" | "ttft_p95_ms" | "total_p50_ms" | "total_p95_ms", number>
>;

export interface LoadSettings {
  task: { id: string; version: number };
  json: boolean;
  grading: Grading;
  slo: Slo;
  context: Record<"server" | "quantization" | "slots" | "power" | "machine", string>;
  /** Null where the inputs are the user's own items. */
  seed: number | null;
  /** The attempt number of each level. */
  attempts: number[];
}

/** Text has about four bytes to the token, and hardly ever this many. */
const MOST_BYTES_A_TOKEN = 7;

/** One row for each level that has samples, the lowest first. */
export function levelRows(samples: readonly Sample[], slo: Slo): LevelRow[] {
  const isCut = cutDetector(samples);
  const levels = [...groupBy(samples, ({ concurrency }) => concurrency as number)].sort(([a], [b]) => a - b);
  return levels.map(([concurrency, some]) => levelRow(concurrency, some, slo, isCut));
}

/** A server that cuts a prompt to its window reports too few tokens, or the same number for prompts of any length. */
function cutDetector(samples: readonly Sample[]): (sample: Sample) => boolean {
  const most = max(samples, ({ input_tokens }) => input_tokens) ?? 0;
  const atMost = samples
    .filter(({ input_tokens }) => input_tokens === most)
    .map(({ prompt_bytes }) => prompt_bytes as number);
  const pinned =
    most >= 256 && atMost.length >= 3 && max(atMost)! - min(atMost)! > 64 && atMost.length > samples.length / 10;
  const window = most >= 1024 && 2 ** Math.ceil(Math.log2(most)) - most <= 2 && atMost.length > 1;
  return ({ input_tokens, prompt_bytes }) =>
    Boolean(input_tokens) &&
    ((prompt_bytes as number) / input_tokens! > MOST_BYTES_A_TOKEN || ((pinned || window) && input_tokens === most));
}

function levelRow(concurrency: number, samples: Sample[], slo: Slo, isCut: (sample: Sample) => boolean): LevelRow {
  const graded = (grade: string) => countIf(samples, ({ value }) => value === grade);
  // A call that fails at once would flatter the times. One that never began its answer waited for as long as it lasted.
  const waited = samples.filter(({ value }) => value !== "error");
  const times = {
    ttft: waited.map((sample) => (sample.ttft_ms ?? sample.latency_ms) as number),
    total: waited.map(({ latency_ms }) => latency_ms!),
  };

  const starts = samples.map(({ recorded_at }) => Date.parse(recorded_at!));
  const wall = max(samples, ({ latency_ms }, i) => starts[i]! + latency_ms!)! - min(starts)!;
  const finished = waited.filter(({ status }) => status !== "timeout");
  const counted = finished.length > 0 && finished.every(({ output_tokens }) => output_tokens !== null) && wall > 0;

  const figures = {
    concurrency,
    n: samples.length,
    passed: graded("pass"),
    ...estimateColumns("pass_rate", wilson(graded("pass"), samples.length)),
    ttft_p50_ms: nearestRank(times.ttft, 0.5),
    ttft_p95_ms: nearestRank(times.ttft, 0.95),
    total_p50_ms: nearestRank(times.total, 0.5),
    total_p95_ms: nearestRank(times.total, 0.95),
    tokens_per_s: counted ? sum(finished, ({ output_tokens }) => output_tokens) / (wall / 1000) : null,
    timeouts: graded("timeout"),
    empty: graded("empty"),
    errors: graded("error"),
    prefix_share: median(samples, ({ prefix_share }) => prefix_share as number) ?? null,
    cut_prompts: countIf(samples, isCut),
  };

  const targets = (Object.entries(slo) as [keyof Slo, number][]).map(([name, target]) => {
    const value = figures[name];
    if (name === "pass_rate")
      return { name, met: value! >= target, open: figures.pass_rate_lo! < target && target < figures.pass_rate_hi! };
    // A percentile meets its target if that share of calls is within it, and a share has an interval.
    const [measure, percentile] = name.split("_") as [keyof typeof times, string];
    const share = Number(percentile.slice(1)) / 100;
    const within = wilson(
      countIf(times[measure], (ms) => ms <= target),
      waited.length,
    );
    return {
      name,
      met: value !== null && value <= target,
      open: within !== null && within.lo < share && share < within.hi,
    };
  });
  const missed = targets.filter(({ met }) => !met);
  return {
    ...figures,
    verdict: targets.length === 0 ? null : missed.length === 0 ? "pass" : "fail",
    missed: missed.map(({ name }) => name).join(", ") || null,
    open:
      targets.length === 0
        ? null
        : missed.length === 0
          ? targets.some(({ open }) => open)
          : missed.every(({ open }) => open),
  };
}

/** The highest level up to which every level passes. */
export function highestPassing<R extends Pick<LevelRow, "verdict">>(levels: readonly R[]): R | undefined {
  const firstFailing = levels.findIndex(({ verdict }) => verdict !== "pass");
  return firstFailing < 0 ? levels.at(-1) : levels[firstFailing - 1];
}
