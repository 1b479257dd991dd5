import { stringify } from "safe-stable-stringify";
import * as z from "zod";
import { distinct, groupBy, isRecord } from "../../../base/collections.js";
import { textOf } from "../../../plan/rows.js";
import { onlyTarget, shaped, type Tool, type ToolRow, type ToolRows } from "./tool.js";

// The fields are those of OutputFile, EvaluateResult and ProviderResponse in promptfoo 0.121.

const map = z.record(z.string(), z.unknown()).nullish();
const tokens = z.number().nullish();

const result = z.object({
  provider: z.object({ id: z.string(), label: z.string().nullish() }),
  promptIdx: z.number().default(0),
  promptId: z.string().nullish(),
  testIdx: z.number().default(0),
  vars: map,
  testCase: z
    .object({ vars: map, metadata: map, assert: z.array(z.looseObject({ type: z.string().optional() })).nullish() })
    .nullish(),
  response: z
    .object({
      output: z.unknown().optional(),
      error: z.string().nullish(),
      cached: z.boolean().nullish(),
      isRefusal: z.boolean().nullish(),
      finishReason: z.string().nullish(),
      tokenUsage: z.object({ prompt: tokens, completion: tokens }).nullish(),
    })
    .nullish(),
  error: z.string().nullish(),
  failureReason: z.number().nullish(),
  latencyMs: z.number().nullish(),
  score: z.number().nullish(),
  success: z.boolean().nullish(),
  namedScores: map,
});

type Result = z.output<typeof result>;

/** The `failureReason` of a call that failed. A failed assertion also sets `error`, and is an answer like any other. */
const CALL_FAILED = 2;

function resultsIn(record: unknown): unknown[] {
  const inner = isRecord(record) ? record.results : undefined;
  return inner === undefined ? [record] : Array.isArray(inner) ? inner : resultsIn(inner);
}

/** A script or a URL is known by its last part, which holds no folder and no key. */
const providerName = ({ provider: { id, label } }: Result) =>
  label ||
  (/^(?:file|https?|wss?|exec|python|golang):/.test(id) ? id.split("?")[0]!.split(/[/\\]/).findLast(Boolean)! : id);

/** A name for each `promptIdx`, which stands for one provider with one prompt. A prompt's label is often its text. */
function conditionNames(results: Result[]): Map<number, string> {
  const columns = [...groupBy(results, ({ promptIdx }) => promptIdx).values()].map(([first]) => first!);
  const prompts = distinct(columns.map(({ promptId }) => promptId));
  const nameOf = (column: Result) =>
    providerName(column) + (prompts.length > 1 ? `, prompt ${prompts.indexOf(column.promptId!) + 1}` : "");
  return new Map(
    [...groupBy(columns, nameOf)].flatMap(([name, twins]) =>
      twins.map(({ promptIdx }, i) => [promptIdx, twins.length > 1 ? `${name} (${i + 1})` : name] as const),
    ),
  );
}

/** What the `equals` assertion expects. One that transforms the output, or runs a file, says nothing of the answer. */
function goldOf({ testCase }: Result, vars: Record<string, unknown>, reading: ToolRows): unknown {
  const targets = (testCase?.assert ?? [])
    .filter(({ type, transform }) => type === "equals" && !transform)
    .map(({ value }) => {
      const [, name] = /^\{\{\s*(\w+)\s*\}\}$/.exec(textOf(value)) ?? [];
      return name ? vars[name] : /^file:|\{[{%]/.test(textOf(value)) ? undefined : value;
    });
  return onlyTarget(distinct(targets), reading);
}

function toRow(found: Result, condition: string, reading: ToolRows): ToolRow {
  const { response, testCase, failureReason, latencyMs, score, success, namedScores } = found;
  // promptfoo adds variables of its own, which differ between repeats.
  const given = Object.entries(testCase?.vars ?? found.vars ?? {}).filter(([name]) => !/^_|^sessionIds?$/.test(name));
  const vars = Object.fromEntries(given);
  const failed =
    response?.error || response?.output === undefined || (failureReason === CALL_FAILED && !response.output);
  const refused = response?.isRefusal || response?.finishReason === "content_filter";
  const ended = refused ? "refused" : failed ? "error" : response.finishReason === "length" ? "truncated" : "ok";
  if (response?.cached)
    reading.notices.add("Answers from promptfoo's cache are no fresh draws, and are left out. Run it with --no-cache.");
  return {
    extra: { ...testCase?.metadata, ...vars },
    ...{ vars, score, success, namedscores: namedScores },
    input: given.length === 1 ? given[0]![1] || "(blank)" : stringify(vars),
    condition,
    text: response?.output,
    gold: goldOf(found, vars, reading),
    status: response?.cached ? "cached" : ended,
    error: ended === "error" ? response?.error || found.error : undefined,
    latency_ms: latencyMs,
    input_tokens: response?.tokenUsage?.prompt,
    output_tokens: response?.tokenUsage?.completion,
  };
}

export const promptfoo: Tool = {
  wrote(record) {
    const [first] = resultsIn(record);
    return isRecord(first) && isRecord(first.provider) && "promptIdx" in first;
  },
  // Each repeat of a test has a `testIdx` of its own.
  unnamed: true,
  rows(records, reading) {
    const results = [...records]
      .flatMap(resultsIn)
      .map((data, i) => shaped(result, data, `promptfoo's result ${i + 1}`))
      .sort((a, b) => a.promptIdx - b.promptIdx || a.testIdx - b.testIdx);
    const names = conditionNames(results);
    return results.map((found) => toRow(found, names.get(found.promptIdx)!, reading));
  },
};
