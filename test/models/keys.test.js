import { inspect } from "node:util";
import { report, scoreRuns } from "llm-retest";
import { beforeEach, expect, test, vi } from "vitest";
import { resolveModel } from "../../src/plan/model.js";
import { readPayloads } from "../../src/report/payload.js";
import { folder, read } from "../support/folder.js";
import { completion, serve } from "../support/server.js";

const SECRETS = {
  OPENAI_API_KEY: "sk-dummy-openai-0001",
  OPENAI_ADMIN_KEY: "sk-dummy-admin-0002",
  OPENAI_ORG_ID: "org-dummy",
  OPENAI_PROJECT_ID: "proj-dummy",
  OPENAI_CUSTOM_HEADERS: "X-Team: dummy-team\nAuthorization: Bearer dummy-custom-0003",
  LLM_API_KEY: "dummy-llm-key-0004",
  MINE: "own-key-0005",
};

beforeEach(() => {
  folder();
  for (const [name, value] of Object.entries(SECRETS)) vi.stubEnv(name, value);
});

const score = (model, options) => scoreRuns({ model, prompt: "Score it.", scale: [0, 100], runs: 1, ...options });

async function headersSent(setUp) {
  const server = await serve();
  await score(setUp(server));
  return server.calls[0].headers;
}

test("another server gets nothing from the environment", async () => {
  const headers = await headersSent(({ model }) => model);
  expect(headers.authorization).toBeUndefined();
  expect(JSON.stringify(headers)).not.toContain("dummy");
});

test("apiKeyEnv names the only key that a server gets", async () => {
  const headers = await headersSent(({ model }) => ({ ...model, apiKeyEnv: "MINE" }));
  expect(headers.authorization).toBe("Bearer own-key-0005");
  expect(JSON.stringify(headers)).not.toContain("dummy");
});

test("LLM_API_KEY goes to LLM_BASE_URL alone", async () => {
  const home = await serve();
  vi.stubEnv("LLM_BASE_URL", `${home.url}/`);
  vi.stubEnv("LLM_MODEL", "from-env");
  await score(undefined);
  expect(home.calls[0]).toMatchObject({
    headers: { authorization: "Bearer dummy-llm-key-0004" },
    body: { model: "from-env" },
  });
  expect(home.calls[0].headers["openai-organization"]).toBeUndefined();
  expect((await headersSent(({ model }) => model)).authorization).toBeUndefined();
});

test("OpenAI's key, organisation and headers go to OPENAI_BASE_URL", async () => {
  vi.stubEnv("OPENAI_CUSTOM_HEADERS", "X-Team: dummy-team");
  const headers = await headersSent(({ url }) => vi.stubEnv("OPENAI_BASE_URL", url) && "gpt");
  expect(headers).toMatchObject({
    authorization: "Bearer sk-dummy-openai-0001",
    "openai-organization": "org-dummy",
    "x-team": "dummy-team",
  });
});

test("a bare name means OpenAI, with OpenAI's key and not ours", () => {
  expect(resolveModel("gpt", ".").connection).toMatchObject({
    url: "https://api.openai.com/v1",
    keyVariable: "OPENAI_API_KEY",
  });
});

test("an unset apiKeyEnv is refused before any call", async () => {
  const server = await serve();
  await expect(score({ ...server.model, apiKeyEnv: "UNSET" })).rejects.toThrow(/apiKeyEnv names is not set/);
  expect(server.calls).toEqual([]);
});

test("headersEnv sends headers that are as secret as a key, and that can change at no cost", async () => {
  const server = await serve(({ headers }) => `5, says ${headers["api-key"]}`);
  const model = { ...server.model, headersEnv: { "Api-Key": "MINE" } };
  expect((await score(model)).tables.samples[0].text).toBe("5, says [secret]");
  vi.stubEnv("MINE", "another-key-0008");
  expect((await score(model)).calls.new).toBe(0);
  expect(read("calls.jsonl")).not.toContain("own-key");
});

test.each([
  [{ "api-key": "UNSET" }, /headersEnv names for api-key is not set/],
  [{ "api-key": "sk-the-key-itself" }, /headersEnv.api-key: must be the name of an environment variable/],
  [{ "api key": "MINE" }, /cannot be the name of a header/],
  [{ "api-key": "OPENAI_CUSTOM_HEADERS" }, /holds a line break/],
])("headersEnv %j is refused before any call", async (headersEnv, message) => {
  const server = await serve();
  await expect(score({ ...server.model, headersEnv })).rejects.toThrow(message);
  expect(server.calls).toEqual([]);
});

test("no key reaches a log, result, report or error, even when the server echoes it", async () => {
  const server = await serve((call) => {
    const echo = `${call.headers.authorization} at ${call.url}`;
    return call.index === 0 ? echo : call.send(401, { error: { message: echo } });
  });
  const baseURL = `${server.url.replace("//", "//user:url-password-0006@")}?key=query-key-0007`;
  const error = await score({ name: "m", baseURL, apiKeyEnv: "MINE" }, { runs: 2, concurrency: 1 }).catch(
    (thrown) => thrown,
  );
  await report({ sections: [error.result] });

  expect(server.calls[0].url).toContain("key=query-key-0007");
  const everything = [
    read("calls.jsonl"),
    inspect(error),
    JSON.stringify([error.result, readPayloads(read("report.html"))]),
    read("report.html"),
  ];
  for (const text of everything) expect(text).not.toMatch(/own-key-0005|url-password-0006|query-key-0007/);
  expect(error.message).toContain("Bearer [secret]");
});

test("a placeholder key does not eat the answers", async () => {
  vi.stubEnv("MINE", "50");
  const result = await score({ ...(await serve()).model, apiKeyEnv: "MINE" });
  expect(result.tables.samples[0].value).toBe(50);
});

test("a model that is named by its file is published without the folder", async () => {
  const server = await serve(() => completion("5", { model: "C:\\Users\\Some One\\x.gguf" }));
  const page = read(await report({ sections: [await score({ ...server.model, name: "/home/someone/x.gguf" })] }));
  expect(page + JSON.stringify(readPayloads(page))).not.toMatch(/some ?one/i);
  expect(page).toContain("x.gguf");
});

test.each([150, 290, 1990])("a key that is echoed %i characters into a long error is not cut in two", async (at) => {
  const key = `sk-${"0123456789".repeat(16)}`;
  vi.stubEnv("MINE", key);
  const server = await serve(({ headers }) => ({ detail: "x".repeat(at) + headers.authorization + "x".repeat(3000) }));
  await scoreRuns({ model: { ...server.model, apiKeyEnv: "MINE" }, prompt: "Go", scale: [0, 9], runs: 1, retries: 0 });
  expect(read("calls.jsonl")).toContain("holds no answer");
  expect(read("calls.jsonl")).not.toMatch(/sk-0|0123456789/);
});
