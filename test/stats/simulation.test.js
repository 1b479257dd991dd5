// A quick version of bench/simulation.js.
import { describe, expect, it } from "vitest";
import { stats } from "./bundled.js";
import { CLAIMS, simulate } from "./claims.js";
import { drawPairs, isAlarm, LABELS, moved, REVIEWS, SCORES } from "./scenarios.js";

const { compareAgreement, compareLabels, compareMeans, compareOverlap, compareSpread, seededRandom } = stats;

const TRIALS = 500;

/** What chance alone can add to a rate that is truly at this limit: two standard errors. */
const leeway = (limit, trials) => 2 * Math.sqrt((limit * (1 - limit)) / trials);

function alarms(compare, design) {
  const random = seededRandom("simulation");
  const found = Array.from({ length: TRIALS }, () => compare(drawPairs(design, random)));
  return Math.max(found.filter(isAlarm).length, found.filter(({ these }) => isAlarm(these)).length) / TRIALS;
}

describe.each([
  { items: 1, runs: 10 },
  { items: 3, runs: 10 },
  { items: 5, runs: 2 },
  { items: 2, runs: 5 },
  { items: 30, runs: 10 },
  { items: 12, runs: [5, 20] },
])("with $items items and $runs runs, false alarms are rare", (design) => {
  it.each(Object.entries(SCORES))("for the spread of %s scores", (_, baseline) => {
    expect(alarms(compareSpread, { ...design, baseline, other: moved(baseline) })).toBeLessThanOrEqual(0.08);
  });

  it.each([
    ["means", compareMeans, SCORES.outlier],
    ["agreement", compareAgreement, LABELS.four],
    ["agreement among many labels", compareAgreement, LABELS.flat],
    ["overlap", compareOverlap, REVIEWS],
    ["labels", compareLabels, LABELS.open],
  ])("for %s", (_, compare, judge) => {
    expect(alarms(compare, { ...design, baseline: judge, other: judge })).toBeLessThanOrEqual(0.08);
  });
});

it.each([
  [10, 0.52],
  [25, 0.96],
])("%i runs tell wide scores from banded ones at least %f of the time", (runs, power) => {
  expect(alarms(compareSpread, { items: 1, runs, baseline: SCORES.wide, other: SCORES.banded })).toBeGreaterThan(power);
});

it.each(Object.values(CLAIMS).flatMap(Object.entries))("%s: the promised rates hold", (_, claim) => {
  const trials = 60;
  const missed = simulate(claim, trials).filter(({ rate, range }) => {
    const [lo, hi] = range.map((limit) => limit / 100);
    return rate / 100 < lo - leeway(lo, trials) || rate / 100 > hi + leeway(hi, trials);
  });
  expect(missed).toEqual([]);
});
