import { createAnthropic as createAnthropicV3 } from "ai-sdk-anthropic-v3";
import { createOpenAI as createOpenAIV2 } from "ai-sdk-openai-v2";
import { repeatProbe, report, scoreRuns, verify } from "llm-retest";
import { beforeEach, describe, expect, test } from "vitest";
import { folder, logLines, read } from "../support/folder.js";
import { nativeAnswer, PROVIDER_KEY, providersAt } from "../support/provider-servers.js";
import { proxyTo } from "../support/proxy.js";
import { completion, serve } from "../support/server.js";

let server;
let providers;
beforeEach(async () => {
  folder();
  server = await serve((call) => nativeAnswer(call, "About 70."));
  providers = providersAt(server);
});

const score = (model, options) => scoreRuns({ model, prompt: "Score it.", scale: [0, 100], runs: 2, ...options });
const statuses = (result) => result.tables.samples.map(({ status }) => status);
const settings = () => ({ baseURL: server.url, apiKey: PROVIDER_KEY });

describe.each([
  ["Anthropic, v4", () => providers.anthropic("claude-haiku-4-5")],
  ["Anthropic, v3", () => createAnthropicV3(settings())("claude-haiku-4-5")],
  ["Google, v4", () => providers.google("gemini-2.5-flash")],
  ["OpenAI's Responses API, v4", () => providers.openai("gpt-4o-mini")],
  ["OpenAI's chat, v4", () => providers.openai.chat("gpt-4o-mini")],
  ["OpenAI's chat, v2", () => createOpenAIV2(settings()).chat("gpt-4o-mini")],
])("%s", (title, model) => {
  test("gets the request, and its answers, usage and served model are kept and reused", async () => {
    const run = () => score(model(), { system: "Be fair.", params: { temperature: 0.25, max_tokens: 99 } });
    const sample = { value: 70, input_tokens: 10, output_tokens: 7, served_model: "served-1" };
    expect((await run()).tables.samples).toMatchObject([sample, sample]);
    expect((await run()).calls).toMatchObject({ new: 0, reused: 2 });
    for (const part of ["Be fair.", "Score it.", ":0.25", ":99"]) expect(server.calls[0].raw).toContain(part);
    expect(read("calls.jsonl").match(/About 70/g)).toHaveLength(2);
    expect(model().specificationVersion).toBe(title.slice(-2));
  });

  test("has its truncations and refusals recorded", async () => {
    server.answer = (call) => nativeAnswer(call, "5", ["length", "refusal"][call.index]);
    expect(statuses(await score(model()))).toEqual(["truncated", "refused"]);
  });

  test("waits out a rate limit, and stops on a bad key without logging it", async () => {
    const error = { error: { type: "error", message: `bad key ${PROVIDER_KEY}` } };
    server.answer = (call) => call.send(call.index === 0 ? 429 : 401, error, { "retry-after-ms": "1" });
    await expect(score(model())).rejects.toThrow(/HTTP 401: bad key \[secret\]/);
    expect([server.calls.length, read("calls.jsonl").includes(PROVIDER_KEY)]).toEqual([2, false]);
  });
});

test.each([
  ["seed", () => providers.anthropic("claude-haiku-4-5"), { seed: 1 }],
  ["temperature", () => providers.anthropic("claude-haiku-4-5"), { temperature: 1.5 }],
  ["temperature", () => providers.openai("o3"), { temperature: 0 }],
  ["temperature", () => createOpenAIV2(settings()).chat("o3"), { temperature: 0 }],
])(
  "a provider that drops or changes %s stops the run after one call, which is no data",
  async (name, model, params) => {
    const error = await score(model(), { params, runs: 20 }).catch((thrown) => thrown);
    expect(error.message).toMatch(new RegExp(`dropped or changed ${name}.*changes the experiment`));
    expect([server.calls.length, statuses(error.result)]).toEqual([1, ["error"]]);
  },
);

