import type { Expected } from "../../answers/tokens.js";
import { distinct, groupBy } from "../../base/collections.js";
import type { ChanceStage, SampledBecause } from "../../evidence/chances.js";
import { writeChances } from "../../evidence/chances.js";
import { planCells } from "../../plan/cells.js";
import type { Condition, PlannedCell } from "../../plan/types.js";
import type { Row, Value } from "../../report/types.js";
import type { Attempt } from "../../sampling/format.js";
import type { Quota, Survey } from "../../sampling/reuse.js";
import { stands } from "../../sampling/reuse.js";
import { callsAgree, massOf, samplesFit } from "../../stats/index.js";
import type { Reader } from "../reading.js";
import type { Shown } from "./calls.js";
import { appliesTemperature, chancesOf, samplerOf, seemsTempered, shownBy } from "./calls.js";

// Drawing by token probabilities: a few calls for each cell, checks on what they show, and samples wherever that fails.

/** Calls for a cell whose probabilities serve. Two are enough where only the likeliest label is wanted. */
const CALLS = { spread: 3, verdict: 2 };
/** What is missing always understates a spread, and a far score does so more than a label can. */
const LEAST_MASS = { scores: 0.98, labels: 0.95 };

/** What has been learnt about one condition's probabilities. */
interface Trial {
  cells: PlannedCell[];
  /** Its first cell at temperature 1. That takes the place of the cell's last call, where it is needed. */
  probe: PlannedCell;
  probing?: boolean;
  /** Set once every cell has had its few calls. */
  verdict?: { tempered: boolean; fits: boolean };
}

export interface CellReading {
  /** The reader and the possible values of a cell's one verdict. Undefined where its answer holds several. */
  of(cell: PlannedCell): { read: Reader; expected: Expected } | undefined;
  /** The quota of a cell that is sampled. */
  sampled: Quota;
  runs: number;
  /** Whether only the likeliest label is wanted. */
  verdictOnly: boolean;
}

export class ByProbabilities {
  private readonly trials = new Map<Condition, Trial>();
  private readonly shown = new WeakMap<Attempt, Shown | SampledBecause>();
  private readonly calls: number;

  constructor(
    cells: readonly PlannedCell[],
    private readonly reading: CellReading,
  ) {
    this.calls = Math.min(reading.runs, reading.verdictOnly ? CALLS.verdict : CALLS.spread);
    for (const [condition, own] of groupBy(cells, (cell) => cell.condition)) {
      const { item, model } = own[0]!;
      const atOne = { ...condition, params: { ...condition.params, temperature: 1 } };
      const trial = { cells: own, probe: planCells([item], [{ condition: atOne, model }])[0]! };
      this.trials.set(condition, trial).set(atOne, trial);
    }
  }

  /** The cells that are drawn beside the experiment's own, and give no sample. */
  get probes(): PlannedCell[] {
    return distinct(this.trials.values()).map(({ probe }) => probe);
  }

  /** How many more calls a cell needs. One that is yet to be made is taken to fail, or with `atBest` to serve. */
  quota = (soFar: readonly (Attempt | undefined)[], cell: PlannedCell, atBest = false): number => {
    const trial = this.trials.get(cell.condition)!;
    if (cell === trial.probe) return trial.probing ? 1 - soFar.length : 0;
    const few = soFar.slice(0, this.calls);
    if (this.obstacle(few, cell) || (!atBest && few.includes(undefined))) return this.reading.sampled(soFar, cell);
    const wanted = cell === trial.cells[0] && this.needsProbe(few, cell) ? this.calls - 1 : this.calls;
    // The last call waits for the others, which show whether the probe takes its place.
    return soFar.length === 0 ? Math.max(1, this.calls - 1) : Math.max(0, wanted - soFar.length);
  };

