import { labelVotes } from "llm-retest";
import { beforeEach, expect, test, vi } from "vitest";
import { serveBatches } from "../support/batch-server.js";
import { folder, logLines } from "../support/folder.js";
import { inTurn, serve } from "../support/server.js";

beforeEach(() => void folder());

const vote = ({ model }, options) =>
  labelVotes({
    model,
    items: ["yes", "no"],
    prompt: "{{text}}",
    labels: ["yes", "no"],
    runs: 3,
    batch: true,
    ...options,
  });
const echo = (body) => body.messages[0].content;

test("samples come back to their own cells, marked and without latency, and are reused like any other", async () => {
  const service = await serveBatches(echo);
  const { tables } = await vote(service, { params: { temperature: 1 } });
  expect(tables.cells.map(({ majority, n_ok }) => [majority, n_ok])).toEqual([
    ["yes", 3],
    ["no", 3],
  ]);
  expect(tables.samples[0]).toMatchObject({ batch: true, latency_ms: null });
  expect(service.requests[0][0]).toMatchObject({
    method: "POST",
    url: "/v1/chat/completions",
    body: { model: "test-model", temperature: 1 },
  });
  expect((await vote(service, { params: { temperature: 1 }, batch: false })).calls.reused).toBe(6);
});

test("an expired batch with shuffled, doubled, failed and missing lines counts each sample once", async () => {
  const service = await serveBatches(echo);
  const complete = service.outcome;
  service.outcome = ([a, b, c, d, e]) => [
    "expired",
    [d, a, c, a, b],
    [{ custom_id: e.custom_id, response: null, error: { code: "batch_expired", message: "too late" } }],
  ];
  const result = await vote(service);
  expect(result.calls).toEqual({ new: 4, reused: 0, failed: 2 });
  expect(result.warnings.join()).toMatch(/too late.*ended as expired/);

  service.outcome = complete;
  expect((await vote(service)).calls).toEqual({ new: 2, reused: 4, failed: 0 });
  expect(service.requests.map(({ length }) => length)).toEqual([6, 2]);
});

test.each([{ batch: false }, { fresh: true }])("a restart with %j collects the batch under way", async (options) => {
  const service = await serveBatches(echo);
  service.ready = false;
  const controller = new AbortController();
  const waiting = vote(service, { fresh: options.fresh, signal: controller.signal }).catch((error) => error.message);
  await vi.waitFor(() => expect(logLines("batch").at(-1).batch).toBe("batch-0"), 20_000);
  controller.abort();
  expect(await waiting).toBe("Interrupted.");

  service.ready = true;
  expect((await vote(service, options)).calls.new).toBe(6);
  expect(service.batches).toHaveLength(1);
});

test("a batch whose id was lost on the way back is found, not sent again", async () => {
  const service = await serveBatches(echo);
  service.afterCreate = ({ response }) => response.destroy() && "";
  await expect(vote(service)).rejects.toThrow(/Batch API.*failed/);
  expect((await vote(service)).calls.new).toBe(6);
  expect(service.batches).toHaveLength(1);
});

test("early stopping works in rounds", async () => {
  const service = await serveBatches(inTurn("yes", "yes", "no", "yes", "yes", "yes", "yes", "yes"));
  const result = await vote(service, { items: ["q"], runs: 40, stop: "early" });
  expect(service.requests.map(({ length }) => length)).toEqual([4, 2]);
  expect(result.tables.cells[0].majority).toBe("yes");
});

test("files are split at 50,000 requests and by model, within the budget", async () => {
  const service = await serveBatches();
  const conditions = { a: {}, b: { model: { ...service.model, name: "other" } } };
  await vote(service, { items: ["q"], runs: 50_001, conditions, budget: { calls: 50_003 }, log: false });
  expect(service.requests.map((lines) => `${lines.length} ${lines[0].body.model}`).sort()).toEqual([
    "1 test-model",
    "2 other",
    "50000 test-model",
  ]);
});

test("a server with no Batch API does not block later plain runs", async () => {
  const server = await serve((call) =>
    call.url.endsWith("/files") ? { id: "file-0" } : call.url.includes("/batches") ? call.send(404, {}) : "yes",
  );
  await expect(vote(server)).rejects.toThrow(/Batch API.*404/);
  expect((await vote(server, { batch: false })).calls.new).toBe(6);
});

test("a budget in dollars needs a token cap, since a batch cannot be stopped half way", async () => {
  const { model } = await serveBatches();
  await expect(vote({ model: { ...model, price: { input: 1, output: 1 } } }, { budget: { usd: 1 } })).rejects.toThrow(
    /without a token cap/,
  );
});

test("money that a batch did not use pays for the next", async () => {
  const { model } = await serveBatches(echo);
  const options = { params: { max_tokens: 100 }, budget: { usd: 0.12 } };
  expect((await vote({ model: { ...model, price: { input: 0, output: 1000 } } }, options)).complete).toBe(true);
});

test("a refused parameter ends the rounds", async () => {
  const service = await serveBatches();
  const response = { status_code: 400, body: { error: { message: "Unsupported parameter" } } };
  service.outcome = (lines) => ["completed", [], lines.map(({ custom_id }) => ({ custom_id, response }))];
  await expect(vote(service, { runs: 40, stop: "early" })).rejects.toThrow(/Unsupported parameter/);
  expect(service.batches).toHaveLength(1);
});
