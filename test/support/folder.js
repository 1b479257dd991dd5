import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { onTestFinished } from "vitest";

export const ROOT = resolve(import.meta.dirname, "../..");
export const CLI = join(ROOT, "dist/cli.js");

/** Makes a temporary folder with these files, and works in it for the rest of the test. */
export function folder(files = {}) {
  const dir = realpathSync(mkdtempSync(join(tmpdir(), "llm-retest-test-")));
  process.chdir(dir);
  onTestFinished(() => {
    process.chdir(ROOT);
    rmSync(dir, { recursive: true, force: true });
  });
  for (const [name, content] of Object.entries(files)) write(name, content);
  return dir;
}

export function write(name, content) {
  mkdirSync(dirname(name), { recursive: true });
  writeFileSync(
    name,
    typeof content === "string" || content instanceof Uint8Array ? content : JSON.stringify(content, null, 2),
  );
}

export const read = (name) => readFileSync(name, "utf8");

export function logLines(type, file = "calls.jsonl") {
  const lines = existsSync(file) ? read(file).split("\n").filter(Boolean) : [];
  return lines.map((line) => JSON.parse(line)).filter((line) => line.type === type);
}

/** Starts a program. The promise gives its status and output, and has the process as `child`. */
export function exec(command, args, { env, cwd } = {}) {
  const child = spawn(command, args, { cwd, env: { ...process.env, ...env }, stdio: ["ignore", "pipe", "pipe"] });
  const text = async (stream) => Buffer.concat(await stream.toArray()).toString();
  const done = Promise.all([once(child, "close"), text(child.stdout), text(child.stderr)]);
  const outcome = done.then(([[status, signal], stdout, stderr]) => ({
    status,
    signal,
    stdout,
    stderr,
    output: stdout + stderr,
  }));
  return Object.assign(outcome, { child });
}

export const cli = (args, options) => exec(process.execPath, [CLI, ...args], options);

/** Rows for `answers`, from `{ item: texts }` or `{ condition: { item: texts } }`. */
export function recorded(cells, condition) {
  return Object.entries(cells).flatMap(([name, value]) =>
    Array.isArray(value) ? value.map((text) => ({ item: name, condition, text: String(text) })) : recorded(value, name),
  );
}

export const times = (n, value) => Array(n).fill(value);
