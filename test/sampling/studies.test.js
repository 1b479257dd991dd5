import { existsSync, readdirSync } from "node:fs";
import { runStudy } from "llm-retest";
import { beforeEach, expect, test } from "vitest";
import { cli, folder, read, write } from "../support/folder.js";
import { serve } from "../support/server.js";

beforeEach(() => void folder());

const study = ({ model }, top, ...experiments) =>
  write("study.yaml", {
    model,
    scale: [0, 100],
    runs: 8,
    ...top,
    experiments: experiments.map((own, i) => ({ kind: "score", prompt: `PRIVATE ${i}`, ...own })),
  });
const drawn = async () => (await runStudy("study.yaml")).results.map(({ calls }) => calls.new);

test("a study's budget is for all its experiments together, and an experiment's own holds as well", async () => {
  const server = await serve();
  study(server, { budget: { calls: 10 } }, { budget: { calls: 3 } }, { budget: null }, {});
  expect([await drawn(), server.calls.length]).toEqual([[3, 7, 0], 10]);
  expect(await drawn()).toEqual([3, 1, 6]);
});

test("a study's budget in dollars is shared too", async () => {
  const server = await serve();
  study({ model: { ...server.model, price: { input: 0, output: 1e5 } } }, { budget: { usd: 2.1 } }, {}, {});
  expect(await drawn()).toEqual([8, 2]);
});

test("a run that its budget cuts short replaces a partial report, and never a complete one", async () => {
  study(await serve(({ index }) => String(index)), { budget: { calls: 3 }, runs: 5 }, {});
  await cli(["run", "study.yaml", "--runs", "9"]);
  const partial = read("study.html");
  await cli(["run", "study.yaml", "--runs", "9"]);
  expect(read("study.html") === partial).toBe(false);
  expect((await cli(["run", "study.yaml"])).status).toBe(0);
  const complete = read("study.html");

  const { status, stdout } = await cli(["run", "study.yaml", "--fresh", "--tables", "paper"]);
  expect([status, stdout]).toEqual([3, expect.stringContaining("study.html is left as it was")]);
  expect([read("study.html") === complete, existsSync("paper")]).toEqual([true, false]);
});

test("--json has the headline, --tables writes the files, and --omit-text holds for both", async () => {
  study(await serve(() => "PRIVATE thoughts. Score: 50"), {}, { name: "judge" });
  const { stdout } = await cli(["run", "study.yaml", "--json", "-", "--tables", "paper", "--omit-text"]);
  expect(JSON.parse(stdout).experiments[0]).toMatchObject({ headline: expect.stringMatching(/\w+\./), complete: true });
  expect(readdirSync("paper/judge")).toContain("cells.csv");
  expect(stdout + read("paper/judge/samples.csv")).not.toContain("PRIVATE");
});
