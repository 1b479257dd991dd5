import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join, resolve } from "node:path";
import { text } from "node:stream/consumers";
import { stripVTControlCharacters } from "node:util";
import spawn from "cross-spawn";
import { InputError } from "../base/errors.js";
import { readText, writeText } from "../base/files.js";
import { PACKAGE_ROOT } from "../base/package.js";

const WINDOWS = process.platform === "win32";

export interface Jupyter {
  command: string;
  env: NodeJS.ProcessEnv;
  /** The folder of the tslab kernel's spec. */
  kernel: string;
}

/** Asking for the version of a subcommand fails if Jupyter lacks it. */
const hasLab = (command: string) => spawn.sync(command, ["lab", "--version"], { stdio: "ignore" }).status === 0;

function step(command: string, args: string[], fix: string): void {
  if (spawn.sync(command, args, { stdio: ["ignore", 2, 2] }).status !== 0)
    throw new InputError(`\`${command} ${args.join(" ")}\` failed. ${fix}`);
}

export function kernelSpec(platform = process.platform): object {
  return {
    argv: [process.execPath, join(PACKAGE_ROOT, "dist", "kernel.js"), "{connection_file}"],
    display_name: "TypeScript",
    language: "typescript",
    // Windows has no signal to send. Elsewhere a signal is better, since it also ends a loop that never awaits.
    interrupt_mode: platform === "win32" ? "message" : "signal",
  };
}

/** The user's JupyterLab, or else one in `.venv`, with a tslab kernel that it finds without any global install. */
export function setUpJupyter(project = process.cwd()): Jupyter {
  const venv = resolve(project, ".venv");
  const inVenv = (name: string) => join(venv, WINDOWS ? "Scripts" : "bin", name);
  let command = [inVenv("jupyter"), "jupyter"].find(hasLab);
  if (!command) {
    console.error("Installing JupyterLab into .venv. This happens once.");
    step(WINDOWS ? "python" : "python3", ["-m", "venv", venv], "Jupyter needs Python 3 with its venv module.");
    step(
      inVenv("python"),
      ["-m", "pip", "install", "--quiet", "jupyterlab>=4,<5"],
      "Check the network, then try again.",
    );
    command = inVenv("jupyter");
  }

  const data = resolve(project, "node_modules", ".cache", "llm-retest");
  const kernel = join(data, "kernels", "tslab");
  writeText(join(kernel, "kernel.json"), JSON.stringify(kernelSpec()));
  return {
    command,
    kernel,
    env: { ...process.env, JUPYTER_PATH: [data, process.env.JUPYTER_PATH].filter(Boolean).join(delimiter) },
  };
}

const ENDING_SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

/** Runs a Jupyter command in the terminal, and returns its exit status. Whatever ends us ends it first. */
export async function runJupyter({ command, env }: Jupyter, args: string[]): Promise<number> {
  const child = spawn(command, args, { env, stdio: "inherit" });
  // On Ctrl-C Jupyter asks, and then carries on, while SIGTERM has it shut down in good order. On Windows Ctrl-C does
  // end it, and a kill would leave its kernels running.
  const end = () => WINDOWS || child.kill("SIGTERM");
  for (const signal of ENDING_SIGNALS) process.on(signal, end);
  const [status] = await once(child, "exit");
  for (const signal of ENDING_SIGNALS) process.off(signal, end);
  return status ?? 1;
}

/** Runs a notebook from top to bottom in a new kernel, and saves it with its outputs as `out`. */
export async function executeNotebook(file: string, out: string, { command, env } = setUpJupyter()): Promise<void> {
  const source = readText(file);
  const scratch = mkdtempSync(join(tmpdir(), "llm-retest-"));
  // nbconvert takes an input's name for a glob, and an output's for a template. So it is told neither.
  const args = [
    ...["nbconvert", "--to=notebook", "--execute", "--stdin", "--output=ran", `--output-dir=${scratch}`],
    ...["--ExecutePreprocessor.kernel_name=tslab", "--ExecutePreprocessor.record_timing=False", "--log-level=WARN"],
  ];
  try {
    const child = spawn(command, args, { env, cwd: dirname(resolve(file)), stdio: ["pipe", "ignore", "pipe"] });
    // If Jupyter ends without reading, its own message says why.
    child.stdin!.on("error", () => {}).end(source);
    const [stderr, [status]] = await Promise.all([text(child.stderr!), once(child, "close")]);
    // What comes before the failing cell is Jupyter's own traceback.
    const cause = stripVTControlCharacters(stderr.split("CellExecutionError: ").at(-1)!).trim();
    if (status !== 0) throw new InputError(`${file} did not run to its end. ${cause}`);
    writeText(resolve(out), readFileSync(join(scratch, "ran.ipynb"), "utf8"));
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}
