import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { CHECK, TRACES } from "../support/goal-traces.ts";
import { expectTrace, makeGoalWorld } from "../support/goal-world.ts";

/**
 * Each turn starts a host of its own, and Codex starts in a fraction of the time. The driver is the same for both, so
 * Claude Code gets the traces that turn on the agent's adapter: its errors, its being stopped, and its side calls.
 */
const ON_CLAUDE = /rate limit|never ends|unreadable reply/;

const RUNS = TRACES.flatMap((trace) =>
  ["codex", ...(ON_CLAUDE.test(trace.name) ? ["claude"] : [])].map((agent) => ({ ...trace, agent })),
);

it.for(RUNS)("trimtab run --until on $agent: $name", async (trace) => {
  const world = await makeGoalWorld(trace);
  const args = ["run", `--agent=${trace.agent}`, `--until=${trace.condition}`, "--", "Mend the project."];
  const { stdout, code } = await world.trimtab(args);
  expectTrace(trace, world, stdout);
  expect(code).toBe(trace.code ?? (trace.outcome === "met" ? 0 : 1));
});

it("runs a prompt that is /goal as a goal, and exits 1 when that is not met", async () => {
  const world = await makeGoalWorld({ turns: [{}] });
  const { stdout, code } = await world.trimtab(["run", "--json", "--", `/goal ${CHECK} --max-turns 1`]);
  expect([code, JSON.parse(stdout)]).toMatchObject([1, { outcome: "failed", goal: { outcome: "out-of-turns" } }]);
});

it("says in its JSON that nothing was done, and takes the rules as flags", async () => {
  const world = await makeGoalWorld({ turns: [{}, { report: "new" }] });
  const goalOf = async (...flags: string[]) =>
    JSON.parse(
      (await world.trimtab(["run", "--agent=codex", "--check=true", "--json", ...flags, "--", "Mend."])).stdout,
    ).goal;
  expect(await goalOf()).toMatchObject({
    verdict: expect.stringMatching(/no file changed$/),
    changed: false,
    changedFiles: [],
  });
  expect(await goalOf("--protect=*.txt", "--require-change", "--allow-check-edits", "--max-turns=1")).toMatchObject({
    outcome: "out-of-turns",
    changedFiles: ["report.txt"],
    failures: [{ ending: "`report.txt` is protected, and was changed" }],
  });
});

it("pays for no turn under a cap that it cannot keep, or for a script without backticks", async () => {
  const files = {
    "package.json": '{"scripts": {"test": "false"}}',
    ".claude/settings.json": '{"model": "house-claude"}',
  };
  const world = await makeGoalWorld({ turns: [{}], files });
  const config = join(world.home, ".codex/config.toml");
  writeFileSync(config, `model = "house-codex"\n${readFileSync(config, "utf8")}`);
  const capped = ["--check=true", "--max-cost-usd=1"];
  for (const [flags, code, said] of [
    [["--agent=claude", ...capped], 2, "no price for house-claude"],
    [["--agent=codex", ...capped], 2, "no price for house-codex"],
    [["--agent=codex", "--model=mine", ...capped], 2, "no price for mine"],
    [["--until=npm test passes"], 4, "write: `npm test` passes"],
  ] as const)
    expect(await world.trimtab(["run", ...flags, "--", "Mend."])).toMatchObject({
      code,
      stderr: expect.stringContaining(said),
    });
  expect(world.requests).toEqual([]);
});
