import { expect, it } from "vitest";
import { runShell } from "../../src/adapters/scripted/script.ts";
import { inOrder } from "../support/in-order.ts";
import { makeWorld } from "../support/world.ts";

it.each([
  ["Claude Code", ["claude", "-p", "hello", "--allowedTools", "Bash"], "Bash"],
  ["Codex in code mode", ["codex", "exec", "hello"], "exec"],
  ["Codex in direct mode", ["codex", "exec", "-m", "gpt-5.5", "hello"], "exec_command"],
] as const)("drives %s with the same script", async (_, argv, tool) => {
  const world = await makeWorld({ script: inOrder([runShell("expr 6000 + 42")]) });
  const { stdout } = await world.run([...argv]);
  const [first, second] = world.mainRequests();
  expect(stdout.trim()).toBe("Done.");
  expect(first.latest).toContain("hello");
  expect(second.parts).toContainEqual(expect.objectContaining({ kind: "tool-call", name: tool }));
  expect(second.latest).toContain("6042");
  expect(second.usage?.cacheRead).toBeGreaterThan(1000);
});
