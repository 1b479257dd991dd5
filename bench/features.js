// Each feature from recorded answers to a page: at its usual size, and at ten and a hundred times that.
import { range } from "d3-array";
import { randomLcg } from "d3-random";
import { cellTimes } from "./notebook.js";
import { CLI, inFolder, makeItems, megabytes, row, seconds, timed } from "./support.js";

const random = randomLcg(0.75);
const below = (n) => Math.floor(random() * n);
const pick = (choices) => choices[Math.floor(random() ** 2 * choices.length)];
const lines = (rows) => rows.map((each) => JSON.stringify(each)).join("\n");

const sentences = makeItems(300, 70).map(({ text }) => `${text}.`);
const CRITERIA = ["relevance", "coherence", "empathy", "surprise", "engagement", "complexity"];
const RATERS = ["h1", "h2", "h3"];
const SLOTS = ["A", "B", "tie"];

/** Forty answers for each item: twenty under each of two conditions. */
const repeated = (text) => (items) =>
  range(items * 40).map((i) => ({ item: Math.floor(i / 40), condition: `c${i % 2}`, text: text() }));
const score = () => String(40 + below(30));

/** For each: the function, its study kind and options, its usual number of items, and its answers and items. */
const FEATURES = {
  scores: { call: "scoreRuns", kind: "score", options: { scale: [0, 100], threshold: 50 }, answers: repeated(score) },
  votes: { call: "labelVotes", kind: "votes", options: { labels: SLOTS }, answers: repeated(() => pick(SLOTS)) },
  coverage: {
    call: "issueCoverage",
    kind: "coverage",
    options: { issues: sentences.slice(0, 10).map((sentence, id) => ({ id, patterns: [sentence.slice(0, 20)] })) },
    answers: repeated(() =>
      range(6)
        .map(() => `- ${pick(sentences)}`)
        .join("\n"),
    ),
  },
  probe: {
    call: "repeatProbe",
    kind: "repeat",
    answers: repeated(() => `${sentences.slice(0, 8).join(" ")} ${pick(sentences.slice(0, 3))} ${sentences[9]}`),
  },
  "pairs of 50 systems": {
    call: "pairwiseVotes",
    kind: "pairwise",
    usual: 100,
    answers: (items) =>
      range(items * 10).map((i) => ({ item: Math.floor(i / 10), order: i % 2 ? "ab" : "ba", text: pick(SLOTS) })),
    item: (id) => ({ system_a: `s${id % 50}`, system_b: `s${(id + 1 + (id < 50 ? 0 : below(49))) % 50}` }),
  },
  "6 criteria, 3 judges, 3 raters": {
    call: "scoreRuns",
    kind: "score",
    usual: 100,
    options: { scale: [1, 5], raters: RATERS, cluster: "document" },
    answers: (items) =>
      range(items * 18).map((i) => ({
        item: Math.floor(i / 18),
        condition: `j${i % 3}`,
        criterion: CRITERIA[Math.floor(i / 3) % 6],
        text: String(1 + below(5)),
      })),
    item: (id) => ({
      document: Math.floor(id / 10),
      ...Object.fromEntries(CRITERIA.flatMap((name) => RATERS.map((rater) => [`${name}_${rater}`, 1 + below(5)]))),
    }),
  },
  compare: { call: "scoreRuns", wrap: "compare", options: { scale: [0, 100] }, answers: repeated(score) },
};

function filesFor({ call, wrap = "", kind, options, answers, item }, items) {
  const given = { ...options, answers: "answers.jsonl", ...(item && { items: "items.jsonl" }) };
  const result = `${wrap && `r.${wrap}`}(await r.${call}(${JSON.stringify(given)}))`;
  return {
    result,
    files: {
      "answers.jsonl": lines(answers(items)),
      "items.jsonl": lines(range(item ? items : 0).map((id) => ({ id, ...item(id) }))),
      "run.mjs": `import * as r from "llm-retest"; await r.report({ sections: [${result}] });`,
      "study.yaml": { experiments: [{ kind, ...given }] },
    },
  };
}

export async function features() {
  console.log("From answers to a page: library / command line / notebook cell, then verify");
  for (const [name, feature] of Object.entries(FEATURES)) {
    console.log(`  ${name}`);
    for (const items of [1, 10, 100].map((times) => times * (feature.usual ?? 25))) {
      const { files, result } = filesFor(feature, items);
      await inFolder(files, async () => {
        const library = timed(["run.mjs"]);
        const command = feature.kind && timed([CLI, "report", "study.yaml"]);
        const [, cell] = await cellTimes('import * as r from "llm-retest";', `await r.show(${result});`);
        const times = [library.s, command?.s, cell].map((s) => (s ? seconds(s) : "–")).join(" / ");
        row(
          `  ${items} items`,
          times,
          megabytes(library.mb),
          `verify ${seconds(timed([CLI, "verify", "report.html"]).s)}`,
        );
      });
    }
  }
}
