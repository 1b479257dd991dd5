import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";

export default defineConfig(({ mode }) => ({
  test: {
    include: [mode === "live" ? "test/live/*.live.js" : "test/**/*.test.js"],
    setupFiles: ["test/support/setup.js"],
    // Most tests wait for a kernel, a browser or a server, so even two cores are worth two workers.
    maxWorkers: Math.max(2, availableParallelism() - 1),
    testTimeout: 600_000,
    hookTimeout: 1_800_000,
    unstubEnvs: true,
    // The built package is loaded by Node, as a user's program loads it.
    server: { deps: { external: [/\/dist\//] } },
  },
}));
