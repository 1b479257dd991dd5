import { greatest, sum } from "d3-array";
import { descending } from "../../analysis/cells.js";
import type { Analysis } from "../../analysis/types.js";
import { joined } from "../../analysis/types.js";
import { count, list } from "../../base/text.js";
import type { Evidence } from "../../evidence/types.js";
import { percent } from "../../report/figures.js";
import type { Warning } from "../../report/types.js";
import { failureChart, levelCharts } from "./charts.js";
import { LOAD_TABLES } from "./columns.js";
import { loadFindings } from "./findings.js";
import { type LoadSettings, levelRows } from "./tables.js";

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

  const warnings: Warning[] = [];
  const shared = greatest(levels, ({ prefix_share }) => prefix_share ?? 0)?.prefix_share ?? 0;
  if (shared > SHARED_PREFIX) {
    warnings.push({
      text: `Prompts share ${percent(shared)} of their text with another's start, so the server's prefix cache can make later levels look much faster than they are.`,
      advice:
        seed === null
          ? "Your own items are the same at every level: use a generator."
          : "Have the generator vary each document from its first words.",
    });
  }
  const cut = sum(levels, ({ cut_prompts }) => cut_prompts);
  if (cut > 0)
    warnings.push({
      text: `Going by their token counts, ${count(cut, "prompt")} did not fit the server's context window and got cut, so accuracy means little.`,
      advice: "Raise the window.",
    });

  const facts = Object.entries(context).map(([name, value]) => `${name} ${value}`);
  return joined(loadFindings(levels, slo), {
    warnings,
    tables: { levels },
    views: [
      {
        name: "levels",
        title: "Levels",
        columns: LEVEL_COLUMNS,
        main: true,
      },
      {
        name: "requests",
        title: "Every request",
        caption: "Those that failed first.",
        columns: ["item", "condition", "value", "ttft_ms", "latency_ms", "input_tokens", "output_tokens"],
        declared: LOAD_TABLES.samples,
        rows: descending(samples, ({ value }) => Number(value !== "pass")).map(
          ({ text: _, input: __, ...figures }) => figures,
        ),
      },
    ],
    charts: [
      ...levelCharts(
        levels.map((level) => ({ ...level, condition: task.id })),
        slo,
      ).map((chart) => () => chart),
      () =>
        failureChart(
          samples,
          levels.map(({ concurrency }) => concurrency),
        ),
    ],
    methods: [
      `The task is ${task.id}, version ${task.version}. Context: ${facts.join("; ")}.`,
      seed === null
        ? "Every level was sent the author's own items."
        : `Every level has the same truths, from seed ${seed}, in new wording (attempt numbers ${list(attempts, 20)}).`,
      "After an uncounted warm-up, each level was one closed loop of streamed calls with no retries: as a call ended the next began, until the requests ran out. Users who arrive in a burst wait longer than this shows.",
      `A typical prompt shares at most ${percent(shared)} of its text with the start of another.`,
      `An answer passes if it ${settings.json ? "parses, fits the schema and " : ""}matches the truth${grading.ignoreWhitespace ? ", ignoring white space" : ""}${grading.ignoreOrder ? ", in any order" : ""}; time-outs, errors and empty answers count as wrong.`,
      "Thinking counts as waiting, and so does all of a call that never began its answer; calls that failed with an error have no times. Percentiles are nearest-rank, and accuracy has a Wilson interval.",
    ],
    details: { task, model, context, slo },
  });
}
