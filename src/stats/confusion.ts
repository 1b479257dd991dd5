// Figures of a table of gold labels against given ones.
import { rollups, sum } from "d3-array";
import { groupBy } from "../base/collections.js";
import type { Estimate } from "./estimate.js";
import { coefficient, influenced, measure } from "./influence.js";
import { chanceOverItems } from "./items.js";
import type { Cluster } from "./jackknife.js";
import { interval } from "./measured.js";
import { clustersOf } from "./rated.js";
import { countEach } from "./shares.js";

/** One item's gold label, and the judge's: null for a tie or no readable answer, which is wrong. */
export interface Prediction<T> {
  gold: T;
  label: T | null;
  cluster?: Cluster;
}

export interface ClassFigures<T> {
  label: T;
  /** Null if the judge never gave the label. */
  precision: Estimate | null;
  /** Null if it is never gold. */
  recall: Estimate | null;
  f1: Estimate | null;
  /** The items whose gold it is. */
  support: number;
}

const isRight = <T>({ gold, label }: Prediction<T>) => gold === label;

export const accuracyOf = <T>(verdicts: readonly Prediction<T>[]): Estimate | null =>
  chanceOverItems(
    verdicts.map((verdict) => Number(isRight(verdict))),
    clustersOf(verdicts),
  );

/** How often each label is gold, is given, and is both. */
function margins<T>(verdicts: readonly Prediction<T>[]) {
  const counter = (labels: (T | null)[]) => {
    const counts = countEach(labels);
    return (label: T | null) => counts.get(label) ?? 0;
  };
  return {
    classes: [...new Set(verdicts.map(({ gold }) => gold))],
    asGold: counter(verdicts.map(({ gold }) => gold)),
    given: counter(verdicts.map(({ label }) => label)),
    right: counter(verdicts.filter(isRight).map(({ gold }) => gold)),
  };
}

/** Cohen's (1960) kappa. Null where gold and judge only ever give the same one label. */
export function kappaOf<T>(verdicts: readonly Prediction<T>[]): Estimate | null {
  const { classes, asGold, given, right } = margins(verdicts);
  const [n, agreed, byChance] = [
    verdicts.length,
    sum(classes, right),
    sum(classes, (label) => asGold(label) * given(label)),
  ];
  const kappa = (n: number, agreed: number, byChance: number) => (n * agreed - byChance) / (n * n - byChance);
  const figure = influenced(kappa(n, agreed, byChance), [...verdicts.keys()], (i) => {
    const { gold, label } = verdicts[i]!;
    const same = Number(gold === label);
    return kappa(n - 1, agreed - same, byChance - given(gold) - asGold(label) + same);
  });
  return coefficient(figure, clustersOf(verdicts));
}

/** The mean F1 of the labels that are ever gold. */
export function macroF1Of<T>(verdicts: readonly Prediction<T>[]): Estimate | null {
  const { classes, asGold, given, right } = margins(verdicts);
  const f1 = (label: T | null, lessRight = 0, lessSeen = 0) =>
    right(label) > lessRight ? (2 * (right(label) - lessRight)) / (asGold(label) + given(label) - lessSeen) : 0;
  const total = sum(classes, (label) => f1(label));
  const figure = influenced(total / classes.length, [...verdicts.keys()], (i) => {
    const { gold, label } = verdicts[i]!;
    const change = gold === label ? f1(gold, 1, 2) - f1(gold) : f1(gold, 0, 1) - f1(gold) + f1(label, 0, 1) - f1(label);
    return (total + change) / (classes.length - Number(asGold(gold) === 1));
  });
  return figure && interval(measure(figure, clustersOf(verdicts)), [0, 1]);
}

/** A row for each of `labels`, and then for any other label that is gold. */
export function classesOf<T>(verdicts: readonly Prediction<T>[], labels: readonly T[]): ClassFigures<T>[] {
  const [byGold, byLabel] = [groupBy(verdicts, ({ gold }) => gold), groupBy(verdicts, ({ label }) => label)];
  return Array.from(new Set([...labels, ...byGold.keys()]), (label) => {
    const [asGold = [], given = []] = [byGold.get(label), byLabel.get(label)];
    // F1 is a function of the share that is right among the items where either side has the label.
    const overlap = accuracyOf([...new Set([...asGold, ...given])]);
    const dice = (share: number | null) => share && (2 * share) / (1 + share);
    const f1 = overlap && { value: dice(overlap.value)!, lo: dice(overlap.lo), hi: dice(overlap.hi) };
    return { label, precision: accuracyOf(given), recall: accuracyOf(asGold), f1, support: asGold.length };
  });
}

/** The combinations that occur, with their counts. */
export function confusionOf<T>(verdicts: readonly Prediction<T>[]): { gold: T; label: T | null; count: number }[] {
  return rollups(
    verdicts,
    ({ length }) => length,
    ({ gold }) => gold,
    ({ label }) => label,
  ).flatMap(([gold, given]) => given.map(([label, count]) => ({ gold, label, count })));
}
