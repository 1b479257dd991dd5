// Benchmarks over recorded answers.
import { appendFileSync, readFileSync, statSync } from "node:fs";
import { resolve } from "node:path";
import { median } from "d3-array";
import { randomLcg } from "d3-random";
import { launch } from "../test/support/chromium.js";
import { cellTimes } from "./notebook.js";
import { CLI, inFolder, makeItems, megabytes, row, scoreOptions, seconds, study, timed } from "./support.js";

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
    const times = await cellTimes(...sources);
    console.log("A cell of 160 samples in tslab, beside a log of 100000 calls");
    row("first run", seconds(times[1]));
    row("run again and shown (median of 7)", seconds(median(times.slice(2))));
  });
}
