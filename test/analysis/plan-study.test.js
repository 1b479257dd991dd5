import { planStudy, scoreRuns } from "llm-retest";
import { beforeAll, expect, test } from "vitest";
import { over } from "../support/answers.js";
import { recorded } from "../support/folder.js";

let pilot;

// Each cell has a variance of 16, and the items' differences one of 64 + 32 / 2.
beforeAll(async () => {
  const cell = (centre) => [centre - Math.sqrt(8), centre + Math.sqrt(8)];
  const effect = Math.sqrt((80 * 23) / 24);
  const answers = recorded({ a: over(24, () => cell(50)), b: over(24, (i) => cell(50 + (i % 2 ? effect : -effect))) });
  pilot = await scoreRuns({
    answers: answers.map((row) => ({ ...row, status: "ok", input_tokens: 1000, output_tokens: 0 })),
    scale: [0, 100],
  });
});

test("where items dominate the variance, more runs hardly lower the items needed", () => {
  expect([3, 100].map((runs) => planStudy(pilot, { detect: 2, runs }).items)).toEqual([199, 171]);
  expect(planStudy(pilot, { detect: 2, runs: 3 })).toEqual({
    items: 199,
    runs: 3,
    calls: 1194,
    usd: null,
    headline:
      "To show a difference of 2 in the score, with a chance of 80%, plan on 199 items with 3 runs each: 1,194 calls.",
  });
});

test("a narrower interval and more power each take more items", () => {
  const items = (options) => planStudy(pilot, options).items;
  expect(items({ width: 2 })).toBeGreaterThan(3.5 * items({ width: 4 }));
  expect(items({ detect: 2, power: 0.95 })).toBeGreaterThan(items({ detect: 2 }));
});

test("money limits the plan, which then says what it can still show", () => {
  const price = { input: 10, output: 0 };
  expect(planStudy(pilot, { detect: 2, runs: 3, price }).usd).toBeCloseTo(11.94);
  const plan = planStudy(pilot, { detect: 2, usd: 1.01, price });
  expect(plan).toMatchObject({ items: 50, runs: 1, calls: 100, usd: expect.closeTo(1) });
  expect(plan.headline).toMatch(/^\$1.01 buys 50 items.*enough to show a difference of 4.6/);
});

test.each([
  [{}, /needs `detect`, `width` or `usd`/],
  [{ usd: 5 }, /usd: needs the cost of a call/],
  [{ detcet: 2 }, /Did you mean "detect"/],
])("%j is refused", (options, message) => {
  expect(() => planStudy(pilot, options)).toThrow(message);
});
