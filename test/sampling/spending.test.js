import { existsSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { issueCoverage, labelVotes } from "llm-retest";
import { beforeEach, describe, expect, test } from "vitest";
import { costOf } from "../../src/models/prices.js";
import { folder, logLines, times } from "../support/folder.js";
import { completion, inTurn, serve } from "../support/server.js";

beforeEach(() => void folder());

const vote = ({ model }, options) =>
  labelVotes({ model, prompt: "Yes or no?", labels: ["yes", "no"], runs: 40, concurrency: 32, ...options });
const priced = (server) => ({ model: { ...server.model, price: { input: 1000, output: 1000 } } });

describe("a budget", () => {
  test("in calls is a hard stop that counts retries and keeps what was drawn", async () => {
    const server = await serve((call) => (call.index === 0 ? call.send(500, "", { "retry-after": "0" }) : "yes"));
    const result = await vote(server, { budget: { calls: 7 }, concurrency: 1 });
    expect(server.calls).toHaveLength(7);
    expect(result).toMatchObject({
      complete: false,
      calls: { new: 6 },
      warnings: [/budget is spent/, /34 planned samples/].map((text) => expect.stringMatching(text)),
    });
    expect((await vote(server)).calls).toMatchObject({ new: 34, reused: 6 });
  });

  test("in dollars counts calls in flight", async () => {
    const server = await serve(() => completion("yes", { usage: { prompt_tokens: 50, completion_tokens: 50 } }));
    await vote(priced(server), { budget: { usd: 1.05 } });
    expect(server.calls).toHaveLength(10);
  });

  test.each([
    ["no cap", {}, { completion_tokens: 20_000 }],
    ["a cap that the server ignores", { max_tokens: 5 }, { completion_tokens: 20_000 }],
    ["thinking that only the total shows", { max_tokens: 5 }, { completion_tokens: 1, total_tokens: 20_010 }],
  ])("in dollars is overshot by one call at most, after a short answer and with %s", async (_, params, usage) => {
    const server = await serve(({ index }) =>
      completion("yes", index > 0 && { usage: { prompt_tokens: 10, ...usage } }),
    );
    await vote({ model: { ...server.model, price: { input: 0, output: 10 } } }, { params, budget: { usd: 0.05 } });
    expect(server.calls).toHaveLength(2);
  });

  test.each([
    [{ usd: 1000 }, {}],
    [{ usd: 0.05 }, { max_tokens: 5 }],
  ])("of %j lets calls with %j run side by side", async (budget, params) => {
    const server = await serve(async ({ index }) => {
      while (index > 4 && server.peak < 32) await sleep(5);
      return "yes";
    });
    const model = { ...server.model, price: { input: 0, output: 10 } };
    expect((await vote({ model }, { params, budget, timeout: 30 })).calls.new).toBe(40);
  });

  test("in dollars takes a call that timed out to have run to its cap", async () => {
    const server = await serve(() => {});
    const model = { ...server.model, price: { input: 0, output: 1000 } };
    await vote({ model }, { params: { max_tokens: 100 }, timeout: 0.3, budget: { usd: 0.35 } });
    expect(logLines("attempt")).toHaveLength(3);
  });

  test("in dollars needs a price", async () => {
    await expect(vote(await serve(), { budget: { usd: 1 } })).rejects.toThrow(
      /budget\.usd: the price of test-model is unknown/,
    );
  });

  test("is needed for more than 10,000 new calls", async () => {
    const server = await serve();
    await expect(vote(server, { runs: 10_001 })).rejects.toThrow(/10,001 new calls.*budget: \{ calls: 10001 \}/);
    await expect(vote(server, { runs: 2_000_000, conditions: { a: {}, b: {} } })).rejects.toThrow(
      /over the limit of 2,000,000/,
    );
    const items = Array.from({ length: 10_001 }, (_, i) => `q${i}`);
    await expect(vote(server, { items, prompt: "{{text}}", runs: 2 })).rejects.toThrow(/20,002 new calls/);
    expect(server.calls).toEqual([]);
  });

  test("is needed for a judge's calls before any answer is paid for", async () => {
    const server = await serve(() => "It leaks.");
    const issues = Array.from({ length: 40 }, (_, i) => ({
      id: `issue-${i}`,
      description: `Fault ${i}`,
      patterns: ["leak"],
    }));
    const review = (options) =>
      issueCoverage({ model: server.model, prompt: "Review.", issues, runs: 100, ...options });
    const match = { model: server.model };
    await expect(review({ match })).rejects.toThrow(/12,100 new calls/);
    expect(server.calls).toEqual([]);

    await review({ runs: 99 });
    await expect(review({ match })).rejects.toThrow(/12,001 new calls/);
    expect(server.calls).toHaveLength(99);
  });
});

test("prices come from the table for a hosted model, and are unknown for any other", () => {
  const cost = (name, endpoint, batch) => costOf({ info: { name, endpoint } }, { input_tokens: 1e6 }, batch);
  expect(cost("gpt-4o-mini", "https://api.openai.com/v1")).toBeCloseTo(0.15);
  expect(cost("gpt-4o-mini", "https://api.openai.com/v1", true)).toBeCloseTo(0.075);
  expect(cost("not-a-model", "https://api.openai.com/v1")).toBeNull();
  expect(cost("gpt-oss-20b", "http://localhost:11434/v1")).toBeNull();
  expect(cost("gpt-4o-mini", "https://llm.example.org/v1")).toBeNull();
});

test("prices follow the service tier, and a provider's other addresses and spellings", () => {
  const cost = (name, endpoint, service_tier) =>
    costOf({ info: { name, endpoint } }, { input_tokens: 1e5, service_tier });
  const tiers = ["auto", "flex", "priority"].map((tier) => cost("gpt-5", "https://api.openai.com/v1", tier));
  expect(tiers).toEqual([0.125, 0.0625, 0.25].map((usd) => expect.closeTo(usd, 6)));
  expect(cost("gpt-5", "https://eu.api.openai.com/v1")).toBeCloseTo(0.125, 6);
  expect(cost("models/gemini-2.5-flash", "https://generativelanguage.googleapis.com/v1beta/openai")).toBeCloseTo(
    0.03,
    6,
  );
  const llama = "meta-llama/Llama-3.3-70B-Instruct-Turbo";
  expect(cost(llama, "https://api.together.ai/v1")).toBeGreaterThan(0);
  expect(cost("gpt-5", "https://eu.api.openai.com.example.org/v1")).toBeNull();
});

test("a dry run shows the prompt, calls, tokens and cost, and touches nothing", async () => {
  const server = await serve(() => "yes");
  const unpriced = await vote(server, { dryRun: true });
  expect(unpriced.preview).toMatchObject({ calls: { new: 40, reused: 0 }, outputTokens: null, usd: null });
  expect(unpriced.findings.join("\n")).toMatch(/cost is unknown[\s\S]*Yes or no\?/);
  expect([existsSync("calls.jsonl"), server.calls]).toEqual([false, []]);

  await vote(server, { runs: 10 });
  const { preview } = await vote(priced(server), { dryRun: true });
  expect(preview).toMatchObject({
    calls: { new: 30, reused: 10 },
    inputTokens: 300,
    outputTokens: 60,
    usd: expect.closeTo(0.36),
  });
});

describe("stopping", () => {
  test.each([
    ["settled", 21],
    ["early", 4],
  ])("%s ends unanimous votes after %i, however many may be in flight", async (stop, calls) => {
    const server = await serve(() => "yes");
    const result = await vote(server, { stop });
    expect(server.calls).toHaveLength(calls);
    expect(result).toMatchObject({
      complete: true,
      tables: { cells: [{ majority: "yes", modal_share: null, votes_needed: null }], convergence: [] },
    });
    expect((await vote(server, { stop, offline: true })).tables).toEqual(result.tables);
  });

  test("reads votes in tool calls too", async () => {
    const server = await serve(() =>
      completion(null, { message: { tool_calls: [{ function: { name: "vote", arguments: '{"label":"no"}' } }] } }),
    );
    expect((await vote(server, { stop: "early" })).tables.cells[0]).toMatchObject({ n: 4, majority: "no" });
  });

  test("lets a close race run to the end", async () => {
    const server = await serve(inTurn("yes", "no"));
    const result = await vote(server, { stop: "settled", concurrency: 1 });
    expect([server.calls.length, result.tables.cells[0].majority]).toEqual([40, null]);
  });

  test("stops at the same vote in a log that holds more", async () => {
    const server = await serve(inTurn(...times(10, "yes"), ...times(30, "no")));
    await vote(server, { concurrency: 1 });
    expect((await vote(server, { stop: "early" })).calls).toMatchObject({ new: 0, reused: 4 });
  });
});
