import { it } from "vitest";
import { TRACES } from "../support/goal-traces.ts";
import { expectTrace, makeGoalWorld } from "../support/goal-world.ts";

/** Each turn starts a host of its own, and a trace has up to twelve. The limit only ends a hang. */
const timeoutMs = 600_000;

it.for(TRACES)("trimtab run --until: $name", { timeout: timeoutMs }, async (trace) => {
  const world = await makeGoalWorld(trace);
  const { stdout } = await world.trimtab(["run", `--until=${trace.condition}`, "--", "Mend the project."], {
    timeoutMs,
  });
  expectTrace(trace, world, stdout);
});
