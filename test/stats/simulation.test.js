// A quick version of bench/simulation.js.
import { describe, expect, it } from "vitest";
import { compareAgreement, compareLabels, compareMeans, compareOverlap, compareSpread } from "../../src/stats/index.js";
import { seededRandom } from "../../src/stats/random.js";
import { drawPairs, isAlarm, LABELS, moved, REVIEWS, SCORES, shareOfTrials } from "./scenarios.js";

function alarms(compare, design) {
  const random = seededRandom("simulation");
  return shareOfTrials(1000, () => isAlarm(compare(drawPairs(design, random))));
}

describe.each([
  { items: 1, runs: 10 },
  { items: 1, runs: 25 },
  { items: 3, runs: 10 },
  { items: 5, runs: 2 },
  { items: 5, runs: [5, 20] },
  { items: 30, runs: 10 },
  { items: 40, runs: [5, 20] },
])("with $items items and $runs runs, false alarms stay under 7%", (design) => {
  it.each(Object.entries(SCORES))("for the spread of %s scores", (_, baseline) => {
    expect(alarms(compareSpread, { ...design, baseline, other: moved(baseline) })).toBeLessThanOrEqual(0.07);
  });

  it.each([
    ["means", compareMeans, SCORES.outlier],
    ["agreement", compareAgreement, LABELS.four],
    ["agreement among many labels", compareAgreement, LABELS.flat],
    ["overlap", compareOverlap, REVIEWS],
    ["labels", compareLabels, LABELS.open],
  ])("for %s", (_, compare, judge) => {
    expect(alarms(compare, { ...design, baseline: judge, other: judge })).toBeLessThanOrEqual(0.07);
  });
});

it.each([
  [10, 0.52],
  [25, 0.96],
])("%i runs tell wide scores from banded ones at least %f of the time", (runs, power) => {
  expect(alarms(compareSpread, { items: 1, runs, baseline: SCORES.wide, other: SCORES.banded })).toBeGreaterThan(power);
});
