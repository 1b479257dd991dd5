import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { max, median } from "d3-array";
import { randomLcg } from "d3-random";

export const ROOT = resolve(import.meta.dirname, "..");
export const CLI = join(ROOT, "dist/cli.js");

const NOTE_PEAK = `data:text/javascript,import{writeFileSync as w}from"node:fs";process.on("exit",()=>w("peak",String(process.resourceUsage().maxRSS)))`;

/** Runs `work` in a new folder that has the package installed, and removes it afterwards. */
export async function inFolder(files, work) {
  const dir = mkdtempSync(join(tmpdir(), "llm-retest-bench-"));
  process.chdir(dir);
  mkdirSync("node_modules");
  symlinkSync(ROOT, "node_modules/llm-retest");
  for (const [name, content] of Object.entries(files))
    writeFileSync(name, typeof content === "string" ? content : JSON.stringify(content));
  try {
    return await work();
  } finally {
    process.chdir(ROOT);
    rmSync(dir, { recursive: true });
  }
}

/** The wall time and peak memory of one whole process: Node's, or that of a `python` which notes its own peak. */
export function timed(args, env, python) {
  const start = performance.now();
  const { status, stdout, stderr } = spawnSync(
    python ?? process.execPath,
    python ? args : ["--import", NOTE_PEAK, ...args],
    {
      env: { ...process.env, ...env },
      encoding: "utf8",
      maxBuffer: 1 << 30,
    },
  );
  if (status !== 0) throw new Error(`${args.join(" ")} failed:\n${stdout.slice(-2000)}${stderr.slice(-2000)}`);
  return { s: (performance.now() - start) / 1000, mb: readFileSync("peak", "utf8") / 1024, stdout };
}

/** The median figures of each contender, and the `most` memory of any run. They take turns, so that a slow spell of the machine hits all alike. */
export async function race(rounds, contenders, onlyOnce = []) {
  const results = Object.fromEntries(Object.keys(contenders).map((name) => [name, []]));
  for (let round = 0; round < rounds; round++)
    for (const [name, run] of Object.entries(contenders))
      if (round === 0 || !onlyOnce.includes(name)) results[name].push(await run());
  const medians = (runs) =>
    Object.fromEntries(Object.keys(runs[0]).map((key) => [key, median(runs, (run) => run[key])]));
  return Object.fromEntries(
    Object.entries(results).map(([name, runs]) => [name, { ...medians(runs), most: max(runs, ({ mb }) => mb) }]),
  );
}

/** Items of about 1 KB of made-up words, which compress about as well as prose. */
export function makeItems(count, bytes = 1000) {
  const random = randomLcg(0.5);
  const words = Array.from({ length: 3000 }, () =>
    random()
      .toString(36)
      .slice(2, 5 + random() * 6),
  );
  const text = () =>
    Array.from({ length: bytes / 6.5 }, () => words[Math.floor(random() ** 2 * words.length)]).join(" ");
  return Array.from({ length: count }, (_, i) => ({ id: `item-${i}`, text: text() }));
}

export const scoreOptions = (baseURL, runs, concurrency) => ({
  model: { name: "bench", baseURL },
  items: "items.json",
  prompt: "{{text}}",
  scale: [0, 100],
  runs,
  concurrency,
  budget: { calls: 2_000_000 },
});

export const study = (options) => ({ experiments: [{ kind: "score", ...options }] });

export const row = (label, ...figures) => console.log(`  ${label.padEnd(34)}${figures.filter(Boolean).join(", ")}`);
export const seconds = (s) => `${s.toFixed(2)} s`;
export const megabytes = (mb) => `${mb.toFixed(mb < 10 ? 2 : 0)} MB`;
