import { spawn } from "node:child_process";
import { readdirSync, readFileSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { expect, it, onTestFinished } from "vitest";
import { hasProc, processesIn } from "../support/agents.ts";
import { CLI_FILE } from "../support/cli-file.ts";
import { until } from "../support/terminal.ts";
import { makeWorld } from "../support/world.ts";

/** Speaks Claude Code's event stream. While ~/hold is there, the tasks from 21 on stop halfway. */
const STAND_IN = `#!/bin/sh
[ "$1" != --version ] || exec echo "99.0.0 (Claude Code)"
read -r _ number; cat > /dev/null
echo "$number" >> ~/started; echo "$number" > "file-$number"
echo '{"type":"system","subtype":"init","session_id":"'$$'"}'
if [ -e ~/hold ] && [ "$number" -gt 20 ]; then pwd -P >> ~/held; exec sleep 600; fi
echo '{"type":"result","subtype":"success","is_error":false,"result":"Done.","session_id":"'$$'"}'
`;

it.runIf(hasProc)("loses nothing when a list of 50 with -j 4 is killed midway", { timeout: 600_000 }, async () => {
  const numbers = Array.from({ length: 50 }, (_, at) => at + 1);
  const world = await makeWorld({ files: { "TODO.md": numbers.map((it) => `- [ ] Write ${it}\n`).join("") } });
  const sh = async (script: string) => (await world.run(["sh", "-ec", script])).stdout.trim().split("\n");
  const linesOf = (name: string) => readFileSync(join(world.home, name), "utf8").split("\n").filter(Boolean);
  await world.write({ "bin/claude": STAND_IN, hold: "", held: "" }, world.home);
  await sh("chmod +x ~/bin/claude");
  const env = { PATH: `${world.home}/bin:${world.env.PATH}` };
  const args = ["tasks", "TODO.md", "-j", "4", "--check", "test ! -e broken", "--no-brief", "--json"];

  const child = spawn(process.execPath, [CLI_FILE, ...args], {
    cwd: world.project,
    env: { ...world.env, ...env },
    stdio: "ignore",
  });
  onTestFinished(() => void child.kill("SIGKILL"));
  await expect.poll(() => linesOf("held"), { timeout: 280_000, interval: 100 }).toHaveLength(4);
  expect(await world.trimtab(args, { env })).toMatchObject({
    code: 2,
    stdout: expect.stringContaining("another trimtab is running this list"),
  });
  expect(linesOf("started")).toHaveLength(24);
  child.kill("SIGKILL");
  await until(() => linesOf("held").flatMap(processesIn).length === 0);
  const commits = await sh("git rev-list --reverse main..trimtab/todo");
  expect(commits).toHaveLength(20);

  // As if the ten seconds of its lock had passed.
  const lock = readdirSync(join(world.state, "tasks")).find((name) => name.endsWith(".lock"));
  utimesSync(join(world.state, "tasks", lock), 0, 0);
  await sh("rm ~/hold ~/started");
  const resumed = await world.trimtab(args, { env, timeoutMs: 300_000 });
  expect(resumed.code, resumed.stderr).toBe(0);
  expect(linesOf("started").sort()).toEqual(numbers.slice(20).map(String));
  const after = await sh("git rev-list --reverse main..trimtab/todo");
  expect(after.slice(0, 20)).toEqual(commits);
  expect(
    JSON.parse(resumed.stdout)
      .tasks.map(({ commit }) => commit)
      .sort(),
  ).toEqual(after.sort());
  expect(await sh("git diff --name-only main trimtab/todo")).toEqual(numbers.map((it) => `file-${it}`).sort());
  expect((await sh("git log --format= --name-only --branches='*-aside/*' ^trimtab/todo")).sort()).toEqual(
    [21, 22, 23, 24].map((it) => `file-${it}`),
  );
  expect(await sh("git worktree list; git status --short")).toHaveLength(1);
});
