import { range } from "d3-array";
import type { Expected } from "../../answers/tokens.js";
import { obtain } from "../../base/collections.js";
import type { SampledBecause } from "../../evidence/chances.js";
import type { PlannedCell } from "../../plan/types.js";
import type { Value } from "../../report/types.js";
import type { Attempt } from "../../sampling/format.js";
import type { Survey } from "../../sampling/reuse.js";
import { stands } from "../../sampling/reuse.js";
import type { Sampler } from "../../stats/index.js";
import type { Reader } from "../reading.js";
import type { Shown } from "./calls.js";
import { appliesTemperature, chancesOf, samplerOf, shownBy } from "./calls.js";
import type { Findings } from "./check.js";
import { checkCells } from "./check.js";

/** The reader and the possible values of a cell's one verdict. Undefined where its answer holds several. */
export type VerdictOf = (cell: PlannedCell) => { read: Reader; expected: Expected } | undefined;

/** It takes two calls to see whether they agree, so a third may go to the probe. */
export const CALLS = { least: 2, most: 3 };

const answered = (attempt: Attempt | undefined): attempt is Attempt => stands(attempt, 0);

/**
 * What one condition's first calls say about its probabilities. It follows from the log alone, so a run that is resumed
 * or replayed comes to the same.
 */
export class Trial {
  /** Whether every call that the checks rest on has been tried. */
  settled = false;
  /** Whether the probe takes the place of the first cell's last call. Undefined until the other calls have shown that. */
  probing?: boolean;
  private findings: Findings = { tempered: false, obstacles: new Map(), serving: [] };
  private reviewed?: string;
  private readonly shown = new Map<Attempt, Shown | SampledBecause>();
  private readonly sampler: Sampler;
  private readonly mayProbe: boolean;

  /** `probe` is the first cell at temperature 1, which shows whether the server reports before or after temperature. */
  constructor(
    private readonly cells: readonly PlannedCell[],
    readonly probe: PlannedCell,
    private readonly calls: number,
    private readonly verdictOf: VerdictOf,
  ) {
    this.sampler = samplerOf(cells[0]!.condition);
    this.mayProbe = calls === CALLS.most && ![0, 1].includes(this.sampler.temperature);
    if (!this.mayProbe) this.probing = false;
  }

  /** Why a cell's probabilities cannot serve, where that is plain before any call. */
  ruledOut(cell: PlannedCell): SampledBecause | undefined {
    if (!this.verdictOf(cell)) return "several";
    return cell.condition.params.logprobs ? undefined : "absent";
  }

  obstacleTo(cell: PlannedCell): SampledBecause | undefined {
    return this.ruledOut(cell) ?? this.findings.obstacles.get(cell);
  }

  /** The calls of a cell whose probabilities serve. */
  callsFor(cell: PlannedCell): number {
    return cell === this.cells[0] && this.probing !== false ? CALLS.least : this.calls;
  }

  /** Checks the calls that the log holds by now. */
  review(surveyOf: ReadonlyMap<PlannedCell, Survey>): void {
    const open = this.cells.filter((cell) => !this.ruledOut(cell));
    const [atOne] = surveyOf.get(this.probe)!.samples;
    const state =
      open.flatMap((cell) => range(this.calls).map((rep) => surveyOf.get(cell)!.samples[rep]?.id)).join() + atOne?.id;
    if (state === this.reviewed) return;
    this.reviewed = state;

    const few = (cell: PlannedCell) => range(this.callsFor(cell)).map((rep) => surveyOf.get(cell)!.samples[rep]);
    // An earlier take stands as it is: nothing more will be drawn for it.
    const isPast = this.cells[0]!.condition.ownTake === "past";
    const allTried = () => isPast || open.every((cell) => !few(cell).includes(undefined));
    const check = (tempered?: boolean) =>
      checkCells(
        open.map((cell) => ({
          cell,
          calls: this.showings(few(cell), cell),
          scale: this.verdictOf(cell)!.expected.scale,
        })),
        this.sampler,
        tempered,
      );

    if (this.mayProbe) {
      this.probing = undefined;
      if (allTried()) this.probing = check().serving.some(({ postSampling }) => !postSampling);
    }
    const asked = this.probing ? few(this.cells[0]!).find(answered) : undefined;
    this.findings = check(asked && atOne && appliesTemperature(asked, atOne, this.sampler));
    this.settled = allTried() && (isPast || !this.probing || atOne !== undefined);
  }

  /** Each call's chance of each value. There are none where they cannot serve, or too few calls are there to compare. */
  chancesIn({ cell, samples }: Survey): Map<Attempt, { chances: Map<Value, number>; postSampling: boolean }> {
    if (this.obstacleTo(cell)) return new Map();
    const calls = samples.slice(0, this.calls).flatMap((attempt) => {
      const [call] = this.showings([attempt], cell);
      if (typeof call !== "object") return [];
      const chances = chancesOf(call, this.sampler, this.findings.tempered);
      return [[attempt!, { chances, postSampling: call.postSampling }] as const];
    });
    return new Map(calls.length >= Math.min(this.calls, CALLS.least) ? calls : []);
  }

  /** A failed call shows nothing: the next run makes it again. */
  private showings(attempts: readonly (Attempt | undefined)[], cell: PlannedCell): (Shown | SampledBecause)[] {
    const { read, expected } = this.verdictOf(cell)!;
    return attempts
      .filter(answered)
      .map((attempt) => obtain(this.shown, attempt, () => shownBy(attempt, read, expected)));
  }
}
