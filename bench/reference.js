// Compares the product's figures on public data with those of SciPy, scikit-learn and choix: node bench/reference.js DATA_DIR
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { max } from "d3-array";
import { labelVotes, scoreRuns } from "llm-retest";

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

console.log("| Set | Figures | Largest difference |\n|---|---|---|");
for (const [set, compare] of Object.entries({ "criteria-hanna": criteria, "labels-pandalm": labels })) {
  const figures = await compare(set);
  const apart = ({ expected, found }) => Math.abs(expected - (found ?? Infinity));
  console.log(`| ${set} | ${figures.length} | ${max(figures, apart).toFixed(6)} |`);
  for (const figure of figures.filter((each) => apart(each) > TOLERANCE)) {
    console.error("Differs:", figure);
    process.exitCode = 1;
  }
}
