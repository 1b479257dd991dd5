// Token probabilities against sampling, on a real server: node bench/probabilities.js BASE_URL MODEL [--log FILE] [--repeats N]
// The log keeps the sampled calls, so that a second run does not draw them again.
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { deviation, mean, range, rollup, shuffler, sum } from "d3-array";
import { randomLcg } from "d3-random";
import { decide, labelVotes, scoreRuns } from "llm-retest";

const { values: flags, positionals } = parseArgs({
  options: {
    log: { type: "string", default: join(tmpdir(), "llm-retest-probabilities.jsonl") },
    repeats: { type: "string", default: "3" },
  },
  allowPositionals: true,
});
const [baseURL, name] = positionals;
const repeats = Number(flags.repeats);
if (!name) {
  console.error("Usage: node bench/probabilities.js BASE_URL MODEL [--log FILE] [--repeats N]");
  process.exit(2);
}

/** Each cell's sampled calls are dealt at random, many times, into a truth and a rival that shares none of its calls. */
const [TRUTH, RIVAL, DEALS] = [300, 100, 2000];
const MOST_VOTES = 40;
const THRESHOLD = 2;

const EXAMPLES = [
  ["It broke in a day.", "1"],
  ["Perfect, I love it.", "5"],
  ["It is okay.", "3"],
  ["Good, with small flaws.", "4"],
  ["Rather disappointing.", "2"],
];
const items = [
  "Works well, but the battery is weak.",
  "Late, but worth the wait.",
  "Not what I expected.",
  "Cheap, and it shows.",
  "The best kettle I have owned.",
  "It does the job.",
  "Lovely colour, terrible zip.",
  "I sent it back.",
].map((review, i) => ({ id: `review-${i + 1}`, review }));

const asking = {
  model: { name, baseURL },
  system:
    "You rate product reviews from 1 (very negative) to 5 (very positive). You answer with one digit and nothing else.",
  prompt: [
    ...EXAMPLES.flatMap(([review, rating]) => [
      { role: "user", content: review },
      { role: "assistant", content: rating },
    ]),
    { role: "user", content: "{{review}}" },
  ],
  params: { temperature: 0.7, max_tokens: 3 },
  concurrency: 4,
  log: flags.log,
};
const scoring = { ...asking, scale: [1, 5], threshold: THRESHOLD };
const voting = { ...asking, labels: ["1", "2", "3", "4", "5"], runs: MOST_VOTES };

/** One item at a time, so that the server's prompt cache serves every call but the first. */
async function sample(item) {
  const { tables, complete } = await scoreRuns({ ...scoring, name: item.id, items: [item], runs: TRUTH + RIVAL });
  if (!complete) throw new Error(`Some calls for ${item.id} failed. Run this again.`);
  return tables.samples.map(({ value }) => value);
}

const readable = (values) => values.filter((value) => value !== null);
const leaders = (values) =>
  [...rollup(readable(values), (alike) => alike.length, String)].sort(([, a], [, b]) => b - a);

/** Undefined on a tie. */
function modeOf(values) {
  const [first, second] = leaders(values);
  return first?.[1] === second?.[1] ? undefined : first[0];
}

function flipChance(values) {
  const [n, passed] = [readable(values).length, sum(values, (value) => value >= THRESHOLD)];
  return (2 * passed * (n - passed)) / (n * (n - 1));
}

/** The chance that a Beta(a + 1, b + 1) share is above a half, which is that of at most a heads in a + b + 1 tosses. */
function leadIsReal(a, b) {
  const choose = (k) => range(k).reduce((ways, i) => (ways * (a + b + 1 - i)) / (i + 1), 1);
  return sum(range(a + 1), choose) / 2 ** (a + b + 1);
}

