import { greatest, sum } from "d3-array";
import { estimateIn } from "../../analysis/cells.js";
import type { Analysis } from "../../analysis/types.js";
import { count, list, whole } from "../../base/text.js";
import type { Evidence } from "../../evidence/types.js";
import { figure, percent, seconds, withInterval } from "../../report/figures.js";
import { failureChart, levelCharts } from "./charts.js";
import { highestPassing, type LevelRow, type LoadSettings, levelRows, type Slo } from "./tables.js";

/** Above this share of a prompt, a prefix cache does much of the work that we mean to measure. */
const SHARED_PREFIX = 0.5;

export const LEVEL_COLUMNS = [
  "concurrency",
  "n",
  "pass_rate",
  "ttft_p50_ms",
  "ttft_p95_ms",
  "total_p95_ms",
  "tokens_per_s",
  "timeouts",
  "empty",
  "errors",
  "verdict",
  "open",
];

export function analyse({ settings, samples, conditions }: Evidence<LoadSettings>): Analysis {
  const { task, slo, context, grading, seed, attempts } = settings;
  const levels = levelRows(samples, slo);
  const [model] = conditions.map(({ model }) => model?.name);

  const warnings: string[] = [];
  const shared = greatest(levels, ({ prefix_share }) => prefix_share ?? 0)?.prefix_share ?? 0;
  if (shared > SHARED_PREFIX) {
    warnings.push(
      `Prompts share ${percent(shared)} of their text with another's start, so the server's prefix cache can make later levels look much faster than they are. ` +
        (seed === null
          ? "Your own items are the same at every level: use a generator."
          : "Have the generator vary each document from its first words."),
    );
  }
  const cut = sum(levels, ({ cut_prompts }) => cut_prompts);
  if (cut > 0)
    warnings.push(
      `Going by their token counts, ${count(cut, "prompt")} did not fit the server's context window and got cut. Raise it, or accuracy means little.`,
    );

  const facts = Object.entries(context).map(([name, value]) => `${name} ${value}`);
  return {
    findings:
      levels.length === 0
        ? ["No level was measured whole."]
        : [verdictSentence(levels, slo), ...trendSentences(levels, shared)],
    warnings,
    tables: { levels },
    views: [
      {
        name: "levels",
        title: "Levels",
        caption: "Open marks a verdict that the 95% interval could overturn.",
        columns: LEVEL_COLUMNS,
        main: true,
      },
      {
        name: "requests",
        title: "Requests",
        columns: ["item", "condition", "grade", "ttft_ms", "latency_ms", "input_tokens", "output_tokens"],
        rows: samples.map(({ item, condition, value, ttft_ms = null, latency_ms, input_tokens, output_tokens }) => ({
          item,
          condition,
          grade: value,
          ttft_ms,
          latency_ms,
          input_tokens,
          output_tokens,
        })),
      },
    ],
    charts: () => [
      ...levelCharts(
        levels.map((level) => ({ ...level, condition: task.id })),
        slo,
      ),
      ...failureChart(
        samples,
        levels.map(({ concurrency }) => concurrency),
      ),
    ],
    methods: [
      `The task is ${task.id}, version ${task.version}. Context: ${facts.join("; ")}.`,
      seed === null
        ? "Every level was sent the author's own items."
        : `Every level has the same truths, from seed ${seed}, in new wording (attempt numbers ${list(attempts, 20)}).`,
      "After an uncounted warm-up, each level was one closed loop of streamed calls with no retries: as a call ended the next began, until the requests ran out.",
      `An answer passes if it ${settings.json ? "parses, fits the schema and " : ""}matches the truth${grading.ignoreWhitespace ? ", ignoring white space" : ""}${grading.ignoreOrder ? ", in any order" : ""}; time-outs, errors and empty answers count as wrong.`,
      "Thinking counts as waiting, and so does all of a call that never began its answer; calls that failed with an error have no times. Percentiles are nearest-rank, and accuracy has a Wilson interval.",
    ],
    details: { task, model, context, slo },
  };
}

const spell = (name: keyof Slo, value: number | null) =>
  value === null ? "unknown" : name === "pass_rate" ? percent(value) : seconds(value);

function verdictSentence(levels: LevelRow[], slo: Slo): string {
  if (levels[0]!.verdict === null) return "No level has a verdict, since there are no targets. Set `slo`.";
  const best = highestPassing(levels);
  const failing = levels.find(({ verdict }) => verdict === "fail");
  const misses = (failing?.missed?.split(", ") ?? []) as (keyof Slo)[];
  const why = list(
    misses.map((name) => `${name} is ${spell(name, failing![name])} against a target of ${spell(name, slo[name]!)}`),
  );
  const open = [best, failing].flatMap((level) => (level?.open ? level.concurrency : []));
  return (
    (best ? `Every level up to concurrency ${best.concurrency} meets the targets` : "No level meets the targets") +
    (failing ? `; at ${best ? "" : "concurrency "}${failing.concurrency}, ${why}.` : ", and no higher one was tried.") +
    (open.length > 0
      ? ` With ${count(levels[0]!.n, "request")} a level, the interval leaves the verdict open at ${list(open)}.`
      : "")
  );
}

function trendSentences(levels: LevelRow[], shared: number): string[] {
  const ends = levels.length > 1 ? [levels[0]!, levels.at(-1)!] : levels;
  const across = (say: (level: LevelRow) => string) =>
    ends.map((level) => `${say(level)} at ${level.concurrency}`).join(" and ");
  const fastest = greatest(levels, ({ tokens_per_s }) => tokens_per_s ?? 0)!;
  const [timeouts, empty] = [sum(levels, ({ timeouts }) => timeouts), sum(levels, ({ empty }) => empty)];
  return [
    `Accuracy is ${across((level) => withInterval(estimateIn(level, "pass_rate")!, percent, `n = ${whole(level.n)}`))}. In all, ${count(timeouts, "time-out")} and ${count(empty, "empty answer")} count as wrong.`,
    `The p95 wait for the answer's first character is ${across((level) => spell("ttft_p95_ms", level.ttft_p95_ms))}; for the whole answer, ${across((level) => spell("total_p95_ms", level.total_p95_ms))}.`,
    fastest.tokens_per_s === null
      ? "Throughput is unknown: the server reported no token counts."
      : `Throughput peaks at ${figure(fastest.tokens_per_s)} output tokens a second, at concurrency ${fastest.concurrency}.`,
    `A typical prompt shares at most ${percent(shared)} of its text with the start of another.`,
    "The load was steady. Users who arrive in a burst wait longer than this shows.",
  ];
}
