import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it, onTestFinished } from "vitest";
import { callTool, runShell, say } from "../../src/adapters/scripted/script.ts";
import { addUsage, countsOf, NO_USAGE } from "../../src/core/domain/usage.ts";
import { hasProc, processesIn, usageLimit } from "../support/agents.ts";
import { CLI_FILE } from "../support/cli-file.ts";
import { inOrder } from "../support/in-order.ts";
import { lacks } from "../support/programs.ts";
import { openTerminal } from "../support/terminal.ts";
import { makeWorld } from "../support/world.ts";

const countsIn = (requests) => countsOf(requests.reduce((sum, it) => addUsage(sum, it.usage ?? NO_USAGE), NO_USAGE));
const chainFileOf = (world) => join(world.state, "chains", readdirSync(join(world.state, "chains"))[0]);

const runIn = async (world, args: string[], prompt: string, launch = {}) => {
  const ran = await world.trimtab(["run", "--json", ...args, "--", prompt], launch);
  return { ...ran, json: JSON.parse(ran.stdout) };
};

describe.each([
  { agent: "claude", mayWrite: ["--permission-mode=acceptEdits"] },
  { agent: "codex", mayWrite: ["--sandbox", "workspace-write"] },
])("trimtab run on $agent", ({ agent, mayWrite }) => {
  const on = ["--agent", agent];

  it("continues a chain, and counts each turn once", async () => {
    const world = await makeWorld({ script: inOrder([runShell("ls"), say("First."), say("Second.")]) });
    const first = await world.trimtab(["run", ...on], { stdin: "Add a heron to README.md\r\n" });
    expect([first.code, first.stdout]).toEqual([0, "First.\n"]);
    expect(first.stderr).toMatch(/Bash: .*ls[\s\S]*this turn: [\d,]+ in \([\d,]+ cached, [\d,]+ uncached\)/);

    const { json } = await runIn(world, [], "Now add an egret.");
    expect(json).toMatchObject({ version: 1, outcome: "done", route: "act", answer: "Second.", agent });
    expect(json.memory).toMatchObject({ policy: "auto", action: "resume" });
    expect(json.usage).toMatchObject(countsIn(world.requests.slice(2)));
    expect(world.requests[2].text).toContain("heron");
    expect(world.requests[2].text).not.toContain("<trimtab-memory>");
    expect(countsIn(world.ledger().filter(({ kind }) => kind === "turn"))).toEqual(countsIn(world.requests));
  });

  it("meets a goal on its second turn with the permission given, which the next run does not inherit", async () => {
    const script = inOrder([
      say("All done."),
      runShell("touch made.txt"),
      say("Now it is."),
      runShell("touch more.txt"),
    ]);
    const world = await makeWorld({ script });
    await world.write({ ".claude/settings.json": '{"permissions": {"defaultMode": "default"}}' }, world.home);
    const until = ["--until", "`ls made.txt` passes"];
    const met = await world.trimtab(["run", ...on, ...mayWrite, ...until, "--", "Create made.txt"]);
    expect(met.stdout).toMatch(/^Now it is\.\n\ntrimtab: goal met after 2 turns.*\n$/);
    expect(met.code).toBe(0);
    expect(world.requests[1].latest).toContain("No such file");
    expect(world.ledger().filter(({ kind }) => kind === "goal")).toMatchObject([{ outcome: "met", turns: 2 }]);

    const { code, json } = await runIn(world, ["--check", "ls more.txt"], "Create more.txt");
    expect(world.exists("more.txt")).toBe(false);
    expect([code, json.outcome, json.turns, json.memory.action]).toEqual([4, "needs-person", 1, "resume"]);
    expect(json.goal.verdict).toContain(mayWrite[0].split("=")[0]);
  });

  it.runIf(hasProc)("exits 130 on Ctrl-C with no child left, and the next run goes on from there", async () => {
    const world = await makeWorld({ script: inOrder([runShell("tail -f README.md")]) });
    const args = [
      CLI_FILE,
      "run",
      ...on,
      ...(agent === "claude" ? ["--allow=Bash"] : []),
      "--",
      "Add a heron to README.md",
    ];
    const child = spawn(process.execPath, args, { cwd: world.project, env: world.env, stdio: "ignore" });
    onTestFinished(() => void child.kill());
    await expect.poll(() => processesIn(world.project), { timeout: 100_000 }).toContain("tail");
    child.kill("SIGINT");
    expect(await once(child, "exit")).toEqual([130, null]);
    await expect.poll(() => processesIn(world.project), { timeout: 20_000 }).toEqual([]);

    const { json, stderr } = await runIn(world, [], "Go on.");
    expect(stderr).not.toContain("waiting");
    expect(json.memory.action).toBe("resume");
    expect(json.usage).toMatchObject(countsIn(world.requests.slice(-1)));
    expect(world.requests.at(-1)?.text).toContain("heron");
  });
});

