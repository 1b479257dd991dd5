import { countIf, isPresent } from "../base/collections.js";
import { tally } from "../stats/index.js";
import type { WorstCase } from "./columns.js";
import type { Cell } from "./types.js";

// What unreadable and failed samples could have done to a figure. They must never help it pass a gate.

/** How many of the cell's samples have something in `source`, and how many in all. */
function kept({ samples }: Cell, source: string): [kept: number, all: number] {
  return [countIf(samples, (sample) => isPresent(sample[source])), samples.length];
}

/** For a count of the samples themselves. */
export const unaffected: WorstCase = (value) => [value, value];

/** For a share of the samples that have something in `source`. Each of the others could count either way. */
export const shareLost =
  (source = "value"): WorstCase =>
  (share, cell) => {
    const [ok, n] = kept(cell, source);
    return [(share * ok) / n, (share * ok + n - ok) / n];
  };

/** For the number of distinct values in `source`. Each lost sample could be one more, and one alone shows nothing. */
export const distinctLost =
  (source = "value"): WorstCase =>
  (distinct, cell) => {
    const [ok, n] = kept(cell, source);
    return n < 2 ? null : [distinct, distinct + n - ok];
  };

const pairs = (n: number) => (n * (n - 1)) / 2;

/** For the share of pairs that agree. The lost samples could match nothing, or all join the commonest answer. */
export const pairsLost: WorstCase = (agreement, cell) => {
  const [ok, n] = kept(cell, "value");
  const [commonest = 0] = tally(cell.values).values();
  const agreeing = agreement * pairs(ok);
  return [agreeing / pairs(n), (agreeing + pairs(commonest + n - ok) - pairs(commonest)) / pairs(n)];
};

/** For whatever follows from the majority alone. It stands if the lost samples could not have overturned that. */
export const majorityHolds: WorstCase = (value, cell) => {
  const [ok, n] = kept(cell, "value");
  const [first = 0, second = 0] = tally(cell.values).values();
  return ok === n || first - second > n - ok ? [value, value] : null;
};
