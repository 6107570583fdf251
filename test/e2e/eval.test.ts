import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { type Reply, runShell, type Script, say } from "../../src/adapters/scripted/script.ts";
import { costOf } from "../../src/core/domain/prices.ts";
import { addUsage, NO_USAGE } from "../../src/core/domain/usage.ts";
import { CLI_FILE } from "../support/cli-file.ts";
import { armsOf, jsonAt, smallCase } from "../support/eval.ts";
import { lacks } from "../support/programs.ts";
import { openTerminal, until } from "../support/terminal.ts";
import { makeWorld, type World } from "../support/world.ts";

const works: Script = ({ parts }) =>
  parts.some(({ kind }) => kind === "tool-result") ? say("Written.") : runShell("echo ok > done.txt");
const LIMITED: Reply = { error: { status: 429, headers: { "x-should-retry": "false" } } };

const evaluate = async (world: World, ...flags: string[]) => {
  const result = await world.trimtab(["eval", "task", "--json", ...flags]);
  return { ...result, summary: JSON.parse(result.stdout) };
};

describe("bad input", () => {
  it("exits 2 with nothing on stdout for a missing case or a bad one, under --json too", async () => {
    const world = await makeWorld({ files: { "bad/case.yaml": "execution: { prompt: 3 }" } });
    const missing = await world.trimtab(["eval", "nowhere", "--scripted", "--json"]);
    expect(missing).toMatchObject({ code: 2, stdout: "", stderr: expect.stringContaining("no case at nowhere") });
    const bad = await world.trimtab(["eval", "bad", "--scripted"]);
    expect(bad).toMatchObject({
      code: 2,
      stdout: "",
      stderr: expect.stringContaining("bad/case.yaml: execution.prompt"),
    });
  });

  it("spends nothing without a cap, and writes over no other tool's files", async () => {
    const world = await makeWorld({ files: { ...smallCase(), "summary.json": "{}" } });
    expect(await evaluate(world)).toMatchObject({ code: 2, stderr: expect.stringContaining("--max-cost-usd") });
    expect((await world.trimtab(["eval", "task", "--max-cost-usd", "1", "--out", "."])).code).toBe(2);
    expect([world.requests, world.read("summary.json")]).toEqual([[], "{}"]);
  });
});

it("prints the JSON Schema of each kind of file", async () => {
  const world = await makeWorld();
  for (const [kind, key] of Object.entries({ case: "execution", arm: "memory", script: "rules" })) {
    expect(JSON.parse((await world.trimtab(["eval", "--schema", kind])).stdout).properties).toHaveProperty(key);
  }
});

