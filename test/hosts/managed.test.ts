import { describe, expect, it } from "vitest";
import { callTool, say } from "../../src/adapters/scripted/script.ts";
import { OFF_UNDER_GUARD } from "../../src/core/domain/organisation-guard.ts";
import { CHECK } from "../support/goal-traces.ts";
import { lastLineOf, makeGoalWorld } from "../support/goal-world.ts";
import { inOrder } from "../support/in-order.ts";
import { cannotMount, OVERLAID } from "../support/managed.ts";
import { lacks } from "../support/programs.ts";
import { openTerminal, until } from "../support/terminal.ts";
import { makeWorld, type World } from "../support/world.ts";

const claudeIn = async (world: World, ...args: string[]) => {
  // An empty file seats no guard.
  await world.write({ "etc/claude-code/managed-settings.json": '{"cleanupPeriodDays": 20}' }, world.home);
  return [...OVERLAID, "claude", ...args, ...world.claudeFlags({ allow: ["Bash(./check.sh)", "Agent"] })];
};

describe.skipIf(cannotMount)("under managed settings", () => {
  it("a goal goes on until it is met, or says that it is not, with no request beyond its turns", async () => {
    const world = await makeGoalWorld({ turns: [{ report: "2 failed" }, { report: "ok" }, { report: "1 failed" }] });
    const print = async (prompt: string) => (await world.run(await claudeIn(world, "-p", prompt))).stdout;
    expect(lastLineOf(await print(`/goal ${CHECK}`))).toMatch(/^trimtab: goal met after 2 turns/);
    expect(world.debugLog()).toContain("classic.Stop bypassed");
    expect(lastLineOf(await print(`/goal ${CHECK} --max-turns 1`))).toMatch(/^trimtab: goal not met: out of turns/);
    expect(world.requests).toHaveLength(3);

    const status = await print("/trimtab");
    for (const what of OFF_UNDER_GUARD) expect(status).toContain(what);
    expect((await world.claude("/trimtab")).stdout).not.toContain("guard");
  });

  it.skipIf(lacks("tmux"))(
    "a person can refuse a permission, and stop a check, and a subagent is waited for",
    async () => {
      let release = () => {};
      const released = new Promise<void>((resolve) => {
        release = resolve;
      });
      const spawn = callTool("Agent", {
        description: "Mend",
        prompt: "Mend it slowly.",
        subagent_type: "general-purpose",
      });
      const world = await makeWorld({
        files: {
          "check.sh": "#!/bin/sh\necho $$ >> runs\nwhile [ -e hold ]; do sleep 0.1; done\n",
          runs: "",
          hold: "",
        },
        script: inOrder([callTool("Bash", { command: "touch made" }), spawn], async ({ latest, parts }) => {
          if (latest.includes("Mend it slowly.") && parts.every(({ kind }) => kind === "text")) await released;
          return say("Done.");
        }),
      });
      const runs = () => world.read("runs").split("\n").filter(Boolean);
      const checkDies = () =>
        until(async () => !/^\s*[^Z\s]/.test((await world.run(["ps", "-o", "stat=", "-p", runs().at(-1)])).stdout));
      const terminal = await openTerminal(world, await claudeIn(world));
      await terminal.waitFor("❯");
      await terminal.type(`/goal ${CHECK}`);
      await terminal.answer("Do you want to proceed?", "Escape");
      await terminal.waitFor("goal paused");

      await terminal.type("/goal resume");
      await terminal.waitFor("the checks wait for a subagent");
      expect(runs()).toEqual([]);
      release();
      await until(() => runs().length === 1);
      await terminal.type("/goal pause");
      await terminal.waitFor("you paused it");
      await checkDies();

      await terminal.type("/goal resume");
      await until(() => runs().length === 2);
      await terminal.type("never mind");
      await terminal.waitFor("goal paused: you sent a message");
      await checkDies();

      await world.run(["rm", "hold"]);
      await terminal.type("/goal resume");
      await terminal.waitFor("goal met after 1 turn");
    },
  );
});
