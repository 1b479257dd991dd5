// src/stats for the benchmarks, which run under plain Node and so cannot import TypeScript.
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

const { outputFiles } = await build({
  entryPoints: [fileURLToPath(new URL("../../src/stats/index.ts", import.meta.url))],
  bundle: true,
  format: "esm",
  platform: "node",
  write: false,
});

export const stats = await import(`data:text/javascript,${encodeURIComponent(outputFiles[0].text)}`);
