import { greatest, least } from "d3-array";
import { isPresent } from "../../base/collections.js";
import { requireModule } from "../../base/package.js";
import type { Cell, ConditionFacts, Sample } from "../../evidence/types.js";
import { bandOf, rubricText } from "../../plan/rubric.js";
import { transcript } from "../../plan/template.js";
import type { Band } from "../../plan/types.js";
import { figure } from "../../report/figures.js";
import type { Excerpt, Value } from "../../report/types.js";
import { flagItems, tally } from "../../stats/index.js";
import type { Contrast, pairedCells } from "../contrasts.js";
import type { Repeating } from "../types.js";

/** The two answers in a cell that lie furthest apart: its lowest and highest score, or its two commonest answers. */
export function mostDistant(
  cell: Cell,
  numeric: boolean,
  answerOf: (sample: Sample) => Value,
): [Sample, Sample] | undefined {
  const answered = cell.samples.filter((sample) => isPresent(answerOf(sample)));
  const ends = numeric
    ? [least(answered, ({ value }) => value as number), greatest(answered, ({ value }) => value as number)]
    : [...tally(answered.map(answerOf)).keys()]
        .slice(0, 2)
        .map((answer) => answered.find((sample) => answerOf(sample) === answer));
  const [a, b] = ends;
  return a && b && answerOf(a) !== answerOf(b) ? [a, b] : undefined;
}

/** The band boundaries between two scores, such as "Fair | Good at 60". */
export function boundaries(bands: readonly Band[], low: number, high: number): string | null {
  const crossed = bands.filter(({ min }) => low < min && min <= high).sort((a, b) => a.min - b.min);
  const below = (band: Band) =>
    bandOf(
      bands.filter((other) => other !== band),
      band.min,
    )?.label;
  return crossed.map((band) => `${below(band)} | ${band.label} at ${figure(band.min)}`).join("; ") || null;
}

const asText = ({ model, params, messages = [], rubric = null }: ConditionFacts) =>
  [
    ...(model ? [`model: ${model.name}`, `params: ${JSON.stringify(params)}`, ""] : []),
    transcript(messages).replaceAll("{{rubric}}", () => rubricText(rubric)),
    "",
  ].join("\n");

/** What was edited between two versions, line by line. */
export function promptDiff(before: ConditionFacts, after: ConditionFacts): Excerpt {
  const { diffLines } = requireModule("diff") as typeof import("diff");
  const changes = diffLines(asText(before), asText(after));
  const lines = changes.flatMap(({ added, removed, value }) =>
    value
      .replace(/\n$/, "")
      .split("\n")
      .map((line) => `${added ? "+" : removed ? "-" : " "} ${line}`),
  );
  const edited = changes.some(({ added, removed }) => added || removed);
  const panel = edited
    ? { label: "Lines removed (-) and added (+)", text: lines.join("\n"), diff: true }
    : { label: "", text: "No edit is recorded." };
  return { title: `From ${before.name} to ${after.name}`, panels: [panel] };
}

/** How each item changed from the baseline to another version. */
export function itemChanges(
  paired: ReturnType<typeof pairedCells<Cell>>,
  contrasts: readonly Contrast[],
  level: Repeating["level"],
  answersOf: (cell: Cell) => Value[],
) {
  const [spreadName, shiftName] = level === "numbers" ? ["sd_ratio", "mean_shift"] : ["agreement_shift", "label_shift"];
  return paired.flatMap(({ condition, cells }, i) => {
    const pairs = cells.map(([a, b]) => [answersOf(a), answersOf(b)] as const);
    return flagItems(pairs, level, contrasts[i]!.steadiness!, paired.length).map(({ spread, shift, moved }, j) => ({
      item: cells[j]![0].item,
      condition,
      [spreadName]: spread.effect,
      spread_q: spread.q,
      [shiftName]: shift.effect,
      shift_q: shift.q,
      moved,
    }));
  });
}
