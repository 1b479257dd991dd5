// False alarms, power and interval coverage on simulated judges: node bench/simulation.js [TRIALS]
import { sum } from "d3-array";
import { stats } from "../test/stats/bundled.js";
import { CLAIMS, simulate } from "../test/stats/claims.js";
import {
  covers,
  draw,
  drawPairs,
  isAlarm,
  LABELS,
  moved,
  REVIEWS,
  SCORES,
  shareOfTrials,
} from "../test/stats/scenarios.js";

const trials = Number(process.argv[2] ?? 2000);
const random = stats.seededRandom("simulation");

const DESIGNS = [
  { items: 1, runs: 5 },
  { items: 1, runs: 10 },
  { items: 1, runs: 25 },
  { items: 1, runs: [10, 25] },
  { items: 3, runs: 10 },
  { items: 5, runs: 2 },
  { items: 5, runs: 5 },
  { items: 5, runs: [5, 20] },
  { items: 8, runs: 10 },
  { items: 12, runs: [5, 20] },
  { items: 50, runs: 10 },
  { items: 50, runs: [5, 20] },
];

const percent = (share) => (100 * share).toFixed(1);
const same = (judge) => judge;
const meanOf = ({ values, chances }) => sum(values, (value, i) => value * chances[i]);
const sdOf = (judge) => Math.sqrt(meanOf({ ...judge, values: judge.values.map((x) => (x - meanOf(judge)) ** 2) }));
const agreementOf = ({ chances }) => sum(chances, (chance) => chance ** 2);

function table(title, columns, rows) {
  console.log(`\n${title}\n\n| | ${columns.join(" | ")} |\n|${"---|".repeat(columns.length + 1)}`);
  for (const [name, cells] of rows) console.log(`| ${name} | ${cells.join(" | ")} |`);
}

const designNames = DESIGNS.map(({ items, runs }) => `${items} × ${[runs].flat().join("/")}`);

/** For each design, how often it happens in the main scope, and after a slash on these items if that differs. */
const overDesigns = (compare, baseline, other, happens) =>
  DESIGNS.map((design) => {
    const found = Array.from({ length: trials }, () => compare(drawPairs({ baseline, other, ...design }, random)));
    const rates = [found, found.map(({ these }) => these)].map((each) => percent(each.filter(happens).length / trials));
    return design.items < 6 ? rates[0] : rates.join(" / ");
  });

for (const [title, claims] of Object.entries(CLAIMS)) {
  const rows = Object.entries(claims).flatMap(([name, claim]) =>
    simulate(claim, trials).map(({ outcome, rate, range: [lo, hi] }, i) => {
      const missed = rate < lo || rate > hi ? ` (should be ${lo} to ${hi})` : "";
      return [i === 0 ? name : "", [outcome, rate.toFixed(1) + missed]];
    }),
  );
  table(title, ["Outcome", "%"], rows);
}

table(
  "False alarms (%), by items × runs",
  designNames,
  [
    ["spread", stats.compareSpread, SCORES, moved],
    ["mean", stats.compareMeans, SCORES, same],
    ["agreement", stats.compareAgreement, LABELS, moved],
    ["labels", stats.compareLabels, LABELS, same],
    ["overlap", stats.compareOverlap, { reviews: REVIEWS }, same],
  ].flatMap(([test, compare, judges, change]) =>
    Object.entries(judges).map(([name, judge]) => [
      `${test}, ${name}`,
      overDesigns(compare, judge, change(judge), isAlarm),
    ]),
  ),
);

const { wide, banded } = SCORES;
const { coin, steady } = LABELS;
const EFFECTS = [
  ["spread, wide to banded", stats.compareSpread, wide, banded, sdOf(banded) / sdOf(wide)],
  ["mean, wide to banded", stats.compareMeans, wide, banded, meanOf(banded) - meanOf(wide)],
  ["agreement, coin to steady", stats.compareAgreement, coin, steady, agreementOf(steady) - agreementOf(coin)],
  ["labels, coin to steady", stats.compareLabels, coin, steady, 0.4],
];

table(
  "Power (%)",
  designNames,
  EFFECTS.map(([name, compare, baseline, other]) => [name, overDesigns(compare, baseline, other, isAlarm)]),
);

table(
  "Coverage of the effect's interval (%)",
  designNames,
  EFFECTS.map(([name, compare, baseline, other, truth]) => [
    name,
    overDesigns(compare, baseline, other, ({ effect }) => covers(effect, truth)),
  ]),
);

const SIZES = [5, 10, 25, 50];
const coverage = (estimateFrom) => SIZES.map((n) => percent(shareOfTrials(trials, () => covers(...estimateFrom(n)))));

/** Items whose true shares are mostly high, with a mean of 0.8. */
function shareOfItems(items) {
  const counts = Array.from({ length: items }, () => {
    const share = random() ** 0.25;
    return { k: sum(draw({ values: [1, 0], chances: [share, 1 - share] }, 25, random)), n: 25 };
  });
  return [stats.shareOverItems(counts), 0.8];
}

/** The band at five votes, against the true chance of electing the label that was seen to lead. */
function bandAtFive(judge, n) {
  const seen = stats.tally(draw(judge, n, random));
  const [leader] = seen.keys();
  const truth = { counts: judge.chances, unreadable: 0, unlimited: true, gold: leader };
  const [{ majority }] = stats.convergenceCurve([{ counts: [...seen.values()], unreadable: 0 }], [5]);
  return [majority, stats.accuracyCurve([truth], [5])[0].majority.value];
}

table("Coverage of other intervals (%), by n", SIZES, [
  ...Object.entries(SCORES).map(([name, judge]) => [
    `SD, ${name}`,
    coverage((n) => [stats.sampleSd(draw(judge, n, random)), sdOf(judge)]),
  ]),
  ["share over n items", coverage(shareOfItems)],
  ...Object.entries(LABELS).map(([name, judge]) => [`p_majority of 5, ${name}`, coverage((n) => bandAtFive(judge, n))]),
]);
