import { labelVotes } from "llm-retest";
import { beforeEach, expect, test, vi } from "vitest";
import { toFiles } from "../../src/sampling/batch-file.js";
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

/** A service with a batch of six samples whose run was interrupted. */
async function withBatchOut(options) {
  const service = await serveBatches(echo);
  service.ready = false;
  const controller = new AbortController();
  const waiting = vote(service, { ...options, signal: controller.signal }).catch((error) => error.message);
  await vi.waitFor(() => expect(logLines("batch").at(-1).batch).toBe("batch-0"), 20_000);
  controller.abort();
  expect(await waiting).toBe("Interrupted.");
  return Object.assign(service, { ready: true });
}
const sizes = ({ requests }) => requests.map(({ length }) => length);

test.each([{ batch: false }, { fresh: true }])("a restart with %j collects the batch under way", async (options) => {
  const service = await withBatchOut({ fresh: options.fresh });
  expect((await vote(service, options)).calls.new).toBe(6);
  expect(service.batches).toHaveLength(1);
});

test("a batch that is out is not new to a dry run, and counts against the budget of the run that collects it", async () => {
  const service = await withBatchOut();
  const { preview, findings } = await vote(service, { runs: 10, dryRun: true });
  expect(preview).toMatchObject({ calls: { new: 14, reused: 0 }, pending: 6 });
  expect(findings.join()).toContain("6 samples from a batch that is already paid for");
  await vote(service, { runs: 10, budget: { calls: 8 } });
  expect(sizes(service)).toEqual([6, 2]);
});

test("a batch whose prompt was edited is named, and its answers are logged for the earlier prompt", async () => {
  const service = await withBatchOut();
  const edited = { prompt: "{{text}}." };
  expect((await vote(service, { ...edited, dryRun: true })).warnings.join()).toMatch(
    /batch-0 \(6 samples\).*not collected/,
  );
  expect((await vote(service, edited)).warnings.join()).toMatch(/batch-0.*now in the log/);
  expect((await vote(service, edited)).warnings.join()).not.toContain("batch-0");
  expect([(await vote(service)).calls.reused, sizes(service)]).toEqual([6, [6, 6]]);
});

test("two runs at once submit one batch", async () => {
  const service = await serveBatches(echo);
  const results = await Promise.all([vote(service), vote(service)]);
  expect([results.map(({ calls }) => calls.new).sort(), sizes(service)]).toEqual([[0, 6], [6]]);
});

test("one 404 while polling changes nothing", async () => {
  const service = Object.assign(await serveBatches(echo), { denials: 1 });
  expect([(await vote(service)).complete, sizes(service)]).toEqual([true, [6]]);
});

test("a batch that the provider keeps denying stays open, and is sent again only on `fresh`", async () => {
  const service = Object.assign(await serveBatches(echo), { denials: 5 });
  await expect(vote(service)).rejects.toThrow(/does not know the batch batch-0.*fresh/);
  expect([(await vote(service, { fresh: true })).calls.new, sizes(service)]).toEqual([6, [6, 6]]);
  expect([(await vote(service, { take: "first" })).calls.new, sizes(service)]).toEqual([6, [6, 6]]);
});

test("a refused max_tokens is sent again under its newer name, within the same budget", async () => {
  const error = { message: "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead." };
  const service = await serveBatches((body) => (body.max_tokens ? { status_code: 400, body: { error } } : echo(body)));
  const result = await vote(service, { params: { max_tokens: 5 }, budget: { calls: 6 } });
  expect([result.complete, sizes(service), service.requests[1][0].body.max_completion_tokens]).toEqual([
    true,
    [6, 6],
    5,
  ]);
  expect(logLines("attempt").at(-1).cap_sent_as).toBe("max_completion_tokens");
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

test("files are split by model and at 50,000 requests", async () => {
  const service = await serveBatches();
  await vote(service, { conditions: { a: {}, b: { model: { ...service.model, name: "other" } } } });
  expect(service.requests.map(([{ body }]) => body.model).sort()).toEqual(["other", "test-model"]);
  const files = toFiles(Array(50_001).fill({ body: {} }));
  expect(files.map(({ lines }) => [lines.length, JSON.parse(lines.at(-1)).custom_id])).toEqual([
    [50_000, "49999"],
    [1, "0"],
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
