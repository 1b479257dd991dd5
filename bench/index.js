// npm run bench [-- NAME...] [--promptfoo PATH]. PATH is promptfoo's entry script, installed outside this project.
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { cpus } from "node:os";
import { parseArgs } from "node:util";
import * as live from "./calls.js";
import * as recorded from "./recorded.js";
import { ROOT } from "./support.js";

const { values, positionals } = parseArgs({
  options: { promptfoo: { type: "string" }, isolated: { type: "boolean" } },
  allowPositionals: true,
});

// promptfoo contacts its makers even with telemetry off, so it runs only where there is no network but loopback.
if (values.promptfoo && !values.isolated) {
  const again = ["sh", "-c", 'ip link set lo up && exec "$@"', "-", ...process.argv, "--isolated"];
  process.exit(spawnSync("unshare", ["--net", "--map-root-user", ...again], { stdio: "inherit" }).status);
}

const server = spawn(process.execPath, [`${ROOT}/bench/server.js`], { stdio: ["ignore", "pipe", "inherit"] });
const [port] = await once(server.stdout, "data");
const url = (delayMs) => `http://127.0.0.1:${Number(port)}/${delayMs}/v1`;
const benchmarks = { ...live, ...recorded };

console.log(`Node ${process.version}, ${cpus().length} cores of ${cpus()[0].model}`);
try {
  for (const name of positionals.length > 0 ? positionals : Object.keys(benchmarks))
    await benchmarks[name]({ url, promptfoo: values.promptfoo });
} finally {
  server.kill();
}
