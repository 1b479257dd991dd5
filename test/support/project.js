import { mkdirSync, symlinkSync } from "node:fs";
import { folder, ROOT, write } from "./folder.js";

/** A temporary folder that has the package and Jupyter, as a user's project does. */
export function project(files) {
  const dir = folder(files);
  mkdirSync("node_modules");
  symlinkSync(ROOT, "node_modules/llm-retest");
  symlinkSync(`${ROOT}/.venv`, ".venv");
  return dir;
}

/** Cells that start with # are Markdown. */
export function writeNotebook(name, ...sources) {
  const cells = sources.map((source, i) => ({
    id: `c${i}`,
    metadata: {},
    source,
    ...(source.startsWith("#") ? { cell_type: "markdown" } : { cell_type: "code", execution_count: null, outputs: [] }),
  }));
  write(name, {
    cells,
    metadata: { kernelspec: { name: "tslab", display_name: "TypeScript" } },
    nbformat: 4,
    nbformat_minor: 5,
  });
}
