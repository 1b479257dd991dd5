import fc from "fast-check";
import { issueCoverage, labelVotes, repeatProbe, report, scoreRuns, verify } from "llm-retest";
import { beforeEach, describe, expect, test } from "vitest";
import { folder, read, recorded, times } from "../support/folder.js";

beforeEach(() => void folder());

const KINDS = {
  score: (answers) => scoreRuns({ answers, scale: [1, 5], threshold: 3 }),
  votes: (answers) => labelVotes({ answers, labels: ["1", "2", "3"], groupSize: 2 }),
  coverage: (answers) => issueCoverage({ answers, issues: [{ id: "one", patterns: ["1"] }] }),
  repeat: (answers) => repeatProbe({ answers }),
};

function expectSound({ findings, warnings, tables }) {
  expect([...findings, ...warnings].join(" ")).not.toMatch(/NaN|undefined|null|Infinity/);
  const values = Object.values(tables).flatMap((rows) => rows.flatMap(Object.values));
  expect(
    values.filter((value) => value === undefined || (typeof value === "number" && !Number.isFinite(value))),
  ).toEqual([]);
}

describe.each(Object.entries(KINDS))("%s", (_, run) => {
  test.each([
    ["one sample", ["1"], /no item has two readable answers/i, null],
    ["no readable sample", ["", " "], /none of 2 answers could be read/i, null],
    ["equal samples", times(10, "1"), /proves little.*up to 28%/, 1],
  ])("with %s gives nulls and a sentence, and a page", async (_, texts, sentence, modal_share) => {
    const result = await run(recorded({ a: texts }));
    expectSound(result);
    expect(result.findings.join(" ")).toMatch(sentence);
    expect(result.tables).toMatchObject({ cells: [{ modal_share }], conditions: [{ alpha: null }] });
    await report({ sections: [result] });
    expect(read("report.html").replace(/<script.*?<\/script>/gs, "")).not.toMatch(/NaN|undefined/);
  });

  test("gives sound figures and a page that verifies, for any small design", async () => {
    const row = fc.record({
      item: fc.constantFrom("a", "b", "c", "d", "e", "f", "__proto__"),
      condition: fc.constantFrom("x", "y", "constructor"),
      text: fc.constantFrom("1", "1", "2", "3", "", "?"),
      gold: fc.constantFrom("1", "2", null),
    });
    let count = 0;
    await fc.assert(
      fc.asyncProperty(fc.array(row, { minLength: 1, maxLength: 120, size: "max" }), async (answers) => {
        const result = await run(answers);
        expectSound(result);
        if (count++ % 10 === 0) expect((await verify(await report({ sections: [result] }))).differences).toEqual([]);
      }),
      { numRuns: 60 },
    );
  });
});
