import { brotliCompressSync, gzipSync } from "node:zlib";
import { IncompleteError, labelVotes, loadSweep, repeatProbe, scoreRuns } from "llm-retest";
import { beforeEach, describe, expect, test } from "vitest";
import { ignoredParams } from "../../src/plan/ignored.js";
import { folder, logLines, recorded } from "../support/folder.js";
import { ANSWERS_AS_ERRORS, ERRORS_OF_ONE_SAMPLE, geminiQuota, viaOpenRouter } from "../support/provider-errors.js";
import { chunk, completion, serve } from "../support/server.js";

beforeEach(() => void folder());

const score = (server, options) =>
  scoreRuns({ model: server.model, prompt: "Score it.", scale: [0, 100], runs: 1, concurrency: 1, ...options });
const statuses = (result) => result.tables.samples.map(({ status }) => status);
const sweep = (server, { q = "Well?", ...options } = {}) =>
  loadSweep({
    model: server.model,
    task: { id: "t", version: 1, prompt: "{{q}}" },
    items: [{ q, gold: "yes" }],
    levels: [1],
    ...options,
  });

test("thinking that shows only in the total is output, and the budget pays for it", async () => {
  const usage = { prompt_tokens: 10, completion_tokens: 2, total_tokens: 1012 };
  const server = await serve(() => completion("50", { usage }));
  const model = { ...server.model, price: { input: 0, output: 10 } };
  await score(server, { model, runs: 100, budget: { usd: 0.05 } });
  expect(logLines("attempt")[0]).toMatchObject({ output_tokens: 1002, reasoning_tokens: 1000 });
  expect(server.calls.length).toBeLessThanOrEqual(5);
});

test.each(ANSWERS_AS_ERRORS)("%s is data, and is not drawn again", async (_, status, respond) => {
  const server = await serve((call) => (call.index === 0 ? respond(call, "no number") : "50"));
  const run = () => score(server, { runs: 2, params: { max_tokens: 9 } });
  await run();
  expect(statuses(await run())).toEqual([status === "ok" ? "unparsed" : status, "ok"]);
  expect([server.calls.length, logLines("attempt")[0].text]).toEqual([2, status === "ok" ? "no number" : ""]);
});

test.each(ERRORS_OF_ONE_SAMPLE)("%s fails that sample at once, and the run goes on", async (_, respond) => {
  const server = await serve((call) => (call.index === 0 ? respond(call) : "50"));
  expect([statuses(await score(server, { runs: 2 })), server.calls.length]).toEqual([["error", "ok"], 2]);
});

test.each([
  [
    "the real error inside OpenRouter's",
    [400, viaOpenRouter(400, { raw: JSON.stringify({ error: { message: "temperature must be 1" } }) })],
    /Provider returned error: temperature must be 1.*Change or remove/,
  ],
  [
    "an empty account inside OpenRouter's error",
    [429, viaOpenRouter(429, { raw: JSON.stringify({ error: { message: "No.", type: "insufficient_quota" } }) })],
    /Add credit/,
  ],
  [
    "a cap above Groq's context window",
    [400, { error: { param: "max_completion_tokens", message: "must be less than the `context_window`" } }],
    /context_window.*Change or remove/,
  ],
  ["Gemini's daily quota", [429, geminiQuota("GenerateRequestsPerDayPerProject", "1s")], /daily quota/],
  ["a firewall's page", [403, "<html><h1>403 ERROR</h1>Request blocked.</html>"], /HTTP 403/],
])("%s stops the run", async (_, response, message) => {
  const server = await serve((call) => call.send(...response));
  await expect(score(server, { runs: 5 })).rejects.toThrow(message);
  expect(server.calls).toHaveLength(1);
});

test("Gemini's wait is kept, though it is in no header", async () => {
  const server = await serve((call) =>
    call.index === 0 ? call.send(429, geminiQuota("GenerateRequestsPerMinute", "1.3s")) : "50",
  );
  expect(statuses(await score(server))).toEqual(["ok"]);
  expect(server.calls[1].at - server.calls[0].at).toBeGreaterThan(1280);
});

