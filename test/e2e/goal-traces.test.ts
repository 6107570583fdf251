import { it } from "vitest";
import { TRACES } from "../support/goal-traces.ts";
import { expectTrace, makeGoalWorld } from "../support/goal-world.ts";

/** Each turn starts a host of its own. The limit only ends a hang. */
const timeoutMs = 600_000;

/** The longest trace is left to the plugin: here, six rules show a run of progress, and another trace the cap. */
const SHORTER = TRACES.filter(({ requests = 0 }) => requests < 10);

it.for(SHORTER)("trimtab run --until: $name", { timeout: timeoutMs }, async (trace) => {
  const world = await makeGoalWorld(trace);
  const { stdout } = await world.trimtab(["run", `--until=${trace.condition}`, "--", "Mend the project."], {
    timeoutMs,
  });
  expectTrace(trace, world, stdout);
});
