import type { ChildProcessWithoutNullStreams, SpawnOptions } from "node:child_process";
import { LIMITS, megabytes } from "../base/limits.js";
import { requireModule } from "../base/package.js";
import { transcript } from "../plan/template.js";
import { type Backend, failure } from "./reply.js";

interface Finished {
  /** Null if the process was killed. */
  code: number | null;
  stdout: string;
  stderr: string;
}

const HAS_PROCESS_GROUPS = process.platform !== "win32";

/** Node alone cannot start a `.cmd` file or a script with `#!` on Windows, and npm installs its programs as those. */
function spawn([program, ...args]: readonly string[], options: SpawnOptions): ChildProcessWithoutNullStreams {
  return requireModule("cross-spawn")(program, args, { ...options, windowsHide: true });
}

function killTree(pid: number): void {
  try {
    if (HAS_PROCESS_GROUPS) process.kill(-pid, "SIGKILL");
    else spawn(["taskkill", "/pid", String(pid), "/t", "/f"], { stdio: "ignore" }).on("error", () => {});
  } catch {
    // It has already gone.
  }
}

/** Runs a program with no shell and `input` on stdin. Aborting ends it and whatever it started. */
export function runProgram(
  argv: readonly string[],
  cwd: string,
  input: string,
  signal: AbortSignal,
): Promise<Finished> {
  return new Promise((resolve, reject) => {
    const child = spawn(argv, { cwd, detached: HAS_PROCESS_GROUPS });
    const end = (reason: unknown) => {
      if (child.pid) killTree(child.pid);
      reject(reason);
    };
    const abort = () => end(signal.reason);
    signal.addEventListener("abort", abort, { once: true });

    const output = { stdout: "", stderr: "" };
    for (const name of ["stdout", "stderr"] as const) {
      child[name].setEncoding("utf8").on("data", (text: string) => {
        output[name] += text;
        if (output[name].length > LIMITS.answerBytes)
          end(new RangeError(`it wrote over ${megabytes(LIMITS.answerBytes)}`));
      });
    }
    child.on("error", reject).on("close", (code) => {
      signal.removeEventListener("abort", abort);
      resolve({ code, ...output });
    });
    // A program may exit without reading its input.
    child.stdin.on("error", () => {}).end(input);
  });
}

export function commandBackend(argv: readonly string[], cwd: string): Backend {
  return async ({ messages }, signal) => {
    try {
      const { code, stdout, stderr } = await runProgram(argv, cwd, transcript(messages), signal);
      if (code === 0) return { reply: { outcome: "answered", text: stdout.replace(/\r?\n$/, "") } };
      return failure(`the command ${code === null ? "was killed" : `exited with ${code}`}: ${stderr}`);
    } catch (error) {
      const { syscall, code } = error as NodeJS.ErrnoException;
      if (!syscall?.startsWith("spawn")) throw error;
      return failure(`the command cannot be started (${code})`, {
        action: "stop",
        fix: "Check that it is installed and on the PATH.",
      });
    }
  };
}
