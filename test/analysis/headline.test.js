import { labelVotes, repeatProbe, scoreRuns } from "llm-retest";
import { describe, expect, test } from "vitest";
import { around, itemsOf, over } from "../support/answers.js";
import { recorded, times } from "../support/folder.js";

const score = (cells, options) => scoreRuns({ answers: recorded(cells), scale: [0, 100], ...options });
const spread = (width, shift = 0) => over(8, (i) => around(20 + 8 * i + shift, width));
const farGold = itemsOf(8, (i) => ({ gold: 100 - 12 * i }));

describe("the headline says first what matters most", () => {
  const gate = { expect: { score_sd: { max: 1 } } };
  const noise = over(8, () => around(50, 10));

  test("that most answers were unread, and then nothing more", async () => {
    const { headline } = await score({ a: noise, b: over(8, () => [...times(8, "?"), 40, 60]) }, gate);
    expect(headline).toBe("Under “b”, 64 of 80 answers could not be read, so the figures cannot be trusted.");
  });

  test("that samples are missing", async () => {
    const model = { name: "m", call: () => "50" };
    const { headline } = await scoreRuns({ model, prompt: "p", scale: [0, 100], log: false, budget: { calls: 4 } });
    expect(headline).toBe(
      "The run is incomplete: 6 of 10 planned answers are missing, so the figures cannot be trusted yet.",
    );
  });

  test("that a gate failed", async () => {
    expect((await score(noise, gate)).headline).toMatch(
      /^The gate failed: “spread” should be at most 1, and is not in 8 of 8 cases\. The scores are mostly noise/,
    );
  });

  test("that the judge cannot tell items apart, before any difference", async () => {
    const { headline } = await score(
      { bare: over(8, () => around(50, 5)), banded: noise },
      { conditions: { bare: { label: "No rubric" } } },
    );
    expect(headline).toBe(
      "The scores are mostly noise: the judge cannot tell one item from another. Scores vary 2 times as much under “banded” as under “No rubric”.",
    );
  });

  test("that it says the same of everything, however steady that is", async () => {
    expect((await score(over(8, () => times(5, 70)))).headline).toMatch(/^The judge gives every item the score 70/);
  });

  test("that it is far from gold", async () => {
    expect((await score(spread(1), { items: farGold })).headline).toMatch(
      /^The judge is far from gold: one call misses gold by 40 points/,
    );
  });

  test("the largest clear difference, among however many conditions", async () => {
    const { headline, findings } = await score({
      a: spread(1),
      b: spread(1.3),
      c: spread(1, 2),
      d: spread(1),
      e: spread(1),
      f: spread(4),
    });
    expect(headline).toMatch(/^Scores vary 4 times as much under “f” as under “a”\./);
    expect(findings.length).toBeLessThanOrEqual(8);
  });

  test("that nothing is clear, and what would settle it", async () => {
    const { headline } = await score({ a: spread(3), b: over(8, (i) => around(20 + 8 * i, i % 2 ? 3.5 : 2.6)) });
    expect(headline).toMatch(
      /^There is no clear difference between “a” and “b”; it would take more (runs|items) to tell\./,
    );
  });

  test("how steady it is", async () => {
    expect((await score(spread(2), { threshold: 50 })).headline).toMatch(
      /^On a re-run, an item's score typically moves by 3 out of 100, and a pass at 50 flips \d+% of the time\.$/,
    );
  });
});

test("a probe is summed up over all its conditions", async () => {
  const same = { q: times(100, "x") };
  const probe = (third) => repeatProbe({ answers: recorded({ a: same, b: same, c: third, d: same }) });
  expect((await probe(same)).headline).toBe("All 4 conditions repeated their own output 100 times out of 100.");
  expect((await probe({ q: [...times(99, "x"), "y"] })).headline).toMatch(
    /^Under “c”, 100 runs gave 2 different outputs; under the others, nothing changed\./,
  );
});

test("a rare code is held against always saying no", async () => {
  const said = (i) => (i < 3 || i >= 89 ? "yes" : "no");
  const answers = recorded(over(100, (i) => times(3, said(i))));
  const { headline, tables } = await labelVotes({
    answers,
    labels: ["yes", "no"],
    items: itemsOf(100, (i) => ({ gold: i < 3 ? "yes" : "no" })),
  });
  expect(tables.validity).toMatchObject([{ accuracy: 0.89, always_commonest: 0.97, kappa: expect.closeTo(0.319, 3) }]);
  expect(headline).toMatch(/^One call matches gold 89% of the time, but always answering “no” would score 97%\./);
});

test("a judge that is nearly always right is no noise, though gold is the same for every item", async () => {
  const answers = recorded(over(20, (i) => [...times(4, "no"), i < 3 ? "yes" : "no"]));
  const { headline } = await labelVotes({ answers, labels: ["yes", "no"], items: itemsOf(20, () => ({ gold: "no" })) });
  expect(headline).toMatch(/^One call matches gold 97% of the time/);
});

test("a judge that is only too generous is called that", async () => {
  const items = itemsOf(8, (i) => ({ gold: 8 * i }));
  const { headline } = await score(spread(1, 10), { items });
  expect(headline).toMatch(/^The judge ranks items much like gold, but scores them 30 points too high\./);
});
