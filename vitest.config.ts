import { defineConfig } from "vitest/config";

export default defineConfig({
  plugins: [
    {
      name: "markdown-as-text",
      transform: (text, id) => (id.endsWith(".md") ? `export default ${JSON.stringify(text)}` : undefined),
    },
  ],
  test: {
    include: ["test/**/*.test.ts"],
    setupFiles: ["test/support/seed.ts"],
    // Generous, because a limit here only ends a hang: speed is the bench's business.
    testTimeout: 420_000,
    hookTimeout: 180_000,
    // Files share a worker's loaded modules; loading Effect afresh for each one would double the run.
    isolate: false,
    maxWorkers: 3,
    minWorkers: 3,
  },
});
