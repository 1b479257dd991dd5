import type { RowOf } from "../../evidence/columns.js";
import { always, column, estimated } from "../../evidence/columns.js";
import { SAMPLES } from "../../evidence/tables.js";

const { text, flag, count, figure, share, ms } = column;

const CONCURRENCY = { concurrency: always(count("Calls in flight", "The level of concurrency.")) };

export const LOAD_TABLES = {
  samples: {
    ...SAMPLES,
    value: text("Grade", '"pass", or why the answer failed.'),
    ...CONCURRENCY,
    ttft_ms: ms("First character", "Milliseconds until the answer began."),
    prompt_bytes: count("Prompt size", "The prompt's length in bytes."),
    prefix_share: share("Shared start", "The share of the prompt that another of the sweep starts with too."),
    input: text("Input", "What was sent, where the answer was wrong."),
  },
  levels: {
    ...CONCURRENCY,
    n: always(count("Requests", "How many requests were made.")),
    passed: always(count("Passed", "How many answers were right.")),
    pass_rate: estimated(share("Right answers", "The share of requests that got the right answer.")),
    ttft_p50_ms: ms("First character, median", "The median wait for the answer's first character."),
    ttft_p95_ms: ms("First character, p95", "The wait for the answer's first character that 95% of calls stay within."),
    total_p50_ms: ms("Whole answer, median", "The median wait for the whole answer."),
    total_p95_ms: ms("Whole answer, p95", "The wait for the whole answer that 95% of calls stay within."),
    tokens_per_s: figure("Tokens a second", "Output tokens a second, over the whole level."),
    timeouts: always(count("Time-outs", "How many calls timed out.")),
    empty: always(count("Empty", "How many answers were empty.")),
    errors: always(count("Errors", "How many calls failed.")),
    prefix_share: share("Shared start", "How much of its start a typical prompt shares with another."),
    cut_prompts: always(
      count("Cut prompts", "How many prompts did not fit the context window, going by their token counts."),
    ),
    verdict: text("Verdict", '"pass" if every target is met, and else "fail".'),
    missed: text("Missed", "The targets that were missed."),
    open: flag("Could turn", "Whether the 95% interval could overturn the verdict."),
  },
};

export type LevelRow = RowOf<typeof LOAD_TABLES.levels>;
