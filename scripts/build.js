// Builds dist/: the library and command, the page's script and style, the bundled danfo, and the published types.
import { chmodSync, rmSync } from "node:fs";
import { build } from "esbuild";
import { bundleDanfo } from "./build/danfo.js";
import { writeTypes } from "./build/types.js";
import { copyWorkbookReader } from "./build/workbook.js";

rmSync("dist", { recursive: true, force: true });
const shared = { bundle: true, outdir: "dist", logLevel: "warning" };

await Promise.all([
  build({
    ...shared,
    // The repository's own scripts and tests share the Jupyter set-up, as `tools`.
    entryPoints: {
      index: "src/index.ts",
      cli: "src/cli/main.ts",
      tools: "src/notebook/jupyter.ts",
      kernel: "src/notebook/launcher/main.ts",
    },
    platform: "node",
    format: "esm",
    splitting: true,
    packages: "external",
  }),
  build({
    ...shared,
    entryPoints: [
      { in: "src/report/browser/main.ts", out: "page" },
      { in: "src/report/browser/page.css", out: "page" },
    ],
    // Names stay: the short ones depend on all the source, so an unrelated edit would change every page's bytes.
    minifyWhitespace: true,
    minifySyntax: true,
  }),
  bundleDanfo(),
  copyWorkbookReader(),
  writeTypes(),
]);
chmodSync("dist/cli.js", 0o755);
