import { describe, expect, it } from "vitest";
import { callTool, type Reply } from "../../src/adapters/scripted/script.ts";
import { inOrder } from "../support/in-order.ts";
import { lacks } from "../support/programs.ts";
import { openClaude } from "../support/terminal.ts";
import { makeWorld } from "../support/world.ts";

const bash = (command: string) => callTool("Bash", { command });
const PUSH = "echo built && git push -q ../remote.git main";

const LINES = { commitLines: ["Ticket: none"], pullRequestLines: ["Reviewed: no", "Risk: low"] };

const worldWithRemote = async (steps: Array<string | Reply>) => {
  const world = await makeWorld({
    script: inOrder(steps.map((step) => (typeof step === "string" ? bash(step) : step))),
  });
  await world.run(["git", "init", "-q", "--bare", "../remote.git"]);
  const isPushed = async () => (await world.run(["git", "ls-remote", "../remote.git"])).stdout !== "";
  return { world, isPushed };
};

it("asks nothing and reminds of nothing by default", async () => {
  const { world, isPushed } = await worldWithRemote([PUSH]);
  await world.claude("ship it", { allow: ["Bash"] });
  expect(await isPushed()).toBe(true);
  for (const line of Object.values(LINES).flat()) expect(world.mainRequests()[0].text).not.toContain(line);
});

describe("ask before publishing", () => {
  const on = { plugin: { askBeforePublishing: true }, allow: ["Bash"] };

  it("holds back an allowed push inside a compound command, and lets other commands run", async () => {
    const { world, isPushed } = await worldWithRemote([PUSH, "echo git push > said.txt"]);
    await world.claude("ship it", on);
    expect(await isPushed()).toBe(false);
    expect(world.mainRequests()[1].latest).toContain("git push publishes");
    expect(world.read("said.txt")).toBe("git push\n");
  });

  it("holds it back in auto mode too, and from the Monitor tool", async () => {
    const monitor = callTool("Monitor", { description: "Push", timeout_ms: 5000, command: PUSH });
    const { world, isPushed } = await worldWithRemote([
      PUSH,
      callTool("ToolSearch", { query: "select:Monitor" }),
      monitor,
    ]);
    await world.claude("ship it", { ...on, allow: ["Bash(git push:*)"], args: ["--permission-mode", "auto"] });
    expect(await isPushed()).toBe(false);
    for (const at of [1, 3]) expect(world.mainRequests()[at].latest).toContain("git push publishes");
  });

  it("leaves a denial a denial", async () => {
    const { world, isPushed } = await worldWithRemote([PUSH]);
    await world.claude("ship it", { ...on, settings: { permissions: { deny: ["Bash(git push:*)"] } } });
    expect(await isPushed()).toBe(false);
    expect(world.mainRequests()[1].latest).toContain("denied");
    expect(world.mainRequests()[1].latest).not.toContain("trimtab asks");
  });

  it.skipIf(lacks("tmux"))("puts the push to the person, and runs it on a yes", async () => {
    const { world, isPushed } = await worldWithRemote([PUSH]);
    const terminal = await openClaude(world, on);
    await terminal.type("ship it");
    await terminal.waitFor("trimtab asks first");
    expect(await isPushed()).toBe(false);
    await terminal.answer("trimtab asks first", "Enter");
    await terminal.waitFor("Done.");
    expect(await isPushed()).toBe(true);
  });
});

describe("attribution", () => {
  it("reminds of the lines, runs commits and pull requests as written, and names the line that a body lacks", async () => {
    const world = await makeWorld({
      files: { gh: '#!/bin/sh\necho "$*" >> gh.log\n', "body.md": "Reviewed: no\r\nRisk: low\r\n" },
      script: inOrder(
        [
          "git commit -q --allow-empty -m Bare",
          "./gh pr create --body 'Risk: low'",
          "./gh pr create --body-file body.md",
          "cp body.md ~/b.md && ./gh pr create -F ~/b.md",
          "./gh pr create -F body.md && rm body.md",
        ].map(bash),
      ),
    });
    await world.claude("open it", { plugin: LINES, allow: ["Bash"] });
    const [reminded, committed, lacking, whole, atHome, gone] = world.mainRequests();
    for (const line of Object.values(LINES).flat()) expect(reminded.text.split(line)).toHaveLength(2);
    expect((await world.run(["git", "log", "-1", "--format=%B"])).stdout.trim()).toBe("Bare");
    expect(world.read("gh.log")).toContain("pr create --body Risk: low\npr create --body-file body.md\n");
    expect(lacking.latest).toMatch(/<trimtab-attribution>\n.*\nReviewed: no\n<\/trimtab-attribution>/);
    expect(committed.latest + whole.latest + atHome.latest).not.toContain("trimtab-attribution");
    expect(gone.latest).toContain("could not be checked");
  });
});
