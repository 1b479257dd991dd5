import { existsSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { afterAll, beforeAll, expect, onTestFinished, test, vi } from "vitest";
import { kernelSpec } from "../../dist/tools.js";
import { cli, folder, ROOT, read, write } from "../support/folder.js";
import { startKernel } from "../support/kernel.js";
import { serve } from "../support/server.js";

const PATIENCE = { timeout: 60_000 };
const IMPORTS = `import { danfo, scoreRuns, show } from "llm-retest";
  import { writeFileSync } from "node:fs";
  import { setTimeout as sleep } from "node:timers/promises";`;

let kernel;
beforeAll(async () => {
  kernel = await startKernel();
});
afterAll(() => kernel.close());

/** The code of a run that asks `server`, one call at a time. */
const experiment = (server, runs, prompt = `"Rate ${server.url}"`) =>
  `scoreRuns({ name: "n", model: ${JSON.stringify(server.model)}, prompt: ${prompt}, scale: [0, 100], runs: ${runs}, concurrency: 1 })`;

const reached = (mark) => vi.waitUntil(() => existsSync(`${kernel.dir}/${mark}`), PATIENCE);

test("a stop on a fresh kernel holds, whether it overtakes the cell or comes while it is compiled", async () => {
  const server = await serve();
  const cell = `${IMPORTS} await ${experiment(server, 5)};`;
  const clicked = new Date(Date.now() - 1);
  kernel.signal();
  await sleep(100);
  expect((await kernel.run(cell, clicked)).error).toMatch(/^Stopped/);

  const running = kernel.run(cell);
  await sleep(100);
  kernel.signal();
  expect((await running).error).toMatch(/^Stopped/);
  expect((await kernel.run(IMPORTS)).error).toBeUndefined();
  expect(server.calls).toHaveLength(0);
});

test.each(["signal", "message"])("a stop by %s says what was kept, and the cell then resumes", async (way) => {
  const server = await serve(({ index }) => (index === 3 ? kernel[way]() && undefined : "50"));
  const cell = `${IMPORTS} await ${experiment(server, 10)};`;
  const { error, text } = await kernel.run(cell);
  expect(error).toMatch(/^Stopped: "n" kept 3 of its 10 answers\.\n.*\nRun the cell again to resume[^\n]*$/);
  expect([text.includes(" at "), server.calls.length]).toEqual([false, 4]);
  expect((await kernel.run(cell)).text).toContain("7 new, 3 reused");
});

test("Windows is asked to interrupt by message", () => {
  expect([kernelSpec("win32").interrupt_mode, kernelSpec("darwin").interrupt_mode]).toEqual(["message", "signal"]);
});

test.each([
  ["between two awaits", (pause, run) => `await ${pause}; await ${run};`],
  ["in a loop that catches errors", (pause, run) => `for (;;) try { await ${pause}; await ${run}; } catch {}`],
  ["in a chain of promises", (pause, run) => `await ${pause}.then(() => ${run});`],
])("after a stop %s that cell makes no call, while the next one does", async (name, cellOf) => {
  const [stopped, next] = await Promise.all([serve(), serve()]);
  // The pause lasts until the next cell ends it.
  const pause = `new Promise((go) => { (globalThis as any).go = go; writeFileSync("${name}", ""); })`;
  const running = kernel.run(`${IMPORTS} ${cellOf(pause, experiment(stopped, 5))}`);
  await reached(name);
  kernel.signal();
  expect((await running).error).toMatch(/^Stopped/);
  await kernel.run(`${IMPORTS} (globalThis as any).go(); await sleep(50); const done = await ${experiment(next, 5)};`);
  expect([stopped.calls.length, next.calls.length]).toEqual([0, 5]);
});

test("a stop that comes while the kernel computes, as when it draws a chart, is heard before the next call", async () => {
  const server = await serve();
  const busy = `async () => { writeFileSync("busy", ""); while (!require("node:fs").existsSync("signalled")); }`;
  const running = kernel.run(
    `${IMPORTS} await ${experiment(server, 2)}; await (${busy})(); await ${experiment(server, 9)};`,
  );
  await reached("busy");
  kernel.signal();
  write(`${kernel.dir}/signalled`, "");
  expect([(await running).error, server.calls.length]).toEqual([expect.stringMatching(/^Stopped/), 2]);
});

test("a stop in the middle of a run ends a loop that would try again", async () => {
  const server = await serve(({ index }) => (index === 1 ? kernel.signal() && undefined : "50"));
  await kernel.run(`${IMPORTS} for (let i = 0; ; i++) try { await ${experiment(server, 5, '"Try " + i')}; } catch {}`);
  expect((await kernel.run("1 + 1")).text).toBe("2\n");
  expect(server.calls).toHaveLength(2);
});

test("a stop ends a loop that never awaits", async () => {
  const running = kernel.run(`${IMPORTS} writeFileSync("spinning", ""); for (;;);`);
  await reached("spinning");
  kernel.signal();
  expect((await running).error).toMatch(/^Stopped/);
});

test("a variable of an earlier cell works in shorthand and in destructuring", async () => {
  await kernel.run('const prompt = "Rate it.", fetch = 1, judge = { name: "j" };');
  const { text } = await kernel.run(
    "const { name: title } = judge; JSON.stringify({ prompt, fetch, title, own: [2].map((prompt) => ({ prompt })) })",
  );
  expect(JSON.parse(text)).toEqual({ prompt: "Rate it.", fetch: 1, title: "j", own: [{ prompt: 2 }] });
});

test("a package that is installed while the kernel runs can be imported", async () => {
  const cell = 'import { late } from "late"; late';
  expect((await kernel.run(cell)).error).toContain("Cannot find module");
  write(`${kernel.dir}/node_modules/late/index.js`, "exports.late = 5;");
  write(`${kernel.dir}/node_modules/late/index.d.ts`, "export const late: number;");
  expect((await kernel.run(cell)).text).toBe("5\n");
});

test("a failed cell is an error in the notebook, with a stack trace only where it helps", async () => {
  expect((await kernel.run("const a = 1; ({ a, b: nope })")).error).toBe("1:23 - Cannot find name 'nope'.");
  expect((await kernel.run('throw new RangeError("mine")')).error).toMatch(/^RangeError: mine(\n +at cell:.*)+$/);
  expect((await kernel.run(`${IMPORTS} await scoreRuns({ scale: [1, 0] })`)).error).toMatch(/^InputError: [^\n]*$/);
});

test("a frame's `plot` does not compile, and the complaint says what does draw", async () => {
  const { error } = await kernel.run(`${IMPORTS} new danfo.DataFrame({ a: [1] }).plot("div")`);
  expect(error).toMatch(/not callable.*Draw with show/s);
});

async function publishedLastValues({ run }) {
  const sources = [
    'import { scoreRuns } from "llm-retest";\nconst result = await scoreRuns({ name: "Steady", scale: [0, 9], answers: [{ item: "a", text: "4" }, { item: "a", text: "5" }] });\nresult',
    "result.samples.status.valueCounts()",
    "['PRINTED', 'ONLY'].join('')",
  ];
  const cells = [];
  for (const source of sources)
    cells.push({ cell_type: "code", source, execution_count: 1, outputs: (await run(source)).outputs });
  folder();
  write("n.ipynb", { cells });
  expect((await cli(["report", "n.ipynb"])).status).toBe(0);
  expect(read("n.html")).toMatch(/<svg.*>status<.*>ok</s);
  expect([read("n.ipynb").includes("PRINTEDONLY"), read("n.html").includes("PRINTEDONLY")]).toEqual([true, false]);
}

test("a result or a frame left as a cell's last value is drawn, and published", async () => {
  await publishedLastValues(kernel);
  expect(read("n.ipynb")).toContain("data:image/svg+xml");
});

test("so is it published from a plain tslab", async () => {
  const plain = await startKernel([
    process.execPath,
    `${ROOT}/node_modules/tslab/bin/tslab`,
    "kernel",
    "--config-path",
    "{connection_file}",
  ]);
  onTestFinished(plain.close);
  await publishedLastValues(plain);
});
