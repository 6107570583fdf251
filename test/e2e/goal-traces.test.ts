import { it } from "vitest";
import { TRACES } from "../support/goal-traces.ts";
import { expectTrace, makeGoalWorld } from "../support/goal-world.ts";

/**
 * Each turn starts a host of its own, and Codex starts in a fraction of the time. The driver is the same for both, so
 * Claude Code gets the traces that turn on the agent's adapter: its errors, its being stopped, and its side calls.
 */
const ON_CLAUDE = /rate limit|never ends|unreadable reply/;

const RUNS = TRACES.flatMap((trace) =>
  ["codex", ...(ON_CLAUDE.test(trace.name) ? ["claude"] : [])].map((agent) => ({ ...trace, agent })),
);

it.for(RUNS)("trimtab run --until on $agent: $name", async (trace) => {
  const world = await makeGoalWorld(trace);
  const args = ["run", `--agent=${trace.agent}`, `--until=${trace.condition}`, "--", "Mend the project."];
  expectTrace(trace, world, (await world.trimtab(args)).stdout);
});
