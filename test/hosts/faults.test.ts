import { spawnSync } from "node:child_process";
import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { callTool, runShell, say } from "../../src/adapters/scripted/script.ts";
import { CLI_FILE } from "../support/cli-file.ts";
import { inOrder } from "../support/in-order.ts";
import { NOISY_PROJECT, openThread, RULE } from "../support/long-thread.ts";
import { until } from "../support/terminal.ts";
import { makeWorld, type World } from "../support/world.ts";

const GOAL = "/goal `test -e fixed` passes";
const allow = ["Bash"];
const lastLineOf = ({ stdout }) => stdout.trimEnd().split("\n").at(-1);

/** A noisy failure, a claim that the check refutes, then the fix. */
const mainJob = () => inOrder([runShell("sh suite.sh 1"), say("All done."), runShell("touch fixed")]);

const expectMainJobDone = (world: World, result) => {
  expect(lastLineOf(result), result.stderr).toMatch(/^trimtab: goal met after 2 turns/);
  expect(world.mainRequests().at(-1)?.text).toContain("FAILED tests/test_a.py::test_step1");
};

const cannotMount = !process.env.TRIMTAB_TEST_ALL && spawnSync("unshare", ["-rm", "true"]).status !== 0;

describe("a state folder that cannot be written", () => {
  it.skipIf(cannotMount).each([
    ["is full", 'mount -t tmpfs -o size=4k none "$0" && head -c 4096 /dev/zero > "$0/filler"', /ENOSPC|no space/i],
    ["is read-only", 'mount -t tmpfs -o ro none "$0"', /EROFS|read-only/i],
  ])("%s: the agent works on, and the cause is named", async (_, prepare, cause) => {
    const world = await makeWorld({ files: NOISY_PROJECT, script: mainJob() });
    await world.write({ ".keep": "" }, world.state);
    const onIt = (...argv: string[]) =>
      world.run(["unshare", "-rm", "sh", "-c", `${prepare} && exec "$@"`, world.state, ...argv]);

    expectMainJobDone(world, await onIt("claude", "-p", GOAL, ...world.claudeFlags({ allow })));
    expect((await onIt("claude", "-p", "/trimtab", ...world.claudeFlags())).stdout).toMatch(cause);
    const run = await onIt(
      "node",
      `${process.cwd()}/dist/cli.js`,
      "run",
      "--check",
      "false",
      "--max-turns",
      "1",
      "--",
      "Fix a.ts",
    );
    expect(run).toMatchObject({ code: 1, stderr: expect.stringMatching(cause) });
  });

  it.each([
    ["lies under a file", (world: World) => join(world.project, "suite.sh/state"), "suite.sh/state"],
    ["is a relative path", () => "state", "set TRIMTAB_HOME to an absolute path"],
  ])("%s: the agent works on, and the cause is named", async (_, folderIn, cause) => {
    const world = await makeWorld({ files: NOISY_PROJECT, script: mainJob() });
    const env = { TRIMTAB_HOME: folderIn(world) };
    expectMainJobDone(world, await world.claude(GOAL, { allow, env }));
    expect((await world.claude("/trimtab", { env })).stdout).toContain(cause);
    expect((await world.run(["git", "status", "--porcelain"])).stdout).toBe("?? fixed\n");
  });
});

it.skipIf(cannotMount)("on a full disk, capture claims no file and the demo names the folder", async () => {
  const world = await makeWorld({ files: { "full/.keep": "" } });
  const fill = 'mount -t tmpfs -o size=4k none full && head -c 4096 /dev/zero > full/filler && exec "$@"';
  const onIt = (...argv: string[]) => world.run(["unshare", "-rm", "sh", "-c", fill, "sh", ...argv]);
  const captured = await onIt("node", CLI_FILE, "capture", "--out", "full/x.jsonl", "--", "claude", "-p", "hello");
  expect(captured).toMatchObject({ code: 0, stderr: expect.stringMatching(/ENOSPC[\s\S]*None could be saved/) });
  expect((await onIt("env", "TMPDIR=full", "node", CLI_FILE, "demo")).stderr).toMatch(/cannot write in full: ENOSPC/);
});

