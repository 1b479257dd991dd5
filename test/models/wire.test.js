import { setTimeout as sleep } from "node:timers/promises";
import { IncompleteError, loadSweep, repeatProbe, scoreRuns } from "llm-retest";
import { beforeEach, describe, expect, test } from "vitest";
import { folder, logLines } from "../support/folder.js";
import { chunk, completion, serve } from "../support/server.js";

beforeEach(() => void folder());

const score = (server, options) =>
  scoreRuns({ model: server.model, prompt: "Score it.", scale: [0, 100], runs: 1, concurrency: 1, ...options });
const statuses = (result) => result.tables.samples.map(({ status }) => status);
const failure = (promise) =>
  promise.then(
    () => expect.unreachable(),
    (error) => error,
  );

/** One streamed call whose right answer is "yes". Call 0 is the warm-up. */
async function streamed(respond, options) {
  const server = await serve((call) => (call.index === 0 ? "yes" : respond(call)));
  const task = { id: "t", version: 1, prompt: "{{q}}" };
  const result = await loadSweep({
    model: server.model,
    task,
    items: [{ q: "Well?", gold: "yes" }],
    levels: [1],
    ...options,
  });
  expect(server.calls).toHaveLength(2);
  return result.tables.samples[0];
}

describe("the request", () => {
  test("holds the model, the messages and the params, and nothing of ours", async () => {
    const server = await serve();
    await score(server, { system: "Be fair.", params: { top_k: 4 } });
    const messages = [
      { role: "system", content: "Be fair." },
      { role: "user", content: "Score it." },
    ];
    expect(server.calls[0].body).toEqual({ model: "test-model", messages, top_k: 4 });
  });

  test("never has n", async () => {
    await expect(score(await serve(), { params: { n: 5 } })).rejects.toThrow(/params\.n: cannot be set.*runs/);
  });
});

describe("seeds", () => {
  test("one fixed seed above temperature 0 gets a warning, and seedPerRep is the way out", async () => {
    const server = await serve(({ body }) => String(body.seed));
    const fixed = await score(server, { runs: 3, params: { seed: 7, temperature: 1 } });
    expect(fixed.warnings.join()).toMatch(/fixed seed.*copies.*seedPerRep/);
    const varied = await score(server, { runs: 3, seedPerRep: 10, params: { temperature: 1 } });
    expect(varied.tables.samples.map(({ value }) => value)).toEqual([10, 11, 12]);
    expect(varied.warnings).toEqual([]);
  });

  test("identical long answers above temperature 0 get a warning", async () => {
    const server = await serve(() => "The same long story. ".repeat(20));
    const probe = (temperature) =>
      repeatProbe({ model: server.model, prompt: "Tell a story.", runs: 4, params: { temperature } });
    expect((await probe(0.8)).warnings.join()).toMatch(/identical every time/);
    expect((await probe(0)).warnings).toEqual([]);
  });
});

