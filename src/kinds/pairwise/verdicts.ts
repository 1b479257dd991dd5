import { isPresent, memoise } from "../../base/collections.js";
import { fold } from "../../base/text.js";
import { distributionOf } from "../../evidence/chances.js";
import { isRedrawn } from "../../evidence/status.js";
import type { Cell, Evidence, ItemFacts } from "../../evidence/types.js";
import type { Value } from "../../report/types.js";
import type { Distribution, JudgedPair, Outcome, PairFigures, StoppingRule, Verdicts } from "../../stats/index.js";
import { bothOrders, isSampled, majority, mapAnswers, pairFigures } from "../../stats/index.js";
import { labelFor } from "../votes/ballots.js";

export interface PairwiseSettings {
  /** What the judge calls the first slot, the second and, if it is allowed, a tie. */
  labels: string[];
  stop?: StoppingRule;
}

export const OUTCOMES: Outcome[] = ["a", "b", "tie"];

/** Which of the item's two answers a label names, in the given order. */
export function outcomeOf(label: Value, order: string | undefined, { labels }: PairwiseSettings): Outcome | null {
  const slot = labels.indexOf(label as string);
  return OUTCOMES[order === "ba" && (slot === 0 || slot === 1) ? 1 - slot : slot] ?? null;
}

/** What a person meant by a gold or a rating: a, b or tie, or the judge's label for one of those with a first. */
export const writtenOutcome = (written: unknown, settings: PairwiseSettings): Outcome | null =>
  isPresent(written)
    ? ((labelFor(written, OUTCOMES) as Outcome | undefined) ??
      outcomeOf(labelFor(written, settings.labels) ?? null, "ab", settings))
    : null;

/** A gold that names one of the pair's systems, as the outcome that it means. Any other is left as it is. */
export function bySystem(gold: unknown, { columns }: ItemFacts, settings: PairwiseSettings): unknown {
  if (!isPresent(gold) || !isPresent(columns?.system_a) || writtenOutcome(gold, settings)) return gold;
  const place = [columns.system_a, columns.system_b].findIndex((system) => fold(String(system)) === fold(String(gold)));
  return OUTCOMES[place] ?? gold;
}

/** A cell whose answers are outcomes, with each order's apart. */
export interface Duel extends Cell<Outcome> {
  pair: JudgedPair;
  figures: PairFigures;
}

export function duels({ settings, cluster }: Evidence<PairwiseSettings>, cells: Cell[]): Duel[] {
  const goldOf = memoise((gold: unknown) => writtenOutcome(gold, settings));
  return cells.map((cell) => {
    function verdicts(order: string): Verdicts {
      const seats = cell.samples.filter((sample) => sample.order === order && !isRedrawn(sample.status));
      const outcome = (label: Value) => outcomeOf(label, order, settings);
      const chances = distributionOf(seats);
      if (chances) return mapAnswers(chances, (label) => outcome(label)!);
      const given = seats.map(({ value }) => outcome(value));
      // Stopping on agreement inflates agreement, so all that stopped votes show is their majority.
      return settings.stop && given.some(isPresent) ? [majority(given) ?? "tie"] : given;
    }
    const columns = cell.facts.columns ?? {};
    const pair: JudgedPair = {
      ab: verdicts("ab"),
      ba: verdicts("ba"),
      gold: goldOf(cell.gold),
      systems: isPresent(columns.system_a) ? [String(columns.system_a), String(columns.system_b)] : undefined,
      cluster: cluster && String(columns[cluster]),
    };
    const both = bothOrders(pair);
    const values = cell.samples.map(({ value, order }) => outcomeOf(value, order, settings)).filter(isPresent);
    const answers = isSampled(both) ? both.filter(isPresent) : (both as Distribution<Outcome>);
    return { ...cell, values, answers, pair, figures: pairFigures(pair) };
  });
}
