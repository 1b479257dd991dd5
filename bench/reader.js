// Usage: node bench/reader.js DATA_DIR
// Measures the answer readers on DATA_DIR/extract-*.jsonl, and how their time grows on hostile answers.
import { mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { buildSync } from "esbuild";

const dataDir = process.argv[2];
if (!dataDir) {
  console.error("Usage: node bench/reader.js DATA_DIR (a folder of extract-*.jsonl files)");
  process.exit(2);
}

const answers = loadAnswers();
const readLabel = answers.labelReader(["A", "B", "major", "not toxic"]);
const FUNCTIONS = {
  readScore: (text) => answers.readScore(text, [0, 100]),
  labelReader: readLabel,
  readOpenAnswer: answers.readOpenAnswer,
  labelKey: answers.labelKey,
  stripThinking: answers.stripThinking,
  parseJson: answers.parseJson,
  unfence: answers.unfence,
  keepsFormat: (text) => answers.keepsFormat(text, "bare", 1),
  normalise: answers.normalise,
  passages: answers.passages,
};
/** Each is repeated to fill an answer. */
const HOSTILE = [
  ...[" ", "\n", "0", "1 ", "1.", "[", "{", "(", "*", "`", "~", "_a", "\\", '"', "A ", "major, ", "。", "評価：５"],
  ...["[[1]]", "Score: 1\n", "Answer: ", "the answer is ", "<think>", "</think>", "```\n", '{"a":', '{"a"} '],
  ...["\\boxed{", "\\boxed{{a}", "- a\n  ", "Wait, 5. ", "not a ", "if it is 5, ", "\u0301\u0323"],
];

console.table(accuracy());
console.table(growth());
console.table(bareAnswers());

function loadAnswers() {
  const folder = mkdtempSync(join(tmpdir(), "reader-"));
  const outfile = join(folder, "answers.cjs");
  const contents = ["score", "label", "thinking", "json", "format", "normalise", "passages"]
    .map((name) => `export * from "../src/answers/${name}.js";`)
    .join("\n");
  buildSync({ stdin: { contents, resolveDir: import.meta.dirname }, bundle: true, platform: "node", outfile });
  const loaded = createRequire(import.meta.url)(outfile);
  rmSync(folder, { recursive: true });
  return loaded;
}

function accuracy() {
  const total = { rows: 0, verdicts: 0, read: 0, wrong: 0 };
  const sets = {};
  for (const file of readdirSync(dataDir).filter((name) => /^extract-.*\.jsonl$/.test(name))) {
    const counts = { rows: 0, verdicts: 0, read: 0, wrong: 0 };
    for (const line of readFileSync(join(dataDir, file), "utf8").trim().split("\n")) {
      const { kind, scale, labels, text, expected } = JSON.parse(line);
      const value = kind === "score" ? answers.readScore(text, scale) : answers.labelReader(labels)(text);
      if (value !== expected) console.log(`${file}: read ${value}, expected ${expected}:`, [text.slice(0, 60)]);
      counts.rows++;
      if (expected !== null) counts.verdicts++;
      if (value !== null) counts[value === expected ? "read" : "wrong"]++;
    }
    sets[file] = counts;
    for (const key in total) total[key] += counts[key];
  }
  return { ...sets, total };
}

/** Linear time gives a ratio near 10, and quadratic time one near 100. */
function growth() {
  return Object.entries(FUNCTIONS).map(([name, run]) => {
    const times = HOSTILE.map((unit) => {
      const [small, large] = [1e5, 1e6].map((size) => {
        const text = `x${unit.repeat(size / unit.length)}x`;
        return milliseconds(() => run(text)) + milliseconds(() => run(text.slice(1)));
      });
      return { unit, ms: large / 2, ratio: large / small };
    });
    const slowest = times.reduce((a, b) => (b.ms > a.ms ? b : a));
    return { name, slowest: slowest.unit, "ms at 1 MB": Math.round(slowest.ms), ratio: +slowest.ratio.toFixed(1) };
  });
}

function bareAnswers() {
  return Object.entries({ readScore: "85", labelReader: "Major", readOpenAnswer: "Paris" }).map(([name, text]) => {
    const ms = milliseconds(() => {
      for (let i = 0; i < 1e6; i++) FUNCTIONS[name](text);
    });
    return { name, "ms for a million": Math.round(ms) };
  });
}

/** Processor time, which other work on the machine disturbs less than it does the clock. */
function milliseconds(run) {
  const before = process.cpuUsage();
  run();
  const { user, system } = process.cpuUsage(before);
  return (user + system) / 1000;
}