it("loads the plugin once, with the user's options and settings, and shows its side calls apart", async () => {
  const script = inOrder([callTool("mcp__trimtab__advise", { question: "Which way?" }), runShell("echo $GIVEN")]);
  const world = await makeWorld({ script });
  const saved = { pluginConfigs: { "trimtab@trimtab": { options: { advisorModel: "sonnet", brief: true } } } };
  await world.write({ ".claude/settings.json": JSON.stringify(saved) }, world.home);
  const own = ["--agent-arg=--settings", '--agent-arg={"env": {"GIVEN": "by-the-user"}}'];
  const { json } = await runIn(world, [...own, "--allow=Bash", "--allow=mcp__trimtab__advise"], "Edit README.md");
  const [advice] = world.sideCalls().filter(({ text }) => text.includes("Which way?"));
  expect(advice.model).toContain("sonnet");
  expect(world.mainRequests()[0].text.split("<trimtab-brief>")).toHaveLength(2);
  expect(world.mainRequests().at(-1)?.latest).toContain("by-the-user");
  expect(json.sideCalls).toMatchObject({ calls: 1, ...countsIn([advice]) });
  expect(json.usage).toMatchObject(countsIn(world.requests.filter((it) => it !== advice)));
});

it("keeps the small model's key from the agent and the checks", async () => {
  const world = await makeWorld({ script: inOrder([runShell("echo key=$OPENAI_API_KEY.")]) });
  const backend = ["--backend=openai", `--backend-url=${world.model.url}/v1`];
  const args = [...backend, "--allow=Bash", "--check", 'test -z "$OPENAI_API_KEY"'];
  const { json } = await runIn(world, args, "Edit README.md", { env: { OPENAI_API_KEY: "small-key" } });
  expect(world.sideCalls()[0].headers.authorization).toBe("Bearer small-key");
  expect(world.mainRequests()[1].latest).toContain("key=.");
  expect(json).toMatchObject({ outcome: "done", sideCalls: countsIn(world.sideCalls().slice(0, 1)) });
});

it("lets the agent's own CLI judge a condition in prose", async () => {
  const script = ({ system, text }) =>
    say(`${system}${text}`.includes("has met a goal") ? '{"met": true, "reason": "They are."}' : "Done.");
  const world = await makeWorld({ script });
  const { json } = await runIn(world, ["--agent=codex", "--until=the notes are in French"], "Translate README.md");
  expect(json).toMatchObject({ outcome: "done", goal: { outcome: "met" }, sideCalls: { calls: 1 } });
});

it("counts what a Codex subagent spent, once", async () => {
  const spawning = { namespace: "collaboration", name: "spawn_agent", input: { task_name: "look", message: "Look" } };
  const main = inOrder([runShell("ls"), { toolCalls: [spawning] }, runShell("until [ -e seen ]; do sleep 0.1; done")]);
  const subagent = inOrder([runShell("touch seen")], () => ({ delayMs: Number.POSITIVE_INFINITY }));
  const isSubagents = ({ body }) => body.input.some(({ recipient }) => recipient === "/root/look");
  const world = await makeWorld({ script: (request) => (isSubagents(request) ? subagent : main)(request) });
  const { json } = await runIn(world, ["--agent=codex", "--sandbox=workspace-write"], "Add a heron.");
  expect(world.exists("seen")).toBe(true);
  expect(json.usage).toMatchObject(countsIn(world.requests));
});

