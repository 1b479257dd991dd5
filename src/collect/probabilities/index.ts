import { groupBy, obtain } from "../../base/collections.js";
import type { Condition, PlannedCell } from "../../plan/types.js";
import type { Quota, Survey } from "../../sampling/reuse.js";
import { stands } from "../../sampling/reuse.js";
import { probesOf } from "./probes.js";
import type { VerdictOf } from "./trial.js";
import { CALLS, Trial } from "./trial.js";

export interface CellReading {
  of: VerdictOf;
  /** The quota of a cell that is sampled. */
  sampled: Quota;
  runs: number;
  /** Whether only the likeliest label is wanted. */
  verdictOnly: boolean;
}

/**
 * Drawing by token probabilities: a few calls for each cell, checks on what they show, and samples wherever those fail.
 * The samples come last, so that they cannot use up the budget before every cell has had its few calls.
 */
export class ByProbabilities {
  /** The cells that are drawn beside the experiment's own, and give no sample. */
  readonly probes: PlannedCell[];
  private readonly trials = new Map<Condition, Trial>();
  private readonly calls: number;

  constructor(
    cells: readonly PlannedCell[],
    private readonly reading: CellReading,
  ) {
    this.calls = Math.min(reading.runs, reading.verdictOnly ? CALLS.least : CALLS.most);
    // Conditions whose probes ask the same share them.
    const probes = new Map<string, PlannedCell>();
    const shared = (probe: PlannedCell) =>
      obtain(probes, `${probe.request(0).id} ${probe.condition.take}`, () => probe);
    for (const [condition, own] of groupBy(cells, (cell) => cell.condition)) {
      const { temperature, penalty } = probesOf(own[0]!);
      const ownProbes = { temperature: shared(temperature), penalty: shared(penalty) };
      this.trials.set(condition, new Trial(own, ownProbes, this.calls, reading.of));
    }
    this.probes = [...probes.values()];
  }

  trialOf({ condition }: PlannedCell): Trial {
    return this.trials.get(condition)!;
  }

  /** What is to be drawn next, going by the calls so far. */
  quota: Quota = (soFar, cell) => {
    const trial = this.trials.get(cell.condition);
    if (!trial) return this.isWanted(cell) ? 1 - soFar.length : 0;
    if (trial.ruledOut(cell)) return this.reading.sampled(soFar, cell);
    if (soFar.length < trial.callsFor(cell)) return trial.callsFor(cell) - soFar.length;
    return trial.settled && trial.obstacleTo(cell) ? this.reading.sampled(soFar, cell) : 0;
  };

  /** The quota if the probabilities fail wherever they still may. */
  atWorst: Quota = (soFar, cell) => {
    const trial = this.trials.get(cell.condition);
    const isOpen = trial && (!trial.settled || !soFar.every((attempt) => stands(attempt, 0)));
    return this.quota(soFar, cell) || (isOpen ? this.reading.sampled(soFar, cell) : 0);
  };

  /** The quota if they serve wherever they still may. */
  atBest: Quota = (soFar, cell) => {
    const trial = this.trials.get(cell.condition);
    if (trial?.obstacleTo(cell)) return this.reading.sampled(soFar, cell);
    return trial && trial.probe === undefined ? this.calls - soFar.length : this.quota(soFar, cell);
  };

  /** Learns from the calls so far. True if some cell now needs more, so that all must be surveyed again. */
  revise(surveys: readonly Survey[]): boolean {
    const surveyOf = new Map(surveys.map((survey) => [survey.cell, survey]));
    for (const trial of this.trials.values()) trial.review(surveyOf);
    return surveys.some(({ cell, samples }) => this.quota(samples, cell) > 0);
  }

  private isWanted(probe: PlannedCell): boolean {
    return [...this.trials.values()].some((trial) => trial.probe === probe);
  }
}
