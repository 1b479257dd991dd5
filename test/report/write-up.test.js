import { expect, test } from "vitest";
import { cellHtml } from "../../src/report/cell.js";
import { toColumns } from "../../src/report/columns.js";
import { chartSpec } from "../../src/report/encodings.js";
import { renderPage } from "../../src/report/page.js";
import { writeUpText } from "../../src/report/terminal.js";

const columns = [
  { name: "condition", label: "Condition", unit: "text", aliases: [["bare", "No rubric"]] },
  { name: "flips", label: "Gate flips", unit: "share" },
];
const writeUp = {
  name: "useful",
  title: "The title",
  notes: "The introduction.",
  byline: ["a model", "9 calls"],
  headline: "The headline.",
  conditions: [
    { name: "bare", label: "No rubric" },
    { name: "banded", label: "Five bands" },
  ],
  keyFigures: [
    {
      label: "The key figure",
      values: [
        { text: "16", condition: 0 },
        { text: "25", condition: 1 },
      ],
      note: "wider",
    },
  ],
  charts: [{ title: "The chart", spec: chartSpec([{}], { mark: "point" }) }],
  tables: [
    {
      name: "conditions",
      title: "Conditions",
      columns,
      rows: [{ condition: "bare", flips: 0.191, flips_lo: 0.08, flips_hi: 0.3 }],
    },
  ],
  excerpts: [],
  findings: ["The finding."],
  warnings: [{ text: "The warning.", advice: "Its advice." }],
  advice: ["The next step."],
  prompts: [{ title: "Both", panels: [{ label: "Template", text: "The prompt" }] }],
  methods: ["The shared method."],
  provenance: [
    { condition: "bare", Server: "The server" },
    { condition: "banded", Server: "The server" },
  ],
};
const block = (changes, source = { samples: toColumns([]), items: [] }) => ({
  type: "experiment",
  writeUp: { ...writeUp, ...changes },
  source,
});
const page = async (...blocks) =>
  (await renderPage({ title: "T", made: { version: "0", charts: "" }, blocks })).join("").match(/<main>.*<\/main>/s)[0];

test("a page and a notebook have one order, and only the notebook has advice", async () => {
  const order =
    /The title.*The introduction.*The headline.*The key figure.*The chart.*19%.*The warning.*<details>.*The finding.*The prompt.*The shared method.*The server/s;
  const [published, { markup: shown }] = [await page(block()), await cellHtml(block())];
  expect(published).toMatch(order);
  expect(shown).toMatch(order);
  expect(published).not.toMatch(/Its advice|The next step/);
  expect(shown).toMatch(/Its advice.*The next step/s);
});

test("the terminal has the same order", () => {
  expect(writeUpText(writeUp)).toMatchInlineSnapshot(`
    "The title: a model · 9 calls
      The headline.

      The key figure: 16 for No rubric, 25 for Five bands (wider)

      Condition  Gate flips
      No rubric  19% (8% to 30%)

      - The finding.
      ! The warning. Its advice.
      > The next step."
  `);
});

test("a table too wide for a terminal wraps its headers, and puts intervals under their figures", () => {
  const [table] = writeUp.tables;
  const wide = { ...table, columns: Array(6).fill({ ...columns[1], label: "A long header in plain words" }) };
  const lines = writeUpText({ title: "T", tables: [wide] }).split("\n");
  expect(lines.slice(1).map((line) => line.slice(2, 14).trim())).toEqual([
    "A long",
    "header in",
    "plain words",
    "19%",
    "(8% to 30%)",
  ]);
});

test("what experiments or conditions share is said once", async () => {
  const published = await page(
    block(),
    block({ title: "Another", methods: ["Its own method.", "The shared method."], provenance: [] }),
  );
  expect(published).toMatch(
    /<h3>Another<\/h3>\s*<p>Its own method.*<h3>Every experiment<\/h3>\s*<p>The shared method/s,
  );
  expect(published.match(/The shared method|The server/g)).toHaveLength(2);
});

test("every answer, field and row that a notebook's output carries can be opened there", async () => {
  const items = Array.from({ length: 450 }, (_, i) => ({ id: `i${i}`, fields: { question: `asked-${i}.` } }));
  const rows = items.map(({ id }, i) => ({
    item: id,
    condition: "bare",
    rep: 0,
    status: "ok",
    value: 1,
    text: `said-${i}.`,
  }));
  const { markup } = await cellHtml(block({}, { items, samples: toColumns(rows) }));
  expect(new Set(markup.match(/(asked|said)-\d+\./g)).size).toBe(900);
  expect(markup.match(/<details>/g).length).toBeLessThan(210);
  expect((await cellHtml({ type: "table", columns: ["text"], rows, source: null })).markup).toContain("said-449.");
});
