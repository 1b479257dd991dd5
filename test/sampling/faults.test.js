import { readdirSync, rmSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { seededRandom } from "../../src/stats/random.js";
import { cli, folder, read } from "../support/folder.js";
import { ANSWERS_AS_ERRORS, ERRORS_OF_ONE_SAMPLE, geminiQuota } from "../support/provider-errors.js";
import { completion, serve } from "../support/server.js";

const [ITEMS, RUNS, CONCURRENCY, KILLS] = [500, 20, 32, 20];

const gzipped = ({ response }, text) =>
  response.writeHead(200, { "content-encoding": "gzip" }).end(gzipSync(JSON.stringify(completion(text))));

/** Each fault, the status of the sample that it leaves, if it leaves one, and whether that has no text. */
const FAULTS = [
  [null, (call) => call.send(500, { error: { message: "boom" } }, { "retry-after-ms": "1" })],
  [null, (call) => call.send(503, "busy", { "retry-after-ms": "1" })],
  [null, (call) => call.send(429, {}, { "retry-after-ms": "1" })],
  [null, ({ response }) => response.destroy()],
  [null, ({ response }) => response.writeHead(200).write('{"choices":[', () => response.destroy())],
  [null, (call) => call.send(200, "<html>")],
  [null, (call) => call.send(200, { error: { message: "upstream" } })],
  [null, (call, text) => call.send(200, completion(text, { finish: "abort" }))],
  [null, (call, text) => call.send(200, completion(text), { "helicone-cache": "HIT" })],
  ["truncated", (call, text) => call.send(200, completion(text, { finish: "length" }))],
  ["refused", (call, text) => call.send(200, completion(null, { message: { refusal: text } }))],
  ["empty", (call) => call.send(200, completion("")), true],
  ["timeout", () => {}, true],
  ["ok", gzipped],
  [null, (call) => call.send(429, geminiQuota("GenerateRequestsPerMinute", "0.001s"))],
  ...ERRORS_OF_ONE_SAMPLE.map(([, respond]) => [null, respond]),
  ...ANSWERS_AS_ERRORS.map(([, status, respond]) => [status, respond, status !== "ok"]),
];

test("10,000 samples, a fifth of the calls faulty and 20 kills: each is there once, as the server sent it", async () => {
  const random = seededRandom("faults");
  const sent = new Map();
  let running;
  let kills = 0;
  const server = await serve((call) => {
    if (kills < KILLS && call.index >= (kills + 1) * 480 && !running.child.killed) {
      kills++;
      running.child.kill("SIGKILL");
    }
    const fault = random() < 0.2 && FAULTS[Math.floor(random() * FAULTS.length)];
    const [status, respond, isBlank] = fault || ["ok", (call, text) => call.send(200, completion(text))];
    const text = `call ${call.index}`;
    // The seed tells the server which sample it is being asked for.
    const sample = `${call.prompt}/${call.body.seed}`;
    if (status) sent.set(sample, [...(sent.get(sample) ?? []), { status, text: isBlank ? "" : text }]);
    respond(call, text);
  });
  const items = Array.from({ length: ITEMS }, (_, i) => ({ id: `q${i}` }));
  const experiment = {
    kind: "repeat",
    model: server.model,
    items,
    prompt: "{{id}}",
    runs: RUNS,
    seedPerRep: 0,
    concurrency: CONCURRENCY,
    timeout: 3,
  };
  folder({ "study.yaml": { experiments: [experiment] } });

  let outcome;
  for (let tries = 0; outcome?.status !== 0 && tries < KILLS + 15; tries++) {
    running = cli(["run", "study.yaml", "--json", "out.json"]);
    outcome = await running;
    // A killed run's lock would take seconds to go stale.
    for (const name of readdirSync(".")) if (name.endsWith(".lock")) rmSync(name, { recursive: true });
  }
  expect([outcome.status, kills]).toEqual([0, KILLS]);

  const { samples } = JSON.parse(read("out.json")).experiments[0].tables;
  expect([samples.length, new Set(samples.map(({ item, rep }) => `${item}/${rep}`)).size]).toEqual([
    ITEMS * RUNS,
    ITEMS * RUNS,
  ]);
  // The last that the server settled is the one that counts: any before it died in flight.
  const mismatched = samples.filter(({ item, rep, status, text }) => {
    const last = sent.get(`${item}/${rep}`).at(-1);
    return last.status !== status || last.text !== text;
  });
  expect(mismatched).toEqual([]);
  const unlogged = server.calls.length - samples.reduce((sum, { attempts }) => sum + attempts, 0);
  expect(unlogged).toBeGreaterThanOrEqual(0);
  expect(unlogged).toBeLessThanOrEqual(KILLS * CONCURRENCY);
}, 900_000);
