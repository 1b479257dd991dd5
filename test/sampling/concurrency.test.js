import { setTimeout as sleep } from "node:timers/promises";
import { labelVotes } from "llm-retest";
import { beforeEach, expect, test } from "vitest";
import { folder } from "../support/folder.js";
import { serve } from "../support/server.js";

beforeEach(() => void folder());

const vote = ({ model }, options) =>
  labelVotes({
    model: { ...model, price: { input: 1, output: 1000 } },
    prompt: "Yes or no?",
    labels: ["yes", "no"],
    conditions: { calm: { concurrency: 2 }, busy: { concurrency: 16 } },
    runs: 16,
    ...options,
  });

test.each([{}, { params: { max_tokens: 10 }, budget: { usd: 1 } }])("a level is reached, with %j", async (options) => {
  // Nothing is answered until the level is full.
  const server = await serve(async () => {
    while (server.peak < 16) await sleep(5);
    return "yes";
  });
  const result = await vote(server, { conditions: { busy: { concurrency: 16 } }, timeout: 30, ...options });
  expect([result.calls.new, server.peak]).toEqual([16, 16]);
});

test.each([
  [{ runs: 8 }, /busy\.concurrency: 8 calls to make at once cannot keep 16 in flight/],
  [{ runs: 40, stop: "early" }, /4 calls to make at once cannot keep 16/],
  [{ budget: { calls: 10 } }, /budget cannot bear 16 calls in flight/],
  [{ budget: { usd: 200 } }, /budget cannot bear 16 calls in flight.*token cap/],
])("a level that %j cannot reach is refused before any call", async (options, message) => {
  const server = await serve(() => "yes");
  await expect(vote(server, options)).rejects.toThrow(message);
  expect(server.calls).toEqual([]);
});

test("a top-up too small for its level is refused, and the logged samples still replay", async () => {
  const server = await serve(() => "yes");
  await vote(server);
  await expect(vote(server, { runs: 20 })).rejects.toThrow(/4 calls to make at once cannot keep 16.*fresh/);
  expect([(await vote(server)).calls.reused, server.calls.length]).toEqual([32, 32]);
});

test("a level for which earlier conditions left too little budget is not drawn", async () => {
  const result = await vote(await serve(() => "yes"), { budget: { calls: 20 } });
  expect([result.calls.new, result.warnings[0]]).toEqual([16, expect.stringMatching(/busy.* was not drawn/)]);
});
