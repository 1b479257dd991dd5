import { createConverter } from "tslab/dist/converter.js";
import { afterAll, describe, expect, test } from "vitest";
import { codeOf, PAGES } from "../scripts/docs/pages.js";

// The compiler that checks a notebook's cells. It keeps one program, and looks again only at the cell.
const compiler = createConverter();
afterAll(() => compiler.close());

const complaintsOf = ({ diagnostics }) => diagnostics.map(({ messageText }) => messageText);

/** Compiles cells in turn, as a notebook does. Later ones know the earlier by their declarations alone. */
function notebook(...cells) {
  let declarations = "";
  for (const cell of cells) {
    const compiled = compiler.convert(declarations, cell);
    expect(complaintsOf(compiled)).toEqual([]);
    declarations = compiled.declOutput;
  }
  return {
    complaints: (cell) => complaintsOf(compiler.convert(declarations, cell)),
    completions: (cell) => compiler.complete(declarations, cell, cell.length).candidates,
  };
}

const IMPORTS = `import {
  compare, history, issueCoverage, labelVotes, loadSweep, pairwiseVotes, planStudy, repeatProbe, report, runStudy, save, scoreRuns, show,
} from "llm-retest";`;
const ASK = `model: "m", prompt: "p", items: "items.csv"`;
const SCORES = `await scoreRuns({ ${ASK}, scale: [0, 100] })`;

describe("rows know their columns", () => {
  const ROWS = [
    [SCORES, "cells", "score_sd"],
    [SCORES, "validity", "spearman_lo"],
    [`await labelVotes({ ${ASK} })`, "convergence", "p_repeat"],
    [`await pairwiseVotes({ ${ASK} })`, "ranking", "strength"],
    [`await issueCoverage({ ${ASK} })`, "issues", "answers_to_see"],
    [`await repeatProbe({ ${ASK} })`, "cells", "distinct_fields"],
    [`await loadSweep({ model: "m", task: "invoice" })`, "levels", "pass_rate"],
    [`(await history("usefulness"))[0]`, "cells", "score_sd"],
    [`(await history("usefulness"))[0]`, "samples", "value"],
    [`(await history("pairs"))[0]`, "ranking", "strength"],
    [`(await runStudy("study.yaml")).results[0]`, "cells", "agreement"],
    [`(await runStudy("study.yaml")).results[0]`, "samples", "ttft_ms"],
    [`compare(${SCORES}, ${SCORES})`, "comparisons", "sd_ratio"],
    [`compare([${SCORES}])`, "changes", "spread_q"],
    [`compare(await history("usefulness"))`, "cells", "score_sd"],
    [`await compare([${SCORES}]).confirm()`, "cells", "score_sd"],
  ];

  test("in every kind, and in history, studies and comparisons", () => {
    const { complaints, completions } = notebook(
      `${IMPORTS} ${ROWS.map(([result], i) => `const s${i} = ${result};`).join("\n")}`,
    );
    const filtering = (typo) =>
      ROWS.map(
        ([, table, column], i) => `s${i}.tables.${table}.filter((r) => r.${column}${typo} > 5); s${i}.${table}.head();`,
      ).join("\n");
    expect(complaints(filtering(""))).toEqual([]);
    expect(complaints(filtering("d"))).toEqual(
      ROWS.map(([, , column]) => expect.stringContaining(`'${column}d' does not exist`)),
    );
    for (const [i, [, table, column]] of ROWS.entries())
      expect(completions(`s${i}.tables.${table}[0].`)).toContain(column);
  });

  test("a kind has no other kind's tables or columns, and text is no number", () => {
    const { complaints } = notebook(`${IMPORTS} const s = ${SCORES};`);
    expect(complaints("s.ranking; s.tables.cells[0].majority; s.tables.cells[0].item * 2; s.celsl")).toHaveLength(4);
  });

  test("grid, by, cluster and keep each add their own columns", () => {
    const { complaints, completions } = notebook(
      IMPORTS,
      `const s = await scoreRuns({
        ${ASK}, scale: [0, 9], grid: { model: ["a", "b"], temperature: [0, 1] }, by: "subject", cluster: "document", keep: ["year", "source"],
      });`,
    );
    const added = ["model", "temperature", "subject", "document", "year", "source"];
    expect(completions("s.tables.cells[0].")).toEqual(expect.arrayContaining(added));
    expect(complaints(`s.tables.cells.filter((r) => r.temperature === "0" && r.year > 2020)`)).toEqual([]);
    expect(complaints("s.tables.cells[0].subjetc")).toHaveLength(1);
  });

  test("a result goes wherever one is taken", () => {
    notebook(
      `${IMPORTS} const s = await scoreRuns({ ${ASK}, scale: [0, 9], by: "subject" }); const all = await history("h");`,
      `await report({ sections: ["Text", s, s.cells, compare(all), ...all] }); await save([s, ...all], "paper");
       planStudy(s, { detect: 1 }).calls + planStudy(all[0], { width: 1 }).calls; compare(s, s).tables.cells[0].subject;`,
    );
  });
});

