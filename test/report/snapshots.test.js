import { basename } from "node:path";
import { issueCoverage, labelVotes, pairwiseVotes, repeatProbe, save, scoreRuns } from "llm-retest";
import { beforeEach, expect, test } from "vitest";
import { failureChart, levelCharts } from "../../src/kinds/load/charts.js";
import { FAILURES } from "../../src/kinds/load/grade.js";
import { drawSvg } from "../../src/report/chart/svg.js";
import { fileStem, standaloneSvg } from "../../src/report/downloads.js";
import { seededRandom } from "../../src/stats/random.js";
import { folder, read } from "../support/folder.js";
import { completion, serve } from "../support/server.js";

// Each chart as `save` writes it. After `npx vitest run snapshots -u`, look at every file in output/ that changed.

beforeEach(() => void folder());

const matches = (svg, name) => expect(svg.replaceAll("><", ">\n<")).toMatchFileSnapshot(`output/${name}`);
const upTo = (n) => Array.from({ length: n }, (_, i) => i);

/** Answers under two conditions, of which the second is the noisier. `answer` gets an item's number and its noise. */
function answers(items, runs, answer) {
  const random = seededRandom(1);
  return ["calm", "noisy"].flatMap((condition, c) =>
    upTo(items * runs).map((n) => {
      const i = Math.floor(n / runs);
      return { item: `item ${i + 1}`, condition, ...answer(i, (random() - 0.5) * (c + 1)) };
    }),
  );
}

const score = (i, noise) => ({ text: String(Math.round(3 + (i % 5) + noise * 3)), gold: 3 + (i % 5) });
const LABELS = ["good", "fair", "poor"];
const vote = (i, noise) => ({ text: LABELS.at((i + Math.round(noise * 1.2)) % 3), gold: LABELS[i % 3] });
const output = (i, noise) => ({ text: `${"word ".repeat(2 ** i)}${Math.round(noise * (i / 3))}` });
const bands = [
  { min: 0, max: 4, label: "Weak" },
  { min: 5, max: 10, label: "Strong" },
];
const criteria = ["clarity", "depth"];

const EXPERIMENTS = {
  score: () => scoreRuns({ answers: answers(5, 4, score), scale: [0, 10], threshold: 6, rubric: { bands } }),
  "many-scores": () =>
    scoreRuns({ answers: answers(40, 3, (i, noise) => ({ text: score(i, noise).text })), scale: [0, 10] }),
  criteria: () =>
    scoreRuns({
      answers: criteria.flatMap((criterion, c) =>
        answers(5, 3, (i, noise) => ({ criterion, text: score(i, noise / (c + 1)).text })),
      ),
      scale: [0, 10],
      criteria,
    }),
  votes: () => labelVotes({ answers: answers(3, 10, vote), labels: LABELS }),
  "open-votes": () =>
    labelVotes({
      answers: answers(4, 5, (i, noise) => ({
        text: String(10 * i + 5 + Math.round(noise * 2)),
        gold: String(10 * i + 5),
      })),
    }),
  coverage: () =>
    issueCoverage({
      answers: answers(2, 5, vote).map(({ gold, ...row }) => row),
      issues: LABELS.map((id) => ({ id, patterns: [id] })),
    }),
  pairs: () => {
    const systems = ["large", "medium", "small"];
    const items = upTo(12).map((i) => ({
      id: `item ${i + 1}`,
      system_a: systems[i % 3],
      system_b: systems[(i + 1) % 3],
    }));
    const judged = (order) =>
      answers(12, 1, (i, noise) => ({ order, text: i % 3 < 2 === (order === "ab") || noise > 0.2 ? "A" : "B" }));
    return pairwiseVotes({ answers: ["ab", "ba"].flatMap(judged), items, labels: ["A", "B"] });
  },
  probabilities: async () => {
    const { model } = await serve(({ prompt }) => {
      const chances = [0.9 - prompt / 10, 0.05 + prompt / 10, 0.05];
      const top_logprobs = LABELS.map((token, i) => ({ token, logprob: Math.log(chances[i]) }));
      const reply = completion("good");
      reply.choices[0].logprobs = { content: [{ ...top_logprobs[0], top_logprobs }] };
      return reply;
    });
    const items = upTo(3).map((n) => ({ id: `item ${n + 1}`, n, gold: LABELS[n] }));
    return labelVotes({ model, items, prompt: "{{n}}", labels: LABELS, probabilities: true });
  },
  repeat: () => repeatProbe({ answers: answers(5, 5, output) }),
};

/** These differ from an earlier experiment in their main chart alone. */
const MAIN_ONLY = ["many-scores", "criteria", "open-votes", "probabilities"];

test.each(Object.keys(EXPERIMENTS))("the charts of %s are as reviewed", async (name) => {
  const charts = (await save(await EXPERIMENTS[name](), ".")).filter((path) => path.endsWith(".svg"));
  expect(charts.length).toBeGreaterThan(0);
  for (const path of MAIN_ONLY.includes(name) ? charts.slice(0, 1) : charts)
    await matches(read(path), `${name}-${basename(path)}`);
});

test("the charts of a load sweep are as reviewed", async () => {
  const levels = [1, 2, 4];
  const rows = levels.map((n) => ({
    condition: "sweep",
    concurrency: n,
    pass_rate: 1 - n / 16,
    pass_rate_lo: 0.75 - n / 16,
    pass_rate_hi: 1,
    ttft_p50_ms: 200 * n,
    ttft_p95_ms: 300 * n,
    total_p50_ms: 900 * n,
    total_p95_ms: 1200 * n,
    tokens_per_s: 30 + n,
  }));
  const samples = levels.flatMap((n) => upTo(n).map((i) => ({ concurrency: n, value: FAILURES[i % 2] })));
  for (const { title, spec } of [
    ...levelCharts(rows, { pass_rate: 0.8, ttft_p95_ms: 1000 }),
    failureChart(samples, levels),
  ]) {
    await matches(standaloneSvg(await drawSvg(spec), title), `load-${fileStem(title)}.svg`);
  }
});
