// npm run bench [-- NAME...] [--promptfoo SCRIPT] [--inspect PYTHON]. Both are installed outside this project: SCRIPT
// is promptfoo's entry, and PYTHON an interpreter that has inspect-ai and openai.
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { cpus } from "node:os";
import { parseArgs } from "node:util";
import * as live from "./calls.js";
import * as features from "./features.js";
import * as recorded from "./recorded.js";
import { ROOT } from "./support.js";

const { values, positionals } = parseArgs({
  options: { promptfoo: { type: "string" }, inspect: { type: "string" }, isolated: { type: "boolean" } },
  allowPositionals: true,
});

// promptfoo contacts its makers even with telemetry off, so other tools run only where there is no network but loopback.
if ((values.promptfoo || values.inspect) && !values.isolated) {
  const again = ["sh", "-c", 'ip link set lo up && exec "$@"', "-", ...process.argv, "--isolated"];
  process.exit(spawnSync("unshare", ["--net", "--map-root-user", ...again], { stdio: "inherit" }).status);
}

const server = spawn(process.execPath, [`${ROOT}/bench/server.js`], { stdio: ["ignore", "pipe", "inherit"] });
const [port] = await once(server.stdout, "data");
const url = (delayMs) => `http://127.0.0.1:${Number(port)}/${delayMs}/v1`;
const benchmarks = { ...live, ...recorded, ...features };

console.log(`Node ${process.version}, ${cpus().length} cores of ${cpus()[0].model}`);
try {
  for (const name of positionals.length > 0 ? positionals : Object.keys(benchmarks))
    await benchmarks[name]({ url, ...values });
} finally {
  server.kill();
}
