import { appendFileSync, rmSync } from "node:fs";
import fc from "fast-check";
import { scoreRuns } from "llm-retest";
import { beforeEach, expect, test } from "vitest";
import { formatLine } from "../../src/sampling/format.js";
import { CallLog } from "../../src/sampling/log.js";
import { CLI, cli, exec, folder, logLines, read, write } from "../support/folder.js";
import { serve } from "../support/server.js";

beforeEach(() => void folder());

const counting = () => serve(({ index }) => String(index % 100));
const score = ({ model }, options) =>
  scoreRuns({ model, prompt: "Score it.", scale: [0, 100], runs: 4, concurrency: 1, ...options });
const texts = (result) => result.tables.samples.map(({ text }) => text);

const attempt = (text, rep) => ({
  request: "r",
  take: "t",
  rep,
  id: `a${rep}`,
  at: "2027-01-01T00:00:00.000Z",
  outcome: "answered",
  text,
});
const anyTexts = fc.array(fc.oneof(fc.string({ unit: "binary" }), fc.constant('\n{"v":1,"type":"attempt"}')), {
  minLength: 1,
  maxLength: 6,
});

function reopened(file) {
  const log = new CallLog(file);
  log.refresh();
  return log;
}
const stored = (log, rep) => log.contents.attempts({ request: "r", take: "t", rep }).map(({ text }) => text);

test("a log cut at any byte keeps its whole lines, and takes the next append", () => {
  fc.assert(
    fc.property(anyTexts, fc.nat(), (answers, cut) => {
      const lines = answers.map((text, rep) => Buffer.from(formatLine("attempt", attempt(text, rep))));
      const bytes = Buffer.concat(lines);
      const length = cut % bytes.length;
      write("cut.jsonl", bytes.subarray(0, length));
      const writer = reopened("cut.jsonl");
      writer.append("attempt", attempt("after", 99));
      writer.close();

      const log = reopened("cut.jsonl");
      let end = 0;
      answers.forEach((text, rep) => {
        end += lines[rep].length;
        expect(stored(log, rep)).toEqual(end - 1 <= length ? [text] : []);
      });
      expect(stored(log, 99)).toEqual(["after"]);
      expect(log.damaged.length).toBeLessThanOrEqual(1);
    }),
  );
});

test("lines in any order, doubled or glued to a torn one, give each attempt once", () => {
  fc.assert(
    fc.property(anyTexts, fc.array(fc.tuple(fc.nat(), fc.boolean())), (answers, extras) => {
      const lines = answers.map((text, rep) => formatLine("attempt", attempt(text, rep)));
      const noise = extras.map(([i, torn]) => (torn ? lines[i % lines.length].slice(0, 30) : lines[i % lines.length]));
      write("merged.jsonl", [...noise, ...lines.toReversed()].join(""));
      const log = reopened("merged.jsonl");
      expect(answers.map((_, rep) => stored(log, rep))).toEqual(answers.map((text) => [text]));
    }),
  );
});

test("of two answers to one sample in joined logs, the earlier wins", async () => {
  const server = await counting();
  await score(server, { log: "a.jsonl", runs: 2 });
  await score(server, { log: "b.jsonl", runs: 3 });
  write(
    "calls.jsonl",
    `<<<<<<< ours\n${read("b.jsonl")}=======\n${read("a.jsonl").replaceAll("\n", "\r\n")}>>>>>>> theirs\n`,
  );
  expect(texts(await score(server, { runs: 3, offline: true }))).toEqual(["0", "1", "4"]);
});

test("a damaged line is reported by number and left in place, and its sample is drawn again", async () => {
  const server = await counting();
  await score(server);
  const lines = read("calls.jsonl").split("\n");
  write("calls.jsonl", lines.with(4, lines[4].slice(0, 40)).join("\n"));
  const before = read("calls.jsonl");
  const result = await score(server);
  expect(texts(result)).toEqual(["0", "4", "2", "3"]);
  expect(result.warnings).toEqual(["Skipped 1 damaged line in the log: line 5."]);
  expect(read("calls.jsonl").startsWith(before)).toBe(true);
});

test("a log that was deleted is not remembered", async () => {
  const server = await counting();
  await score(server);
  rmSync("calls.jsonl");
  expect((await score(server)).calls.new).toBe(4);
});

test("an unknown type of line is let be, and a newer format is refused", async () => {
  const server = await counting();
  write("calls.jsonl", '{"v":1,"type":"future","id":"x"}\n');
  expect((await score(server)).warnings).toEqual([]);
  appendFileSync("calls.jsonl", '{"v":2,"type":"attempt"}\n');
  await expect(score(server)).rejects.toThrow(/log format 2.*Upgrade/);
});

test("a file that is no log is not written to", async () => {
  write("items.csv", "id,text\n1,a\n");
  await expect(score(await counting(), { log: "items.csv" })).rejects.toThrow(/is not a call log/);
});

test("two processes share a log", async () => {
  const server = await counting();
  const study = (prompt) => ({
    experiments: [{ kind: "score", name: prompt, model: server.model, prompt, scale: [0, 100], runs: 300 }],
  });
  write("a.yaml", study("a"));
  write("b.yaml", study("b"));
  await score(server, { prompt: "a", runs: 1 });
  await Promise.all([cli(["run", "a.yaml"]), cli(["run", "b.yaml"])]);
  expect([server.calls.length, logLines("attempt").length]).toEqual([600, 600]);
  expect((await score(server, { prompt: "b", runs: 300 })).calls).toEqual({ new: 0, reused: 300, failed: 0 });
});

test("a full disk stops the spending, and the next run goes on", async () => {
  const server = await counting();
  write("study.yaml", {
    experiments: [{ kind: "score", model: server.model, prompt: "p", scale: [0, 100], runs: 500, concurrency: 2 }],
  });
  const full = await exec("bash", [
    "-c",
    'trap "" XFSZ; ulimit -f 8; exec "$@"',
    "-",
    process.execPath,
    CLI,
    "run",
    "study.yaml",
  ]);
  expect(full).toMatchObject({ status: 3, stderr: expect.stringMatching(/Stopped spending: cannot write the log/) });
  expect(server.calls.length).toBeLessThan(40);
  expect((await cli(["run", "study.yaml"])).status).toBe(0);
  expect(server.calls.length).toBeLessThanOrEqual(503);
});
