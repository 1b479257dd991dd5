import type { Scale } from "../../answers/scales.js";
import type { SampledBecause } from "../../evidence/chances.js";
import type { PlannedCell } from "../../plan/types.js";
import type { Value } from "../../report/types.js";
import type { Sampler } from "../../stats/index.js";
import { callsAgree, massOf, samplesFit } from "../../stats/index.js";
import type { Shown } from "./calls.js";
import { chancesOf, seemsTempered } from "./calls.js";

/** What is missing always understates a spread, and a far score does so more than a label can. */
const LEAST_MASS = { scores: 0.98, labels: 0.95 };

interface FirstCalls {
  cell: PlannedCell;
  calls: (Shown | SampledBecause)[];
  scale?: Scale;
}

export interface Findings {
  /** Whether the server applies the temperature before it reports. */
  tempered: boolean;
  obstacles: Map<PlannedCell, SampledBecause>;
  /** The calls of the cells that have no obstacle. */
  serving: Shown[];
}

/**
 * Which of one condition's cells can be trusted. A few answers say little about a fit, so that is judged over all
 * cells together. Where no probe has shown who applies the temperature, the answers drawn decide.
 */
export function checkCells(cells: readonly FirstCalls[], sampler: Sampler, probed?: boolean): Findings {
  const shownIn = ({ calls }: FirstCalls) => calls.filter((call) => typeof call === "object");
  const tempered = probed ?? seemsTempered(cells.flatMap(shownIn), sampler);
  const obstacles = new Map<PlannedCell, SampledBecause>();
  const draws = cells.flatMap((each) => {
    const own = shownIn(each).map((call) => ({ chances: chancesOf(call, sampler, tempered), value: call.value }));
    const obstacle =
      each.calls.find((call) => typeof call === "string") ??
      flawIn(
        own.map(({ chances }) => chances),
        each.scale,
      );
    if (obstacle) obstacles.set(each.cell, obstacle);
    return own;
  });
  if (!samplesFit(draws).fits) for (const { cell } of cells) obstacles.set(cell, obstacles.get(cell) ?? "misfit");
  return { tempered, obstacles, serving: cells.filter(({ cell }) => !obstacles.has(cell)).flatMap(shownIn) };
}

function flawIn(calls: Map<Value, number>[], scale?: Scale): SampledBecause | undefined {
  if (calls.length === 0) return undefined;
  if (massOf({ calls }) < LEAST_MASS[scale ? "scores" : "labels"]) return "mass";
  return callsAgree({ calls }).agree ? undefined : "drift";
}
