// What the methods promise, each as one simulated study. bench/simulation.js repeats them often, and the tests a little.
import { mean, range, sum } from "d3-array";
import { randomNormal } from "d3-random";
import { stats } from "./bundled.js";
import { contradicts, covers, draw, isAlarm } from "./scenarios.js";

const normal = (random, sd = 1) => sd * randomNormal.source(random)()();
const times = (n, make) => Array.from({ length: n }, (_, i) => make(i));
const logistic = (x) => 1 / (1 + Math.exp(-x));

// The range, in per cent, that each outcome's rate must lie in.
const RARE = [0, 7];
const COVERED = [93, 100];
const POWERFUL = [80, 100];
const NEVER = [0, 0];
const REPORTED = [0, 100];

/** Makers of one answer. */
const around = (centre, sd) => (random) => Math.round(centre + normal(random, sd));
const either = (a, b, chance) => (random) => (random() < chance ? a : b);

/** 24 items. `answers` gives an item's makers under the baseline and under the edit. */
const edit = (answers, runs, random) => times(24, (i) => answers(i).map((make) => times(runs, () => make(random))));

function judgeEdit(pairs, kind) {
  const [found] = stats.correct([(kind === "numbers" ? stats.compareSpread : stats.compareAgreement)(pairs)]);
  return { found, flagged: stats.flagItems(pairs, kind, found).map(({ spread }) => spread.q <= 0.05) };
}

const fix = (kind, runs, changed, others, wanted) => ({
  wanted: { "found on these items": wanted, "changed item flagged": REPORTED, "other item flagged": RARE },
  trial(random) {
    const { found, flagged } = judgeEdit(
      edit((i) => (i < 3 ? changed : [others, others]), runs, random),
      kind,
    );
    return [isAlarm(found.these), mean(flagged.slice(0, 3)), mean(flagged.slice(3))];
  },
});

const noChange = (kind, before, after) => ({
  wanted: { "alarm on these items": RARE, "alarm on items like these": RARE, "any item flagged": RARE },
  trial(random) {
    const { found, flagged } = judgeEdit(
      edit(() => [before, after], 10, random),
      kind,
    );
    return [isAlarm(found.these), isAlarm(found), flagged.includes(true)];
  },
});

const COIN_TO_STEADY = [either(25, 75, 0.5), around(50, 4)];

const EDITS = {
  "3 of 24 items go from a 25/75 coin to an SD of 4, 10 runs": fix(
    "numbers",
    10,
    COIN_TO_STEADY,
    around(60, 4),
    POWERFUL,
  ),
  "The same, 5 runs": fix("numbers", 5, COIN_TO_STEADY, around(60, 4), POWERFUL),
  "The same, settling at 75, 10 runs": fix(
    "numbers",
    10,
    [either(25, 75, 0.5), around(75, 4)],
    around(60, 4),
    POWERFUL,
  ),
  "3 of 24 votes go from a coin to 95%, 40 runs": fix(
    "labels",
    40,
    [either(0, 1, 0.5), either(0, 1, 0.95)],
    either(0, 1, 0.95),
    REPORTED,
  ),
  "Every mean rises by 7": noChange("numbers", around(60, 5), around(67, 5)),
  "Two scores go from 80/20 to 20/80": noChange("numbers", either(70, 80, 0.8), either(70, 80, 0.2)),
  "Labels are renamed": noChange("labels", either(0, 1, 0.8), either(0, 1, 0.2)),
  "Three small edits, corrected together": {
    wanted: { "an interval contradicts its p": NEVER },
    trial(random) {
      const items = 1 + Math.floor(12 * random());
      const sets = times(3, () => edit(() => [around(3, 1), around(3.3, 0.7)], 6, random).slice(0, items));
      const tests = [stats.compareSpread, stats.compareMeans, stats.compareAgreement, stats.compareLabels];
      const found = tests.flatMap((test) => stats.correct(sets.map((pairs) => test(pairs, 3))));
      return [found.some((each) => contradicts(each, each.noEffect) || contradicts(each.these, each.noEffect))];
    },
  },
};

function votesAt(chance, runs, random) {
  const votes = times(runs, () => random() < chance);
  return { ...stats.voteCell(votes), gold: [...stats.sharesOf(votes).keys()].indexOf(true) };
}

