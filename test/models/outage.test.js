import { IncompleteError, scoreRuns } from "llm-retest";
import { beforeEach, expect, test } from "vitest";
import { cli, folder, write } from "../support/folder.js";
import { serve } from "../support/server.js";

beforeEach(() => void folder());

const items = (n) => Array.from({ length: n }, (_, i) => `q${i}`);
const asking = (server, options) => ({
  model: server.model,
  prompt: "{{text}}",
  scale: [0, 100],
  timeout: 0.4,
  ...options,
});
const score = (server, options) => scoreRuns(asking(server, options));
const hangsAfter = (n) => (call) => (call.index < n ? "50" : undefined);

test.each([
  [1, 100],
  [4, 25],
  [100, 1],
  [1, 14],
])("a server that hangs after three calls stops %i items × %i runs, and its time-outs are no data", async (n, runs) => {
  const server = await serve(hangsAfter(3));
  const run = () => score(server, { items: items(n), runs }).catch((error) => error);
  const error = await run();
  expect(error).toBeInstanceOf(IncompleteError);
  expect(error.message).toMatch(/no answer came in time.*failed samples in a row.*Check the server/);
  expect(error.result.tables.samples.map(({ status }) => status)).not.toContain("timeout");
  expect(server.calls.length).toBeLessThanOrEqual(40);

  server.answer = () => "50";
  expect((await run()).calls).toEqual({ new: n * runs - 3, reused: 3, failed: 0 });
});

test("an outage that lasts gives exit status 3 each time", async () => {
  const server = await serve(hangsAfter(0));
  write("study.yaml", { experiments: [{ kind: "score", ...asking(server, { items: items(1), runs: 8 }) }] });
  for (const _ of [1, 2]) expect((await cli(["run", "study.yaml"])).status).toBe(3);
  expect(server.calls).toHaveLength(16);
});

test("time-outs are no data when the user gives up on a silent server", async () => {
  const controller = new AbortController();
  const server = await serve(({ index }) => void (index === 2 && controller.abort()));
  const options = { items: items(1), runs: 4, concurrency: 2 };
  await expect(score(server, { ...options, signal: controller.signal })).rejects.toThrow("Interrupted");
  server.answer = () => "50";
  expect((await score(server, options)).calls).toMatchObject({ new: 4, failed: 0 });
});

test.each(["q0", "q3"])("the time-outs of one slow item, %s, are data and stay", async (slow) => {
  const server = await serve(({ prompt }) => (prompt === slow ? undefined : "50"));
  const run = () => score(server, { items: items(4), runs: 24, concurrency: 24, timeout: 1 });
  await run();
  expect(await run()).toMatchObject({ complete: true, calls: { new: 0, reused: 72, failed: 24 } });
});
