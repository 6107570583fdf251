import { describe, expect, it } from "vitest";
import { callTool, type Script, say } from "../../src/adapters/scripted/script.ts";
import { CHECK } from "../support/goal-traces.ts";
import { inOrder } from "../support/in-order.ts";
import { lacks } from "../support/programs.ts";
import { openClaude, until } from "../support/terminal.ts";
import { makeWorld } from "../support/world.ts";

/** Counts its runs, waits while `hold` is there, and passes once `fixed` is. */
const SCRIPT = "#!/bin/sh\necho $$ >> runs\nwhile [ -e hold ]; do sleep 0.1; done\ntest -e fixed\n";

const open = async (script: Script, files: Record<string, string> = {}, allow = ["Bash(./check.sh)", "Agent"]) => {
  const world = await makeWorld({ script, files: { "check.sh": SCRIPT, runs: "", ...files } });
  const terminal = await openClaude(world, { allow });
  const runs = () => world.read("runs").split("\n").filter(Boolean);
  const isAlive = async (pid: string) => (await world.run(["ps", "-o", "stat=", "-p", pid])).stdout.match(/^\s*[^Z\s]/);
  return {
    world,
    terminal,
    runs,
    checkStarts: (count: number) => until(() => runs().length === count),
    checkDies: () => until(async () => !(await isAlive(runs().at(-1) ?? ""))),
    retries: () => world.mainRequests().filter(({ latest }) => latest.includes("The goal is not met")).length,
    /** A whole turn of the person's. A retry that was left queued would have run before it. */
    converse: async (text: string) => {
      await terminal.type(text);
      await terminal.waitFor(`Heard ${text}`);
    },
    /** The host ignores keys for a moment after a dialog opens. */
    agree: async () => {
      await terminal.waitFor("1. Yes, for this goal");
      await until(async () => {
        await terminal.press("Enter");
        return !(await terminal.screen()).includes("1. Yes, for this goal");
      });
    },
    fix: () => world.run(["sh", "-c", "touch fixed; rm -f hold"]),
  };
};

const answers: Script = ({ latest, tools }) =>
  say(tools.length > 0 && /ping \d/.test(latest) ? `Heard ${/ping \d/.exec(latest)?.[0]}` : "Done.");

describe.skipIf(lacks("tmux"))("/goal in the terminal", () => {
  it("asks once, shows its plan, round and check, pauses on Esc during a check, and resumes", async () => {
    const { terminal, runs, checkStarts, checkDies, converse, retries, fix, agree } = await open(
      answers,
      { hold: "" },
      [],
    );
    await terminal.type(`/goal ${CHECK}`);
    await agree();
    await checkStarts(1);
    await terminal.waitFor("Checking `./check.sh`");
    await terminal.waitFor("turn 1 of 10");
    expect(await terminal.screen()).toContain("run ./check.sh");

    await terminal.press("Escape");
    await terminal.waitFor("goal paused: you interrupted it");
    await checkDies();
    await converse("ping 1");
    expect([retries(), runs().length]).toEqual([0, 1]);

    await fix();
    await terminal.type("/goal resume");
    await agree();
    await terminal.waitFor("goal met after 1 turn");
  });

  it("shows an example with its backticks, and offers to run a script that was typed without them", async () => {
    const { terminal, runs } = await open(answers, { fixed: "" });
    await terminal.type("/goal");
    await terminal.waitFor("/goal `npm test` passes");
    await terminal.type("/goal ./check.sh passes");
    await terminal.answer("1. Yes, run it", "Enter");
    await terminal.waitFor("goal met after 1 turn: `./check.sh` passed");
    expect(runs()).toHaveLength(1);
  });

  it("pauses for a message typed during a check, and ends at /goal clear during one", async () => {
    const { terminal, runs, checkStarts, checkDies, converse, retries } = await open(answers, { hold: "" });
    await terminal.type(`/goal ${CHECK}`);
    await checkStarts(1);
    await converse("ping 1");
    await terminal.waitFor("goal paused: you sent a message");
    await checkDies();

    await terminal.type("/goal resume");
    await checkStarts(2);
    await terminal.type("/goal clear");
    await terminal.waitFor("goal not met: cleared");
    await checkDies();
    await converse("ping 2");
    expect([retries(), runs().length]).toEqual([0, 2]);
  });

  it("starts a goal that was typed in the middle of a turn once that turn is over", async () => {
    const { terminal, checkStarts, fix } = await open(inOrder([callTool("Bash", { command: "./check.sh" })]), {
      hold: "",
    });
    await terminal.type("hello");
    await checkStarts(1);
    await terminal.type(`/goal ${CHECK}`);
    await terminal.waitFor("goal set");
    await fix();
    await terminal.waitFor("goal met after 1 turn");
    expect(await terminal.screen()).toContain("Work until this goal holds");
  });

  it("pauses on a refused permission, with a message or without, and ends at /clear", async () => {
    const touch = callTool("Bash", { command: "touch made" });
    const { world, terminal, runs, converse, retries } = await open(
      inOrder([touch, say("Heard ping 1"), touch], answers),
    );
    await terminal.type(`/goal ${CHECK}`);
    await terminal.waitFor("Do you want to proceed?");
    await terminal.press("Up");
    await terminal.waitFor(/❯ \d\. No/);
    await terminal.answer("Do you want to proceed?", "Enter");
    await terminal.waitFor("goal paused: a permission was refused");
    await converse("ping 1");

    await terminal.type("/goal resume");
    await terminal.waitFor("Do you want to proceed?");
    await terminal.press("Up");
    await terminal.waitFor(/❯ \d\. No/);
    await terminal.press("Tab");
    await terminal.type("not that way");
    await terminal.waitFor(/goal paused: a permission[\s\S]*goal paused: a permission/);

    await terminal.type("/clear");
    await until(() => world.ledger().some(({ outcome }) => outcome === "cleared"));
    await terminal.type("/goal resume");
    await terminal.waitFor("no goal to resume");
    await converse("ping 2");
    expect([retries(), runs().length, world.exists("made")]).toEqual([0, 0, false]);
  });

  it("checks only once a background subagent has finished, and retries after a notification's turn", async () => {
    let release = () => {};
    const released = new Promise<void>((resolve) => {
      release = resolve;
    });
    const spawn = callTool("Agent", {
      description: "Mend",
      prompt: "Mend it slowly.",
      subagent_type: "general-purpose",
    });
    const watch = callTool("Bash", { command: "until [ -s runs ]; do sleep 0.1; done", run_in_background: true });
    const { world, terminal, runs, retries, fix } = await open(
      inOrder([watch, spawn], async ({ latest, parts, tools }) => {
        if (tools.length > 0 && latest.includes("Mend it slowly.") && parts.every(({ kind }) => kind === "text"))
          await released;
        if (latest.includes("The goal is not met")) await fix();
        return say("Done.");
      }),
      { hold: "" },
      ["Bash", "Agent"],
    );
    await terminal.type(`/goal ${CHECK}`);
    await terminal.waitFor("the checks wait for a subagent");
    expect(runs()).toEqual([]);
    release();
    await until(() => runs().length === 1);
    // The background command ends once the check has started, and its notification waits for the turn's end.
    await world.run(["sh", "-c", "sleep 2; rm hold"]);
    await terminal.waitFor("goal met after 2 turns");
    expect(await terminal.screen()).toContain("goal, turn 1 of 10: `./check.sh` exited with code 1");
    expect([retries(), runs().length]).toEqual([1, 2]);
    expect(world.mainRequests().at(-2)?.latest).toContain("Background command");
  });
});
