// Usage: node bench/reader.js DATA_DIR
// Measures the answer readers on the real answers in DATA_DIR, and how their time grows on hostile answers.
import { mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { buildSync } from "esbuild";

const dataDir = process.argv[2];
if (!dataDir) {
  console.error("Usage: node bench/reader.js DATA_DIR (a folder of extract-*, pairs-* and samples-* files)");
  process.exit(2);
}

const answers = loadAnswers();
const readLabel = answers.labelReader(["A", "B", "major", "not toxic"]);
const scoresOn = (names, scale) =>
  answers.criteriaReader(names.map((name) => ({ name, read: (text) => answers.readScore(text, scale) })));
const FUNCTIONS = {
  readScore: (text) => answers.readScore(text, [0, 100]),
  labelReader: readLabel,
  readOpenAnswer: answers.readOpenAnswer,
  criteriaReader: scoresOn(["score", "major"], [0, 100]),
  labelSetReader: answers.labelSetReader(["A", "B", "major"]),
  denies: (text) => answers.denies(text, text.length >> 1, 1),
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
  ...[
    "{a: ",
    "{'ab': 1} ",
    '{"a":1,',
    "|a|\n|-|\n",
    "major: 1\n",
    "scale 1-5 ",
    "(a) (b) ",
    "\\text{",
    "৭",
    "✅",
    "analysis",
  ],
];
/** How each set of pairs spells the first slot, the second and a tie. */
const SLOTS = { "pairs-qlora-text.jsonl": ["1", "2", "3"], "pairs-llmbar.jsonl": ["A", "B", "tie"] };

console.table(accuracy());
console.table(readShares());
console.table(growth());
console.table(bareAnswers());

function loadAnswers() {
  const folder = mkdtempSync(join(tmpdir(), "reader-"));
  const outfile = join(folder, "answers.cjs");
  const contents = [
    "score",
    "label",
    "label-set",
    "criteria",
    "denial",
    "thinking",
    "json",
    "format",
    "normalise",
    "passages",
  ]
    .map((name) => `export * from "../src/answers/${name}.js";`)
    .join("\n");
  buildSync({ stdin: { contents, resolveDir: import.meta.dirname }, bundle: true, platform: "node", outfile });
  const loaded = createRequire(import.meta.url)(outfile);
  rmSync(folder, { recursive: true });
  return loaded;
}

function rowsOf(file) {
  return readFileSync(join(dataDir, file), "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
}

/** Each value of a row as it is read, beside what the row expects. */
function readings(file, { kind, scale, labels, criteria, text, expected }) {
  if (file in SLOTS)
    return [[["A", "B", "tie"][SLOTS[file].indexOf(answers.labelReader(SLOTS[file])(text))], expected]];
  if (!criteria)
    return [[kind === "score" ? answers.readScore(text, scale) : answers.labelReader(labels)(text), expected]];
  const values = scoresOn(criteria, scale)(text);
  return criteria.map((name) => [values.get(name), expected[name]]);
}

function accuracy() {
  const total = { rows: 0, verdicts: 0, read: 0, wrong: 0 };
  const sets = {};
  for (const file of readdirSync(dataDir).filter((name) => name.startsWith("extract-") || name in SLOTS)) {
    const counts = { rows: 0, verdicts: 0, read: 0, wrong: 0 };
    for (const row of rowsOf(file)) {
      counts.rows++;
      for (const [value = null, expected = null] of readings(file, row)) {
        if (value !== expected) console.log(`${file}: read ${value}, expected ${expected}:`, [row.text.slice(-60)]);
        if (expected !== null) counts.verdicts++;
        if (value !== null) counts[value === expected ? "read" : "wrong"]++;
      }
    }
    sets[file] = counts;
    for (const key in total) total[key] += counts[key];
  }
  return { ...sets, total };
}

/** These sets do not say what each answer holds, so only the share read as an open answer can be measured. */
function readShares() {
  return readdirSync(dataDir)
    .filter((name) => name.startsWith("samples-"))
    .map((file) => {
      const texts = rowsOf(file).flatMap(({ text }) => text || []);
      return {
        file,
        answers: texts.length,
        read: texts.filter((text) => answers.readOpenAnswer(text) !== null).length,
      };
    });
}

/** Linear time gives a ratio of at most about 16, and quadratic time one near 256. */
function growth() {
  return Object.entries(FUNCTIONS).map(([name, run]) => {
    const times = HOSTILE.map((unit) => {
      const [small, large] = [1e6, 16e6].map((size) => {
        const text = `${unit.repeat(size / unit.length)}x`;
        return milliseconds(() => run(text));
      });
      return { unit, ms: large, ratio: large / small };
    });
    const slowest = times.reduce((a, b) => (b.ms > a.ms ? b : a));
    return { name, slowest: slowest.unit, "ms at 16 MB": Math.round(slowest.ms), ratio: +slowest.ratio.toFixed(1) };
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
