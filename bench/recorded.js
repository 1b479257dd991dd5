// Benchmarks over recorded answers.
import { appendFileSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { resolve } from "node:path";
import { median } from "d3-array";
import { randomLcg } from "d3-random";
import { runJupyter, setUpJupyter } from "../dist/tools.js";
import { launch } from "../test/support/chromium.js";
import { CLI, inFolder, makeItems, megabytes, ROOT, row, scoreOptions, seconds, study, timed } from "./support.js";

const RUNS = 40;

/** Runs `work` beside a log of `samples` calls: one drawn for each item, and the rest copies with other answers. */
function withLog(url, samples, work) {
  const options = scoreOptions(url(0), RUNS, 32);
  const files = {
    "items.json": makeItems(samples / RUNS, 100),
    "seed.yaml": study({ ...options, runs: 1 }),
    "study.yaml": study(options),
  };
  return inFolder(files, () => {
    timed([CLI, "run", "seed.yaml"]);
    const random = randomLcg(0.25);
    const token = () => random().toString(16).slice(2, 10);
    for (const line of readFileSync("calls.jsonl", "utf8")
      .split("\n")
      .filter((line) => line.includes('"attempt"'))) {
      const attempt = JSON.parse(line);
      const copy = (_, i) => {
        const [text, latency_ms] = [String(40 + Math.floor(random() * 40)), Math.floor(random() * 900)];
        const at = new Date(Date.parse(attempt.at) + random() * 1e7).toISOString();
        return `${JSON.stringify({ ...attempt, rep: i + 1, id: token() + token(), response_id: `chatcmpl-${token()}${token()}${token()}`, at, text, latency_ms })}\n`;
      };
      appendFileSync("calls.jsonl", Array.from({ length: RUNS - 1 }, copy).join(""));
    }
    return work();
  });
}

export async function million({ url }) {
  const browser = await launch();
  console.log("Recorded answers, log to report");
  let smaller;
  for (const samples of [100_000, 1_000_000]) {
    await withLog(url, samples, async () => {
      const { s, mb } = timed([CLI, "report", "study.yaml"]);
      const page = await browser.newPage();
      const start = performance.now();
      await page.goto(`file://${resolve("study.html")}`);
      const opens = `opens in ${seconds((performance.now() - start) / 1000)}`;
      row(
        String(samples),
        seconds(s),
        smaller && `${(s / smaller).toFixed(1)}×`,
        megabytes(mb),
        `HTML ${megabytes(statSync("study.html").size / 2 ** 20)}`,
        opens,
      );
      row("  and verify", seconds(timed([CLI, "verify", "study.html"]).s));
      smaller = s;
    });
  }
  await browser.close();
}

export function cell({ url }) {
  return withLog(url, 100_000, async () => {
    symlinkSync(`${ROOT}/.venv`, ".venv");
    const options = {
      ...scoreOptions(url(0), 10, 32),
      name: "small",
      items: makeItems(8, 100),
      conditions: { a: {}, b: { system: "Be fair." } },
    };
    const sources = [
      'import { scoreRuns, show } from "llm-retest";',
      ...Array(8).fill(`await show(await scoreRuns(${JSON.stringify(options)}));`),
    ];
    const cells = sources.map((source, i) => ({
      id: `c${i}`,
      cell_type: "code",
      source,
      metadata: {},
      outputs: [],
      execution_count: null,
    }));
    appendFileSync(
      "n.ipynb",
      JSON.stringify({
        cells,
        metadata: { kernelspec: { name: "tslab", display_name: "" } },
        nbformat: 4,
        nbformat_minor: 5,
      }),
    );
    await runJupyter(setUpJupyter(), [
      "nbconvert",
      "--to",
      "notebook",
      "--execute",
      "--inplace",
      "--log-level=WARN",
      "n.ipynb",
    ]);
    const times = JSON.parse(readFileSync("n.ipynb", "utf8")).cells.map(
      ({ metadata: { execution } }) =>
        (Date.parse(execution["iopub.status.idle"]) - Date.parse(execution["iopub.status.busy"])) / 1000,
    );
    console.log("A cell of 160 samples in tslab, beside a log of 100000 calls");
    row("first run", seconds(times[1]));
    row("run again and shown (median of 7)", seconds(median(times.slice(2))));
  });
}

/** Each kind from `answers` to a page, at its usual size and at ten and a hundred times that. */
export async function kinds() {
  const random = randomLcg(0.75);
  const sentences = makeItems(300, 70).map(({ text }) => `${text}.`);
  const pick = (choices) => choices[Math.floor(random() ** 2 * choices.length)];
  const issues = sentences.slice(0, 10).map((sentence, id) => ({ id, patterns: [sentence.slice(0, 20)] }));
  const score = () => String(40 + Math.floor(random() * 30));
  const designs = {
    scoreRuns: [score, { scale: [0, 100], threshold: 50 }],
    labelVotes: [() => pick(["critical", "major", "minor", "info"]), {}],
    issueCoverage: [() => Array.from({ length: 6 }, () => `- ${pick(sentences)}`).join("\n"), { issues }],
    repeatProbe: [() => `${sentences.slice(0, 8).join(" ")} ${pick(sentences.slice(0, 3))} ${sentences[9]}`, {}],
    compare: [score, { scale: [0, 100] }],
  };
  console.log("Each kind from answers to a page, and verify: 2 conditions, 20 runs");
  for (const [name, [text, options]] of Object.entries(designs)) {
    const figures = [];
    for (const items of [25, 250, 2500]) {
      const answers = Array.from({ length: items * 40 }, (_, i) =>
        JSON.stringify({ item: Math.floor(i / 40), condition: `c${i % 2}`, text: text() }),
      ).join("\n");
      const run = `await r.${name === "compare" ? "scoreRuns" : name}(${JSON.stringify({ ...options, answers: "answers.jsonl" })})`;
      const script = `import * as r from "llm-retest"; await r.report({ sections: [${name === "compare" ? `r.compare(${run})` : run}] });`;
      await inFolder({ "answers.jsonl": answers, "run.mjs": script }, () => {
        figures.push(
          `${items} items ${seconds(timed(["run.mjs"]).s)} + ${seconds(timed([CLI, "verify", "report.html"]).s)}`,
        );
      });
    }
    row(name, ...figures);
  }
}
