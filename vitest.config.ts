import { defineConfig } from "vitest/config";
import { BaseSequencer, type TestSpecification } from "vitest/node";

/** Slowest first. Vitest goes by a file's size, and would leave one core to the 200-turn thread at the end. */
const ORDER = [/\/(?:long-thread|package|eval-cases|run-memory)\.test/, /\/test\/(?:hosts|e2e)\//, /./];
const rankOf = ({ moduleId }: TestSpecification) => ORDER.findIndex((pattern) => pattern.test(moduleId));

class SlowestFirst extends BaseSequencer {
  override async sort(files: TestSpecification[]) {
    return (await super.sort(files)).sort((a, b) => rankOf(a) - rankOf(b));
  }
}

export default defineConfig({
  plugins: [
    {
      name: "markdown-as-text",
      transform: (text, id) => (id.endsWith(".md") ? `export default ${JSON.stringify(text)}` : undefined),
    },
  ],
  test: {
    include: ["test/**/*.test.ts"],
    sequence: { sequencer: SlowestFirst },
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
