import { cpSync } from "node:fs";
import { history, repeatProbe, scoreRuns } from "llm-retest";
import { beforeEach, describe, expect, test, vi } from "vitest";
import { folder, ROOT, read, recorded } from "../support/folder.js";
import { proxyTo } from "../support/proxy.js";
import { serve } from "../support/server.js";

let server;
beforeEach(async () => {
  folder();
  server = await serve(({ body }) =>
    body.input ? { data: body.input.map((_, index) => ({ index, embedding: [1, 0] })) } : "50",
  );
});

const score = (name, model, options) =>
  scoreRuns({ name, model, prompt: `Score ${name}.`, scale: [0, 100], runs: 2, ...options });
const meanings = async (model, options) => {
  const result = await repeatProbe({ answers: recorded({ q: ["a", "b"] }), embed: { model }, ...options });
  return result.tables.cells[0].distinct_meaning;
};

test.each([
  ["quantization", (quantization) => ({ quantization })],
  ["server", (label) => ({ server: label })],
  ["query", (value) => ({ baseURL: `${server.url}?${value ? `deployment=${value}` : ""}` })],
])("another %s draws anew, and each finds its own samples again", async (_, marked) => {
  const drawn = [];
  for (const value of ["a", "b", undefined, "a", "b", undefined])
    drawn.push((await score("s", { ...server.model, ...marked(value) })).calls.new);
  expect(drawn).toEqual([2, 2, 2, 0, 0, 0]);
  expect((await history("s")).every(({ complete }) => complete)).toBe(true);
});

test("a query tells a model from one that was asked with none", async () => {
  await score("s", server.model);
  expect((await score("s", { ...server.model, baseURL: `${server.url}?deployment=a` })).calls.new).toBe(2);
});

test("a new key in the address costs nothing, and no part of a query is logged", async () => {
  await score("s", { name: "m", baseURL: `${server.url}?deployment=private-name&api-key=first-key-01` });
  const again = await score("s", { name: "m", baseURL: `${server.url}?api-key=other-key-02&deployment=private-name` });
  expect(again.calls.new).toBe(0);
  expect(read("calls.jsonl")).not.toMatch(/private-name|-key-0/);
});

test("a replay takes the query from the log where the environment once gave it", async () => {
  vi.stubEnv("LLM_BASE_URL", `${server.url}?deployment=a`);
  await score("s", "m");
  vi.stubEnv("LLM_BASE_URL", "");
  expect((await score("s", "m", { offline: true })).calls.reused).toBe(2);
});

test("embeddings from two servers are kept apart, and replay without the environment", async () => {
  const other = await serve(() => ({ data: [{ embedding: [1, 0] }, { index: 1, embedding: [0, 1] }] }));
  expect([await meanings(server.model), await meanings(other.model), await meanings(server.model)]).toEqual([1, 2, 1]);
  expect([server.calls.length, other.calls.length]).toEqual([1, 1]);
  expect(await meanings("test-model", { offline: true })).toBe(2);
});

// Release 0.1.0 recorded each experiment with the models that are named beside it, in that order. The first answered 10.
describe("a log of release 0.1.0", () => {
  const at = (marks, query = "") => ({ name: "m", baseURL: `http://model.invalid/v1${query}`, ...marks });
  const [q4, q8] = [at({ quantization: "Q4_K_M" }), at({ quantization: "Q8_0" })];
  const means = async (name, models) => {
    const results = [];
    for (const model of models) results.push(await score(name, model));
    return results.map(({ tables }) => tables.cells[0].score_mean);
  };
  beforeEach(async () => {
    cpSync(`${ROOT}/test/fixtures/marked-models-0.1.0.jsonl`, "calls.jsonl");
    await proxyTo(server);
  });

  test("replays for the quantization that it names, and for no other", async () => {
    expect((await score("q4", q4, { offline: true })).calls.reused).toBe(2);
    expect(await means("q4", [q8, at(), q4, q8])).toEqual([50, 50, 10, 50]);
    expect(server.calls).toHaveLength(4);
  });

  test("gives samples that it had relabelled to the model that drew them", async () => {
    expect(await means("q4, then q8", [q8, q4])).toEqual([50, 10]);
  });

  test("replays where a label was added afterwards", async () => {
    expect(await means("bare, then q4", [q4, at(), q8])).toEqual([10, 10, 50]);
  });

  test("replays for the first query that is asked, which it did not record", async () => {
    const [a, b] = [at({}, "?deployment=a"), at({}, "?deployment=b")];
    expect(await means("deployment a", [a, b, at(), a])).toEqual([10, 50, 50, 10]);
  });

  test("lends its embeddings to the first server that is asked", async () => {
    expect([await meanings(at(), { offline: true }), await meanings(at())]).toEqual([2, 2]);
    expect([await meanings(q8), await meanings(at()), server.calls.length]).toEqual([1, 2, 1]);
  });
});