const VOTES = {
  "2,000 items × 3 votes, each 80% right": {
    wanted: {
      "majority of 3 (truly 89.6)": [89.3, 89.9],
      "its interval covers": COVERED,
      "a claim past 3 votes": NEVER,
    },
    trial(random) {
      const curve = stats.accuracyCurve(
        times(2000, () => votesAt(0.8, 3, random)),
        [3, 15],
      );
      return [curve[0].majority.value, covers(curve[0].majority, 0.896), curve.length > 1];
    },
  },
  "100 items × 10 votes, from never to always right, k = 3": {
    wanted: {
      "majority covered": COVERED,
      "pass@k covered": COVERED,
      "pass^k covered": COVERED,
      "p_repeat covered": COVERED,
    },
    trial(random) {
      const cells = times(100, () => votesAt(random(), 10, random));
      const [[{ majority, passAny, passAll }], [{ repeat }]] = [
        stats.accuracyCurve(cells, [3]),
        stats.convergenceCurve(cells, [3]),
      ];
      // Integrals over a uniform chance of being right.
      return [covers(majority, 1 / 2), covers(passAny, 3 / 4), covers(passAll, 1 / 4), covers(repeat, 26 / 35)];
    },
  },
};

/** Items whose difference between conditions has this mean and SD, and whose runs have `runSd`. */
const study = (items, runs, { shift, itemSd, runSd }, random) =>
  times(items, () =>
    [0, shift + normal(random, itemSd)].map((centre) => times(runs, () => centre + normal(random, runSd))),
  );

const plan = (world) => ({
  wanted: {
    "the planned study finds it": POWERFUL,
    "reaches a planned width": [70, 100],
    "blames the runs": world.runSd > world.itemSd ? POWERFUL : RARE,
  },
  trial(random) {
    const pairs = study(24, 5, world, random);
    const pilot = stats.varianceParts(pairs);
    const run = (goal) => stats.compareMeans(study(stats.planSize({ pilot, runs: 3, ...goal }), 3, world, random));
    const { lo, hi } = run({ width: 5 }).effect;
    return [isAlarm(run({ detect: world.shift })), hi - lo <= 5, stats.compareMeans(pairs).limitedBy === "runs"];
  },
});

const PLANS = {
  "A 24 × 5 pilot where items dominate": plan({ shift: 3, itemSd: 8, runSd: 4 }),
  "A 24 × 5 pilot where runs dominate": plan({ shift: 3, itemSd: 1, runSd: 8 }),
  "24 items × 5 runs, generalisability of 3 runs": {
    wanted: { covered: COVERED },
    trial(random) {
      const cells = study(24, 5, { shift: 0, itemSd: 1, runSd: 1 }, random).map(([, other]) => other);
      return [covers(stats.generalisability(cells, 3), 3 / 4)];
    },
  },
};

/** The values of one very large study, which stand for the truth. Worked out on first use. */
function truthOf(figures, size) {
  let values;
  return () => (values ??= figures(size, stats.seededRandom("truth")).map(({ value }) => value));
}

const coverageOf = (names, size, figures, truth) => ({
  wanted: Object.fromEntries(names.map((name) => [`${name} covered`, COVERED])),
  trial: (random) => figures(size, random).map((estimate, i) => covers(estimate, truth()[i])),
});

/** Documents of 8 items. A document's items share part of their quality, and part of the judge's mistakes. */
const documents = (count, random, item) =>
  range(count).flatMap((cluster) => {
    const [level, mistake] = [normal(random, 0.6), normal(random, 0.5)];
    return times(8, () => ({ cluster, ...item(level + normal(random, 0.8), mistake) }));
  });

const ratedItem = (value, random) => (quality, mistake) => {
  const view = quality + mistake + normal(random, 0.5);
  return {
    answers: times(3, () => value(view + normal(random, 0.6))),
    ratings: times(3, () => value(quality + normal(random, 0.7))),
  };
};

const toScore = (x) => Math.max(1, Math.min(5, Math.round(3 + x)));
const toLabel = (x) => x > 0.3;

