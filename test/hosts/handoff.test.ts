import { expect, it } from "vitest";
import { callTool, type Reply, type Script, say } from "../../src/adapters/scripted/script.ts";
import { inOrder } from "../support/in-order.ts";
import { lacks } from "../support/programs.ts";
import { openClaude, until } from "../support/terminal.ts";
import { makeWorld, type World } from "../support/world.ts";

const RULE = "Never edit anything under db/seeds";
const TASK = `Fix the importer. ${RULE}. The batch size is 4250.`;
const files = {
  "check.sh": "#!/bin/sh\necho DB_PASSWORD=swordfish\necho 'FAIL import: expected 3 rows, got 2'\nexit 1\n",
};
const allow = ["Bash"];

/** A thread that changes a file, fails a check and stops. */
const workingWorld = (last: Reply = {}, rest?: Script) =>
  makeWorld({
    files,
    script: inOrder(
      [
        callTool("Bash", { command: "echo x > 'new é.js'" }),
        callTool("Bash", { command: "./check.sh" }),
        { text: "I chose streams instead of one buffer. Next, handle the last row.", ...last },
      ],
      rest,
    ),
  });

const lastSent = (world: World) => world.mainRequests().at(-1)?.text ?? "";

const expectWholeNote = (text: string) => {
  for (const fact of [RULE, "4250", "$ ./check.sh", "expected 3 rows, got 2", "added new é.js", "I chose streams"]) {
    expect(text).toContain(fact);
  }
  expect(text).not.toContain("swordfish");
};

it("carries a rule, an exact value and a failing check into one fresh thread, with no model", async () => {
  const world = await workingWorld();
  await world.claude(TASK, { allow });
  const { stdout } = await world.claude("/handoff", { args: ["-c"] });
  expectWholeNote(stdout);
  expect(world.requests).toHaveLength(3);

  await world.claude("still the old thread", { args: ["-c"] });
  expect(lastSent(world)).not.toContain("<trimtab-handoff>");
  await world.claude("go on");
  expectWholeNote(lastSent(world));
  expect(lastSent(world)).toContain("## Next step\n- Next, handle the last row.");

  const again = await world.trimtab(["handoff", "--dry-run"]);
  expect(again.stdout).toContain(`## Task\n${TASK}`);
  expect(again.stdout).not.toContain("standing rules");
  await world.claude("something else");
  expect(lastSent(world)).not.toContain("4250");
});

