import { issueCoverage, labelVotes, pairwiseVotes, repeatProbe, scoreRuns } from "llm-retest";
import { describe, expect, test } from "vitest";
import { withEnds } from "../../src/evidence/columns.js";
import { COVERAGE_TABLES } from "../../src/kinds/coverage/columns.js";
import { PAIRWISE_TABLES } from "../../src/kinds/pairwise/columns.js";
import { REPEAT_TABLES } from "../../src/kinds/repeat/columns.js";
import { SCORE_TABLES } from "../../src/kinds/score/columns.js";
import { VOTES_TABLES } from "../../src/kinds/votes/columns.js";
import { times } from "../support/folder.js";

const bands = [
  { min: 1, max: 2 },
  { min: 3, max: 5 },
];
const json = ['{"a":1}', '{"a": 1}', '{"a":2}', '{"a":"x"}'];

/** For each kind: its tables, how it is run, every answer that there could be, and some cells. */
const KINDS = {
  score: [
    SCORE_TABLES,
    (options) => scoreRuns({ ...options, scale: [1, 5], threshold: 3, rubric: { bands }, format: "bare" }),
    ["1", "2", "3", "Score: 5"],
  ],
  votes: [
    VOTES_TABLES,
    (options) => labelVotes({ ...options, labels: [..."abcd"], groupSize: 2, items: [{ id: "1", gold: "a" }] }),
    [..."abcd"],
  ],
  pairwise: [
    PAIRWISE_TABLES,
    ({ answers, ...options }) =>
      pairwiseVotes({ ...options, answers: answers.map((row, i) => ({ ...row, order: i % 2 ? "ab" : "ba" })) }),
    ["A", "B", "tie", "A."],
  ],
  coverage: [
    COVERAGE_TABLES,
    (options) => issueCoverage({ ...options, issues: ["x", "y"].map((id) => ({ id, patterns: [id] })) }),
    ["x", "y", "x, y", "fine"],
  ],
  repeat: [
    REPEAT_TABLES,
    (options) =>
      repeatProbe({
        ...options,
        fields: ["a"],
        schema: { properties: { a: { type: "number" } } },
        check: (text) => text.includes("1"),
      }),
    json,
  ],
};

/** These count the lost samples themselves. */
const COUNTS = ["n_ok", "n_failed"];

describe.each(Object.entries(KINDS))("no lost sample helps a gate on %s", (_, [tables, run, possible]) => {
  const columns = Object.entries(withEnds(tables.cells)).filter(
    ([name, { unit }]) => unit !== "text" && name !== "gold",
  );
  const rows = (texts) => texts.map((text) => (text === null ? { text: "", status: "error" } : { text, status: "ok" }));

  test.each([[[0, 0, 0, 0]], [[0, 0, 2, 1]], [[0, 3, 2]]])(
    "by brute force over all that they could have been, beside %j",
    async (given) => {
      const kept = given.map((i) => possible[i]);
      const worlds = possible.flatMap((one) => possible.map((other) => [...kept, one, other]));
      const cells = await Promise.all(
        worlds.map(async (texts) => (await run({ answers: rows(texts) })).tables.cells[0]),
      );
      const limits = (end, pick, step) =>
        columns.flatMap(([name, { unit }]) => {
          const values = cells
            .map((cell) => cell[name])
            .filter((value) => value !== null)
            .map(Number);
          // A limit that the worst of the worlds just misses.
          const limit = pick(...values) + step;
          const inRange = (unit !== "share" && unit !== "flag") || (limit >= 0 && limit <= 1);
          return values.length > 0 && inRange && !COUNTS.includes(name) ? [[name, { [end]: limit }]] : [];
        });
      for (const each of [limits("min", Math.min, 1e-4), limits("max", Math.max, -1e-4)]) {
        const { tables } = await run({ answers: rows([...kept, null, null]), expect: Object.fromEntries(each) });
        expect(tables.expectations).toHaveLength(each.length);
        expect(tables.expectations.filter(({ passed }) => passed)).toEqual([]);
      }
    },
  );
});

test("nine equal votes and an unreadable one agree at least 80% of the time, and no more can be said", async () => {
  const answers = [...times(9, { text: "a" }), { text: "?" }];
  const failures = async (min) =>
    (await labelVotes({ answers, labels: ["a", "b"], expect: { agreement: { min } } })).failures;
  expect([(await failures(0.8)).length, (await failures(0.85)).length]).toEqual([0, 1]);
});

test.each(["could_differ", "modal_share", "flip_chance", "pass_share_lo"])(
  "a percentage as the limit of %s is refused as a slip",
  async (name) => {
    const options = { answers: times(2, { text: "5" }), scale: [0, 10], threshold: 5, expect: { [name]: { max: 30 } } };
    await expect(scoreRuns(options)).rejects.toThrow(/is a share: write 0.9 for 90%/);
  },
);
