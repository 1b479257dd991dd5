import { expect, test } from "vitest";
import { seededRandom } from "../../src/stats/random.js";
import { shareConfirmed } from "./rubric-loop.js";

// A few trials of what bench/versions.js measures.

test("among five equal versions, confirm confirms at most 7% of the time", async () => {
  expect(await shareConfirmed(30, { items: 8, runs: 5 }, seededRandom(1))).toBeLessThanOrEqual(0.07);
});

test.each([false, true])(
  "a fix of three items in 24 is confirmed at least 80% of the time (gold: %s)",
  async (gold) => {
    expect(await shareConfirmed(5, { fix: true, gold }, seededRandom(1))).toBeGreaterThanOrEqual(0.8);
  },
);