describe("a paid eval", () => {
  it("bills what the provider served, side calls once, and sets a user's own arm up as written", async () => {
    const advise = { toolCalls: [{ name: "mcp__trimtab__advise", input: { question: "How?" } }] };
    const arm =
      "plugin: true\nmodel: haiku\nflags: [--allowedTools, mcp__trimtab__advise]\nfiles: { CLAUDE.md: Be terse. }\nplugin_dirs: [other]";
    const world = await makeWorld({
      files: {
        ...smallCase({ append_system_prompt: "Mind the gap." }),
        "mine.yaml": arm,
        "other/.claude-plugin/plugin.json": '{"name":"other"}',
        "other/skills/tidy/SKILL.md": "---\ndescription: Tidies up.\n---\nTidy up.\n",
      },
      script: ({ tools, text }) => (tools.length > 0 && !text.includes("Use echo") ? advise : say("Use echo.")),
    });
    const { summary, code, stderr } = await evaluate(world, "--arm", "mine.yaml", "--runs", "1", "--max-cost-usd", "5");
    const [run] = summary.cases[0].runs;
    expect(stderr).toMatch(/Estimate, before anything is spent: about \$[\d.]+ for 1 more runs?\./);
    expect(run.pruning).toEqual({ batches: 0, secondReads: 0 });
    const costs = world.requests.map(({ model, usage = NO_USAGE }) => Number(costOf(model, usage)));
    expect([code, run.status, summary.isScripted, world.sideCalls().length]).toEqual([0, "failed", false, 1]);
    expect(run.usage).toEqual(world.requests.reduce((sum, { usage = NO_USAGE }) => addUsage(sum, usage), NO_USAGE));
    expect(run.costUsd).toBeCloseTo(
      costs.reduce((sum, cost) => sum + cost),
      9,
    );
    expect(world.requests[0]).toMatchObject({
      model: expect.stringContaining("haiku"),
      system: expect.stringContaining("Mind the gap."),
    });
    expect(world.requests[0]?.text).toContain("Be terse.");
    expect(world.requests[0]?.text).toContain("other:tidy");
    expect(world.ledger()).toEqual([]);
  });

  it("censors a rate limit, makes that run again on a resume, and all runs after a change to the case", async () => {
    let isLimited = false;
    const world = await makeWorld({ files: smallCase(), script: (request) => (isLimited ? LIMITED : works(request)) });
    const flags = (runs: string) => ["--runs", runs, "--max-cost-usd", "5"];
    await evaluate(world, ...flags("1"));
    isLimited = true;
    const limited = await evaluate(world, ...flags("2"));
    expect(limited).toMatchObject({ code: 3, summary: { outcome: "agent-failed" } });
    expect(armsOf(limited.summary).stock).toMatchObject({ passed: 1, failed: 0, censored: 1, passRate: { value: 1 } });
    expect(limited.summary.cases[0].runs[1].censoring.reason).toBe("rate-limit");

    isLimited = false;
    const before = world.requests.length;
    expect(armsOf((await evaluate(world, ...flags("2"))).summary).stock).toMatchObject({ passed: 2, censored: 0 });
    expect(world.requests).toHaveLength(before + 2);
    await world.write(smallCase({ prompt: "Please write done.txt" }));
    await evaluate(world, ...flags("1"));
    expect(world.requests).toHaveLength(before + 4);
  });

  it("censors a rate limit in the middle of a goal, which the plugin ends in good order", async () => {
    const world = await makeWorld({
      files: smallCase({ prompt: "/goal `test -f done.txt` exits 0" }),
      script: ({ text }) => (text.includes("Not yet.") ? LIMITED : say("Not yet.")),
    });
    const { summary } = await evaluate(world, "--arm", "goal-ours", "--runs", "3", "--max-cost-usd", "5");
    expect(summary.runs).toEqual({ planned: 3, scored: 0, censored: 1, missing: 2 });
  });

  it("censors a timeout, and grades a run that used up its turns", async () => {
    const stalled = await makeWorld({
      files: smallCase({ timeout_seconds: 1 }),
      script: () => ({ delayMs: Infinity }),
    });
    const endless = await makeWorld({ files: smallCase({ max_turns: 2 }), script: () => runShell("true") });
    const runOf = async (world: World) =>
      (await evaluate(world, "--runs", "1", "--max-cost-usd", "5")).summary.cases[0].runs[0];
    expect(await runOf(stalled)).toMatchObject({ status: "censored", censoring: { reason: "timeout" } });
    expect(await runOf(endless)).toMatchObject({ status: "failed" });
  });

  it("ends a runaway run at the cap", async () => {
    const costly = { ...runShell("true"), usage: { fresh: 100_000 }, delayMs: 200 };
    const world = await makeWorld({ files: smallCase(), script: () => costly });
    const { code, summary, stderr } = await evaluate(world, "--max-cost-usd", "0.5");
    expect([code, summary.runs]).toEqual([1, { planned: 10, scored: 0, censored: 1, missing: 9 }]);
    expect(summary.cases[0].runs[0].censoring.reason).toBe("cost-cap");
    expect(summary.spentUsd).toBeGreaterThan(0.5);
    expect(stderr).toContain("higher --max-cost-usd");
  });

  it.skipIf(lacks("tmux"))("shows live progress, and keeps what it has made and spent on Ctrl-C", async () => {
    const world = await makeWorld({
      files: smallCase(),
      script: (request) => (world.requests.length === 4 ? { delayMs: Infinity } : works(request)),
    });
    const flags = ["--runs", "2", "--max-cost-usd", "5", "--out", "out"];
    const terminal = await openTerminal(world, [process.execPath, CLI_FILE, "eval", "task", ...flags]);
    await terminal.waitFor(/1\/2 {2}\$[\d.]+ {2}task\/stock #2/);
    await until(() => world.requests.length === 4);
    await terminal.press("C-c");
    await terminal.waitFor("trimtab: interrupted");
    const [first, second] = jsonAt(world.project, "out/summary.json").cases[0].runs;
    expect([first.status, second.censoring.reason]).toEqual(["passed", "interrupted"]);
    expect(readdirSync(join(world.home, "tmp")).filter((name) => name.startsWith("trimtab-eval-"))).toEqual([]);

    const { summary } = await evaluate(world, ...flags);
    expect(summary.cases[0].runs).toMatchObject([first, { status: "passed", earlierCostUsd: second.costUsd }]);
    expect(second.costUsd).toBeGreaterThan(0);
  });
});

it("drives a goal on Codex, in code mode, and keeps a scripted run on the scripted model", async () => {
  const arm = "agent: codex\nflags: [--sandbox, workspace-write]\nenv: { HOME: /nowhere, CODEX_HOME: /nowhere }";
  const world = await makeWorld({
    files: { ...smallCase({ prompt: "/goal `test -f done.txt` exits 0" }), "mine.yaml": arm },
  });
  const { summary } = await evaluate(world, "--scripted", "--arm", "mine.yaml");
  const [run] = summary.cases[0].runs;
  expect(run.status).toBe("passed");
  expect(readFileSync(join(summary.folder, run.folder, "transcript.json"), "utf8")).toContain("<trimtab-goal");
  expect(world.requests).toEqual([]);
});

it.skipIf(lacks("parallel"))("merges two shards from GNU parallel into what one whole run gives", async () => {
  const world = await makeWorld({ files: smallCase() });
  const flags = ["--scripted", "--runs", "2", "--arm", "stock", "--arm", "lean"];
  const command = [process.execPath, CLI_FILE, "eval", "task", ...flags, "--shard", "{}/2", "--out", "shard-{}"];
  expect((await world.run(["parallel", "--will-cite", "--quote", ...command, ":::", "1", "2"])).code).toBe(0);
  const merge = (...folders: string[]) => world.trimtab(["eval", "--merge", ...folders, "--json"]);
  expect(await merge("shard-1")).toMatchObject({ code: 1, stdout: expect.stringContaining("2 of 4 planned runs") });

  const merged = JSON.parse((await merge("shard-2", "shard-1", "shard-1")).stdout);
  const whole = (await evaluate(world, ...flags)).summary;
  const timeless = ({ folder: _, page: __, ...summary }: any) =>
    JSON.parse(JSON.stringify(summary, (key, value) => (key === "durationMs" ? undefined : value)));
  expect(timeless(merged)).toEqual(timeless(whole));
  expect(readFileSync(join(merged.folder, merged.cases[0].runs[3].folder, "workspace/done.txt"), "utf8")).toBe("ok\n");

  await world.write({ "other/plan.json": world.read("shard-1/plan.json").replace('"runs": 2', '"runs": 3') });
  expect(await merge("shard-1", "other")).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("no shards of one"),
  });
});
