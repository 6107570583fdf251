import { it } from "vitest";
import { TRACES } from "../support/goal-traces.ts";
import { expectTrace, makeGoalWorld } from "../support/goal-world.ts";

it.for(TRACES)("/goal: $name", async (trace) => {
  const world = await makeGoalWorld(trace);
  const { stdout } = await world.claude(`/goal ${trace.condition}`, { allow: ["Bash"] });
  expectTrace(trace, world, stdout);
});
