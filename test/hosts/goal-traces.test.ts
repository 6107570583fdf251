import { expect, it } from "vitest";
import { tapHooks } from "../support/codex-hooks.ts";
import { TRACES } from "../support/goal-traces.ts";
import { expectTrace, makeGoalWorld } from "../support/goal-world.ts";

it.for(TRACES)("/goal: $name", async (trace) => {
  const world = await makeGoalWorld(trace);
  // Shorter than the judge's own limit, so that a hung one which is only left behind shows.
  const timeoutMs = trace.requests ? undefined : 55_000;
  const { stdout, code } = await world.claude(`/goal ${trace.condition}`, {
    allow: ["Bash"],
    ...(timeoutMs && { timeoutMs }),
  });
  expectTrace(trace, world, stdout);
  expect(code).toBe(trace.outcome === "met" ? 0 : 1);
});

/** Codex tells no hook of a turn that fails, and lets none end a turn under way. */
const UNHEARD = /rate limit|never ends/;

it.for(TRACES.filter(({ name }) => !UNHEARD.test(name)))("Codex's hooks: $name", async (trace) => {
  const world = await makeGoalWorld(trace);
  const said = await tapHooks(world);
  await world.run(["codex", "exec", "-s", "workspace-write", `trimtab goal ${trace.condition}`]);
  const lastPrompt = trace.lastPrompt?.replace("code 1\n", "code 1 in the sandbox\n");
  expectTrace({ ...trace, lastPrompt }, world, said());
});
