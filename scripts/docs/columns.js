import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { build } from "esbuild";
import { ROOT } from "./pages.js";

/** The declarations are no part of the package's interface, so they are read from the source. */
async function declaredTables() {
  const outfile = join(ROOT, "node_modules/.cache/llm-retest/tables.js");
  const contents = `
    export { KINDS } from "./run/kinds.js";
    export { VERSIONS } from "./analysis/versions/columns.js";`;
  const stdin = { contents, resolveDir: join(ROOT, "src") };
  await build({ stdin, outfile, bundle: true, platform: "node", format: "esm", packages: "external" });
  const { KINDS, VERSIONS } = await import(pathToFileURL(outfile));
  return {
    ...Object.fromEntries(Object.entries(KINDS).map(([name, { tables }]) => [name, tables])),
    compare: VERSIONS,
  };
}

const INTRODUCTION = `# Columns

<!-- Written by \`npm run docs\`, from the declarations in src. -->

Every table of a [result](results.md), with its columns. A result has the tables and columns that its options call for.

- A column marked ± has the ends of its 95% interval beside it, such as \`score_sd_lo\` and \`score_sd_hi\`.
- A share runs from 0 to 1. So 0.9 is 90%, and a change in a share of 0.05 is five points.
- With \`criteria\` or \`multiple\`, tables also have a \`criterion\` column. \`grid\`, \`by\`, \`cluster\` and \`keep\` add the columns
  that they name.
- The kinds are \`score\` (\`scoreRuns\`), \`votes\` (\`labelVotes\`), \`pairwise\` (\`pairwiseVotes\`), \`coverage\` (\`issueCoverage\`),
  \`repeat\` (\`repeatProbe\`) and \`load\` (\`loadSweep\`). \`compare\` adds its tables to those of the kind that it compares.`;

const TYPES = {
  text: "text",
  flag: "yes or no",
  count: "count",
  figure: "number",
  exact: "value",
  share: "share",
  points: "change in a share",
  p: "probability",
  ms: "ms",
};

const SLICES = "It has the columns of `conditions` and `validity` too, worked out for each slice.";

const listed = (names) => new Intl.ListFormat("en-GB").format(names.map((name) => `\`${name}\``));

const line = ([name, { interval, unit, meaning }]) =>
  `| \`${name}\`${interval ? " ±" : ""} | ${TYPES[unit]} | ${meaning.replaceAll("|", "\\|")} |`;

/** A table's columns, each written once, under the kinds that have it. */
function section(table, kinds) {
  const owners = new Map();
  for (const [kind, tables] of kinds) {
    const repeated = table === "slices" ? { ...tables.conditions, ...tables.validity } : {};
    for (const column of Object.entries(tables[table]).filter(([name]) => !(name in repeated)))
      owners.set(line(column), [...(owners.get(line(column)) ?? []), kind]);
  }
  const groups = new Map();
  for (const [text, owning] of [...owners].sort(([, a], [, b]) => b.length - a.length))
    groups.set(listed(owning), [...(groups.get(listed(owning)) ?? []), text]);
  return [
    `## ${table}`,
    ...(table === "slices" ? [SLICES] : []),
    ...[...groups].map(([owning, lines]) =>
      [`In ${owning}:`, "", "| Column | Type | Meaning |", "|---|---|---|", ...lines].join("\n"),
    ),
  ];
}

/** The text of docs/columns.md. */
export async function columnsPage() {
  const kinds = Object.entries(await declaredTables());
  const names = [...new Set(kinds.flatMap(([, tables]) => Object.keys(tables)))];
  const contents = names.map((name) => `[${name}](#${name})`).join(" · ");
  const having = (name) => kinds.filter(([, tables]) => name in tables);
  return `${[INTRODUCTION, contents, ...names.flatMap((name) => section(name, having(name)))].join("\n\n")}\n`;
}