it("works in paths with spaces, quotes and accents, from a state folder that is not there yet", async () => {
  const world = await makeWorld({ files: NOISY_PROJECT, script: mainJob(), projectName: "Work - Açme's $1" });
  const env = { TRIMTAB_HOME: join(world.home, "l'état du jour/trimtab") };
  expectMainJobDone(world, await world.claude(GOAL, { allow, env }));
  expect(world.mainRequests()[1].latest).toContain("[trimtab");
  expect(world.mainRequests()[1].latest).not.toContain("test_100 PASSED");
});

it("works on when every stored file is corrupt, and resumes no goal from one", async () => {
  const world = await makeWorld({ files: NOISY_PROJECT });
  await world.claude(`Tidy up. ${RULE}.`);
  await world.claude(`${GOAL} --max-turns 1`, { allow, args: ["--continue"] });
  await world.claude("/handoff", { args: ["--continue"] });
  const files = readdirSync(world.state, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  expect(files.length).toBeGreaterThan(3);
  for (const { parentPath, name } of files)
    writeFileSync(join(parentPath, name), '\0\0{"version":1,"goal":{"phase":"met"');

  expect(lastLineOf(await world.claude("/goal resume", { allow, args: ["--continue"] }))).toMatch(
    /^trimtab: goal not met: .*damaged/,
  );
  expect(lastLineOf(await world.claude("Go on.", { args: ["--continue"] }))).toBe("Done.");
  expect(lastLineOf(await world.claude("Start afresh.", { plugin: { handoff: true } }))).toBe("Done.");
  expect(await world.trimtab(["stats"])).toMatchObject({ code: 0, stdout: expect.stringMatching(/skipped/i) });
});

it("uses the default for an option that is out of range, and says so", async () => {
  const world = await makeWorld({ files: NOISY_PROJECT, script: mainJob() });
  const plugin = { briefTimeoutSeconds: -5, advisorEffort: "enormous" } as any;
  expectMainJobDone(world, await world.claude(GOAL, { allow, plugin }));
  expect((await world.claude("/trimtab", { plugin })).stdout).toContain(
    "briefTimeoutSeconds is -5, but takes a whole number",
  );
});

it("after kill -9 in the middle of a check, the goal is not met, and can be resumed", async () => {
  const world = await makeWorld({
    files: { "check.sh": "test -e started || { touch started; sleep 5; exit 0; }\ntest -e fixed\n" },
  });
  const thread = openThread(world, world.claudeFlags({ allow }));
  const turn = thread.turn("/goal `sh check.sh` passes").catch(() => "killed");
  await until(() => world.exists("started"));
  thread.kill();
  expect(await turn).toBe("killed");

  const again = { allow, args: ["--continue"] };
  expect(lastLineOf(await world.claude("/goal", again))).toMatch(/^trimtab: goal not met: paused/);
  await world.write({ fixed: "" });
  expect(lastLineOf(await world.claude("/goal resume", again))).toMatch(/^trimtab: goal met/);
});

it("when the provider hangs on side calls, the agent works on and the judge's check is no pass", async () => {
  const main = inOrder([callTool("mcp__trimtab__advise", { question: "Why?" })]);
  const world = await makeWorld({
    script: (request) => (request.tools.length > 0 ? main(request) : { delayMs: Number.POSITIVE_INFINITY }),
  });
  const result = await world.claude("/goal the README reads well", {
    env: { API_TIMEOUT_MS: "3000", CLAUDE_CODE_MAX_RETRIES: "0" },
  });
  expect(world.mainRequests()[1].latest).toMatch(/^No advice: no response came/);
  expect(lastLineOf(result)).toMatch(/^trimtab: goal not met: blocked: the judge gave no verdict/);
});
