import { compare, history, labelVotes, pairwiseVotes, report, runStudy, verify } from "llm-retest";
import { beforeEach, describe, expect, test } from "vitest";
import { folder, times, write } from "../support/folder.js";
import { serve } from "../support/server.js";

beforeEach(() => void folder());

const prompt = "A: {{first}}\nB: {{second}}\nWhich is better?";
const pairs = Array.from({ length: 8 }, (_, i) =>
  i % 2 ? { a: `${i}`, b: "50", gold: "b" } : { a: "50", b: `${i}`, gold: "a" },
);

/** Prefers the greater number, whichever slot it is in. */
function fair({ prompt }) {
  const [first, second] = prompt.match(/\d+/g).map(Number);
  return first === second ? "tie" : first > second ? "A" : "B";
}
const judge = async (answer, options) => {
  const server = await serve(answer);
  return { server, ...(await pairwiseVotes({ model: server.model, prompt, items: pairs, runs: 2, ...options })) };
};
const verdicts = (item, ab, ba = []) => [
  ...ab.map((text) => ({ item, order: "ab", text })),
  ...ba.map((text) => ({ item, order: "ba", text })),
];

test("a perfect judge is asked in both orders, and is right and consistent", async () => {
  const { server, tables } = await judge(fair);
  expect(server.calls).toHaveLength(8 * 2 * 2);
  expect(tables.samples.slice(0, 4).map(({ order, value, outcome }) => `${order} ${value} ${outcome}`)).toEqual([
    "ab A a",
    "ab A a",
    "ba B a",
    "ba B a",
  ]);
  expect(tables.conditions).toMatchObject([
    {
      win_a: 0.5,
      position_consistency: 1,
      first_share: 0.5,
      position_bias: 0,
      order_effect: 0,
      accuracy: 1,
      compliant_share: 1,
    },
  ]);
});

test("a judge that always picks the first gets that as its headline", async () => {
  const { headline, tables } = await judge(() => "A");
  expect(headline).toMatch(/^The judge always picks the first answer/);
  expect(tables.conditions).toMatchObject([
    { position_consistency: 0, first_share: 1, position_bias: 0.5, order_effect: 1, agreement: 1 },
  ]);
});

test("a judge that always says tie decides nothing, and the orders are never taken for the noise of a re-run", async () => {
  expect((await judge(() => "tie")).headline).toMatch(/^The judge calls a tie 100% of the time/);
  const { tables } = await judge((call) => (call.prompt.includes("A: 1") ? "A" : fair(call)));
  expect(tables.variance.find(({ source }) => source === "run").share).toBe(0);
});

test("a preference for a slot is told from the noise of a re-run", async () => {
  const { tables } = await pairwiseVotes({ answers: verdicts("x", [..."AAAAB"], [..."AAAAB"]) });
  expect(tables.cells).toMatchObject([{ win_a: 0.5, position_bias: 0.3, order_effect: 0.28, agreement: 0.6 }]);
});

test("one order gives win rates and says that bias cannot be measured; one run leaves what needs repeats null", async () => {
  const one = await pairwiseVotes({
    answers: [
      { item: "x", text: "A" },
      { item: "y", text: "tie" },
    ],
  });
  expect(one.tables.conditions).toMatchObject([{ win_a: 0.75, position_bias: null, position_consistency: null }]);
  expect(one.headline).toContain("a preference for a slot cannot be measured");
  const once = await pairwiseVotes({ answers: [...verdicts("x", ["A"], ["B"]), ...verdicts("y", ["A"], ["A"])] });
  expect(once.tables.conditions).toMatchObject([
    { position_consistency: 0.5, order_effect: null, agreement: null, winner_changes: null },
  ]);
});

describe("systems", () => {
  const outputs = Array.from({ length: 8 }, (_, id) =>
    Object.entries({ weak: 10, strong: 30, middling: 20 }).map(([system, n]) => ({ id, system, output: `${n + id}` })),
  ).flat();

  test("are paired from one row for each output, and ranked", async () => {
    const server = await serve(fair);
    const result = await pairwiseVotes({ model: server.model, prompt, items: outputs, runs: 2 });
    expect(result.tables.cells).toHaveLength(8 * 3);
    expect(result.tables.ranking.map(({ system, rank }) => [system, rank])).toEqual([
      ["strong", 1],
      ["middling", 2],
      ["weak", 3],
    ]);
    expect(result.tables.conditions[0].winner_changes).toBe(0);
    expect(result.headline).toMatch(/^“strong” (clearly )?ranks first/);
    for (const omitText of [false, true])
      expect((await verify(await report({ sections: [result], omitText }))).verdict).toBe("verified");
  });

  test.each([
    [{ prompt: "{{first}} or {{b}}" }, /prompt: has no \{\{second\}\}/],
    [{ items: [{ id: "p", a: "x", b: " " }] }, /the pair "p" has no b/],
    [{ items: [{ a: "x" }] }, /items: have no column "b"/],
    [
      {
        items: [
          ["p", "q"],
          ["r", "s"],
        ].map(([system_a, system_b]) => ({ a: 1, b: 2, system_a, system_b })),
      },
      /no pair connects "p" and "q" with "r" and "s"/,
    ],
    [{ items: outputs.slice(0, 4) }, /"1" has one output/],
  ])("and pairs that cannot be judged are refused before any call", async (options, message) => {
    const server = await serve(fair);
    await expect(pairwiseVotes({ model: server.model, prompt, items: pairs, ...options })).rejects.toThrow(message);
    expect(server.calls).toEqual([]);
  });
});

test("stopping ends each order's votes, and a gate can limit consistency", async () => {
  const { server, failures, tables } = await judge(() => "A", {
    runs: 15,
    stop: "early",
    expect: { position_consistency: { min: 0.9 } },
  });
  expect(server.calls).toHaveLength(8 * 2 * 4);
  expect([failures.length, tables.conditions[0].agreement]).toEqual([1, null]);
});

test("`structured` offers the labels", async () => {
  const { server } = await judge(() => '{"label": "2"}', { labels: ["1", "2"], structured: true, runs: 1 });
  expect(server.calls[0].body.response_format.json_schema.schema.properties.label.enum).toEqual(["1", "2"]);
});

test("a study runs it, and its versions are compared", async () => {
  const server = await serve((call) => (call.prompt.includes("Be fair") ? fair(call) : "A"));
  for (const text of [prompt, `${prompt} Be fair.`]) {
    write("study.yaml", {
      model: server.model,
      experiments: [{ kind: "pairwise", name: "p", prompt: text, items: pairs, runs: 2 }],
    });
    await runStudy("study.yaml");
  }
  const versions = compare(await history("p"));
  expect(versions.tables.comparisons).toMatchObject([{ accuracy_shift: 0.5 }]);
  expect([versions.winner, server.calls.length]).toEqual([expect.stringMatching(/v2$/), 2 * 32]);
});

test("votes refuse to pool the two orders", async () => {
  await expect(labelVotes({ answers: verdicts("x", times(2, "A"), ["B"]) })).rejects.toThrow(/Use `pairwiseVotes`/);
});
