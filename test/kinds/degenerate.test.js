import fc from "fast-check";
import { issueCoverage, labelVotes, pairwiseVotes, repeatProbe, report, scoreRuns, verify } from "llm-retest";
import { beforeEach, describe, expect, test } from "vitest";
import { folder, read, times } from "../support/folder.js";

beforeEach(() => void folder());

const KINDS = {
  score: (answers) => scoreRuns({ answers, scale: [1, 5], threshold: 3 }),
  votes: (answers) => labelVotes({ answers, labels: ["1", "2", "3"], groupSize: 2 }),
  pairwise: (answers) =>
    pairwiseVotes({
      answers: answers.map((row, i) => ({ ...row, order: i % 3 ? "ab" : "ba" })),
      labels: ["1", "2", "3"],
    }),
  coverage: (answers) => issueCoverage({ answers, issues: [{ id: "one", patterns: ["1"] }] }),
  repeat: (answers) => repeatProbe({ answers }),
};

function expectSound({ headline, findings, warnings, tables }) {
  expect(headline).toMatch(/^[^()]+\.$/);
  expect(headline.split(" ").length).toBeLessThanOrEqual(40);
  expect(headline.split(/\. /).length).toBeLessThanOrEqual(2);
  expect(findings.length).toBeLessThanOrEqual(8);
  expect(findings.filter((finding) => finding.split("(").length > 2)).toEqual([]);
  expect([headline, ...findings, ...warnings].join(" ")).not.toMatch(/NaN|undefined|null|Infinity/);
  const values = Object.values(tables).flatMap((rows) => rows.flatMap(Object.values));
  expect(
    values.filter((value) => value === undefined || (typeof value === "number" && !Number.isFinite(value))),
  ).toEqual([]);
}

describe.each(Object.entries(KINDS).filter(([kind]) => kind !== "pairwise"))("%s", (_, run) => {
  test.each([
    ["one sample", ["1"], /with one run for each item/i, null],
    [
      "no usable sample",
      times(2, { status: "refused" }),
      /2 of 2 answers met with a refusal, so there is nothing/,
      null,
    ],
    ["equal samples", times(10, "1"), /After 10 equal answers, up to 28%/, 1],
  ])("with %s gives nulls and a sentence, and a page", async (_, texts, sentence, modal_share) => {
    const result = await run(texts.map((text) => ({ item: "a", text: "", ...(text.status ? text : { text }) })));
    expectSound(result);
    expect(result.findings.join(" ")).toMatch(sentence);
    expect(result.tables).toMatchObject({ cells: [{ modal_share }], conditions: [{ alpha: null }] });
    await report({ sections: [result] });
    expect(read("report.html").replace(/<script.*?<\/script>/gs, "")).not.toMatch(/NaN|undefined/);
  });
});

describe.each(Object.entries(KINDS))("%s", (_, run) => {
  test("gives sound figures and a page that verifies, for any small design", async () => {
    const row = fc.record({
      item: fc.constantFrom("a", "b", "c", "d", "e", "f", "__proto__"),
      condition: fc.constantFrom("x", "y", "constructor"),
      text: fc.constantFrom("1", "1", "2", "3", "", "?"),
    });
    let count = 0;
    await fc.assert(
      fc.asyncProperty(fc.array(row, { minLength: 1, maxLength: 120, size: "max" }), async (rows) => {
        const result = await run(
          rows.map((row) => ({ ...row, gold: { a: "1", b: "1", c: "2", d: "3" }[row.item.at(0)] })),
        );
        expectSound(result);
        if (count++ % 30 === 0) expect((await verify(await report({ sections: [result] }))).differences).toEqual([]);
      }),
      { numRuns: 60 },
    );
  });
});