  /** Learns from the calls so far. True if that changes what is to be drawn, so that the cells must be surveyed again. */
  revise(surveys: readonly Survey[]): boolean {
    const drawn = new Map(surveys.map(({ cell, samples }) => [cell, samples.slice(0, this.calls)]));
    const changed = distinct(this.trials.values()).map((trial) => {
      const { cells, probe } = trial;
      if (trial.verdict || cells.some((cell) => drawn.get(cell)!.includes(undefined))) return false;
      const serving = cells.filter((cell) => !this.obstacle(drawn.get(cell)!, cell));
      const [first] = drawn.get(cells[0]!)!;
      if (serving.some((cell) => this.needsProbe(drawn.get(cell)!, cell)) && !trial.probing) {
        trial.probing = true;
        return true;
      }
      const [atOne] = drawn.get(probe)!;
      if (trial.probing && !atOne) return false;

      const sampler = samplerOf(cells[0]!.condition);
      const calls = serving.flatMap((cell) => this.callsOf(drawn.get(cell)!, cell));
      const tempered =
        (atOne && first && appliesTemperature(first, atOne, sampler.temperature)) ?? seemsTempered(calls, sampler);
      const { fits } = samplesFit(
        calls.map((call) => ({ chances: chancesOf(call, sampler, tempered), value: call.value })),
      );
      trial.verdict = { tempered, fits };
      return true;
    });
    return changed.includes(true);
  }

  /** The further columns of a cell's samples, and what its probabilities stand for if they serve. */
  outcomeOf({ cell, samples }: Survey): { columns(attempt: Attempt): Row; stage?: ChanceStage } {
    const { verdict } = this.trials.get(cell.condition)!;
    const obstacle = this.obstacle(samples.slice(0, this.calls), cell) ?? null;
    // Probabilities that have not been checked yet are not used.
    const calls = verdict && !obstacle ? this.callsOf(samples, cell) : [];
    return {
      stage: calls[0] && (calls[0].postSampling ? "sampler" : "model"),
      columns: (attempt) => {
        const [call] = calls.length > 0 ? this.callsOf([attempt], cell) : [];
        return { chances: call ? writeChances(this.chances(call, cell)) : null, sampled_because: obstacle };
      },
    };
  }

  private needsProbe(few: readonly (Attempt | undefined)[], cell: PlannedCell): boolean {
    const { temperature } = samplerOf(cell.condition);
    const matters = this.calls === CALLS.spread && temperature !== 0 && temperature !== 1;
    return matters && this.callsOf(few, cell).some(({ postSampling }) => !postSampling);
  }

  /** Why the cell's probabilities cannot serve, going by its few calls and by its condition's. */
  private obstacle(few: readonly (Attempt | undefined)[], cell: PlannedCell): SampledBecause | undefined {
    const verdictOf = this.reading.of(cell);
    if (!verdictOf) return "several";
    if (!cell.condition.params.logprobs) return "absent";
    const own = this.showings(few, cell).find((shown) => typeof shown === "string");
    const { verdict } = this.trials.get(cell.condition)!;
    // What is missing depends on the temperature, so it is judged once it is known who applies that.
    if (own || !verdict) return own;
    const distribution = { calls: this.callsOf(few, cell).map((call) => this.chances(call, cell)) };
    if (distribution.calls.length === 0) return undefined;
    if (massOf(distribution) < LEAST_MASS[verdictOf.expected.scale ? "scores" : "labels"]) return "mass";
    if (!callsAgree(distribution).agree) return "drift";
    return verdict.fits ? undefined : "misfit";
  }

  private chances(call: Shown, { condition }: PlannedCell): Map<Value, number> {
    return chancesOf(call, samplerOf(condition), this.trials.get(condition)!.verdict!.tempered);
  }

  private callsOf(attempts: readonly (Attempt | undefined)[], cell: PlannedCell): Shown[] {
    return this.showings(attempts, cell).filter((shown) => typeof shown === "object");
  }

  /** A failed call shows nothing: the next run makes it again. */
  private showings(attempts: readonly (Attempt | undefined)[], cell: PlannedCell): (Shown | SampledBecause)[] {
    return attempts.flatMap((attempt) => {
      if (!attempt || !stands(attempt, Infinity)) return [];
      const { read, expected } = this.reading.of(cell)!;
      if (!this.shown.has(attempt)) this.shown.set(attempt, shownBy(attempt, read, expected));
      return this.shown.get(attempt)!;
    });
  }
}
