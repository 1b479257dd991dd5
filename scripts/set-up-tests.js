// All that `npm test` needs on a new machine: the dependencies, the build, Jupyter and Chromium.
import { execFileSync, execSync } from "node:child_process";
import { existsSync } from "node:fs";

const run = (command) => execSync(command, { stdio: "inherit" });

// Installing builds too.
run(existsSync("node_modules/vitest") ? "npm run build" : "npm ci");

const { setUpJupyter } = await import("../dist/tools.js");
setUpJupyter();

const { findChromium } = await import("../test/support/chromium.js");
if (!findChromium()) {
  if (process.getuid?.() === 0 && existsSync("/etc/debian_version"))
    run("apt-get update -qq && DEBIAN_FRONTEND=noninteractive apt-get install -y -qq chromium");
  else
    execFileSync(process.execPath, ["node_modules/playwright-core/cli.js", "install", "chromium"], {
      stdio: "inherit",
    });
}
