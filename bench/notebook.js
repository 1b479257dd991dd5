import { readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { runJupyter, setUpJupyter } from "../dist/tools.js";
import { ROOT } from "./support.js";

/** Runs these cells in a new kernel, in this folder, and gives the seconds that each took. */
export async function cellTimes(...sources) {
  symlinkSync(`${ROOT}/.venv`, ".venv");
  const cells = sources.map((source, i) => ({
    id: `c${i}`,
    cell_type: "code",
    source,
    metadata: {},
    outputs: [],
    execution_count: null,
  }));
  const metadata = { kernelspec: { name: "tslab", display_name: "" } };
  writeFileSync("n.ipynb", JSON.stringify({ cells, metadata, nbformat: 4, nbformat_minor: 5 }));
  const args = ["nbconvert", "--to", "notebook", "--execute", "--inplace", "--log-level=WARN", "n.ipynb"];
  if ((await runJupyter(setUpJupyter(), args)) !== 0) throw new Error("the notebook failed");
  return JSON.parse(readFileSync("n.ipynb", "utf8")).cells.map(
    ({ metadata: { execution } }) =>
      (Date.parse(execution["iopub.status.idle"]) - Date.parse(execution["iopub.status.busy"])) / 1000,
  );
}
