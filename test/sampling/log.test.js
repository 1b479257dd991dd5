import { once } from "node:events";
import { appendFileSync, mkdirSync, readdirSync, rmSync, utimesSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import fc from "fast-check";
import { runStudy, scoreRuns } from "llm-retest";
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

test("thinking stays in the file, and out of memory", async () => {
  await score(await serve(() => "<think>Maybe 10.</think>\n70"), { runs: 1 });
  const [line] = logLines("attempt");
  expect(line.text).toContain("Maybe");
  expect(reopened("calls.jsonl").contents.attempts(line)[0].text).toBe("70");
});

const study = ({ model }, options) => ({
  experiments: [{ kind: "score", model, prompt: "p", scale: [0, 100], runs: 40, ...options }],
});

test("processes that share a log draw different samples side by side", async () => {
  // Neither is answered until both have asked.
  const server = await serve(async () => {
    while (new Set(server.calls.map(({ prompt }) => prompt)).size < 2) await sleep(5);
    return "50";
  });
  write("a.yaml", study(server, { prompt: "a", timeout: 60 }));
  write("b.yaml", study(server, { prompt: "b", timeout: 60 }));
  await Promise.all([cli(["run", "a.yaml"]), cli(["run", "b.yaml"])]);
  expect([server.calls.length, logLines("attempt").length]).toEqual([80, 80]);
  expect((await score(server, { prompt: "b", runs: 40 })).calls).toEqual({ new: 0, reused: 40, failed: 0 });
});

test("a second process that wants the same samples waits, and reuses them", async () => {
  let second;
  let waiting;
  const server = await serve(async () => {
    second ??= cli(["run", "study.yaml", "--json", "-"]);
    waiting ??= once(second.child.stderr, "readable");
    await waiting;
    return "50";
  });
  write("study.yaml", study(server));
  await runStudy("study.yaml");
  const { stdout, stderr } = await second;
  expect(stderr).toContain("waiting for another run");
  expect([JSON.parse(stdout).experiments[0].calls.reused, server.calls.length]).toEqual([40, 40]);
  expect(readdirSync(".").sort()).toEqual(["calls.jsonl", "study.html", "study.yaml"]);
});

test("the lock of a run that was killed goes stale, and locking leaves Ctrl-C as it was", async () => {
  const listeners = process.listenerCount("SIGINT");
  let lock;
  const server = await serve(() => {
    lock ??= readdirSync(".").find((name) => name.endsWith(".lock"));
    return "50";
  });
  await score(server);
  mkdirSync(lock);
  utimesSync(lock, new Date(Date.now() - 6000), new Date(Date.now() - 6000));
  expect((await score(server, { runs: 5 })).calls.new).toBe(1);
  expect(process.listenerCount("SIGINT")).toBe(listeners);
});

test("a full disk stops the spending, a run on it wastes no call, and the next with room goes on", async () => {
  const server = await serve(() => `${"Hmm. ".repeat(2000)}\nScore: 50`);
  write("study.yaml", study(server, { concurrency: 2 }));
  const limited = (kilobytes) =>
    exec("bash", ["-c", `ulimit -f ${kilobytes}; exec "$@"`, "-", process.execPath, CLI, "run", "study.yaml"]);
  const full = { status: 3, stderr: expect.stringMatching(/Stopped spending: cannot write the log/) };
  expect([await limited(8), server.calls.length]).toMatchObject([full, 0]);
  expect(await limited(100)).toMatchObject(full);
  const { length } = server.calls;
  expect(length).toBeLessThan(14);
  expect([await limited(100), server.calls.length]).toMatchObject([full, length]);
  expect((await runStudy("study.yaml")).results[0].complete).toBe(true);
  expect(server.calls.length).toBeLessThanOrEqual(42);
});
