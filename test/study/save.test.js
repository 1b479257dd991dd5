import { readdirSync } from "node:fs";
import { save, scoreRuns } from "llm-retest";
import Papa from "papaparse";
import { beforeEach, expect, test } from "vitest";
import { onPath } from "../support/chromium.js";
import { exec, folder, read, write } from "../support/folder.js";

const NAMES = ["50% & more_{x} #1 $5", "\\input{nowhere} ~^<|>", '[a] *"b"* `c` --', "日本語 🙂 é α ≥"];
const TEXTS = ['Score: 4, "firm"\nreally', "-1", "- a point\n- Score: 3", "=CMD()"];

let scores;
beforeEach(async () => {
  folder();
  const answers = NAMES.flatMap((condition) =>
    NAMES.flatMap((item) => TEXTS.map((text) => ({ item, condition, text }))),
  );
  scores = await scoreRuns({ name: "A & B", answers, scale: [-5, 5] });
});

const parsed = (file) => Papa.parse(read(file), { header: true, dynamicTyping: true, skipEmptyLines: true }).data;

test("every table is saved whole, and only text that a spreadsheet would run is changed", async () => {
  const paths = await save(scores, "paper");
  expect(paths).toHaveLength(readdirSync("paper").length);
  expect(parsed("paper/cells.csv")).toEqual(scores.tables.cells);
  expect(
    parsed("paper/samples.csv")
      .slice(0, 4)
      .map(({ text }) => String(text)),
  ).toEqual(TEXTS.with(3, "'=CMD()"));
  expect(read("paper/methods.txt")).toMatch(/^[^\n]*64 [^\n]*llm-retest \d[^\n]*\n$/);
  expect(read(paths.find((path) => path.endsWith(".svg")))).toMatch(/^<svg xmlns.*<title>A &amp; B: \w/);
});

test("several results get a folder each, and omitText leaves their text out", async () => {
  const paths = await save([scores, scores], "paper", { omitText: true });
  expect(readdirSync("paper")).toEqual(["a-b", "a-b-2"]);
  expect(paths.map(read).join()).not.toContain("firm");
});

test("the LaTeX compiles, with users' text as text", async ({ skip }) => {
  const tables = (await save(scores, "paper")).filter((path) => path.endsWith(".tex"));
  expect(read("paper/conditions.tex")).toMatch(
    /\\toprule.*50\\% \\& more\\_\\\{x\\\} \\#1 \\\$5.*\\textbackslash\{\}input/s,
  );
  skip(!onPath("pdflatex"), "pdflatex is not installed, so the tables were not compiled");
  const inputs = tables.map((path) => `\\input{${path}}\\clearpage`).join("");
  write("main.tex", `\\documentclass{article}\\usepackage{booktabs}\\begin{document}${inputs}\\end{document}`);
  expect(await exec("pdflatex", ["-halt-on-error", "-no-shell-escape", "main.tex"])).toMatchObject({ status: 0 });
});
