import { range } from "d3-array";
import type { Expected } from "../../answers/tokens.js";
import { obtain } from "../../base/collections.js";
import type { SampledBecause } from "../../evidence/chances.js";
import { isLocal } from "../../plan/address.js";
import type { PlannedCell } from "../../plan/types.js";
import type { Value } from "../../report/types.js";
import type { Attempt } from "../../sampling/format.js";
import type { Survey } from "../../sampling/reuse.js";
import { stands } from "../../sampling/reuse.js";
import type { Sampler } from "../../stats/index.js";
import type { Reader } from "../reading.js";
import type { Shown } from "./calls.js";
import { chancesOf, samplerOf, shownBy } from "./calls.js";
import type { Findings } from "./check.js";
import { checkCells } from "./check.js";
import type { Probes } from "./probes.js";
import { appliesTemperature, isExposed, mayPenalise, showsNoPenalty } from "./probes.js";

/** The reader and the possible values of a cell's one verdict. Undefined where its answer holds several. */
export type VerdictOf = (cell: PlannedCell) => { read: Reader; expected: Expected } | undefined;

/** It takes two calls to see whether they agree, so a third may go to the probe. */
export const CALLS = { least: 2, most: 3 };

/** A cell's first calls, with gaps for those not yet made. */
type Few = (cell: PlannedCell) => (Attempt | undefined)[];

const answered = (attempt: Attempt | undefined): attempt is Attempt => stands(attempt, 0);

/**
 * What one condition's first calls say about its probabilities. It follows from the log alone, so a run that is resumed
 * or replayed comes to the same.
 */
export class Trial {
  /** Whether every call that the checks rest on has been tried. */
  settled = false;
  /** The probe that is needed, or null. Undefined until the first calls have shown that. */
  probe?: PlannedCell | null;
  private findings: Findings = { tempered: false, obstacles: new Map(), serving: [] };
  private reviewed?: string;
  private readonly shown = new Map<Attempt, Shown | SampledBecause>();
  private readonly sampler: Sampler;
  private readonly temperatureMatters: boolean;
  /** Whether the first cell's last call waits, in case a probe takes its place. */
  private readonly keepsRoom: boolean;

  constructor(
    private readonly cells: readonly PlannedCell[],
    private readonly probes: Probes,
    private readonly calls: number,
    private readonly verdictOf: VerdictOf,
  ) {
    const { condition } = cells[0]!;
    this.sampler = samplerOf(condition);
    // The likeliest label is the same at any temperature.
    this.temperatureMatters = calls === CALLS.most && ![0, 1].includes(this.sampler.temperature);
    this.keepsRoom = this.temperatureMatters || (calls === CALLS.most && isLocal(condition.model.endpoint));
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
    return this.keepsRoom && cell === this.cells[0] && this.probe !== null ? CALLS.least : this.calls;
  }

  /** Checks the calls that the log holds by now. */
  review(surveyOf: ReadonlyMap<PlannedCell, Survey>): void {
    const open = this.cells.filter((cell) => !this.ruledOut(cell));
    const first = (cell: PlannedCell, calls: number) => range(calls).map((rep) => surveyOf.get(cell)!.samples[rep]);
    const state = [...open, ...Object.values(this.probes)]
      .map((cell) => first(cell, this.calls).map((call) => call?.id))
      .join();
    if (state === this.reviewed) return;
    this.reviewed = state;

    const few = (cell: PlannedCell) => first(cell, this.callsFor(cell));
    // An earlier take stands as it is: nothing more will be drawn for it.
    const isPast = this.cells[0]!.condition.ownTake === "past";
    const allTried = () => isPast || open.every((cell) => !few(cell).includes(undefined));

    this.probe = undefined;
    if (allTried()) this.probe = this.probeFor(open, few);
    const [probed] = this.probe ? first(this.probe, 1) : [];
    const asked = few(this.cells[0]!).find(answered);
    this.findings = this.check(open, few, {
      tempered:
        this.probe === this.probes.temperature && asked && probed
          ? appliesTemperature(asked, probed, this.sampler)
          : undefined,
      penalises: !(this.probe === this.probes.penalty && probed && showsNoPenalty(probed)),
    });
    this.settled = allTried() && (isPast || !this.probe || probed !== undefined);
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

  private probeFor(cells: PlannedCell[], few: Few): PlannedCell | null {
    const atRisk = cells.filter((cell) => few(cell).filter(answered).some(mayPenalise));
    if (atRisk.length > 0) {
      const exposed = atRisk.some((cell) => this.showings(few(cell), cell, true).includes("penalty"));
      return exposed ? this.probes.penalty : null;
    }
    const unknown = this.temperatureMatters && this.check(cells, few).serving.some(({ postSampling }) => !postSampling);
    return unknown ? this.probes.temperature : null;
  }

  private check(
    cells: PlannedCell[],
    few: Few,
    { tempered, penalises }: { tempered?: boolean; penalises?: boolean } = {},
  ): Findings {
    const firstCalls = cells.map((cell) => ({
      cell,
      calls: this.showings(few(cell), cell, penalises),
      scale: this.verdictOf(cell)!.expected.scale,
    }));
    return checkCells(firstCalls, this.sampler, tempered);
  }

  /** A failed call shows nothing: the next run makes it again. */
  private showings(attempts: ReturnType<Few>, cell: PlannedCell, penalises = false): (Shown | SampledBecause)[] {
    const { read, expected } = this.verdictOf(cell)!;
    return attempts.filter(answered).map((attempt) => {
      const shown = obtain(this.shown, attempt, () => shownBy(attempt, read, expected));
      return penalises && mayPenalise(attempt) && typeof shown === "object" && isExposed(shown, cell)
        ? "penalty"
        : shown;
    });
  }
}