describe("a run stops early, with the cause and the fix,", () => {
  test.each([
    [
      400,
      { error: { message: "temperature must be 1", param: "temperature" } },
      /temperature must be 1.*Change or remove/,
    ],
    [400, [{ error: { code: 400, message: "Unknown name seed" } }], /Unknown name seed.*Change or remove/],
    [400, { error: { message: "json_schema is unavailable", param: null } }, /json_schema is unavailable/],
    [401, { error: { message: "bad key" } }, /bad key.*Check the key/],
    [402, { error: { message: "pay up" } }, /Add credit/],
    [404, { error: { message: "no such model" } }, /Check the model's name/],
    [429, { error: { message: "quota", type: "insufficient_quota" } }, /Add credit/],
    [429, { error: { message: "quota", code: "project_spend_limit_exceeded" } }, /Add credit/],
  ])("on %i %j", async (status, body, message) => {
    const server = await serve((call) => (call.index < 2 ? "50" : call.send(status, body)));
    const error = await failure(score(server, { runs: 50 }));
    expect(error).toBeInstanceOf(IncompleteError);
    expect(error.message).toMatch(message);
    expect(server.calls).toHaveLength(3);
    expect(statuses(error.result)).toEqual(["ok", "ok", "error"]);
  });

  test("on a dead endpoint", async () => {
    const server = await serve();
    server.close();
    expect((await failure(score(server, { runs: 50 }))).message).toMatch(/ECONNREFUSED.*Start the server/);
    expect(logLines("attempt")).toHaveLength(2);
  });

  test("on a redirect, which it does not follow", async () => {
    const elsewhere = await serve();
    const server = await serve((call) => call.send(307, "", { location: `${elsewhere.url}/chat/completions` }));
    expect((await failure(score(server))).message).toMatch(/HTTP 307.*the address/);
    expect(elsewhere.calls).toEqual([]);
  });

  test("on a server that fails every call", async () => {
    const server = await serve((call) => call.send(500, { error: { message: "boom" } }));
    expect((await failure(score(server, { runs: 500, retries: 0 }))).message).toMatch(
      /boom.*20 failed samples in a row/,
    );
    expect(server.calls).toHaveLength(20);
  });

  test("on a server that never answers", async () => {
    const server = await serve(() => {});
    const error = await failure(score(server, { runs: 200, concurrency: 20, timeout: 0.5 }));
    expect(error.message).toMatch(/no answer came in time.*raise `timeout`/);
    expect(server.calls.length).toBeLessThan(60);
  });

  test("on a refused parameter, whatever the error echoes of the request", async () => {
    const server = await serve((call) =>
      call.send(400, { error: { message: "json_schema is not supported", input: call.body } }),
    );
    expect((await failure(score(server, { prompt: "Is the context length a content_filter?" }))).message).toMatch(
      /Change or remove/,
    );
  });

  test("but not on one item that always fails, in this run or the next", async () => {
    const server = await serve((call) => (call.prompt === "bad" ? call.send(500, "no") : "5"));
    const run = () => score(server, { prompt: "{{text}}", items: ["bad", "good", "fine"], runs: 25, retries: 0 });
    expect([(await run()).calls, (await run()).calls]).toMatchObject([
      { new: 50, failed: 25 },
      { reused: 50, failed: 25 },
    ]);
  });

  test("nor on one item that is too long", async () => {
    const server = await serve((call) =>
      call.prompt === "long" ? call.send(400, { error: { code: "context_length_exceeded" } }) : "5",
    );
    expect(statuses(await score(server, { prompt: "{{text}}", items: ["long", "short"] }))).toEqual(["error", "ok"]);
  });
});

describe("the token cap", () => {
  test("changes its name once where max_tokens is refused, and the log says so", async () => {
    const refusal = {
      error: {
        message: "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens'.",
        code: "unsupported_parameter",
      },
    };
    const server = await serve((call) => ("max_tokens" in call.body ? call.send(400, refusal) : "50"));
    expect(statuses(await score(server, { runs: 3, params: { max_tokens: 9 } }))).toEqual(["ok", "ok", "ok"]);
    expect(server.calls.map(({ body }) => body.max_completion_tokens)).toEqual([undefined, 9, 9, 9]);
    expect(logLines("attempt").filter((line) => line.cap_sent_as)).toHaveLength(3);
  });

  test("gets a warning where the server ignores it", async () => {
    const result = await score(await serve(), { params: { max_completion_tokens: 1 } });
    expect(result.warnings.join()).toMatch(/ran past the cap of 1 token/);
  });
});

describe("thinking", () => {
  test.each([
    completion("70", { message: { reasoning: "40 or 90?" } }),
    completion("70", { message: { reasoning_content: "40 or 90?" } }),
    completion("<think>40 or 90?</think>70"),
    completion("40 or 90?</think>70"),
    completion([
      { type: "thinking", thinking: [{ type: "text", text: "40 or 90?" }] },
      { type: "text", text: "70" },
    ]),
  ])("is kept in the log and left out of the answer: %#", async (body) => {
    expect((await score(await serve(() => body))).tables.samples[0].value).toBe(70);
    expect(JSON.stringify(logLines("attempt"))).toContain("40 or 90?");
  });

  test.each([
    [[chunk({ reasoning: "hm" }), 150, chunk({ content: "yes" })]],
    [
      [
        chunk({ content: "<thi" }),
        chunk({ content: "nk>hm</th" }),
        chunk({ content: "ink>\n" }),
        150,
        chunk({ content: "yes" }),
      ],
    ],
    [[chunk({ content: "yes, maybe" }), chunk({ content: "</think>" }), 150, chunk({ content: "yes" })]],
  ])("counts as waiting: %#", async (steps) => {
    const sample = await streamed((call) => call.stream([...steps, chunk({}, "stop")]));
    expect(sample.value).toBe("pass");
    expect(sample.ttft_ms).toBeGreaterThanOrEqual(145);
  });
});

test.each([
  ["truncated", (call) => call.send(200, completion("", { finish: "length" }))],
  ["empty", (call) => call.send(200, completion(null))],
  ["refused", (call) => call.send(200, completion(null, { message: { refusal: "No." } }))],
  ["refused", (call) => call.send(200, completion("", { finish: "content_filter" }))],
  ["refused", (call) => call.send(400, { error: { code: "content_filter", message: "filtered" } })],
])("a %s answer is data: no agreement, no retry, no redraw", async (status, respond) => {
  const server = await serve(respond);
  await score(server, { runs: 2 });
  const again = await score(server, { runs: 2 });
  expect(statuses(again)).toEqual([status, status]);
  expect(again.tables.cells[0]).toMatchObject({ n_ok: 0, modal_share: null, score_sd: null });
  expect(server.calls).toHaveLength(2);
});

describe("a stream", () => {
  test("is timed from its first text, and keeps its last usage", async () => {
    const sample = await streamed((call) =>
      call.stream([
        ": waiting\n\n",
        { id: "", model: "", choices: [] },
        chunk({ role: "assistant", content: null }),
        120,
        chunk({ content: "y" }, null, { usage: { completion_tokens: 1 } }),
        chunk({ content: "es" }, "stop", { usage: { completion_tokens: 2 } }),
        { model: "", choices: [{ index: 0 }] },
        "data: [DONE]\n\n",
      ]),
    );
    expect(sample).toMatchObject({ value: "pass", served_model: "served-1", output_tokens: 2, input_tokens: null });
    expect(sample.ttft_ms).toBeGreaterThanOrEqual(115);
  });

  const partial = chunk({ content: "yes" });
  test.each([
    ["an error object", (call) => call.stream([partial, { error: { message: "gone" } }])],
    ["an error line", (call) => call.stream([partial, 'error: {"message":"gone"}\n\n'])],
    ["a clean close", (call) => call.stream([partial])],
    ["a cut socket", (call) => call.stream([partial, 20], { end: false }).then(() => void call.response.destroy())],
    ["an unknown finish reason", (call) => call.stream([partial, chunk({}, "abort")])],
    ["plain JSON", (call) => call.send(200, completion("yes"))],
  ])("that ends in %s is a failure, whatever text came before", async (_, respond) => {
    expect(await streamed(respond)).toMatchObject({ status: "error", value: "error" });
  });

  test("that stalls while sending comments times out, and keeps the time of its first text", async () => {
    const sample = await streamed((call) => call.stream([partial, 100, ": still here\n\n"], { end: false }), {
      timeout: 1,
    });
    expect(sample).toMatchObject({ status: "timeout", text: "yes" });
    expect(sample.ttft_ms).toBeLessThan(sample.latency_ms);
  });
});

describe("a 200", () => {
  test.each([
    [{ error: { message: "upstream died" } }, /upstream died/],
    [{ choices: [{ message: { content: "5" }, error: { message: "half way" }, finish_reason: "error" }] }, /half way/],
    [completion("5", { finish: "insufficient_system_resource" }), /insufficient_system_resource/],
    [{ choices: [] }, /holds no answer/],
    ["<html>Welcome</html>", /not JSON/],
    ["\n\n\n", /not JSON/],
  ])("with %j is a failure that says why", async (body, message) => {
    const [sample] = (await score(await serve((call) => call.send(200, body)), { retries: 0 })).tables.samples;
    expect(sample).toMatchObject({ status: "error", value: null, error: expect.stringMatching(message) });
  });

  test("may have blank lines before its JSON", async () => {
    expect(
      statuses(await score(await serve((call) => call.send(200, `\n\n${JSON.stringify(completion("5"))}`)))),
    ).toEqual(["ok"]);
  });

  test("over the size limit is refused", async () => {
    const result = await score(await serve(() => "x".repeat(17 << 20)));
    expect(result.tables.samples[0].error).toMatch(/over 16 MB/);
  });
});

describe("a time-out", () => {
  test.each([
    ["before the headers", () => {}],
    ["in the body", ({ response }) => void response.writeHead(200).write('{"choices":')],
  ])("%s is not retried, and stays until the limit is raised", async (_, stall) => {
    const server = await serve(stall);
    expect(statuses(await score(server, { timeout: 0.5 }))).toEqual(["timeout"]);
    server.answer = () => "50";
    expect(statuses(await score(server, { timeout: 0.5 }))).toEqual(["timeout"]);
    expect(server.calls).toHaveLength(1);
    expect(statuses(await score(server, { timeout: 30 }))).toEqual(["ok"]);
  });

  test("is not a cancellation, which leaves the sample to be drawn", async () => {
    const controller = new AbortController();
    const server = await serve(() => controller.abort());
    const error = await failure(score(server, { signal: controller.signal }));
    expect([error.message, error.result.tables.samples]).toEqual(["Interrupted.", []]);
    expect(logLines("attempt").map(({ outcome }) => outcome)).toEqual(["cancelled"]);
  });
});

describe("retries", () => {
  test.each([
    ["a 500", (call) => call.send(500, "oops")],
    ["a broken connection", ({ response }) => void response.destroy()],
  ])("%s is tried once more, and both attempts are logged and counted", async (_, fail) => {
    const server = await serve(fail);
    const result = await score(server);
    expect([server.calls.length, logLines("attempt").length, result.tables.samples[0].attempts]).toEqual([2, 2, 2]);
    expect(result).toMatchObject({ complete: false, calls: { failed: 1 } });
    server.answer = () => "50";
    expect(await score(server)).toMatchObject({ complete: true, calls: { new: 1 } });
  });

  test.each([
    [429, () => ({ "retry-after-ms": "900" })],
    [503, () => ({ "retry-after": "0.9" })],
    [529, () => ({ "retry-after": new Date(Date.now() + 2000).toUTCString() })],
  ])("a %i waits as told", async (status, headers) => {
    const server = await serve((call) => (call.index === 0 ? call.send(status, {}, headers()) : "50"));
    const result = await score(server);
    const [first, second] = server.calls;
    expect(second.at - first.at).toBeGreaterThan(880);
    expect(result.tables.samples[0]).toMatchObject({
      status: "ok",
      attempts: 2,
      latency_ms: logLines("attempt")[1].latency_ms,
    });
  });

  test("a wait of 120 seconds is kept too", async () => {
    const server = await serve((call) => call.send(429, {}, { "retry-after": "120" }));
    await failure(score(server, { signal: AbortSignal.timeout(2000) }));
    expect(server.calls).toHaveLength(1);
  });

  test("a 429 lowers the concurrency", async () => {
    const server = await serve(async (call) => {
      await sleep(50);
      return call.index < 8 ? call.send(429, {}, { "retry-after-ms": "300" }) : "50";
    });
    const result = await score(server, { runs: 8, concurrency: 8 });
    expect(Math.max(...server.calls.slice(8).map(({ active }) => active))).toBeLessThanOrEqual(4);
    expect(result.calls.new).toBe(8);
  });

  test("endless 429s end within a bound, or at once with onRateLimit: fail", async () => {
    const server = await serve((call) => call.send(429, {}, { "retry-after-ms": "1" }));
    expect(statuses(await score(server, { onRateLimit: "fail" }))).toEqual(["error"]);
    expect(server.calls).toHaveLength(1);
    await score(server);
    expect([server.calls.length, logLines("attempt").length]).toEqual([10, 10]);
  });
});

describe("a gateway's replay", () => {
  test.each([
    { "x-openrouter-cache-status": "HIT" },
    { "helicone-cache": "HIT" },
    { "cf-aig-cache-status": "HIT" },
    { "x-litellm-cache-key": "k" },
  ])("marked %j is no sample, and is tried again by the next run", async (headers) => {
    const server = await serve((call) => call.send(200, completion("50"), call.index === 1 ? headers : {}));
    const result = await score(server, { runs: 2 });
    expect(statuses(result)).toEqual(["ok", "cached"]);
    expect(result.warnings.join()).toMatch(/gateway's cache/);
    expect((await score(server, { runs: 2 })).calls).toEqual({ new: 1, reused: 1, failed: 0 });
  });

  test("shows in a repeated long id, even across takes", async () => {
    const server = await serve(() => completion("50", { id: "chatcmpl-9f8e7d6c5b4a39281706" }));
    expect(statuses(await score(server, { runs: 2 }))).toEqual(["ok", "cached"]);
    expect(statuses(await score(server, { fresh: true }))).toEqual(["cached"]);
  });

  test("does not show in equal text, a short id or cached prompt tokens", async () => {
    const usage = { prompt_tokens: 10, prompt_tokens_details: { cached_tokens: 8 } };
    const result = await score(await serve(() => completion("50", { id: "chatcmpl-616", usage })), { runs: 2 });
    expect(result.tables.samples).toMatchObject([{ status: "ok" }, { status: "ok", cached_tokens: 8 }]);
  });
});

describe("a change of back end", () => {
  test.each([{ model: "served-2" }, { system_fingerprint: "fp-2" }, { provider: "other" }])(
    "to %j flags the cell",
    async (change) => {
      const result = await score(
        await serve(({ index }) => completion("50", { provider: "one", ...(index ? change : {}) })),
        { runs: 2 },
      );
      expect(result.tables.cells[0].mixed).toBe(true);
      expect(result.warnings.join()).toMatch(/mix back ends/);
    },
  );

  test("is not an absent fingerprint", async () => {
    const result = await score(
      await serve(({ index }) => completion("50", index ? { system_fingerprint: null } : {})),
      { runs: 2 },
    );
    expect(result.warnings).toEqual([]);
  });

  test("includes a gateway's own retries", async () => {
    const result = await score(
      await serve((call) => call.send(200, completion("50"), { "x-litellm-attempted-retries": "2" })),
    );
    expect(result.warnings.join()).toMatch(/gateway retried/);
  });
});
