import { inspect } from "node:util";
import { danfo, scoreRuns } from "llm-retest";
import { expect, test } from "vitest";
import { around, over } from "../support/answers.js";
import { recorded, times } from "../support/folder.js";

const score = (cells, options) => scoreRuns({ answers: recorded(cells), scale: [0, 100], ...options });

test("a cell has its spread, its band agreement and the chance that a gate flips", async () => {
  const rubric = {
    bands: [
      { min: 0, max: 59, label: "low" },
      { min: 60, max: 100, label: "high" },
    ],
  };
  const { tables } = await score({ a: [50, 60, 60, 70, "no idea"] }, { rubric, threshold: 60 });
  expect(tables.cells[0]).toMatchObject({
    n: 5,
    n_ok: 4,
    distinct: 3,
    modal_share: 0.5,
    compliant_share: 0.8,
    score_mean: 60,
    score_sd: expect.closeTo(8.164966, 5),
    score_range: 20,
    band: "high",
    band_agreement: 0.75,
    flip_chance: 0.5,
  });
});

test("a narrower spread and a shift are found, each with its interval and test", async () => {
  const result = await score({
    bare: over(8, (i) => around(20 + 8 * i, 6)),
    banded: over(8, (i) => around(25 + 8 * i, 2)),
  });
  expect(result.tables.comparisons[0]).toMatchObject({
    condition: "banded",
    baseline: "bare",
    sd_ratio: expect.closeTo(1 / 3),
    mean_shift: 5,
    spread_p: 2 / 256,
  });
  expect(result.findings[0]).toBe(
    "Scores are steadier under “banded” than under “bare”: they vary 0.33 times as much (p = 0.0078).",
  );
  expect(result.warnings).toEqual([]);
});

test("where the data cannot tell, the finding says so, and what would help", async () => {
  const { findings } = await score({ bare: { a: around(50, 6) }, banded: { a: around(50, 5) } });
  expect(findings[0]).toMatch(/no clear difference.*more runs would help/);
});

test("a rubric that is steady because it gives everything 70 gets a warning", async () => {
  const { warnings } = await score({ bare: over(8, (i) => around(20 + 8 * i, 3)), flat: over(8, () => times(10, 70)) });
  expect(warnings.join()).toMatch(/“flat” looks steadier only because it no longer tells items apart/);
});

test("agreement with gold is a rank correlation", async () => {
  const answers = [1, 2, 3, 4].map((i) => ({ item: i, text: 10 * i, gold: 10 * i + 2 }));
  expect((await scoreRuns({ answers, scale: [0, 100] })).tables.conditions[0]).toMatchObject({
    gold_rho: 1,
    gold_error: 2,
  });
});

test("unreadable answers are shown as examples, and a user's reader can replace ours", async () => {
  const cells = { a: ["grade=60-70", "grade=60-70"] };
  expect((await score(cells)).warnings[0]).toMatch(/2 of 2 samples could not be read, such as “grade=60-70”/);
  expect((await score(cells, { read: /-(\d+)/g })).tables.cells[0].score_mean).toBe(70);
  expect((await score(cells, { read: () => 140 })).tables.cells[0].n_ok).toBe(0);
  expect((await score(cells, { read: () => JSON.parse("{") })).warnings.join()).toMatch(/`read` threw/);
});

test("each table is a DataFrame too, with ids kept as text and NaN for a missing number", async () => {
  const result = await score({ "007": [1, 3], b: [5] });
  expect(result.cells.column("item").values).toEqual(["007", "b"]);
  expect(result.cells.column("score_sd").values).toEqual([expect.closeTo(Math.SQRT2), Number.NaN]);
  expect(result.samples.column("value").mean()).toBe(3);
  expect(danfo.concat({ dfList: [result.cells, result.cells], axis: 0 }).shape[0]).toBe(4);
  expect(
    result.samples
      .loc({ columns: ["rep", "value"] })
      .add(1)
      .tensor.sum()
      .arraySync(),
  ).toBe(16);
  expect(result.comparisons.shape[0]).toBe(0);
  expect(inspect(result.cells.head(2).loc({ columns: ["item"] })).split("\n")).toHaveLength(3);
});

test("six items that all respond show it, however many conditions the test is corrected for", async () => {
  const { tables } = await score({
    wide: over(6, (i) => around(30 + 5 * i, 9)),
    narrow: over(6, (i) => around(30 + 5 * i, 1)),
    narrower: over(6, (i) => around(30 + 5 * i, 0.5)),
  });
  expect(tables.comparisons.map(({ spread_p, scope }) => [spread_p < 0.001, scope])).toEqual(
    times(2, [true, "these items"]),
  );
});

test("an interval never contradicts its test", async () => {
  const { tables } = await score({ a: over(6, () => [10, 10]), b: over(6, (i) => times(2, i > 0 ? 50 : 9)) });
  expect(tables.comparisons[0]).toMatchObject({ shift_p: 0.0625, mean_shift_lo: 0 });
});

test("a fix of three items in 24 shows on these items, and is not claimed for others", async () => {
  const coin = [25, 75, 25, 75, 75, 25, 25, 75, 25, 75];
  const { tables, headline } = await score({
    before: over(24, (i) => (i < 3 ? coin : around(10 + 3 * i, 2))),
    after: over(24, (i) => around(i < 3 ? 50 : 10 + 3 * i, i % 2 ? 2.2 : 1.8)),
  });
  expect(tables.comparisons[0].spread_p_these).toBeLessThan(0.001);
  expect(tables.comparisons[0].spread_p).toBeGreaterThan(0.05);
  expect(headline).toMatch(/^On these items, scores are steadier under “after”/);
});

test("recorded answers are not held to a format that nobody named", async () => {
  const json = await score({ a: ['{"score": 5}', '{"score": 7}'] });
  expect(json.tables.conditions[0].compliant_share).toBe(1);
  const prose = { a: ["Score: 5", "I give it 7."] };
  expect((await score(prose)).findings.join()).not.toContain("format");
  expect((await score(prose, { format: { pattern: "^score: \\d$", flags: "i" } })).findings.join()).toMatch(
    /format, a pattern, is 50%/,
  );
});

test("`read` learns the item and the condition", async () => {
  const read = (text, { item, condition }) => Number(text) + item.offset + condition.length;
  const { tables } = await score(
    { x: { a: [1], b: [1] } },
    {
      read,
      items: [
        { id: "a", offset: 10 },
        { id: "b", offset: 20 },
      ],
    },
  );
  expect(tables.samples.map(({ value }) => value)).toEqual([12, 22]);
});

test("a range keeps the digits that tell its ends apart", async () => {
  const { findings } = await score({ a: [0.991, 0.993] }, { scale: [0, 1] });
  expect(findings.join()).toContain("from 0.991 to 0.993");
});
