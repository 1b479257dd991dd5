import fc from "fast-check";
import { loadSweep, scoreRuns } from "llm-retest";
import { beforeEach, describe, expect, test, vi } from "vitest";
import { tokenProbabilities } from "../../src/models/logprobs.js";
import { serveBatches } from "../support/batch-server.js";
import { folder, logLines, read } from "../support/folder.js";
import { chunk, completion, serve } from "../support/server.js";

beforeEach(() => void folder());

const score = (server, options) =>
  scoreRuns({ model: server.model, prompt: "Score it.", scale: [0, 100], runs: 1, concurrency: 1, ...options });
const withLogprobs = (text, logprobs) => ({ choices: [{ ...completion(text).choices[0], logprobs }] });
const entry = (token, logprob) => ({ token, logprob, bytes: [...Buffer.from(token)] });

describe("the log keeps", () => {
  test("every field of the reply, and its text once", async () => {
    const message = {
      reasoning: "Let me weigh this.",
      reasoning_details: [{ text: "Let me weigh this.", signature: "s1" }],
      annotations: [{ url: "https://example.com" }],
    };
    const usage = { prompt_tokens: 9, completion_tokens: 30, completion_tokens_details: { reasoning_tokens: 28 } };
    const extra = { created: 17, service_tier: "flex", timings: { predicted_ms: 0 }, usage: { ...usage, cost: 0.1 } };
    await score(await serve(() => completion("I give it 70.", { message, ...extra })));

    const [attempt] = logLines("attempt");
    expect(attempt).toMatchObject({ output_tokens: 30, reasoning_tokens: 28, service_tier: "flex" });
    expect(attempt.rest).toEqual({
      created: 17,
      timings: { predicted_ms: 0 },
      usage: { cost: 0.1 },
      choices: [{ message: { reasoning_details: [{ signature: "s1" }], annotations: message.annotations } }],
    });
    expect(read("calls.jsonl").match(/I give it|Let me weigh/g)).toHaveLength(2);
  });

  test("a stream's probabilities and other fields", async () => {
    const piece = (token) => ({ choices: [{ delta: { content: token }, logprobs: { content: [entry(token, -1)] } }] });
    const server = await serve((call) => call.stream([piece("y"), piece("es"), chunk({}, "stop", { created: 17 })]));
    const task = { id: "t", version: 1, prompt: "{{q}}" };
    await loadSweep({ model: server.model, task, items: [{ q: "Well?", gold: "yes" }], levels: [1] });
    const [attempt] = logLines("attempt");
    expect([attempt.logprobs, attempt.rest]).toEqual([{ content: [entry("y", -1), entry("es", -1)] }, { created: 17 }]);
  });

  test("a batch's probabilities", async () => {
    const logprobs = { content: [entry("7", -1)] };
    const service = await serveBatches();
    const answered = (line) => ({ ...line, response: { status_code: 200, body: withLogprobs("7", logprobs) } });
    service.outcome = (lines) => ["completed", lines.map(answered), []];
    await score(service, { batch: true });
    expect(logLines("attempt")).toMatchObject([{ logprobs }]);
  });

  test("no probabilities that would spell out a key", async () => {
    vi.stubEnv("SOME_KEY", "0123456789-abcdefghij");
    const tokens = ["0123456789", "-abcdefghij"];
    await score(await serve(() => withLogprobs(tokens.join(""), { content: tokens.map((token) => entry(token, 0)) })));
    expect(read("calls.jsonl")).not.toContain("abcdefghij");
  });
});

describe("token probabilities", () => {
  const [likely, unlikely] = [Math.log(0.75), Math.log(0.25)];
  const tops = [entry("7", unlikely), entry("8", likely), entry("x", -9999)];
  const probs = [
    { token: "8", prob: 0.75 },
    { token: "7", prob: 0.25 },
    { token: "x", prob: 0 },
  ];

  test.each([
    ["OpenAI", false, { content: [{ ...entry("7", unlikely), top_logprobs: tops }], refusal: null }],
    ["llama.cpp after sampling", true, { content: [{ id: 22, token: "7", prob: 0.25, top_probs: probs }] }],
    ["Together", false, { tokens: ["7"], token_logprobs: [unlikely], top_logprobs: [{ 7: unlikely, 8: likely }] }],
  ])("in the shape of %s are logged as sent, and read alike", async (_, postSampling, logprobs) => {
    await score(await serve(() => withLogprobs("7", logprobs)));
    const [attempt] = logLines("attempt");
    const top = [
      ["8", likely],
      ["7", unlikely],
    ];
    expect(attempt.logprobs).toEqual(logprobs);
    expect(tokenProbabilities(attempt)).toEqual({ tokens: [{ token: "7", logprob: unlikely, top }], postSampling });
  });

  test.each([null, { content: null }, { content: [] }, { content: [entry("7", 0.9)] }, { content: [{ token: "7" }] }])(
    "are absent in %j",
    (logprobs) => expect(tokenProbabilities({ logprobs })).toBeUndefined(),
  );

  test("are never above 1, whatever a server sends", () => {
    const keys = ["content", "token", "logprob", "prob", "top_logprobs", "top_probs", "tokens", "token_logprobs"];
    fc.assert(
      fc.property(fc.object({ key: fc.constantFrom(...keys) }), (logprobs) => {
        const { tokens = [] } = tokenProbabilities({ logprobs }) ?? {};
        return tokens.every(({ logprob, top }) => logprob <= 0 && top.every(([, other]) => other <= 0));
      }),
    );
  });
});

describe("a refused request for probabilities is adapted once, and each attempt says how:", () => {
  const params = { logprobs: true, top_logprobs: 20, post_sampling_probs: true };
  const none = { logprobs: null, top_logprobs: null, post_sampling_probs: null };
  const unknown = (body) => Object.keys(params).findLast((key) => key in body);

  test.each([
    [
      "Azure",
      400,
      (body) => body.top_logprobs > 5 && "Invalid value for 'top_logprobs': must be less than or equal to 5.",
      { top_logprobs: 5 },
    ],
    [
      "vLLM",
      400,
      (body) => body.top_logprobs > 5 && "Requested sample logprobs of 20, which is greater than max allowed: 5",
      { top_logprobs: 5 },
    ],
    [
      "OpenAI",
      400,
      (body) => body.post_sampling_probs && "Unrecognized request argument supplied: post_sampling_probs",
      { post_sampling_probs: null },
    ],
    ["a reasoning model", 403, (body) => body.logprobs && "You are not allowed to request logprobs", none],
    ["Gemini", 400, (body) => unknown(body) && `Unknown name "${unknown(body)}": Cannot find field.`, none],
    ["a server that names no field", 422, (body) => unknown(body) && "Extra inputs are not permitted", none],
    [
      "Together",
      400,
      (body) => body.logprobs === true && "logprobs must be an integer",
      { logprobs: 20, top_logprobs: null },
    ],
  ])("%s", async (_, status, refusal, adapted) => {
    const server = await serve((call) =>
      refusal(call.body) ? call.send(status, { error: { message: refusal(call.body) } }) : "50",
    );
    await score(server, { runs: 3, params });
    const answered = logLines("attempt").slice(-3);
    expect(answered.map(({ outcome, adapted }) => [outcome, adapted])).toEqual(Array(3).fill(["answered", adapted]));
  });

  test("but not where the server refuses something else", async () => {
    const server = await serve((call) => call.send(400, { error: { message: "temperature must be 1" } }));
    await expect(score(server, { params: { ...params, temperature: 0 } })).rejects.toThrow(/temperature must be 1/);
    expect(server.calls).toHaveLength(1);
  });
});
