import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { callTool, runShell, type Script, say } from "../../src/adapters/scripted/script.ts";
import { costOf } from "../../src/core/domain/prices.ts";
import { inOrder } from "../support/in-order.ts";
import { lacks } from "../support/programs.ts";
import { named, reportIn, servedTo } from "../support/served.ts";
import { openClaude, until } from "../support/terminal.ts";
import { makeWorld } from "../support/world.ts";

const NEVER = { delayMs: Number.POSITIVE_INFINITY };
const resultsIn = ({ parts }) => parts.filter(({ kind }) => kind === "tool-result").length;

it("matches what was served to eight hosts at once, one of them killed mid-run", async () => {
  const script: Script = (request) => {
    if (request.text.includes("job-0") && resultsIn(request) === 2) return NEVER;
    return resultsIn(request) < 3 ? runShell(`echo ${resultsIn(request)}`) : say("Done.");
  };
  const world = await makeWorld({ script });
  const pidFile = join(world.home, "pid");
  const doomed = ["claude", "-p", "job-0", ...world.claudeFlags({ allow: ["Bash"] })];
  const killed = world.run(["sh", "-c", 'echo $$ > "$0"; exec "$@"', pidFile, ...doomed]);
  const others = [1, 2, 3, 4, 5, 6, 7].map((job) => world.claude(`job-${job}`, { allow: ["Bash"] }));
  await until(() => world.requests.some(({ reply }) => reply === NEVER));
  process.kill(Number(readFileSync(pidFile, "utf8")), "SIGKILL");

  expect((await killed).code).toBe("signalled");
  expect((await Promise.all(others)).map(({ code }) => code)).toEqual(Array(7).fill(0));
  const { totals, skipped } = await reportIn(world, "stats");
  // The two replies that the killed host got are on the bill as well.
  expect(totals).toMatchObject({ ...servedTo(world.requests), calls: 7 * 4 + 2, turns: 8 });
  expect(skipped).toEqual({ tornRecords: 0, unknownRecords: 0, unreadableFiles: 0 });
});

it("counts a subagent, a side call and a compaction that took two requests, each once, and stores no text", async () => {
  const main = inOrder([
    callTool("Agent", { description: "Look", prompt: "the-subtask", subagent_type: "general-purpose" }),
    callTool("mcp__trimtab__advise", { question: "the-question" }),
  ]);
  const world = await makeWorld({
    script: (request) => (request.text.includes("the-prompt") ? main(request) : say("Done.")),
  });
  await world.claude("the-prompt", { allow: ["Agent", "mcp__trimtab__advise"] });
  // The host asks again when a summary lacks its tags, and reports only the first request.
  await world.claude("/compact", { args: ["-c"] });
  const { stdout } = await world.claude("go on", { args: ["-c", "--output-format", "json"] });

  const { totals, features, saved } = await reportIn(world, "stats");
  expect(saved.threads).toMatchObject([{ id: JSON.parse(stdout).session_id, spentUsd: totals.costUsd }]);
  expect(world.ledger().filter(({ subagent, kind }) => subagent && kind === "turn")).toMatchObject([
    { by: "subagent" },
  ]);
  expect(totals).toMatchObject(servedTo(world.requests));
  expect(totals.costUsd).toBeCloseTo(JSON.parse(stdout).total_cost_usd, 8);
  expect(["subagents", "advise", "compactions"].map((name) => named(features, name)?.calls)).toEqual([1, 1, 2]);
  expect(JSON.stringify(world.ledger())).not.toMatch(/the-(?:prompt|subtask|question)|Done/);
});

it("prices each request of a turn at its own tier, and keeps those of a turn that fails", async () => {
  const step = (fresh: number) => ({ ...runShell("true"), usage: { fresh, cacheWrite: 0, cacheRead: 0, output: 0 } });
  const script = inOrder([step(60_000), step(60_000), step(110_000)], () => ({ error: { status: 400 } }));
  const world = await makeWorld({ script });
  const { code } = await world.claude("hello", { allow: ["Bash"], args: ["--model", "claude-haiku-5-5"] });
  expect(code).toBe(1);
  expect((await reportIn(world, "stats")).totals).toMatchObject({ totalInput: 230_000, costUsd: 0.012 + 0.055 });
});

it.each(["opus", "sonnet", "haiku", "fable"])("prices %s as Claude Code does", async (alias) => {
  const usage = { fresh: 1_009, cacheWrite: 20_011, cacheRead: 50_021, output: 307 };
  const world = await makeWorld({ script: () => ({ text: "Done.", usage }) });
  const { stdout } = await world.claude("hi", { plugin: false, args: ["--model", alias, "--output-format", "json"] });
  expect(costOf(world.requests[0].model, usage)).toBeCloseTo(JSON.parse(stdout).total_cost_usd, 9);
});

it("lets the agent work when the state folder cannot be written, and logs why", async () => {
  const world = await makeWorld();
  const { stdout } = await world.claude("hello", { env: { TRIMTAB_HOME: join(world.project, "README.md", "state") } });
  expect(stdout.trim()).toBe("Done.");
  expect(world.debugLog()).toMatch(/the ledger is not written: cannot write .*README\.md/);
});

it.skipIf(lacks("tmux"))("knows what was spent, at the user's prices, while recording is off", async () => {
  const usage = { fresh: 1_000, cacheWrite: 0, cacheRead: 0, output: 0 };
  const world = await makeWorld({ script: () => ({ text: "All set.", usage }) });
  await world.write({ "prices.json": '{"our-model": {"input": 2500, "output": 1}}' }, world.state);
  const terminal = await openClaude(world, { plugin: { ledger: false }, args: ["--model", "our-model"] });
  await terminal.type("hello");
  await terminal.waitFor("All set.");
  await terminal.type("/trimtab");
  await terminal.waitFor(/ledger: off; .*\$2\.50/);
  expect(world.ledger()).toEqual([]);
});

it.skipIf(lacks("tmux"))("keeps what an interrupted turn used", async () => {
  const world = await makeWorld({ script: inOrder([runShell("true"), NEVER], () => say("All set.")) });
  const terminal = await openClaude(world, { allow: ["Bash"] });
  await terminal.type("hello");
  await until(() => world.requests.some(({ reply }) => reply === NEVER));
  await terminal.press("Escape");
  await terminal.waitFor("Interrupted");
  await terminal.type("go on");
  await until(() => world.ledger().filter(({ kind }) => kind === "turn").length === 2);
  expect((await reportIn(world, "stats")).totals).toMatchObject({ ...servedTo(world.mainRequests()), turns: 2 });
});