test("a warning about something that the user did not set stops nothing", async () => {
  expect(statuses(await score(providers.anthropic("claude-not-yet-known")))).toEqual(["ok", "ok"]);
  expect(logLines("attempt")[0].rest.warnings).toMatchObject([{ feature: "maxOutputTokens" }]);
});

test("a field that the AI SDK would pass over is refused before any call", async () => {
  await expect(score(providers.openai("gpt-4o"), { params: { min_p: 0.1 } })).rejects.toThrow(
    /params\.min_p: cannot be sent.*providerOptions/,
  );
  expect(server.calls).toEqual([]);
});

test("a schema, tools and provider options reach the server, and tool calls come back", async () => {
  const tool_calls = [{ id: "c", type: "function", function: { name: "add", arguments: '{"a":1}' } }];
  server.answer = () => completion(null, { finish: "tool_calls", message: { tool_calls } });
  const schema = { type: "object", properties: { a: { type: "number" } } };
  const tools = [{ type: "function", function: { name: "add", parameters: schema } }];
  const params = { tools, tool_choice: "required", providerOptions: { openai: { user: "u" } } };
  const model = providers.openai.chat("gpt-4o");
  await repeatProbe({ model, prompt: "Add.", runs: 1, params, schema, structured: true });
  const response_format = { json_schema: { schema } };
  expect(server.calls[0].body).toMatchObject({ tools, tool_choice: "required", user: "u", response_format });
  expect(logLines("attempt")[0]).toMatchObject({ fingerprint: "fp-1", tool_calls: [tool_calls[0].function] });
});

test.each([
  ["Gemini's blocked prompt", () => providers.google("g"), { promptFeedback: { blockReason: "PROHIBITED_CONTENT" } }],
  ["OpenAI's refusal", () => providers.openai.chat("gpt-4o"), completion(null, { message: { refusal: "No." } })],
  [
    "a refusal through the Responses API",
    () => providers.openai("gpt-4o"),
    {
      id: "r",
      output: [{ type: "message", role: "assistant", id: "m", content: [{ type: "refusal", refusal: "No." }] }],
      usage: { input_tokens: 10, output_tokens: 7 },
    },
  ],
])("%s is recorded as one", async (_, model, body) => {
  server.answer = () => body;
  expect([statuses(await score(model())), server.calls.length]).toEqual([["refused", "refused"], 2]);
});

test("another address or protocol draws anew, and the page verifies", async () => {
  const other = await serve(server.answer);
  const models = [providers.openai("m"), providers.openai.chat("m"), providersAt(other).openai("m")];
  const results = [];
  for (const model of [...models, { name: "m", baseURL: server.url }]) results.push(await score(model));
  expect(results.map(({ calls }) => calls.new)).toEqual([2, 2, 2, 2]);
  expect(await verify(await report({ sections: results.slice(0, 1) }))).toMatchObject({ verdict: "verified" });
});

test("it takes a price and a pin as { sdk }", async () => {
  const model = { sdk: providers.google("g"), pin: "served-2", price: { input: 1, output: 1 } };
  await expect(score(model, { budget: { usd: 1 } })).rejects.toThrow(/pinned/);
});

test("a dead server stops the run, and a silent one times out", async () => {
  server.answer = () => {};
  expect(statuses(await score(providers.google("g"), { runs: 1, timeout: 0.2 }))).toEqual(["timeout"]);
  server.close();
  await expect(score(providers.anthropic("c"), { retries: 0 })).rejects.toThrow(/connection failed.*Start the server/);
});

test("its calls go through the environment's proxy", async () => {
  const asked = await proxyTo(server);
  const { anthropic } = providersAt({ url: "http://provider.invalid/v1" });
  expect([statuses(await score(anthropic("c"), { runs: 1 })), asked]).toEqual([["ok"], ["provider.invalid:80"]]);
});