/** Adaptive-Consistency (Aggarwal et al., 2023): vote until the leader is ahead of the runner-up with chance 0.95. */
function adaptiveConsistency(votes) {
  const calls = range(1, MOST_VOTES).find((n) => {
    const [first, second] = leaders(votes.slice(0, n));
    return leadIsReal(first?.[1] ?? 0, second?.[1] ?? 0) >= 0.95;
  });
  return firstVotes(votes, calls ?? MOST_VOTES);
}
const firstVotes = (votes, calls) => ({ calls, label: modeOf(votes.slice(0, calls)) });

async function inSeries(list, work) {
  const results = [];
  for (const each of list) results.push(await work(each));
  return results;
}

const sampled = await inSeries(items, sample);
const repeated = (work) => inSeries(range(repeats), (i) => work({ probabilities: true, take: `repeat-${i}` }));
const callsIn = ({ calls }) => calls.new + calls.reused + calls.failed;
const scores = await repeated((how) => scoreRuns({ ...scoring, ...how, name: "scores", items, runs: RIVAL }));
const votes = await repeated((how) => labelVotes({ ...voting, ...how, name: "votes", items, stop: "early" }));
const decisions = await repeated((how) => inSeries(items, (item) => decide({ ...voting, ...how, item })));

const shuffle = shuffler(randomLcg(0.5));
const deals = range(DEALS).flatMap((deal) =>
  sampled.map((values, cell) => {
    const dealt = shuffle([...values]);
    const truth = dealt.slice(RIVAL);
    return { cell, repeat: deal % repeats, rival: dealt.slice(0, RIVAL), truth, mode: leaders(truth)[0][0] };
  }),
);

function table(header, rows) {
  const line = (cells) => `| ${cells.join(" | ")} |`;
  console.log(["", line(header), `${"|---".repeat(header.length)}|`, ...rows.map(line)].join("\n"));
}

const cells = [...scores, ...votes].flatMap(({ tables }) => tables.cells);
console.log(`${name}: ${items.length} cells, each with ${TRUTH} sampled calls as the truth.`);
console.log(`Probabilities served ${sum(cells, ({ source }) => source === "probabilities")} of ${cells.length} times.`);
console.log(`Calls a cell for scores: ${(mean(scores, callsIn) / items.length).toFixed(1)}`);

table(
  ["Figure", "Probabilities", `${RIVAL} sampled calls`, "The truth's own noise"],
  [
    ["Mean", "score_mean", mean],
    ["SD", "score_sd", deviation],
    ["Flip chance", "flip_chance", flipChance],
  ].map(([figure, column, of]) => {
    const distance = (estimate) => Math.sqrt(mean(deals, (deal) => (estimate(deal) - of(deal.truth)) ** 2));
    const byChances = distance(({ cell, repeat }) => scores[repeat].tables.cells[cell][column]);
    const byRival = distance(({ rival }) => of(rival));
    // The variances of rival and truth add up to the squared distance, each in inverse proportion to its calls.
    const noise = byRival * Math.sqrt(RIVAL / (RIVAL + TRUTH));
    return [figure, ...[byChances, byRival, noise].map((rms) => rms.toFixed(3))];
  }),
);

table(
  ["Rule", "Calls a cell", "Finds the modal label"],
  Object.entries({
    [`${MOST_VOTES} votes`]: ({ rival }) => firstVotes(rival, MOST_VOTES),
    "Adaptive-Consistency": ({ rival }) => adaptiveConsistency(rival),
    "`labelVotes` with probabilities": ({ cell, repeat }) => ({
      calls: callsIn(votes[repeat]) / items.length,
      label: votes[repeat].tables.cells[cell].majority,
    }),
    "`decide` with probabilities": ({ cell, repeat }) => ({
      calls: callsIn(decisions[repeat][cell]),
      label: decisions[repeat][cell].label,
    }),
  }).map(([rule, verdictOn]) => {
    const verdicts = deals.map(verdictOn);
    const found = mean(verdicts, ({ label }, i) => (label === deals[i].mode ? 100 : 0));
    return [rule, mean(verdicts, ({ calls }) => calls).toFixed(1), `${found.toFixed(1)}%`];
  }),
);
