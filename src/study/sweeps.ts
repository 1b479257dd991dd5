import { basename } from "node:path";
import * as z from "zod";
import { groupBy, isRecord } from "../base/collections.js";
import { InputError } from "../base/errors.js";
import { parseJsonAt, readText } from "../base/files.js";
import type { Sample } from "../evidence/types.js";
import { LEVEL_COLUMNS } from "../kinds/load/analyse.js";
import { levelCharts } from "../kinds/load/charts.js";
import type { LevelRow } from "../kinds/load/columns.js";
import { LOAD_TABLES } from "../kinds/load/columns.js";
import { highestPassing, levelRows } from "../kinds/load/tables.js";
import { isShipped, loadTask, sloOption } from "../kinds/load/task.js";
import { holdsKey } from "../models/secrets.js";
import { validate } from "../plan/validate.js";
import { escapeMarkdown } from "../report/markdown.js";
import { cellLine } from "../report/table.js";
import type { Row } from "../report/types.js";
import { round } from "../run/analyse.js";
import type { Material } from "./sections.js";

// Load results that people pass around as JSON: checking them, and setting them side by side.

const number = z.number().nullable();

const sharedSweep = z.looseObject({
  name: z.string(),
  model: z.string(),
  task: z.object({ id: z.string(), version: z.number() }),
  context: z.object({
    server: z.string(),
    quantization: z.string(),
    slots: z.string(),
    power: z.string(),
    machine: z.string(),
  }),
  slo: sloOption,
  tables: z.object({
    levels: z.array(z.looseObject({ concurrency: z.number() })),
    samples: z.array(
      z.looseObject({
        concurrency: z.number(),
        status: z.string(),
        value: z.string(),
        recorded_at: z.string(),
        latency_ms: z.number(),
        ttft_ms: number,
        output_tokens: number,
      }),
    ),
  }),
});

type Sweep = z.output<typeof sharedSweep>;

/** The load results in a file that `--json` wrote, or in one result saved as JSON. */
function entriesIn(text: string, file: string): unknown[] {
  const data = parseJsonAt(text, file);
  const entries = isRecord(data) && Array.isArray(data.experiments) ? data.experiments : [data];
  const sweeps = entries.filter((entry) => isRecord(entry) && entry.kind === "load");
  if (sweeps.length === 0)
    throw new InputError(`${file} holds no load result. Write one with \`llm-retest run STUDY --json FILE\`.`);
  return sweeps;
}

/** What is wrong with a result file: a secret in it, a missing key, an old task, or figures that its samples do not give. */
export function checkSweeps(file: string, checks = [taskProblems, arithmeticProblems]): string[] {
  const text = readText(file);
  const secrets = holdsKey(text) ? ["holds what looks like an API key. Remove it before sharing."] : [];
  return secrets.concat(
    entriesIn(text, file).flatMap((entry) => {
      try {
        const sweep = validate(sharedSweep, entry);
        return checks.flatMap((check) => check(sweep)).map((problem) => `${sweep.name}: ${problem}`);
      } catch (error) {
        if (error instanceof InputError) return [error.message];
        throw error;
      }
    }),
  );
}

function taskProblems({ task }: Sweep): string[] {
  const current = isShipped(task.id) ? loadTask(task.id, ".").version : task.version;
  return current === task.version
    ? []
    : [
        `ran version ${task.version} of the task ${task.id}, and the current one is ${current}. The two do not compare.`,
      ];
}

function arithmeticProblems({ tables, slo }: Sweep): string[] {
  const expected = levelRows(tables.samples as unknown as Sample[], slo).map(round);
  if (expected.length !== tables.levels.length)
    return [`has ${tables.levels.length} levels, but samples for ${expected.length}.`];
  return expected.flatMap((row, i) =>
    Object.entries(row).flatMap(([column, value]) => {
      const stated = tables.levels[i]![column];
      if (stated === value) return [];
      return `at concurrency ${row.concurrency}, ${column} is ${stated === undefined ? "missing" : JSON.stringify(stated)}, but the samples give ${JSON.stringify(value)}.`;
    }),
  );
}

const TIMES = LEVEL_COLUMNS.filter((column) => /_(ms|s)$/.test(column));
const OUTCOMES = LEVEL_COLUMNS.filter((column) => column !== "concurrency" && !TIMES.includes(column));

/** One section for each task and version, with a row and a line for each model and machine. */
export function sweepComparison(files: readonly string[]): Material[] {
  const sweeps = files.flatMap((file) => {
    const [problem] = checkSweeps(file, [arithmeticProblems]);
    if (problem) throw new InputError(`${file}: ${problem}`);
    return entriesIn(readText(file), file).map((entry) => ({ ...validate(sharedSweep, entry), file: basename(file) }));
  });
  const table = (rows: Row[]): Material => ({ type: "table", columns: Object.keys(rows[0]!), rows });

  return [...groupBy(sweeps, ({ task }) => `${task.id}, version ${task.version}`)].flatMap(
    ([task, some]): Material[] => {
      const names = some.map(({ model, context }) => `${model} on ${context.machine}`);
      const runs = some.map((sweep, i) => ({
        ...sweep,
        label: names.indexOf(names[i]!) === names.lastIndexOf(names[i]!) ? names[i]! : `${i + 1}. ${names[i]}`,
        levels: sweep.tables.levels as unknown as LevelRow[],
      }));
      const rows = runs.flatMap(({ label, levels }) => levels.map((level) => ({ ...level, condition: label })));
      const sameTargets = new Set(runs.map(({ slo }) => JSON.stringify(slo))).size === 1;
      const written = (row: Row, columns: string[]) =>
        Object.fromEntries(
          ["concurrency", ...columns].map((column) => {
            const { label, unit } = LOAD_TABLES.levels[column as keyof typeof LOAD_TABLES.levels];
            return [label, cellLine({ name: column, label, unit }, row)];
          }),
        );
      return [
        {
          type: "markdown",
          text: `## ${escapeMarkdown(task)}\n\n${sameTargets ? "" : "These sweeps have different targets, so their verdicts do not compare."}`,
        },
        table(
          runs.map(({ model, context, levels, file }) => ({
            model,
            ...context,
            "passes up to": highestPassing(levels)?.concurrency ?? null,
            file,
          })),
        ),
        ...levelCharts(rows, sameTargets ? runs[0]!.slo : {}).flatMap(({ title, caption, spec }): Material[] => [
          { type: "markdown", text: `**${title}.** ${caption}` },
          { type: "chart", spec },
        ]),
        // Two tables, since one is wider than the page.
        ...(rows.length > 0 ? [OUTCOMES, TIMES] : []).map((columns) =>
          table(rows.map((row) => ({ sweep: row.condition, ...written(row, columns) }))),
        ),
      ];
    },
  );
}

/** Whether a JSON file holds results, and not a study written in JSON. */
export const holdsResults = (file: string): boolean => /"tables"\s*:/.test(readText(file));
