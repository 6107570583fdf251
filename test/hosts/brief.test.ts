import { expect, it } from "vitest";
import { say } from "../../src/adapters/scripted/script.ts";
import { lacks } from "../support/programs.ts";
import { openClaude, until } from "../support/terminal.ts";
import { makeWorld } from "../support/world.ts";

const PROMPT = "Fix the refund rounding, dont touch vendor/";

it("adds no brief unless it is turned on", async () => {
  const world = await makeWorld();
  await world.claude(PROMPT);
  expect(world.mainRequests()[0].text).not.toContain("<trimtab-brief>");
});

it("sends the brief beside the user's own words, and counts it as added", async () => {
  const world = await makeWorld({ files: { "src/refund.ts": "" } });
  await world.claude(PROMPT, { plugin: { brief: true } });
  const { text } = world.mainRequests()[0];
  expect(text).toContain(PROMPT);
  expect(text).toMatch(/<trimtab-brief>[\s\S]*src\/refund\.ts/);
  expect(world.sideCalls()).toEqual([]);
  expect(world.ledger()).toContainEqual(expect.objectContaining({ kind: "addition", feature: "brief" }));
});

it("under -p, turns the model's question into work on the original prompt", async () => {
  const reply = JSON.stringify({ route: "clarify", question: "Shall I really fix it?", scope: "the question" });
  const world = await makeWorld({ script: ({ tools }) => say(tools.length === 0 ? reply : "Done.") });
  const { stdout } = await world.claude("fix the flaky test in payments", {
    plugin: { brief: true, briefWithModel: true },
  });
  expect(stdout.trim()).toBe("Done.");
  expect(world.sideCalls()).toHaveLength(1);
  expect(world.mainRequests()[0].text).toContain("fix the flaky test in payments");
  expect(world.mainRequests()[0].text).not.toMatch(/Shall I really|the question/);
});

it.skipIf(lacks("tmux"))("asks a person: Esc holds the prompt back, and an answer joins it", async () => {
  const world = await makeWorld();
  const terminal = await openClaude(world, { plugin: { brief: true } });
  await terminal.type("fix it");
  await terminal.waitFor("Send it as it is");
  await terminal.press("Escape");
  await terminal.waitFor("Not sent: fix it");
  expect(world.mainRequests()).toEqual([]);

  await terminal.press("C-u");
  await terminal.type("make it better");
  await terminal.waitFor("Send it as it is");
  await terminal.press("3");
  await terminal.type("the login page, never touch auth.ts");
  await until(() => world.mainRequests().length > 0);
  expect(world.mainRequests()[0].text).toContain("make it better\n\nthe login page, never touch auth.ts");
});
