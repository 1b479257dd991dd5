import { labelVotes, pairwiseVotes, planStudy, repeatProbe, scoreRuns } from "llm-retest";
import { describe, expect, test } from "vitest";
import { around, itemsOf, over } from "../support/answers.js";
import { recorded, times } from "../support/folder.js";

const score = (cells, options) => scoreRuns({ answers: recorded(cells), scale: [1, 5], ...options });
const votes = (cells, options) => labelVotes({ answers: recorded(cells), labels: ["yes", "no"], ...options });

describe("a sentence claims no more runs than there were", () => {
  test("where items have unequal numbers of them", async () => {
    expect((await score({ a: times(40, 1), b: times(2, 5) })).headline).toBe(
      "No item's score changed in 2 to 40 runs.",
    );
  });

  test("where only some items were repeated", async () => {
    const { headline } = await repeatProbe({ answers: recorded({ a: times(3, "x"), b: ["y"] }) });
    expect(headline).toBe("The model gave the same output 3 times out of 3 on the 1 item with repeats.");
  });

  test("where there was one", async () => {
    expect((await score({ a: [1], b: [2] })).headline).toMatch(/^With one run for each item, the spread cannot/);
  });
});

test("many unreadable answers lead the headline", async () => {
  const { headline } = await votes(over(8, (i) => [...times(3, i % 2 ? "yes" : "no"), "?", "?"]));
  expect(headline).toMatch(/^16 of 40 answers could not be read\. /);
});

test("gold that is given beside raters is called gold", async () => {
  const items = itemsOf(8, (i) => ({ gold: i % 2 ? "no" : "yes", r1: i % 2 ? "yes" : "no", r2: i % 2 ? "yes" : "no" }));
  const { findings } = await votes(
    over(8, (i) => times(3, i % 2 ? "yes" : "no")),
    { items, raters: ["r1", "r2"] },
  );
  expect(findings.join(" ")).toContain("One call matches gold 0% of the time");
});

test("raters who left every item blank get a sentence", async () => {
  const items = itemsOf(4, () => ({ r1: "", r2: "" }));
  const { findings } = await score(
    over(4, (i) => times(2, i + 1)),
    { items, raters: ["r1", "r2"] },
  );
  expect(findings.join(" ")).toContain("No item has two ratings");
});

test("a judge that a constant would beat is not excused by raters who disagree", async () => {
  const items = itemsOf(20, (i) => ({ r1: 1 + (i % 5), r2: 1 + ((i * 2 + 1) % 5) }));
  const { headline } = await score(
    over(20, (i) => times(2, 3 + (i % 2))),
    { items, raters: ["r1", "r2"] },
  );
  expect(headline).toMatch(/^The judge is far from the raters/);
});

test("the interval of an error stays on the scale", async () => {
  const { tables } = await score({ i0: [1, 1], i1: [5, 5] }, { items: itemsOf(2, () => ({ gold: 1 })) });
  expect(tables.validity[0]).toMatchObject({ error_one_lo: 0, error_one_hi: 4, bias_lo: -4, bias_hi: 4 });
});

test("`cluster` widens every interval over items", async () => {
  const items = itemsOf(24, (i) => ({ gold: 1 + ((i >> 2) % 5), group: `g${i >> 2}` }));
  const cells = over(24, (i) => times(2, 1 + (((i >> 2) * 3) % 4)));
  const { tables } = await score(cells, { items, cluster: "group" });
  expect(tables.conditions[0].gold_rho_lo).toBe(tables.validity[0].spearman_lo);

  const answers = recorded(over(24, (i) => ["x", i < 12 ? "x" : "y"]));
  const lowest = async (cluster) =>
    (await repeatProbe({ answers, items, cluster })).tables.conditions[0].unchanged_share_lo;
  expect(await lowest("group")).toBeLessThan(await lowest());
});

describe("a plan from a pilot", () => {
  test("without a single error still asks for many items", async () => {
    const items = itemsOf(20, (i) => ({ gold: i % 2 ? "yes" : "no" }));
    const pilot = await votes(
      over(20, (i) => times(3, i % 2 ? "yes" : "no")),
      { items },
    );
    expect(planStudy(pilot, { detect: 0.05 }).items).toBeGreaterThan(150);
  });

  test("is refused where no score varied, or the goal is past the scale", async () => {
    const flat = await score(over(8, () => [3, 3]));
    expect(() => planStudy(flat, { detect: 1 })).toThrow("nothing varied in this pilot");
    const pilot = await score(over(8, (i) => [1 + (i % 4), 3]));
    expect(() => planStudy(pilot, { detect: 50 })).toThrow("is more than the whole scale, of 4 points");
  });

  test("counts both orders of recorded pairs", async () => {
    const answers = ["ab", "ba"].flatMap((order) =>
      recorded(over(8, (i) => ["A", i % 3 ? "A" : "B"])).map((row) => ({ ...row, order })),
    );
    const { items, runs, calls } = planStudy(await pairwiseVotes({ answers }), { detect: 0.1 });
    expect(calls).toBe(2 * items * runs);
  });
});

test("a gate that could never be met is refused before any call", async () => {
  const model = { name: "m", call: () => expect.unreachable() };
  const asking = { model, prompt: "p", log: false };
  await expect(scoreRuns({ ...asking, scale: [1, 5], expect: { flip_chance: { max: 0.1 } } })).rejects.toThrow(
    "needs a `threshold`",
  );
  await expect(scoreRuns({ ...asking, scale: [1, 5], expect: { score_mean: { max: 80 } } })).rejects.toThrow(
    "outside the scale",
  );
  await expect(
    labelVotes({ ...asking, labels: ["a", "b"], stop: "early", expect: { agreement: { min: 0.8 } } }),
  ).rejects.toThrow("could never be met");
});

test("a slice that stands apart reaches the headline, and gold may be what is sliced by", async () => {
  const items = itemsOf(40, (i) => ({ gold: i % 4 ? "yes" : "no" }));
  const { headline } = await votes(
    over(40, (i) => (i % 8 === 4 || i % 4 ? ["yes", "yes"] : ["no", "no"])),
    { items, by: "gold" },
  );
  expect(headline).toContain("By gold, “one call is right” runs from 50% for “no” to 100% for “yes”.");
});

test("the columns that make up a recorded condition are its factors", async () => {
  const file = ["m1", "m2"].flatMap((model) =>
    ["short", "long"].flatMap((style) =>
      recorded(over(6, (i) => around(model === "m1" ? 20 + i : 60 + i, 1))).map(({ item, text }) => ({
        item,
        text,
        model,
        style,
      })),
    ),
  );
  const result = await scoreRuns({ answers: { file, columns: { condition: ["model", "style"] } }, scale: [0, 100] });
  expect(result.tables.conditions[0]).toMatchObject({ condition: "m1 / short", model: "m1", style: "short" });
  expect(result.tables.variance.find(({ source }) => source === "model").share).toBeGreaterThan(0.9);
});
