import { setTimeout as sleep } from "node:timers/promises";
import { inspect } from "node:util";
import { scoreRuns } from "llm-retest";
import { beforeEach, describe, expect, test, vi } from "vitest";
import { folder, logLines, read, times } from "../support/folder.js";
import { serve } from "../support/server.js";

let server;
beforeEach(async () => {
  folder();
  server = await serve(({ index }) => String(index % 100));
});

const rubric = (description) => ({ bands: [{ min: 0, max: 100, description }] });
const score = (options) =>
  scoreRuns({
    name: "s",
    model: server.model,
    items: ["a", "b"],
    prompt: "{{rubric}} {{text}}",
    scale: [0, 100],
    conditions: { bare: {}, banded: { rubric: rubric("first") } },
    ...options,
  });

describe("what a run costs", () => {
  test("running again costs nothing, writes nothing, and says what it reused", async () => {
    const first = await score();
    const log = read("calls.jsonl");
    const second = await score();
    expect([first.calls, second.calls]).toEqual([
      { new: 40, reused: 0, failed: 0 },
      { new: 0, reused: 40, failed: 0 },
    ]);
    expect(second.tables).toEqual(first.tables);
    expect(read("calls.jsonl")).toBe(log);
    expect(inspect(second)).toMatch(/0 new, 40 reused \(recorded \d{4}-/);
  });

  test("going from 10 to 20 runs costs 10 a cell", async () => {
    await score();
    expect((await score({ runs: 20 })).calls).toMatchObject({ new: 40, reused: 40 });
  });

  test("editing one rubric draws that condition alone", async () => {
    await score();
    await score({ conditions: { bare: {}, banded: { rubric: rubric("second") } } });
    expect(server.calls.slice(40).map(({ prompt }) => prompt.includes("second"))).toEqual(times(20, true));
  });

  test("a changed reader costs nothing, and no meaning is stored", async () => {
    await score();
    expect((await score({ read: () => 1 })).tables.cells[0].score_mean).toBe(1);
    expect(server.calls).toHaveLength(40);
    expect(read("calls.jsonl")).not.toMatch(/"(value|status)"/);
  });

  test("the full run reuses the samples of a subset", async () => {
    const items = ["a", "a", "b", "c", "d"];
    const subset = await score({ items, limit: 2, runs: 1 });
    const full = await score({ items, runs: 1 });
    expect(full.calls).toMatchObject({ new: 6, reused: 4 });
    expect(full.tables.samples).toEqual(expect.arrayContaining(subset.tables.samples));
  });

  test("cells that render the same request get samples of their own, and the request is stored once", async () => {
    const result = await score({ items: ["same", "same"], conditions: { one: {}, two: {} }, runs: 2 });
    expect(new Set(result.tables.samples.map(({ text }) => text)).size).toBe(8);
    expect(logLines("request")).toHaveLength(1);
  });

  test("log: false keeps nothing", async () => {
    await score({ log: false });
    expect((await score({ log: false })).calls.new).toBe(40);
    expect(logLines("run")).toEqual([]);
  });
});

describe("takes", () => {
  test("fresh starts a new take that later runs continue, and leaves other experiments alone", async () => {
    const other = await score({ name: "other", items: ["c"] });
    await score();
    const fresh = await score({ fresh: true });
    expect(fresh.calls.new).toBe(40);
    expect((await score()).tables.samples).toEqual(fresh.tables.samples);
    expect((await score({ name: "other", items: ["c"] })).tables.samples).toEqual(other.tables.samples);
  });

  test("fresh on one unnamed experiment leaves another alone", async () => {
    const unnamed = (prompt, options) => score({ name: undefined, conditions: undefined, prompt, ...options });
    await unnamed("A {{text}}");
    await unnamed("B {{text}}", { fresh: true });
    expect((await unnamed("A {{text}}")).calls.new).toBe(0);
  });

  test("a gate asks anew each time, unless it is given a take or is offline", async () => {
    const gate = async (options) => (await score({ expect: { n: { min: 1 } }, runs: 1, ...options })).calls.new;
    await score({ runs: 1 });
    expect([
      await gate(),
      await gate(),
      await gate({ offline: true }),
      await gate({ take: "t" }),
      await gate({ take: "t" }),
    ]).toEqual([4, 4, 0, 4, 0]);
  });

  test("a gate that was cut short continues its take", async () => {
    const gate = async (options) => (await score({ expect: { n: { min: 1 } }, ...options })).calls;
    await gate({ budget: { calls: 15 } });
    expect(await gate()).toMatchObject({ new: 25, reused: 15 });
    expect(await gate()).toMatchObject({ new: 40, reused: 0 });
  });
});

describe("a replay", () => {
  test("takes from the log what the environment once supplied", async () => {
    vi.stubEnv("LLM_MODEL", "then");
    vi.stubEnv("LLM_BASE_URL", server.url);
    const live = await score({ model: undefined });
    vi.stubEnv("LLM_MODEL", "now");
    vi.stubEnv("LLM_BASE_URL", `${server.url}/elsewhere`);
    expect((await score({ model: undefined, offline: true })).tables).toEqual(live.tables);
  });

  test("says how much is missing, and calls no one", async () => {
    await score({ runs: 1 });
    await expect(score({ runs: 2, offline: true })).rejects.toThrow(/lacks 4 of 8 samples/);
    expect(server.calls).toHaveLength(4);
  });
});

describe("the order of calls", () => {
  const slow = async () => sleep(20, "1");

  test("interleaves conditions, and keeps the order of items unless shuffled", async () => {
    const items = [..."abcdef"];
    const asked = () =>
      server.calls
        .splice(0)
        .map(({ prompt }) => prompt.at(-1) + Number(prompt.includes("first")))
        .join(" ");
    await score({ items: ["a", "b"], runs: 2, concurrency: 1 });
    expect(asked()).toBe("a0 a1 a0 a1 b0 b1 b0 b1");
    const shuffled = await score({ items, runs: 1, concurrency: 1, shuffle: 3, log: false });
    const order = asked();
    await score({ items, runs: 1, concurrency: 1, shuffle: 3, log: false });
    expect(asked()).toBe(order);
    expect(order).not.toBe(order.split(" ").sort().join(" "));
    expect(shuffled.tables.cells.map(({ item }) => item).join("")).toBe("112233445566");
  });

  test("finishes one model of a local server before the next", async () => {
    server.answer = slow;
    await score({ runs: 3, conditions: { a: {}, b: { model: { ...server.model, name: "second" } } } });
    expect(server.calls.map(({ body }) => body.model)).toEqual([...times(6, "test-model"), ...times(6, "second")]);
  });

  test("runs a condition on concurrency alone, at exactly its level", async () => {
    server.answer = async () => sleep(100, "1");
    await score({
      items: ["a"],
      runs: 8,
      concurrency: 2,
      conditions: { one: { concurrency: 1 }, four: { concurrency: 4 } },
    });
    const active = server.calls.map(({ active }) => active);
    expect([Math.max(...active.slice(0, 8)), Math.max(...active.slice(8))]).toEqual([1, 4]);
  });

  test("sends a long prompt once before its repeats, so that the provider's cache pays", async () => {
    server.answer = async () => sleep(100, "1");
    await score({ items: ["x".repeat(5000)], conditions: undefined, runs: 5 });
    expect(server.calls.map(({ active }) => active)).toEqual([1, 1, 2, 3, 4]);
  });
});

test("experiments with one prompt and no name keep their own takes", async () => {
  const unnamed = (items, options) => score({ name: undefined, items, ...options });
  await unnamed(["a"]);
  await unnamed(["b"]);
  await unnamed(["a"], { fresh: true });
  const log = read("calls.jsonl");
  await unnamed(["b"]);
  await unnamed(["a"]);
  expect(read("calls.jsonl")).toBe(log);
});
