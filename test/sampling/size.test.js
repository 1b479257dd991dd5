import { appendFileSync, statSync } from "node:fs";
import { runStudy } from "llm-retest";
import { beforeEach, expect, test } from "vitest";
import { CLI, exec, folder, logLines, write } from "../support/folder.js";
import { serve } from "../support/server.js";

beforeEach(() => void folder());

const withHeap = (megabytes, ...args) => exec(process.execPath, [`--max-old-space-size=${megabytes}`, CLI, ...args]);
const study = ({ model }, options) =>
  write("study.yaml", { experiments: [{ kind: "score", model, prompt: "p", scale: [0, 100], ...options }] });

test("a log with more thinking than the heap can hold is reported and exported", async () => {
  const server = await serve(() => `<think>${"Let me see. ".repeat(4200)}</think>All told, it is worth 50`);
  study(server, { runs: 1 });
  await runStudy("study.yaml");
  const [line] = logLines("attempt");
  for (let rep = 1; rep < 2600; rep++)
    appendFileSync("calls.jsonl", `${JSON.stringify({ ...line, id: `a${rep}`, rep })}\n`);
  study(server, { runs: 2600 });

  const outcomes = await Promise.all([
    withHeap(120, "report", "study.yaml"),
    withHeap(120, "export", "study.yaml", "--out", "out"),
  ]);
  expect(outcomes).toMatchObject([{ status: 0 }, { status: 0 }]);
  expect(statSync("calls.jsonl").size).toBeGreaterThan(120 * 2 ** 20);
  expect(logLines("attempt", "out/calls.jsonl")).toHaveLength(2600);
});

test("300,000 items with no budget are refused within a heap of 400 MB", async () => {
  write("items.csv", ["text", ...Array.from({ length: 300_000 }, (_, i) => `Question number ${i}`)].join("\n"));
  study(await serve(), { items: "items.csv", prompt: "{{text}}", runs: 1 });
  const { status, stderr } = await withHeap(400, "run", "study.yaml");
  expect([status, stderr]).toEqual([2, expect.stringMatching(/300,000 new calls.*budget/)]);
});