describe("options", () => {
  const HELD = `{
    model: { command: ["llm", "-m", "x"] }, prompt: [{ role: "user", content: "p" }], items: [{ id: "a", text: "b" }],
    rubric: { bands: [{ min: 0, max: 9 }] }, conditions: { bare: {} }, perturb: ["whitespace"], onRateLimit: "fail",
    against: "all", grid: { temperature: [0, 1] }, by: "subject", keep: ["year"], criteria: ["tone"], raters: ["ann"],
    labels: ["yes", "no"], stop: "early",
  }`;

  test.each([HELD, `${HELD} as const`])("may be held in a variable of an earlier cell (%#)", (held) => {
    const { complaints } = notebook(
      `${IMPORTS} const held = ${held};`,
      "const s = await labelVotes(held); const t = await pairwiseVotes({ ...held, runs: 3 });",
    );
    expect(complaints("s.tables.cells.filter((r) => r.agreement > 0.5 && r.temperature === r['subject'])")).toEqual([]);
    expect(complaints("s.tables.cells[0].agreemnt")).toHaveLength(1);
  });

  test("every kind takes lists that are written as const", () => {
    notebook(
      IMPORTS,
      `await scoreRuns({ ${ASK}, scale: [0, 9] as const, only: ["a"] as const });
       await issueCoverage({ ${ASK}, issues: [{ id: "a", patterns: ["b"], items: ["c"] }] as const });
       await repeatProbe({ ${ASK}, fields: ["a"] as const, check: ["python3", "test.py"] as const });
       await loadSweep({ model: "m", task: "invoice", levels: [1, 2] as const });`,
    );
  });

  test("a misspelt one is refused", () => {
    const slips = [
      [`scoreRuns({ ${ASK}, scale: [0, 9], rusn: 3 })`, "rusn"],
      [`scoreRuns({ ${ASK}, labels: ["a", "b"] })`, "labels"],
      [`labelVotes({ ${ASK}, conditions: { a: { promt: "p" } } })`, "promt"],
      [`pairwiseVotes({ model: { name: "m", baseUrl: "u" } })`, "baseUrl"],
      [`issueCoverage({ ${ASK}, isues: [] })`, "isues"],
      [`repeatProbe({ ${ASK}, budget: { dollars: 1 } })`, "dollars"],
      [`loadSweep({ task: "invoice", level: [1] })`, "level"],
    ];
    const complaints = notebook(IMPORTS).complaints(slips.map(([call]) => call).join(";\n"));
    for (const [, name] of slips) expect(complaints).toContainEqual(expect.stringContaining(`'${name}'`));
  });
});

test("an option's values are offered", () => {
  expect(notebook(IMPORTS).completions('labelVotes({ stop: "')).toEqual(["early", "settled"]);
});

test.each(PAGES.filter(codeOf))("the examples in %s compile in a notebook", (page) => {
  notebook(codeOf(page));
});
