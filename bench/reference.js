// Compares the product's figures on public data with those of SciPy, scikit-learn and choix: node bench/reference.js DATA_DIR
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { max } from "d3-array";
import { labelVotes, pairwiseVotes, scoreRuns } from "llm-retest";

/** The reference has six decimals, and rounds each mean to four first. */
const TOLERANCE = 1e-4;

const folder = process.argv[2];
if (!folder) {
  console.error("Usage: node bench/reference.js DATA_DIR (a folder with reference.json and the sets that it names)");
  process.exit(2);
}

const reference = JSON.parse(readFileSync(join(folder, "reference.json"), "utf8"));
const files = (set) => ({
  name: set,
  answers: join(folder, `${set}.jsonl`),
  items: join(folder, `${set}-items.jsonl`),
});
const raters = ["human_1", "human_2", "human_3"];

/** Each figure of `expected`, beside the one of that name in the row that has these `keys`. */
function beside(table, keys, expected) {
  const row = table.find((each) => Object.entries(keys).every(([name, value]) => each[name] === value));
  return Object.entries(expected).map(([name, value]) => ({ ...keys, name, expected: value, found: row?.[name] }));
}

async function criteria(set) {
  const { tables } = await scoreRuns({
    ...files(set),
    scale: [1, 5],
    criteria: Object.keys(reference[set]),
    raters,
    cluster: "document",
  });
  return Object.entries(reference[set]).flatMap(([criterion, { humans, judges }]) =>
    Object.entries(judges).flatMap(([condition, { pooled }]) =>
      beside(tables.validity, { criterion, condition }, { ...pooled, human_alpha: humans.alpha_interval }),
    ),
  );
}

async function labels(set) {
  const { tables } = await labelVotes({ ...files(set), labels: ["1", "2", "Tie"], raters, cluster: "document" });
  const { humans, judges } = reference[set];
  return Object.entries(judges).flatMap(
    ([
      condition,
      {
        vs_majority: { per_class, ...overall },
      },
    ]) => [
      ...beside(tables.validity, { condition }, { ...overall, human_alpha: humans.alpha }),
      ...Object.entries(per_class).flatMap(([label, figures]) => beside(tables.classes, { condition, label }, figures)),
    ],
  );
}

/** These sets say which slot each answer names, so the figures do not depend on the reader. */
async function pairs(set) {
  const lines = readFileSync(files(set).answers, "utf8").trim().split("\n");
  const answers = lines
    .map((line) => JSON.parse(line))
    .map(({ expected, ...row }) => ({ ...row, text: expected ?? "?" }));
  const { tables } = await pairwiseVotes({ ...files(set), answers, labels: ["A", "B", "tie"] });
  const { by_subset, ...judges } = reference[set];
  return Object.entries(judges).flatMap(([condition, figures]) => {
    const { position_consistency, first_slot_share, tie_share, accuracy, accuracy_both, win_rate } = figures;
    const graded = accuracy === undefined ? {} : { accuracy, accuracy_both };
    return [
      ...beside(
        tables.conditions,
        { condition },
        { position_consistency, first_share: first_slot_share, tie_share, ...graded },
      ),
      ...Object.entries(figures.bradley_terry ?? {}).flatMap(([system, strength]) =>
        beside(tables.ranking, { condition, system }, { strength, win_rate: win_rate[system] }),
      ),
    ];
  });
}

const SETS = { "criteria-hanna": criteria, "labels-pandalm": labels, "pairs-llmbar": pairs, "pairs-qlora": pairs };

console.log("| Set | Figures | Largest difference |\n|---|---|---|");
for (const [set, compare] of Object.entries(SETS)) {
  const figures = await compare(set);
  const apart = ({ expected, found }) => Math.abs(expected - (found ?? Infinity));
  console.log(`| ${set} | ${figures.length} | ${max(figures, apart).toFixed(6)} |`);
  for (const figure of figures.filter((each) => apart(each) > TOLERANCE)) {
    console.error("Differs:", figure);
    process.exitCode = 1;
  }
}