it.skipIf(lacks("tmux"))("in a terminal, Ctrl-C during a check is no pass, and ends the check", async () => {
  const world = await makeWorld();
  const run = [process.execPath, CLI_FILE, "run", "--agent=codex", "--check=tail -f README.md", "--", "Add a heron."];
  const terminal = await openTerminal(world, ["sh", "-c", 'trap : INT; "$@"; echo "exit $?"; cat', "sh", ...run]);
  await terminal.waitFor("check: run");
  await terminal.press("C-c");
  await terminal.waitFor(/interrupted\s+exit 130/);
  expect(processesIn(world.project)).not.toContain("tail");
  expect(world.ledger().filter(({ kind }) => kind === "goal")).toMatchObject([{ outcome: "cleared" }]);
});

it("takes runs on one chain in turn, and loses neither", async () => {
  const world = await makeWorld({ script: () => ({ text: "Done.", delayMs: 500 }) });
  const runs = await Promise.all(["heron", "egret"].map((bird) => runIn(world, ["--agent=codex"], `Add a ${bird}.`)));
  expect(runs.map(({ json }) => json.memory.action).sort()).toEqual(["resume", "start"]);
  expect(JSON.parse(readFileSync(chainFileOf(world), "utf8")).turns).toHaveLength(2);
});

it("carries a chain over a lost thread, and keeps other chains and --new apart from it", async () => {
  const world = await makeWorld();
  await runIn(world, ["--agent=codex"], "Add a heron. Never edit db/seeds.");
  rmSync(join(world.home, ".codex/sessions"), { recursive: true });
  await world.write({ "birds.txt": "heron\n" });
  const { json } = await runIn(world, [], "Add an egret.");
  expect(json).toMatchObject({ outcome: "done", memory: { action: "rotate" } });
  expect(world.requests[1].latest).toMatch(/Add a heron\. Never edit db\/seeds[\s\S]*added birds\.txt[\s\S]*egret/);

  const saved = readFileSync(chainFileOf(world), "utf8");
  const previews = await Promise.all(
    [["--agent=claude"], ["--new"], ["--chain=../other"]].map((args) =>
      runIn(world, ["--dry-run", ...args], "Add a stork."),
    ),
  );
  expect(previews.map(({ json }) => json.prompt.includes("Never edit db/seeds"))).toEqual([true, false, false]);
  expect([world.requests.length, readFileSync(chainFileOf(world), "utf8")]).toEqual([2, saved]);

  writeFileSync(chainFileOf(world), saved.slice(0, 50));
  expect((await runIn(world, ["--dry-run"], "Add a stork.")).stderr).toContain("damaged");
});

it("names a usage limit and exits 3, or sleeps it out when asked", async () => {
  const script = inOrder([usageLimit(Date.now() + 7_200_000), runShell("ls"), usageLimit(0), say("Through.")]);
  const world = await makeWorld({ script });
  const refused = await runIn(world, ["--agent=codex"], "Add a heron.");
  expect(refused.code).toBe(3);
  expect(refused.json).toMatchObject({ outcome: "agent-failed", reason: "rate-limit", resetsAt: expect.any(String) });
  const { json } = await runIn(world, ["--wait-for-limit"], "Add a heron.");
  expect(json).toMatchObject({ outcome: "done", answer: "Through.", usage: countsIn(world.requests) });
});

it("still answers where the state folder cannot be written, and says so", async () => {
  const world = await makeWorld();
  const env = { TRIMTAB_HOME: join(world.project, "README.md", "state") };
  const { json, stderr } = await runIn(world, ["--agent=codex"], "Add a heron.", { env });
  expect(json).toMatchObject({ outcome: "done", answer: "Done." });
  expect(stderr).toContain("the next run will not remember this one");
});

it.each([
  [["--max-turns=3"], "Add a heron.", 2, "need --until or --check"],
  [["--check=true", "--max-time=soon"], "Add a heron.", 2, "--max-time takes a time"],
  [["--agent=codex", "--allow=Bash"], "Add a heron.", 2, "Codex takes --sandbox"],
  [["--agent-arg=--resume"], "Add a heron.", 2, "cannot be given --resume"],
  [[], "fix it", 4, "--autonomous"],
])("refuses %j with %j before any agent starts", async (args, prompt, code, words) => {
  const world = await makeWorld();
  const ran = await runIn(world, args, prompt);
  expect([ran.code, world.requests]).toEqual([code, []]);
  expect(ran.json.error).toContain(words);
});