it("carries the failing check of a goal that ended in another process", async () => {
  const world = await makeWorld({ files });
  await world.claude("/goal `./check.sh` passes --max-turns 1", { allow });
  const { stdout } = await world.trimtab(["handoff"]);
  expect(stdout).toMatch(/## Goal\n`.\/check.sh` passes[\s\S]*\$ .\/check.sh[\s\S]*expected 3 rows, got 2/);
  expect(stdout).not.toContain("swordfish");
});

it("writes a note near the limit only with the option on, and one of two fresh threads picks it up", async () => {
  const full = { usage: { fresh: 900_000 } };
  const plugin = { handoff: true };
  const off = await workingWorld(full);
  await off.claude(TASK, { allow });
  await off.claude("go on", { plugin });
  expect(off.requests.some(({ text }) => text.includes("<trimtab-handoff>"))).toBe(false);

  const world = await workingWorld(full);
  await world.claude(TASK, { allow, plugin });
  await world.claude("Then set the timeout to 7311 ms.", { allow, plugin, args: ["--continue"] });
  await Promise.all([world.claude("go on", { plugin }), world.claude("go on", { plugin })]);
  const given = world.requests.filter(({ text }) => text.includes("<trimtab-handoff>"));
  expect(given).toHaveLength(1);
  expect(given[0].text).toContain("7311 ms");
  expectWholeNote(given[0].text);
});

it("keeps decisions, the failing check and the user's next step through a compaction and a renewal", async () => {
  const world = await workingWorld({}, () => ({ text: "Noted.", usage: { fresh: 900_000 } }));
  const again = { allow, plugin: { handoff: true }, args: ["-c"] };
  await world.claude(TASK, { allow });
  await world.claude("Thanks.", { args: ["-c"] });
  await world.claude("/compact", again);
  expectWholeNote((await world.claude("/handoff Flush the last row", again)).stdout);
  expectWholeNote((await world.trimtab(["handoff", "--dry-run"])).stdout);
  await world.claude("Then set the timeout to 7311 ms.", again);
  await world.claude("go on");
  expectWholeNote(lastSent(world));
  expect(lastSent(world)).toMatch(/7311 ms[\s\S]*## Next step\n- Flush the last row/);
});

it("forgets a goal's failing check once the agent has seen it pass, or the goal is cleared", async () => {
  const mend = callTool("Bash", { command: "echo true > check.sh" });
  const steps = inOrder([mend, callTool("Bash", { command: "./check.sh" })]);
  const world = await makeWorld({ files, script: (it) => (it.text.includes("Mend it") ? steps(it) : say("Done.")) });
  const again = { allow, args: ["-c"] };
  const isInNote = async () => (await world.claude("/handoff", again)).stdout.includes("expected 3 rows");
  await world.claude("/goal `./check.sh` passes --max-turns 1", { allow });
  expect(await isInNote()).toBe(true);
  await world.claude("/goal clear", again);
  expect(await isInNote()).toBe(false);

  await world.claude("/goal `./check.sh` passes --max-turns 1", again);
  await world.claude("Mend it.", again);
  await world.claude("/compact", again);
  expect(await isInNote()).toBe(false);
});

it("reports no failure of the agent's that a goal's check has since seen pass", async () => {
  const steps = () =>
    inOrder([callTool("Bash", { command: "./check.sh" }), callTool("Bash", { command: "echo true > check.sh" })]);
  let script = steps();
  const world = await makeWorld({ files, script: (request) => script(request) });
  expect((await world.claude("/goal `./check.sh` passes --allow-check-edits", { allow })).stdout).toContain("goal met");
  for (const { stdout } of [await world.claude("/handoff", { args: ["-c"] }), await world.trimtab(["handoff"])]) {
    expect(stdout).toContain("## Task\n/goal `./check.sh` passes");
    expect(stdout).not.toMatch(/failing check|expected 3 rows/);
  }

  await world.write(files);
  script = steps();
  await world.trimtab([
    "run",
    "--agent",
    "claude",
    "--allow",
    "Bash",
    "--check",
    "./check.sh",
    "--allow-check-edits",
    "--",
    "Mend the check.",
  ]);
  expect(lastSent(world)).toMatch(/Mend the check[\s\S]*expected 3 rows/);
  const { stdout } = await world.trimtab(["handoff"]);
  expect(stdout).toContain("\nMend the check.\n");
  expect(stdout).not.toMatch(/failing check|expected 3 rows/);
});

it("drops the note of a thread that began in a subfolder, from there or from the root", async () => {
  const world = await makeWorld({ files: { "lib/a.js": "" } });
  const cwd = `${world.project}/lib`;
  await world.run(["claude", "-p", TASK], { cwd });
  for (const from of [cwd, world.project]) {
    await world.trimtab(["handoff"], { cwd: from });
    expect((await world.trimtab(["handoff", "--drop"], { cwd: from })).stderr).toContain("discarded");
  }
});

it("writes the note from the transcript with `trimtab handoff`, and a model that fails costs it nothing", async () => {
  const answers = [say("I cannot say."), say('{"decisions":["Rows are streamed."],"nextStep":"Flush in importRows."}')];
  const world = await workingWorld({}, ({ tools }) => (tools.length === 0 && answers.shift()) || say("Done."));
  expect(await world.trimtab(["handoff"])).toMatchObject({ code: 2, stderr: expect.stringContaining("no thread") });
  await world.claude(TASK, { allow, plugin: false });

  const unimproved = await world.trimtab(["handoff", "--backend", "anthropic", "--json"]);
  expect(JSON.parse(unimproved.stdout)).toMatchObject({
    outcome: "done",
    fallback: expect.stringContaining("not improve"),
  });
  expectWholeNote(JSON.parse(unimproved.stdout).note);
  expect((await world.trimtab(["handoff", "--drop"])).stderr).toContain("discarded");

  await world.trimtab(["handoff", "--backend", "anthropic"]);
  await world.claude("go on");
  expectWholeNote(lastSent(world));
  expect(lastSent(world)).toMatch(/Rows are streamed[\s\S]*Flush in importRows/);
});

it.skipIf(lacks("tmux"))("keeps a person's note from `claude -p`, and goes on from it after /clear", async () => {
  const world = await workingWorld();
  const terminal = await openClaude(world, { allow });
  await terminal.type(TASK);
  await terminal.waitFor("handle the last row");
  await terminal.type("/handoff Flush the last row");
  await terminal.waitFor("next fresh thread in this project");
  await world.claude("Write a commit message.");
  expect(lastSent(world)).not.toContain("<trimtab-handoff>");
  await terminal.type("/clear");
  await terminal.type("go on");
  await until(() => lastSent(world).includes("<trimtab-handoff>"));
  expectWholeNote(lastSent(world));
  expect(lastSent(world)).toContain("## Next step\n- Flush the last row");
  await terminal.waitFor("Picked up the handoff note");
});