describe("a prompt that the server cuts in silence", () => {
  const long = "The quick brown fox jumps over the lazy dog. ".repeat(600);
  const counting = (prompt_tokens, system_fingerprint) => (call) => {
    const about = { system_fingerprint, usage: { prompt_tokens } };
    return call.body.stream ? call.stream([chunk({ content: "yes" }, "stop", about)]) : completion("1", about);
  };

  test.each([
    ["scores", (server) => score(server, { prompt: long, runs: 5 })],
    ["votes", ({ model }) => labelVotes({ model, prompt: long, labels: ["1", "2"], concurrency: 1 })],
    ["a probe", ({ model }) => repeatProbe({ model, prompt: long, concurrency: 1 })],
    ["a load sweep", (server) => sweep(server, { q: long })],
  ])("stops %s with the cause and the fix", async (_, run) => {
    const server = await serve(counting(2050, "fp_ollama"));
    const error = await run(server).catch((thrown) => thrown);
    expect(error).toBeInstanceOf(IncompleteError);
    expect(error.message).toMatch(/read only 2,050 tokens: it cut the prompt.*OLLAMA_CONTEXT_LENGTH=16384/);
    expect(server.calls).toHaveLength(1);
  });

  test.each([
    ["behind a gateway", long],
    ["in a script with no spaces", "吾輩は猫である。名前はまだ無い。".repeat(500)],
  ])("is noticed %s, and drawn again once the window is larger", async (_, prompt) => {
    const server = await serve(counting(2050));
    await expect(score(server, { prompt })).rejects.toThrow(/cut the prompt/);
    server.answer = counting(6100);
    expect(statuses(await score(server, { prompt }))).toEqual(["ok"]);
  });

  test("by a little shows in a count that a longer prompt does not raise", async () => {
    const server = await serve(counting(4096, "fp_ollama"));
    await expect(score(server, { prompt: long.slice(0, 19_000), runs: 5 })).rejects.toThrow(/cut the prompt/);
    expect([server.calls.length, logLines("attempt").length]).toEqual([2, 2]);
  });

  test("is not a prompt that just happens to be the size of a window", async () => {
    const prompt = long.slice(0, 19_000);
    const server = await serve((call) => counting(call.prompt === prompt ? 4096 : 4112, "fp_ollama")(call));
    expect([statuses(await score(server, { prompt, runs: 2 })), server.calls.length]).toEqual([["ok", "ok"], 4]);
  });

  test.each([
    ["a whole prompt", long, counting(6010, "fp_ollama")],
    ["deep indentation", `${" ".repeat(60)}x\n`.repeat(300), counting(610, "fp_ollama")],
    ["a count of uncached tokens alone", long, counting(300)],
  ])("is not seen in %s", async (_, prompt, answer) => {
    expect(statuses(await score(await serve(answer), { prompt }))).toEqual(["ok"]);
  });
});

test("an embedding with no index is the first", async () => {
  const server = await serve(() => ({ data: [{ index: 1, embedding: [0, 1] }, { embedding: [1, 0] }] }));
  const result = await repeatProbe({ answers: recorded({ q: ["a", "b"] }), embed: { model: server.model } });
  expect(result.tables.cells[0].distinct_meaning).toBe(2);
});

describe("stream_options", () => {
  const refusal = { message: { detail: [{ type: "extra_forbidden", loc: ["body", "stream_options"] }] } };
  const mistral = (call) => ("stream_options" in call.body ? call.send(422, refusal) : "yes");

  test("is left out once Mistral has refused it", async () => {
    expect((await sweep(await serve(mistral))).tables.samples).toMatchObject([{ value: "pass" }]);
    expect(logLines("attempt").at(-1).adapted).toEqual({ stream_options: null });
  });

  test("is never sent where it is null", async () => {
    const server = await serve(mistral);
    await sweep(server, { params: { stream_options: null } });
    expect(server.calls).toHaveLength(2);
  });
});

describe("a response that is compressed unasked", () => {
  const packed =
    (text, encoding = "gzip", pack = gzipSync) =>
    ({ response }) =>
      void response.writeHead(200, { "content-encoding": encoding }).end(pack(text));

  test.each([
    ["gzip", gzipSync],
    ["br", brotliCompressSync],
  ])("with %s is read", async (...how) => {
    expect(statuses(await score(await serve(packed(JSON.stringify(completion("5")), ...how))))).toEqual(["ok"]);
  });

  test("is read as a stream too", async () => {
    const server = await serve(packed(`data: ${JSON.stringify(chunk({ content: "yes" }, "stop"))}\n\n`));
    expect((await sweep(server)).tables.samples).toMatchObject([{ value: "pass" }]);
  });

  test("keeps to the size limit once unpacked", async () => {
    const result = await score(await serve(packed(" ".repeat(17 << 20))));
    expect(result.tables.samples[0].error).toMatch(/over 16 MB/);
  });
});

test.each([
  ["https://api.anthropic.com/v1", { seed: 1, temperature: 1, top_p: 0.9 }, ["seed"]],
  ["https://api.anthropic.com/v1", { temperature: 1.5 }, ["temperature"]],
  ["https://api.deepseek.com", { temperature: 0 }, ["temperature"]],
  ["https://api.deepseek.com", { temperature: 0, thinking: { type: "disabled" } }, []],
  ["http://localhost:11434/v1", { max_completion_tokens: 5, max_tokens: 5 }, ["max_completion_tokens"]],
  ["https://api.openai.com/v1", { seed: 1, temperature: 2 }, []],
])("%s, given %j, is known to ignore %j", (endpoint, params, ignored) => {
  expect(ignoredParams({ model: { name: "m", endpoint }, params })).toEqual(ignored);
});

test("a report says which parameters its server ignores", async () => {
  const server = await serve();
  const result = await score(server, { model: { ...server.model, server: "Anthropic" }, params: { seed: 7 }, runs: 3 });
  expect(result.warnings.join()).toMatch(/ignore.*seed|seed.*ignore/);
  expect(result.warnings.join()).not.toMatch(/fixed seed/);
});
