// Benchmarks that make calls.
import { readFileSync, statSync } from "node:fs";
import { max, min } from "d3-array";
import {
  CLI,
  inFolder,
  makeItems,
  megabytes,
  ROOT,
  race,
  row,
  scoreOptions,
  seconds,
  study,
  timed,
} from "./support.js";

const CONCURRENCY = 32;

async function sideBySide({ url, promptfoo, inspect }, count, runs, rounds) {
  const items = makeItems(count);
  const options = scoreOptions(url(0), runs, CONCURRENCY);
  const files = {
    "items.json": items,
    "study.yaml": study(options),
    "library.mjs": `import { report, scoreRuns } from "llm-retest"; await report({ sections: [await scoreRuns(${JSON.stringify(options)})] });`,
    "task.py": readFileSync(`${ROOT}/bench/inspect_task.py`, "utf8"),
    "promptfooconfig.json": {
      prompts: ["{{text}}"],
      providers: [{ id: "openai:chat:bench", config: { apiBaseUrl: url(0), apiKey: "none" } }],
      tests: items.map(({ text }) => ({ vars: { text } })),
    },
  };
  const whole = (args, page, env) => () =>
    inFolder(files, () => ({ ...timed(args, env), html: page && statSync(page).size / 2 ** 20 }));
  const theirs = [
    promptfoo,
    "eval",
    "-c",
    "promptfooconfig.json",
    "--repeat",
    runs,
    "-j",
    CONCURRENCY,
    "--no-cache",
    "--no-table",
    "--no-progress-bar",
    "-o",
    "out.html",
  ];
  const contenders = {
    "command line": whole([CLI, "run", "study.yaml"], "study.html"),
    library: whole(["library.mjs"], "report.html"),
    "bare SDK loop": whole([`${ROOT}/bench/bare-loop.js`, url(0), "items.json", runs, CONCURRENCY]),
    ...(promptfoo && {
      promptfoo: whole(theirs, "out.html", {
        PROMPTFOO_CONFIG_DIR: "promptfoo",
        PROMPTFOO_DISABLE_TELEMETRY: "1",
        PROMPTFOO_DISABLE_UPDATE: "1",
      }),
    }),
    ...(inspect && {
      Inspect: () => inFolder(files, () => timed(["task.py", url(0), "items.json", runs, CONCURRENCY], {}, inspect)),
    }),
  };
  // Inspect takes minutes over many calls.
  const results = await race(rounds, contenders, count > 1 ? ["Inspect"] : []);
  console.log(`${count * runs} calls to a finished report (median of ${rounds})`);
  for (const [name, { s, mb, html, most }] of Object.entries(results)) {
    row(
      name,
      seconds(s),
      `${(s / results["command line"].s).toFixed(2)}×`,
      `${megabytes(mb)}, at most ${megabytes(most)}`,
      html && `HTML ${megabytes(html)}`,
    );
  }
}

export const many = (setting) => sideBySide(setting, 500, 20, 3);
export const few = (setting) => sideBySide(setting, 1, 10, 5);

export async function slow({ url }) {
  const files = { "items.json": makeItems(50), "study.yaml": study(scoreOptions(url(200), 20, 64)) };
  const { sampling } = await race(3, {
    sampling: () =>
      inFolder(files, () => {
        timed([CLI, "run", "study.yaml"]);
        const attempts = readFileSync("calls.jsonl", "utf8")
          .trim()
          .split("\n")
          .map((line) => JSON.parse(line))
          .filter(({ type }) => type === "attempt");
        return {
          s:
            (max(attempts, ({ at, latency_ms }) => Date.parse(at) + latency_ms) -
              min(attempts, ({ at }) => Date.parse(at))) /
            1000,
        };
      }),
  });
  console.log("1000 calls at 200 ms, concurrency 64 (median of 3)");
  row("first call to last answer", seconds(sampling.s), `${(sampling.s / 3.2).toFixed(3)}× the ideal`);
}

export async function large({ url }) {
  console.log("Long texts, from calls to a finished report");
  for (const [name, items, runs, path] of [
    ["2000 prompts of 100 KB", () => makeItems(2000, 100_000), 1, 0],
    ["6000 answers of 50 KB", () => makeItems(300, 200), 20, "0/long"],
  ]) {
    const options = { ...scoreOptions(url(path), runs, CONCURRENCY), items: "items.jsonl" };
    const files = {
      "items.jsonl": items()
        .map((item) => JSON.stringify(item))
        .join("\n"),
      "study.yaml": study(options),
    };
    const { s, mb } = await inFolder(files, () => timed([CLI, "run", "study.yaml"]));
    row(name, seconds(s), megabytes(mb));
  }
}

export async function embed({ url }) {
  const contender = (outputs) => () =>
    inFolder(
      {
        "answers.json": makeItems(outputs, 200).map(({ text }) => ({ text })),
        "study.yaml": {
          experiments: [
            { kind: "repeat", answers: "answers.json", embed: { model: { name: "bench", baseURL: url(0) } } },
          ],
        },
      },
      () => timed([CLI, "run", "study.yaml"]),
    );
  const results = await race(3, { 200: contender(200), 2000: contender(2000) });
  console.log("Distinct outputs grouped by embeddings of 1536 dimensions, to a report (median of 3)");
  for (const [outputs, { s, mb }] of Object.entries(results))
    row(outputs, seconds(s), `${(s / results[200].s).toFixed(1)}×`, megabytes(mb));
}
