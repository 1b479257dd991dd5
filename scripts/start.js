// `npm start` rebuilds reports/ from the recorded calls. With flags, it runs the main study live, in runs/.
import { spawnSync } from "node:child_process";

function retest(...args) {
  const { status } = spawnSync(process.execPath, ["dist/cli.js", ...args], { stdio: "inherit" });
  if (status !== 0) process.exit(status ?? 1);
}

const flags = process.argv.slice(2);
if (flags.length > 0) {
  retest("run", "data/code-review/study.yaml", "--log", "runs/calls.jsonl", "--out", "runs/code-review.html", ...flags);
} else {
  retest("report", "notebooks/04-iterating-on-a-rubric.ipynb", "--out", "reports/rubric-iteration.html");
  // The main study goes last, so that its findings and path are what stays on the screen.
  for (const study of ["load-sweep", "code-review"]) {
    retest("report", `data/${study}/study.yaml`, "--out", `reports/${study}.html`);
  }
  retest("index", "reports", "--title", "llm-retest reports");
}
