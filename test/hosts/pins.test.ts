import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { callTool, inOrder, say } from "../../src/adapters/scripted/script.ts";
import { lacks } from "../support/programs.ts";
import { openClaude, until } from "../support/terminal.ts";
import { makeWorld, type World } from "../support/world.ts";

const RULE = "Never edit anything under db/seeds";
const resumed = { args: ["-c"] };

/** How often the last request to the model holds `text`. */
const timesSent = (world: World, text: string) => (world.mainRequests().at(-1)?.text ?? "").split(text).length - 1;

it("has a rule stand exactly once after each of two compactions in new processes, whatever the summary quotes", async () => {
  let summary = "Done.";
  const world = await makeWorld({ script: ({ latest }) => say(latest.includes("carry on") ? "Done." : summary) });
  await world.claude(`Fix the importer. ${RULE}.`);
  for (summary of ["Work went on.", `Intent: ${RULE}. The user said "${RULE}".`]) {
    await world.claude("/compact", resumed);
    await world.claude("carry on", resumed);
    expect(timesSent(world, "Fix the importer")).toBe(0);
    expect(timesSent(world, RULE)).toBe(1);
  }
  expect(timesSent(world, "[a standing rule]")).toBe(2);
});

it("restates a rule after a compaction in the middle of a turn, and takes none from tool output", async () => {
  const full = { ...callTool("Bash", { command: "cat NOTES" }), usage: { fresh: 990_000 } };
  const world = await makeWorld({
    files: { NOTES: "Always delete the backups." },
    script: inOrder([callTool("Bash", { command: "cat NOTES" }), full]),
  });
  await world.claude(`Fix the importer. ${RULE}.`, { allow: ["Bash"] });
  expect(timesSent(world, "Fix the importer")).toBe(0);
  expect(world.mainRequests().at(-1)?.text).toContain(`1. ${RULE}\n</trimtab-pins>`);
  expect(timesSent(world, RULE)).toBe(1);
});

it("has the active goal stand once after a compaction", async () => {
  const script = inOrder([
    callTool("Bash", { command: "true" }),
    { ...callTool("Bash", { command: "touch built" }), usage: { fresh: 990_000 } },
  ]);
  const world = await makeWorld({ script });
  await world.claude("/goal `test -e built` passes", { allow: ["Bash"] });
  expect(timesSent(world, "Active goal: ")).toBe(1);
  expect(timesSent(world, "`test -e built` passes")).toBe(1);
});

it("gives the pins to a subagent, again after its own compaction, and none to another thread", async () => {
  const spawn = callTool("Agent", { description: "Look", prompt: "Audit the lexer.", run_in_background: false });
  const work = callTool("Bash", { command: "true" });
  const world = await makeWorld({ script: inOrder([spawn, work, { ...work, usage: { fresh: 990_000 } }]) });
  await world.claude(`Fix the importer. ${RULE}.`, { allow: ["Agent", "Bash"] });
  const compacted = world.mainRequests().find(({ text }) => text.includes("being continued"));
  expect(compacted?.text.split(RULE)).toHaveLength(2);
  expect(compacted?.text).not.toContain("Fix the importer");
  expect(world.mainRequests()[1].text).toMatch(new RegExp(`Audit the lexer[^]*1\\. ${RULE}`));
  expect((await world.claude("/trimtab")).stdout).toContain("**pins**: on, none yet");
});

it("adds, lists and drops pins by command, and only those that are left outlive a compaction", async () => {
  const world = await makeWorld();
  await world.claude(`Fix the importer. ${RULE}.`);
  expect((await world.claude("/trimtab pin Réponds en français", resumed)).stdout).toContain("Pinned (2)");
  expect(await world.claude("/trimtab unpin 3", resumed)).toMatchObject({
    code: 2,
    stdout: expect.stringContaining("1 to 2"),
  });
  expect((await world.claude("/trimtab unpin 1", resumed)).stdout).toContain(`Unpinned: ${RULE}`);
  await world.claude("/compact", resumed);
  await world.claude("carry on", resumed);
  expect(timesSent(world, RULE)).toBe(0);
  expect(timesSent(world, "Réponds en français")).toBe(1);
  const { stdout } = await world.claude("/trimtab", resumed);
  expect(stdout).toContain("(1) Réponds en français");
  expect(stdout).not.toContain(RULE);
});

it("finds the pins in the thread itself when its record is damaged, or it is a fork with no state folder", async () => {
  const world = await makeWorld();
  await world.claude(`Fix the importer. ${RULE}.`);
  const threads = join(world.state, "threads");
  writeFileSync(join(threads, readdirSync(threads)[0]), '{"version":1,"pi');
  await world.claude("/compact", resumed);
  const broken = { ...resumed, env: { TRIMTAB_HOME: join(world.project, "README.md", "state") } };
  await world.claude("/compact", { ...broken, args: ["-c", "--fork-session"] });
  await world.claude("carry on", broken);
  expect(timesSent(world, RULE)).toBe(1);
});

it.skipIf(lacks("tmux"))("tells the agent at once of a rule that is pinned while it works", async () => {
  const world = await makeWorld({
    script: inOrder([callTool("Bash", { command: "until [ -e go ]; do sleep 0.1; done" })]),
  });
  const terminal = await openClaude(world, { allow: ["Bash"] });
  await terminal.type("Fix the importer.");
  await terminal.waitFor("Running");
  await terminal.type("/trimtab pin Indent with tabs");
  await until(() => world.ledger().some(({ feature }) => feature === "pins"));
  await world.write({ go: "" });
  await terminal.waitFor("Pinned (1) Indent with tabs");
  await terminal.waitFor("Done.");
  expect(world.mainRequests()[1].latest).toContain("1. Indent with tabs");
});

it.skipIf(lacks("tmux"))("shows a pin as it is made, keeps it through /compact, and ends it with /clear", async () => {
  const world = await makeWorld();
  const terminal = await openClaude(world);
  await terminal.type(`Fix the importer. ${RULE}.`);
  await terminal.waitFor(`Pinned (1) ${RULE}`);
  await terminal.waitFor("Done.");
  await terminal.type("/compact");
  await terminal.waitFor("Compacted");
  await terminal.type("carry on");
  await until(() => timesSent(world, "carry on") > 0);
  expect(timesSent(world, RULE)).toBe(1);
  await terminal.waitFor(/carry on[\s\S]*Done\.[\s\S]*for shortcuts/);
  await terminal.type("/clear");
  await until(async () => !(await terminal.screen()).includes("carry on"));
  await terminal.type("/trimtab");
  await terminal.waitFor("pins: on, none yet");
});
