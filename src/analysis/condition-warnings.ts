import { countIf, distinct, groupBy, isPresent } from "../base/collections.js";
import { count, list } from "../base/text.js";
import type { Cell, ConditionFacts, Evidence, Sample } from "../evidence/types.js";
import { paramsInEffect, varies } from "../evidence/types.js";
import { tokenCap } from "../plan/conditions.js";
import type { Warning } from "../report/types.js";
import { VERSION_COLUMNS } from "./cells.js";
import { under } from "./sentences.js";

/** Equal answers of this length do not come from independent draws. */
const LONG_ANSWER = 200;

/** Each warning once, with the conditions that it holds for. */
export function conditionWarnings(evidence: Evidence, groups: Map<string, Cell[]>): Warning[] {
  const all = evidence.conditions.flatMap((condition) => {
    const cells = groups.get(condition.name)!;
    const samples = cells.flatMap((cell) => cell.samples);
    const warnings = [
      mixedVersions(samples, cells),
      copies(condition, cells),
      ignoredCap(condition, samples),
      ignoredFields(condition),
    ];
    return warnings.filter(isPresent).map((warning) => ({ ...warning, condition: condition.name }));
  });
  return [...groupBy(all, ({ text }) => text)].map(([text, alike]) => ({
    text: under(evidence, alike, text),
    advice: alike[0]!.advice,
  }));
}

function mixedVersions(samples: Sample[], cells: Cell[]): Warning | undefined {
  const changed = VERSION_COLUMNS.filter((column) => varies(samples, column));
  if (changed.length === 0) return undefined;
  const values = changed.map(
    (column) => `${column.replace("_", " ")} ${list(distinct(samples.map((sample) => sample[column])), 4)}`,
  );
  const mixed = countIf(cells, (cell) => changed.some((column) => varies(cell.samples, column)));
  return {
    text: `the samples mix back ends (${values.join("; ")}), within ${count(mixed, "cell")}. Some variation may come from that change.`,
  };
}

function copies(condition: ConditionFacts, cells: Cell[]): Warning | undefined {
  const [params, { seedPerRep }] = [paramsInEffect(condition), condition];
  if (!params || params.temperature === 0 || cells.every(({ samples }) => samples.length < 2)) return undefined;
  if (typeof params.seed === "number") {
    return {
      text: "one fixed seed at a temperature above 0 can make the repeats copies of one draw, which looks like consistency.",
      advice: "Remove it, or use `seedPerRep`.",
    };
  }
  const long = cells.filter(({ samples }) => samples.length > 2 && (samples[0]!.text?.length ?? 0) >= LONG_ANSWER);
  if (long.length === 0 || long.some(({ samples }) => varies(samples, "text"))) return undefined;
  const advice =
    seedPerRep === undefined
      ? "The server may fix its own seed or cache answers: try `seedPerRep`."
      : "The server may cache answers.";
  return { text: "long answers came back identical every time although the temperature is not 0.", advice };
}

function ignoredCap({ params = {} }: ConditionFacts, samples: Sample[]): Warning | undefined {
  const cap = tokenCap({ params }) ?? Infinity;
  const over = countIf(samples, ({ output_tokens }) => (output_tokens ?? 0) > cap);
  if (over === 0) return undefined;
  return {
    text: `${count(over, "answer")} ran past the cap of ${count(cap, "token")}, so the server ignores it.`,
    advice: "Some servers read only max_tokens.",
  };
}

function ignoredFields({ ignores }: ConditionFacts): Warning | undefined {
  return (
    ignores && {
      text: `the server is known to ignore ${list(ignores, 8)}, so ${ignores.length > 1 ? "they" : "it"} had no effect.`,
    }
  );
}
