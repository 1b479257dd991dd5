import { existsSync } from "node:fs";
import { repeatProbe } from "llm-retest";
import { beforeEach, describe, expect, test, vi } from "vitest";
import { cli, folder, logLines, read, write } from "../support/folder.js";

beforeEach(() => void folder());

const node = (script) => ({ name: "script", command: [process.execPath, "-e", script] });
const probe = (model, options) => repeatProbe({ model, prompt: "Hello", runs: 2, ...options });

/** A command that starts a child, notes both ids and never answers. */
const HANG = `const child = require("child_process").spawn("sleep", ["300"]);
  require("fs").writeFileSync("pids", process.pid + " " + child.pid);`;

async function expectEnded() {
  for (const pid of read("pids").split(" ")) {
    const state = () => (existsSync(`/proc/${pid}/stat`) ? read(`/proc/${pid}/stat`) : ") Z");
    await vi.waitFor(() => expect(state()).toContain(") Z"), 10_000);
  }
}

test("a command gets the prompt on stdin, untouched by any shell", async () => {
  const prompt = "$(touch hacked); `touch hacked` 日本語";
  const result = await probe(node("process.stdin.pipe(process.stdout)"), { prompt });
  expect(result.tables.samples.map(({ text }) => text)).toEqual([prompt, prompt]);
  expect(existsSync("hacked")).toBe(false);
});

test("a command that fails gives an error with its words and without local paths", async () => {
  const result = await probe(node("console.error('no luck in ' + process.cwd() + '/x.js'); process.exit(3)"));
  expect(result.tables.samples[0].error).toBe("the command exited with 3: no luck in …/x.js");
});

test("a command that does not exist stops the run", async () => {
  await expect(probe({ command: ["no-such-program-here"] })).rejects.toThrow(/cannot be started \(ENOENT\).*PATH/);
});

test("a command cannot take params", async () => {
  await expect(probe(node(""), { params: { temperature: 0 } })).rejects.toThrow(/params: a command cannot take/);
});

test("a time-out ends the command and its children", async () => {
  expect((await probe(node(HANG), { runs: 1, timeout: 3 })).tables.samples[0].status).toBe("timeout");
  await expectEnded();
});

test("an interrupt ends the command and its children", async () => {
  write("study.yaml", { experiments: [{ kind: "repeat", model: node(HANG), prompt: "x", runs: 1 }] });
  const running = cli(["run", "study.yaml"]);
  await vi.waitFor(() => expect(read("pids")).toMatch(/\d \d/), 30_000);
  running.child.kill("SIGINT");
  expect((await running).signal).toBe("SIGINT");
  await expectEnded();
});

test("a function is logged, but reused only with a version", async () => {
  const call = vi.fn(() => "hi");
  for (const version of [undefined, undefined, "1", "1", "2"]) await probe({ name: "f", call, version });
  expect(call).toHaveBeenCalledTimes(8);
  expect(logLines("attempt")).toHaveLength(8);
});

test("a replay finds the latest run of a function that has no version", async () => {
  for (const text of ["old", "new"]) await probe({ name: "f", call: () => text });
  const replay = await probe({ name: "f", call: () => expect.unreachable() }, { offline: true });
  expect(replay.tables.samples.map(({ text }) => text)).toEqual(["new", "new"]);
});

test("a function gets its own copy of the request, and times out even if it ignores its signal", async () => {
  const lengths = [];
  const call = ({ messages, params }) => {
    lengths.push(messages.push(params));
    return new Promise(() => {});
  };
  const result = await probe({ call }, { timeout: 0.05, params: { a: 1 } });
  expect([lengths, result.calls.failed]).toEqual([[2, 2], 2]);
});

test("a function learns where it is, and may say what it used", async () => {
  const call = ({ item, condition, rep }) => ({
    text: `${item.repo} ${condition} ${rep}`,
    usage: { prompt_tokens: 900, output_tokens: 40 },
  });
  const { tables } = await probe({ call }, { items: [{ id: "a", repo: "x" }], conditions: { plain: {} } });
  expect(tables.samples).toMatchObject([
    { text: "x plain 0", input_tokens: 900, output_tokens: 40 },
    { text: "x plain 1" },
  ]);
});

describe("with one prompt for all items, a versioned function's answer is reused", () => {
  async function ask(call, items, conditions) {
    const { tables, calls } = await probe({ call, version: "1" }, { items, conditions, runs: 1 });
    return [tables.samples.map(({ text }) => text).join(), calls.new];
  }
  const item = (id, repo = id) => ({ id, repo });

  test("only for the item that it looked at", async () => {
    const call = ({ item }) => item.repo;
    expect(await ask(call, [item("a"), item("b")])).toEqual(["a,b", 2]);
    expect(await ask(call, [item("a"), item("b", "edited")])).toEqual(["a,edited", 1]);
    expect(await ask(call, [item("a"), item("b")])).toEqual(["a,b", 0]);
    expect((await ask(call, [item("b"), item("a")]))[0]).toBe("b,a");
  });

  test("and so is its time-out", async () => {
    const call = ({ item }) => (item.repo === "huge" ? new Promise(() => {}) : item.repo);
    await probe({ call, version: "1" }, { items: [item("a", "huge")], runs: 1, timeout: 0.05 });
    const again = await probe({ call, version: "1" }, { items: [item("a", "small")], runs: 1, timeout: 0.05 });
    expect(again.calls.new).toBe(1);
  });

  test("only under the condition that it looked at", async () => {
    const call = ({ condition }) => condition;
    await ask(call, undefined, { old: {} });
    expect(await ask(call, undefined, { new: {} })).toEqual(["new", 1]);
  });

  test("anywhere, if it looked at neither", async () => {
    await ask(() => "hi", [item("a")], { old: {} });
    expect(await ask(() => "hi", [item("a", "edited")], { new: {} })).toEqual(["hi", 0]);
  });
});
