import { cpSync, existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { InputError } from "../base/errors.js";
import { writeText } from "../base/files.js";
import { PACKAGE_ROOT, requireModule, VERSION } from "../base/package.js";
import { list } from "../base/text.js";
import { installedVersion } from "./publish.js";

const VENDORED = "vendor/llm-retest";

const writeJson = (file: string, value: unknown) => writeText(file, `${JSON.stringify(value, null, 2)}\n`);

/** Makes `dir` an npm project that has this very llm-retest, and the chart engine that it drew with. */
export function writeProject(dir: string, scripts: Record<string, string>): void {
  const { scripts: _, devDependencies: __, overrides: ___, ...manifest } = requireModule("llm-retest/package.json");
  for (const name of manifest.files) cpSync(join(PACKAGE_ROOT, name), join(dir, VENDORED, name), { recursive: true });
  cpSync(join(PACKAGE_ROOT, "LICENSE"), join(dir, VENDORED, "LICENSE"));
  writeJson(join(dir, VENDORED, "package.json"), manifest);
  // As a workspace, the copy satisfies the dependency, so the project works wherever the package came from.
  const dependencies = {
    "llm-retest": VERSION,
    vega: installedVersion("vega"),
    "vega-lite": installedVersion("vega-lite"),
  };
  writeJson(join(dir, "package.json"), { private: true, scripts, dependencies, workspaces: [VENDORED] });
  if (!existsSync(join(dir, ".gitignore")))
    writeText(join(dir, ".gitignore"), "node_modules/\n.venv/\n.ipynb_checkpoints/\n");
}

/** Copies the starter into `dir`, overwriting nothing. Returns whether it made a package.json too. */
export function initProject(dir: string): boolean {
  const starter = join(PACKAGE_ROOT, "starter");
  const taken = readdirSync(starter).filter((name) => existsSync(join(dir, name)));
  if (taken.length > 0) throw new InputError(`${dir} has ${list(taken)} already. Name another folder.`);
  cpSync(starter, dir, { recursive: true });
  if (existsSync(join(dir, "package.json"))) return false;
  writeProject(dir, { start: "llm-retest report study.yaml --out report.html", lab: "llm-retest lab" });
  return true;
}
