// Replays recorded votes under each stopping rule: node bench/stopping.js DATA_DIR
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { groups, mean, range } from "d3-array";
import { stats } from "../test/stats/bundled.js";

const MAX = 40;
const REPLAYS = 500;

const dataDir = process.argv[2];
if (!dataDir) {
  console.error("Usage: node bench/stopping.js DATA_DIR (a folder with samples-votes-gpqa.jsonl)");
  process.exit(2);
}

const lines = readFileSync(join(dataDir, "samples-votes-gpqa.jsonl"), "utf8").trim().split("\n");
const rows = lines.map((line) => JSON.parse(line)).sort((a, b) => a.rep - b.rep);
const countsOf = (votes) => stats.tally(votes.filter((vote) => vote !== null));

// Each different text is a label of its own, which splits votes and so makes stopping harder.
const cells = groups(rows, ({ item, condition }) => `${item} ${condition}`).map(([, samples]) => {
  const votes = samples.map(({ text }) => text || null);
  const counts = countsOf(votes);
  const [most] = counts.values();
  return { votes, isModal: (label) => counts.get(label) === most };
});

function replay(rule, votes) {
  let [calls, rounds] = [0, 0];
  for (;;) {
    const counts = [...countsOf(votes.slice(0, calls)).values()];
    const more = rule === "always" ? MAX - calls : stats.votesToDraw(rule, counts, calls, MAX);
    if (more === 0) return { calls, rounds, verdict: stats.majority(votes.slice(0, calls)) };
    calls += more;
    rounds++;
  }
}

const ORDERS = {
  recorded: (votes) => [votes],
  shuffled: (votes, random) => range(REPLAYS).map(() => stats.shuffled(votes, random)),
  resampled: (votes, random) => range(REPLAYS).map(() => votes.map(() => votes[Math.floor(random() * votes.length)])),
};

console.log(`${cells.length} cells, at most ${MAX} votes. A tie counts as a miss.\n`);
console.log("| Order | Rule | Calls | Times fewer | Rounds | Finds the modal label | Points lost |");
console.log("|---|---|---|---|---|---|---|");
for (const [order, arrange] of Object.entries(ORDERS)) {
  const random = stats.seededRandom(order);
  const runs = cells.flatMap(({ votes, isModal }) => arrange(votes, random).map((votes) => ({ votes, isModal })));
  let best;
  for (const rule of ["always", "settled", "early"]) {
    const results = runs.map(({ votes }) => replay(rule, votes));
    const calls = mean(results, (result) => result.calls);
    const rounds = mean(results, (result) => result.rounds);
    const found = mean(results, ({ verdict }, i) => (runs[i].isModal(verdict) ? 100 : 0));
    best ??= found;
    const figures = [calls, MAX / calls, rounds].map((figure) => figure.toFixed(1));
    console.log(`| ${[order, rule, ...figures, `${found.toFixed(2)}%`, (best - found).toFixed(2)].join(" | ")} |`);
  }
}
