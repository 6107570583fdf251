import { expect, it } from "vitest";
import { callTool, runShell, type Script, say } from "../../src/adapters/scripted/script.ts";
import { RULE } from "../support/long-thread.ts";
import { lacks } from "../support/programs.ts";
import { openTerminal, until } from "../support/terminal.ts";
import { makeWorld } from "../support/world.ts";

const CHECK = `test -e quick || { touch checking; sleep 120; }
test -e fixed || { echo "FAIL total.test.js: expected 4250, got 4249"; exit 1; }
`;

const script: Script = ({ tools, latest, text }) => {
  if (tools.length === 0) return say("total.js: round the cents, do not floor them.");
  if (latest.includes("<summary>")) return say("<summary>We mended the total.</summary>");
  if (latest.includes("<failure>") && !text.includes("touch fixed")) return runShell("touch fixed");
  if (latest.includes("Ask the advisor")) return callTool("mcp__trimtab__advise", { question: "Is the total right?" });
  return say(latest.includes("round the cents") ? "The advisor says to round." : "Done.");
};

it.skipIf(lacks("tmux"))("serves a new user from install to handoff, in the terminal", async () => {
  const world = await makeWorld({ files: { "check.sh": CHECK }, script });
  await world.trimtab(["install", "--yes"]);
  const terminal = await openTerminal(world, ["claude", "--permission-mode", "manual", "--allowedTools", "Bash"]);
  await terminal.waitFor("❯");

  await terminal.type(`Look at the total. ${RULE}.`);
  await terminal.waitFor("Done.");

  await terminal.type("/goal `sh check.sh` passes");
  await until(() => world.exists("checking"));
  await terminal.waitFor("run sh check.sh");
  await terminal.press("Escape");
  await terminal.waitFor("goal paused: you interrupted it");

  await world.write({ quick: "" });
  await terminal.type("/goal resume");
  await terminal.waitFor("goal, turn 1 of 10");
  await terminal.waitFor("goal met after 2 turns");

  await terminal.type("Ask the advisor.");
  await terminal.waitFor("The advisor says to round.");

  await terminal.type("/trimtab");
  await terminal.waitFor("pins: on, none yet");
  const screen = await terminal.screen();
  expect(screen).not.toMatch(/skipped|undefined|\[object|Error/);
  if (process.env.SHOW) console.log(screen);

  await terminal.type("/compact");
  await terminal.waitFor(/Compacted/i);
  await terminal.type("/handoff");
  await terminal.waitFor(/trimtab: .*(?:handoff|note)/i);
  if (process.env.SHOW) console.log(await terminal.screen());
  await terminal.type("/clear");
  await until(async () => !(await terminal.screen()).includes("Compacted"));
  await terminal.type("Carry on.");
  await until(() => world.mainRequests().at(-1)?.latest.includes("Carry on."));

  const fresh = world.mainRequests().at(-1)?.text;
  expect(fresh).toContain("<trimtab-handoff>");
  expect(fresh).toContain(RULE);
  expect(fresh).not.toContain("touch checking");
});