function scoreFigures(count, random) {
  const found = stats.scoreValidity(documents(count, random, ratedItem(toScore, random)));
  return [
    found.pearson,
    found.spearman,
    found.kendall,
    found.errorOne,
    found.raterError.gapOne,
    found.raterSpearman.gapOne,
  ];
}

function labelFigures(count, random) {
  const found = stats.labelValidity(documents(count, random, ratedItem(toLabel, random)));
  return [found.accuracy, found.kappa, found.macroF1, found.raterMatch.ceiling, found.raterMatch.gapOne];
}

const SCORE_NAMES = ["Pearson", "Spearman", "Kendall", "error", "gap in error", "gap in Spearman"];
const LABEL_NAMES = ["accuracy", "kappa", "macro F1", "ceiling", "gap"];
const [scoreTruth, labelTruth] = [truthOf(scoreFigures, 4000), truthOf(labelFigures, 4000)];

const RATERS = {
  "Scores, 10 documents × 8 items": coverageOf(SCORE_NAMES, 10, scoreFigures, scoreTruth),
  "Scores, 30 documents × 8 items": coverageOf(SCORE_NAMES, 30, scoreFigures, scoreTruth),
  "Labels, 10 documents × 8 items": coverageOf(LABEL_NAMES, 10, labelFigures, labelTruth),
  "Labels, 30 documents × 8 items": coverageOf(LABEL_NAMES, 30, labelFigures, labelTruth),
  "Two equal judges that err on different documents, 20 × 8": {
    wanted: { "alarm on error": RARE, "alarm on spread": RARE, "alarm on error if clusters are ignored": REPORTED },
    trial(random) {
      const pairs = range(20).flatMap((cluster) => {
        const sds = times(2, () => 0.5 + random());
        return times(8, () => sds.map((sd) => ({ cluster, gold: 0, answers: times(3, () => normal(random, sd)) })));
      });
      const spread = stats.compareSpread(
        pairs.map((pair) => pair.map(({ answers }) => answers)),
        1,
        pairs.map(([{ cluster }]) => cluster),
      );
      const ignoring = pairs.map((pair) => pair.map((item) => ({ ...item, cluster: null })));
      return [stats.compareErrors(pairs), spread, stats.compareErrors(ignoring)].map(isAlarm);
    },
  },
};

/** A judge that calls a fifth of its verdicts a tie. `lead` is a's advantage, and `bias` the first slot's, in log odds. */
function judged(lead, bias, runs, random) {
  const order = (odds) => times(runs, () => (random() < 0.2 ? "tie" : random() < logistic(odds) ? "a" : "b"));
  return { ab: order(lead + bias), ba: order(lead - bias) };
}

const summary = (items, bias, runs, random) =>
  stats.summarisePairs(times(items, () => judged(0.3 + normal(random, 1.5), bias, runs, random)));

function pairFigures(items, random) {
  const found = summary(items, 1, 3, random);
  return [found.winA, found.firstShare, found.positionBias.effect, found.positionConsistency, found.orderEffect];
}

/** Every two systems meet on every prompt, and each does better or worse on a prompt as a whole. */
const leaderboard = (strengths, prompts, random) =>
  range(prompts).flatMap((cluster) => {
    const form = strengths.map((strength) => strength + normal(random));
    return form.flatMap((a, i) =>
      form.slice(0, i).map((b, j) => ({ cluster, systems: [`${i}`, `${j}`], lead: a - b })),
    );
  });

const ranked = (pairs, runs, random) =>
  stats.rankSystems(pairs.map((pair) => ({ ...pair, ...judged(pair.lead, 0.5, runs, random) })));

function strengthsOf(prompts, random) {
  const { systems } = ranked(leaderboard([1, 0.3, 0, -0.8], prompts, random), 1, random);
  return ["0", "2"].map((name) => systems.find(({ system }) => system === name).strength);
}

