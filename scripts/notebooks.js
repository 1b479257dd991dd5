// Runs the notebooks and saves their outputs: all of them, or those named. With --record, each first runs once
// without `offline: true`, which draws what its log lacks.
import { readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { parseArgs } from "node:util";
import { executeNotebook, setUpJupyter } from "../dist/tools.js";

const { values, positionals } = parseArgs({ options: { record: { type: "boolean" } }, allowPositionals: true });
const all = [
  ...readdirSync("notebooks")
    .filter((name) => name.endsWith(".ipynb"))
    .map((name) => `notebooks/${name}`),
  "starter/notebook.ipynb",
];
const jupyter = setUpJupyter();

for (const notebook of positionals.length > 0 ? positionals : all) {
  if (values.record) {
    const live = notebook.replace(/\.ipynb$/, ".live.ipynb");
    writeFileSync(live, readFileSync(notebook, "utf8").replaceAll("offline: true", "offline: false"));
    await executeNotebook(live, live, jupyter).finally(() => rmSync(live));
  }
  await executeNotebook(notebook, notebook, jupyter);
  console.log(notebook);
}
