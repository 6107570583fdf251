import { it } from "vitest";
import { TRACES } from "../support/goal-traces.ts";
import { expectTrace, makeGoalWorld } from "../support/goal-world.ts";

it.for(TRACES)("trimtab run --until: $name", async (trace) => {
  const world = await makeGoalWorld(trace);
  const { stdout } = await world.trimtab(["run", `--until=${trace.condition}`, "--", "Mend the project."]);
  expectTrace(trace, world, stdout);
});
