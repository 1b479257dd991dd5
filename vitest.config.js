import { defineConfig } from "vitest/config";

export default defineConfig(({ mode }) => ({
  test: {
    include: [mode === "live" ? "test/live/*.live.js" : "test/**/*.test.js"],
    setupFiles: ["test/support/setup.js"],
    testTimeout: 600_000,
    hookTimeout: 1_800_000,
    unstubEnvs: true,
    // The built package is loaded by Node, as a user's program loads it.
    server: { deps: { external: [/\/dist\//] } },
  },
}));
