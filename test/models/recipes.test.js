import { scoreRuns } from "llm-retest";
import { expect, test, vi } from "vitest";
import { folder, ROOT, read } from "../support/folder.js";
import { nativeAnswer, PROVIDER_KEY, providersAt } from "../support/provider-servers.js";
import { serve } from "../support/server.js";

const blocksOf = (section) => [...section.matchAll(/^```js\n(.*?)^```/gms)].map(([, code]) => code);
const RECIPES = read(`${ROOT}/docs/models.md`)
  .split(/^### /m)
  .flatMap((section) => blocksOf(section).map((code, i) => [`${section.split("\n")[0]} ${i + 1}`, code]));

const CHAT = "/v1/chat/completions";
const bearer = (key) => ({ authorization: `Bearer ${key}` });

/** The path that each recipe must ask, and the only key that it may send. */
const EXPECTED = {
  "OpenAI 1": [CHAT, bearer("key of OPENAI_API_KEY")],
  "OpenAI 2": ["/v1/responses", bearer(PROVIDER_KEY)],
  "Azure 1": [
    "/openai/deployments/my-deployment/chat/completions?api-version=2024-10-21",
    { "api-key": "key of AZURE_OPENAI_API_KEY" },
  ],
  "Anthropic 1": ["/v1/messages", { "x-api-key": PROVIDER_KEY }],
  "Anthropic 2": [CHAT, bearer("key of ANTHROPIC_API_KEY")],
  "Gemini 1": ["/v1/models/gemini-2.5-flash:generateContent", { "x-goog-api-key": PROVIDER_KEY }],
  "Gemini 2": ["/v1beta/openai/chat/completions", bearer("key of GEMINI_API_KEY")],
  "OpenRouter 1": [`/api${CHAT}`, bearer("key of OPENROUTER_API_KEY")],
  "Ollama 1": [CHAT, {}],
  "vLLM 1": [CHAT, {}],
  "llama.cpp 1": [CHAT, {}],
};

test("the manual has a recipe for each provider", () => {
  expect(RECIPES.map(([title]) => title)).toEqual(Object.keys(EXPECTED));
});

test.each(RECIPES)("the recipe %s asks the right path with the right key", async (title, code) => {
  folder();
  const server = await serve((call) => nativeAnswer(call, "7"));
  for (const name of ["OPENAI", "AZURE_OPENAI", "ANTHROPIC", "GEMINI", "OPENROUTER"])
    vi.stubEnv(`${name}_API_KEY`, `key of ${name}_API_KEY`);

  // Every host, named or implied, becomes the test server.
  const providers = providersAt(server);
  const local = code.replace(/^import .*/gm, "").replace(/https?:\/\/[^/]+/g, new URL(server.url).origin);
  const options = new Function(...Object.keys(providers), `{ ${local}; return { model, params }; } var params;`)(
    ...Object.values(providers),
  );
  vi.stubEnv("OPENAI_BASE_URL", typeof options.model === "string" ? server.url : `${server.url}/default`);

  const result = await scoreRuns({ ...options, prompt: "Score it.", scale: [0, 10], runs: 1 });
  const [{ url, headers, body }] = server.calls;
  const keys = Object.entries(headers).filter(([name]) => /key|authorization/.test(name));
  expect([url, Object.fromEntries(keys)]).toEqual(EXPECTED[title]);
  expect(body).toMatchObject(options.params ?? {});
  expect(result.tables.samples).toMatchObject([{ value: 7, output_tokens: 7 }]);
});