const PAIRS = {
  "30 pairs × 3 runs an order, with position bias": coverageOf(
    ["win rate", "first share", "bias", "consistency", "order effect"],
    30,
    pairFigures,
    truthOf(pairFigures, 20_000),
  ),
  "30 pairs, with no bias": {
    wanted: { "alarm on bias, 1 run": RARE, "alarm on bias, 5 runs": RARE, "order effect clear of 0": RARE },
    trial(random) {
      const [once, often] = [1, 5].map((runs) => summary(30, 0, runs, random));
      return [isAlarm(once.positionBias), isAlarm(often.positionBias), often.orderEffect.lo > 0];
    },
  },
  "4 systems × 30 prompts": coverageOf(
    ["top strength", "middle strength"],
    30,
    strengthsOf,
    truthOf(strengthsOf, 8000),
  ),
  "4 equal systems × 30 prompts × 3 runs": {
    wanted: {
      "a system's rank is narrowed": RARE,
      "winner_changes says": REPORTED,
      "a re-run changes the winner": REPORTED,
    },
    trial(random) {
      const pairs = leaderboard([0, 0, 0, 0], 30, random);
      const [first, again] = times(2, () => ranked(pairs, 3, random));
      const narrowed = mean(first.systems, ({ rankLo, rankHi }) => rankLo > 1 || rankHi < 4);
      return [narrowed, first.winnerChanges, first.systems[0].system !== again.systems[0].system];
    },
  },
};

/** Log-probabilities over five values, for a cell of middling certainty. */
function logprobsOf(random) {
  const weights = times(5, () => Math.exp(normal(random, 1.5)));
  return weights.map((weight) => Math.log(weight / sum(weights)));
}

/** 3 calls in each of 24 cells, from a server that samples at `actual` while we expect `temperature`. */
function fitsAt(temperature, actual, random) {
  const draws = times(24, () => logprobsOf(random)).flatMap((logprobs) => {
    const chances = new Map(stats.temper(logprobs, { temperature }).entries());
    const sampled = { values: range(5), chances: stats.temper(logprobs, { temperature: actual }) };
    return draw(sampled, 3, random).map((value) => ({ chances, value }));
  });
  return stats.samplesFit(draws).fits;
}

const TOKENS = {
  "24 cells × 3 calls at temperature 0.7": {
    wanted: {
      "an honest server is rejected": RARE,
      "one that samples at 0 is": POWERFUL,
      "one that samples at 1.5 is": POWERFUL,
    },
    trial: (random) => [0.7, 0, 1.5].map((actual) => !fitsAt(0.7, actual, random)),
  },
  "8 items, with jitter between calls and 1% of the mass missing": {
    wanted: {
      "mean covered": COVERED,
      "SD covered": COVERED,
      "alarm on the mean": RARE,
      "alarm against 10 samples": RARE,
    },
    trial(random) {
      const truths = times(8, () => logprobsOf(random).map(Math.exp));
      const call = (chances) => {
        const moved = chances.map((chance) => chance * Math.exp(normal(random, 0.05)));
        return new Map(moved.map((chance, value) => [value, (0.99 * chance) / sum(moved)]));
      };
      const cell = (chances) => ({ calls: times(3, () => call(chances)) });
      const centre = sum(truths[0], (chance, value) => chance * value);
      const sd = Math.sqrt(sum(truths[0], (chance, value) => chance * (value - centre) ** 2));
      return [
        covers(stats.meanOfAnswers(cell(truths[0]), [0, 4]), centre),
        covers(stats.sampleSd(cell(truths[0]), [0, 4]), sd),
        isAlarm(stats.compareMeans(truths.map((chances) => [cell(chances), cell(chances)])).these),
        isAlarm(
          stats.compareSpread(truths.map((chances) => [cell(chances), draw({ values: range(5), chances }, 10, random)]))
            .these,
        ),
      ];
    },
  },
};

export const CLAIMS = {
  Edits: EDITS,
  Votes: VOTES,
  Planning: PLANS,
  "Raters and clusters": RATERS,
  "Pairs, with ties": PAIRS,
  "Token probabilities": TOKENS,
};

/** Each outcome of a claim, with its rate in per cent and the range that it must lie in. */
export function simulate({ wanted, trial }, trials) {
  const random = stats.seededRandom("claims");
  const results = times(trials, () => trial(random));
  return Object.entries(wanted).map(([outcome, range], i) => ({
    outcome,
    range,
    rate: 100 * mean(results, (each) => each[i]),
  }));
}
