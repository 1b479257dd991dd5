import { execFile, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { delimiter, dirname, join, resolve } from "node:path";
import { promisify } from "node:util";
import { InputError } from "../base/errors.js";
import { writeText } from "../base/files.js";
import { requireModule } from "../base/package.js";

const WINDOWS = process.platform === "win32";

export interface Jupyter {
  command: string;
  env: NodeJS.ProcessEnv;
  /** The folder of the tslab kernel's spec. */
  kernel: string;
}

/** Asking for the version of a subcommand fails if Jupyter lacks it. */
const hasLab = (command: string) => spawnSync(command, ["lab", "--version"], { stdio: "ignore" }).status === 0;

function step(command: string, args: string[], fix: string): void {
  if (spawnSync(command, args, { stdio: ["ignore", 2, 2] }).status !== 0)
    throw new InputError(`\`${command} ${args.join(" ")}\` failed. ${fix}`);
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
  const tslab = join(dirname(requireModule.resolve("tslab/package.json")), "bin", "tslab");
  const argv = [process.execPath, tslab, "kernel", "--config-path", "{connection_file}"];
  writeText(join(kernel, "kernel.json"), JSON.stringify({ argv, display_name: "TypeScript", language: "typescript" }));
  return {
    command,
    kernel,
    env: { ...process.env, JUPYTER_PATH: [data, process.env.JUPYTER_PATH].filter(Boolean).join(delimiter) },
  };
}

/** Runs a Jupyter command in the terminal, and returns its exit status. */
export async function runJupyter({ command, env }: Jupyter, args: string[]): Promise<number> {
  const child = spawn(command, args, { env, stdio: "inherit" });
  const forward = () => child.kill();
  process.on("SIGTERM", forward);
  const [status] = await once(child, "exit");
  process.off("SIGTERM", forward);
  return status ?? 1;
}

/** Runs a notebook from top to bottom in a new kernel, and saves it with its outputs as `out`. */
export async function executeNotebook(file: string, out: string, jupyter = setUpJupyter()): Promise<void> {
  const options = [
    "--ExecutePreprocessor.kernel_name=tslab",
    "--ExecutePreprocessor.record_timing=False",
    "--log-level=WARN",
  ];
  const args = ["nbconvert", "--to", "notebook", "--execute", ...options, "--output", resolve(out), file];
  await promisify(execFile)(jupyter.command, args, { env: jupyter.env, maxBuffer: Infinity }).catch(({ stderr }) => {
    // What comes before the failing cell is Jupyter's own traceback.
    throw new InputError(`${file} did not run to its end. ${stderr.split("CellExecutionError: ").at(-1).trim()}`);
  });
}
