import { countIf, distinct, isPresent } from "../../base/collections.js";
import { count, list, quoteId, whole } from "../../base/text.js";
import { distributionOf } from "../../evidence/chances.js";
import type { Cell, Evidence, Sample } from "../../evidence/types.js";
import type { Value } from "../../report/types.js";
import type { Answers } from "../../stats/index.js";
import { flagItems, isSampled, mapAnswers } from "../../stats/index.js";
import { descending } from "../cells.js";
import type { Contrast, pairedCells } from "../contrasts.js";
import { called } from "../sentences.js";
import type { Contribution, Repeating } from "../types.js";
import { VERSIONS } from "./columns.js";

/** A cell's answers as its kind tells them apart, such as the winner of a pair in place of the slot that was named. */
export function comparableAnswers({ settings }: Evidence, { answerOf }: Repeating, cell: Cell): Answers<Value> {
  if (isSampled(cell.answers)) return cell.samples.map((sample) => answerOf(sample, settings)).filter(isPresent);
  const callsOf = (sample: Sample) => {
    const call = mapAnswers(distributionOf([sample]) ?? [], (value) => answerOf({ ...sample, value }, settings));
    return isSampled(call) ? [] : call.calls;
  };
  return { calls: cell.samples.flatMap(callsOf) };
}

/** How each item changed in each step, and which did in the last. */
export function itemChanges(
  evidence: Evidence,
  repeating: Repeating,
  paired: ReturnType<typeof pairedCells<Cell>>,
  contrasts: readonly Contrast[],
): Contribution {
  const { level } = repeating;
  const [spreadName, shiftName] = level === "numbers" ? ["sd_ratio", "mean_shift"] : ["agreement_shift", "label_shift"];
  const answersOf = (cell: Cell) => comparableAnswers(evidence, repeating, cell);
  const each = paired.map(({ condition, baseline, cells }, i) => {
    const pairs = cells.map(([a, b]) => [answersOf(a), answersOf(b)] as const);
    return flagItems(pairs, level, contrasts[i]!.steadiness!, paired.length).map(({ spread, shift, moved }, j) => ({
      item: cells[j]![0].item,
      condition,
      baseline,
      [spreadName]: spread.effect,
      spread_q: spread.q,
      [shiftName]: shift.effect,
      shift_q: shift.q,
      moved,
    }));
  });
  const [changes, latest = []] = [each.flat(), each.at(-1)];
  const moved = distinct(latest.map(({ item, moved }) => (moved ? quoteId(item) : null)));
  const tested = latest.find(({ spread_q, shift_q }) => spread_q !== null || shift_q !== null);
  const outcome =
    moved.length > 0
      ? `${count(moved.length, "item")} moved by more than chance allows: ${list(moved, 6)}`
      : "no single item moved by more than chance allows";
  return {
    tables: { changes },
    findings: [
      tested && {
        topic: "difference",
        weight: 10,
        text: `From ${called(evidence, tested.baseline)} to ${called(evidence, tested.condition)}, ${outcome}.`,
      },
    ],
    views: [
      {
        name: "changes",
        title: "Changes by item",
        caption: `q is the false-discovery rate; ${whole(countIf(changes, (change) => change.moved))} moved at 5%.`,
        columns: Object.keys(VERSIONS.changes),
        rows: descending(changes, ({ spread_q, shift_q }) => -Math.min(spread_q ?? 1, shift_q ?? 1)),
      },
    ],
    methods: ["Items are tested one by one under Benjamini and Hochberg's false-discovery control."],
  };
}
