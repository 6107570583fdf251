import { expect, it } from "vitest";
import { PLUGIN_FOLDER } from "../../src/adapters/node/package-paths.ts";
import { callTool } from "../../src/adapters/scripted/script.ts";
import { hookLogOf } from "../../src/core/install/hook-log.ts";
import { inOrder } from "../support/in-order.ts";
import { lacks } from "../support/programs.ts";
import { openClaude } from "../support/terminal.ts";
import { makeWorld } from "../support/world.ts";

it("passes the host's own validation", async () => {
  const world = await makeWorld();
  const { code, stdout } = await world.run(["claude", "plugin", "validate", PLUGIN_FOLDER]);
  expect(stdout).toContain("Validation passed");
  expect(code).toBe(0);
});

it("runs a turn with a tool call, and no hook is skipped", async () => {
  const world = await makeWorld({ script: inOrder([callTool("Bash", { command: "echo $((6 * 7))" })]) });
  const { stdout } = await world.claude("hello", { allow: ["Bash"] });
  expect(stdout.trim()).toBe("Done.");
  expect(world.mainRequests()[1].latest).toContain("42");
  expect(hookLogOf(world.debugLog())).toMatchObject({ fired: expect.arrayContaining(["tool.call"]), skipped: [] });
  expect(world.debugLog()).not.toMatch(/hooks module trimtab.*(?:skipped|failed)/);
});

it("shows what is on with /trimtab, and sends nothing to the model", async () => {
  const world = await makeWorld();
  const { stdout } = await world.claude("/trimtab");
  expect(stdout).toContain("**lean**");
  expect(world.requests).toEqual([]);
});

it.skipIf(lacks("tmux"))("shows /trimtab in the terminal", async () => {
  const terminal = await openClaude(await makeWorld());
  await terminal.type("/trimtab");
  await terminal.waitFor("lean:");
  expect(await terminal.screen()).toContain("goal:");
});
