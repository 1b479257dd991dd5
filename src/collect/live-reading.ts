import { max } from "d3-array";
import type { Criteria } from "../evidence/types.js";
import { settingsOf } from "../evidence/types.js";
import type { PlannedCell } from "../plan/types.js";
import type { Value } from "../report/types.js";
import type { Attempt } from "../sampling/format.js";
import type { Quota } from "../sampling/reuse.js";
import type { Design } from "./design.js";
import type { CellReading } from "./probabilities/index.js";
import type { PlaceReader } from "./reading.js";
import { answerIn } from "./reading.js";
import type { RunningSpread } from "./watch.js";

/** What reads the answers while they are drawn: the rule that ends a cell, and the progress line. */
export function liveReading<Settings>(
  { needs, glance, settings, possible }: Design<Settings>,
  read: PlaceReader,
  runs: number,
  criteria?: Criteria<Settings>,
): { quota: Quota; glance?: RunningSpread; verdictOf: CellReading["of"] } {
  const criteriaIn = ({ item }: PlannedCell) =>
    item.way?.criterion ? [item.way.criterion] : (criteria?.each.map(({ name }) => name) ?? [undefined]);

  function valueIn(text: string, { item, condition }: PlannedCell, criterion: string | undefined): Value | undefined {
    try {
      return read(text, { ...item.way, item: item.id, condition: condition.name, criterion });
    } catch {
      // What the author's reader throws is reported with the result.
      return undefined;
    }
  }

  const known = new WeakMap<Attempt, (Value | undefined)[]>();
  function valuesOf(attempt: Attempt | undefined, cell: PlannedCell): (Value | undefined)[] {
    if (attempt?.outcome !== "answered") return [];
    const text = answerIn(attempt.text, attempt.tool_calls);
    if (!known.has(attempt))
      known.set(
        attempt,
        criteriaIn(cell).map((criterion) => valueIn(text, cell, criterion)),
      );
    return known.get(attempt)!;
  }

  return {
    verdictOf(cell) {
      const [name, ...others] = criteriaIn(cell);
      if (others.length > 0 || (criteria && criteria.form !== "apart")) return undefined;
      const own = settingsOf(
        settings,
        criteria?.each.find((one) => one.name === name),
      );
      return { read: (text) => valueIn(text, cell, name), expected: possible?.(own) ?? {} };
    },
    // An answer that holds several criteria is asked again until each of them has enough.
    quota: needs
      ? (soFar, cell) =>
          max(criteriaIn(cell), (_, i) =>
            needs(
              soFar.map((attempt) => valuesOf(attempt, cell)[i]),
              runs,
            ),
          )!
      : (soFar) => runs - soFar.length,
    glance: glance && {
      read(text, cell) {
        const value = valueIn(text, cell, criteriaIn(cell)[0]);
        // Free text has no value but itself.
        return value === null ? text : value;
      },
      describe: glance,
    },
  };
}
