import { appendFileSync, readFileSync } from "node:fs";
import { join } from "node:path";
import * as Effect from "effect/Effect";
import { expect, it } from "vitest";
import { callTool, runShell, say } from "../../src/adapters/scripted/script.ts";
import { findLatestTranscript } from "../../src/adapters/transcript/find.ts";
import { openTranscript } from "../../src/adapters/transcript/session.ts";
import { inOrder } from "../support/in-order.ts";
import { named, reportIn, servedTo } from "../support/served.ts";
import { makeWorld, type World } from "../support/world.ts";

const files = {
  "notes.md": Array.from({ length: 300 }, (_, at) => `Note ${at}: keep the rounding as it is.`).join("\n"),
  "src/empty.txt": "",
  pytest: `#!/bin/sh\nseq -f 'tests/test_cart.py::test_total[%g] PASSED [ 50%%]' 200\necho '===== 200 passed in 1.20s ====='\n`,
};
const RECAP = "It works.\n\n## Summary of changes\n- Read the notes\n- Ran the tests";

const latestIn = (world: World, wanted = {}) =>
  Effect.runPromise(findLatestTranscript({ project: world.project, ...wanted }, world.env));
const messagesOf = (file) => Effect.runPromise(Effect.flatMap(openTranscript(file), (session) => session.messages));
const codex = (world: World, ...args: string[]) => world.run(["codex", "exec", "-s", "danger-full-access", ...args]);

it("adds up to what Claude Code was served, and says what filled the context", async () => {
  const main = inOrder([
    { text: "Reading.", ...runShell("./pytest -v", "cd src") },
    callTool("Read", { file_path: "../notes.md" }),
    callTool("Read", { file_path: "../notes.md" }),
    callTool("Agent", { description: "Look", prompt: "Look around", subagent_type: "general-purpose" }),
    say(RECAP),
  ]);
  const world = await makeWorld({
    files,
    projectName: "café shop",
    script: (request) => (request.text.includes("the-task") ? main(request) : say("Done.")),
  });
  const stock = (prompt: string, ...args: string[]) =>
    world.claude(prompt, { plugin: false, allow: ["Bash", "Read", "Agent"], args });
  await stock("the-task");
  const first = await latestIn(world);
  await stock("in a fork", "-c", "--fork-session", "--model", "sonnet");
  await stock("/compact", "-c");
  await stock("after it", "-c", "--fork-session");

  const audit = await reportIn(world, "audit");
  expect(audit.totals).toMatchObject(servedTo(world.requests));
  expect(audit).toMatchObject({
    threads: 3,
    subagents: 1,
    read: { tornLines: 0, unknownLines: 0 },
    projects: [{ name: world.project }],
    recaps: { count: 1 },
    cacheBreaks: { count: 1, top: [{ name: "the model changed" }] },
    compressor: { saved: { count: 1 } },
    repeatReads: { count: 1 },
  });
  expect(audit.largestOutputs[0]).toMatchObject({ tool: "Read", subject: expect.stringContaining("notes.md") });
  expect(audit.context.parts.reduce((sum, { tokens }) => sum + tokens, 0)).toBe(audit.totals.totalInput);
  expect(audit.context.parts[0].name).toBe("start");
  expect(named(audit.context.parts, "unexplained")?.share ?? 0).toBeLessThan(0.03);

  const [safe, max] = audit.whatIf;
  expect([safe.agent, safe.prune, max.prune]).toEqual(["claude", "safe", "max"]);
  expect(safe.recordedUsd).toBeCloseTo(audit.totals.costUsd, 5);
  expect(Math.min(safe.levers.lean, safe.levers.compress, safe.levers.repeats)).toBeGreaterThan(0);

  const alone = await reportIn(world, "audit", first);
  expect(alone).toMatchObject({ threads: 1, subagents: 1 });
  expect((await reportIn(world, "audit", "--project", world.home)).totals.calls).toBe(0);

  const [task, reading] = await messagesOf(first);
  expect(task).toEqual({ role: "user", text: "the-task", toolCalls: [] });
  expect(reading.toolCalls[0]).toMatchObject({ tool: "Bash", result: expect.stringContaining("200 passed") });

  appendFileSync(first, '{"type":"from-the-future"}\n{"type":"assistant","message":{"id":"ms');
  const before = readFileSync(first, "utf8");
  const { stdout } = await world.trimtab(["audit", "--html", "audit.html"]);
  expect(stdout).toMatch(/^trimtab would have saved.*\nClaude Code, safe +\d/);
  expect(world.read("audit.html")).toContain("<svg");
  expect(stdout).toContain(audit.totals.totalInput.toLocaleString("en-US"));
  expect(stdout).toContain("Skipped: 1 torn line, 1 unknown line.");
  expect(readFileSync(first, "utf8")).toBe(before);
});

it.each([
  ["code mode", []],
  ["direct calls", ["-m", "gpt-5.5"]],
])("adds up to what Codex was served with %s, through a resume, a fork and a compaction", async (_, model) => {
  const steps = ["./pytest -v", "cat notes.md", "cat notes.md", "echo broken; exit 3"].map((it) => runShell(it));
  const world = await makeWorld({ files, script: inOrder([...steps, say(RECAP)]) });
  const { stdout } = await codex(world, ...model, "--json", "the-task");
  const threadId = JSON.parse(stdout.split("\n")[0]).thread_id;
  await codex(world, ...model, "fork", threadId, "in a fork");
  await codex(world, ...model, "-c", "model_auto_compact_token_limit=15000", "resume", threadId, "go on");

  const audit = await reportIn(world, "audit");
  expect(audit.totals).toMatchObject(servedTo(world.requests));
  expect(audit).toMatchObject({
    threads: 2,
    read: { tornLines: 0, unknownLines: 0 },
    repeatReads: { count: 1, top: [{ name: "notes.md" }] },
    recaps: { count: 1 },
    compressor: { saved: { count: 1 } },
  });
  expect(audit.whatIf[0]).toMatchObject({ agent: "codex", prune: "safe" });
  expect(Math.min(audit.whatIf[0].levers.compress, audit.whatIf[0].levers.repeats)).toBeGreaterThan(0);
  expect(named(audit.kinds, "compactions").calls).toBeGreaterThan(0);
  const firstInput = servedTo(world.requests.slice(0, 1)).totalInput;
  expect(audit.context.startTokens / firstInput).toBeCloseTo(1, 1);

  const messages = await messagesOf(await latestIn(world, { threadId }));
  expect(messages.filter(({ role }) => role === "user").map(({ text }) => text)).toEqual(["the-task", "go on"]);
  expect(messages[1].toolCalls.at(-1)).toEqual({
    tool: "Bash",
    input: { command: "echo broken; exit 3" },
    result: "Exit code 3\nbroken\n",
    isError: true,
  });
  expect(await latestIn(world, { agent: "claude" })).toBeUndefined();
  expect(await latestIn(world, { project: join(world.project, "src") })).toBeUndefined();
});

it("does not count again what a Codex subagent copied from its parent", async () => {
  const spawn = {
    toolCalls: [{ namespace: "collaboration", name: "spawn_agent", input: { task_name: "look", message: "Look" } }],
  };
  const main = inOrder([runShell("./pytest -v"), spawn, runShell("until [ -e seen ]; do sleep 0.1; done")]);
  const subagent = inOrder([runShell("touch seen")], () => ({ delayMs: Number.POSITIVE_INFINITY }));
  const isSubagents = ({ body }) => body.input.some(({ recipient }) => recipient === "/root/look");
  const world = await makeWorld({ files, script: (request) => (isSubagents(request) ? subagent : main)(request) });
  await codex(world, "the-task");

  const audit = await reportIn(world, "audit");
  expect(audit.totals).toMatchObject(servedTo(world.requests));
  expect(audit).toMatchObject({ subagents: 1, read: { unknownLines: 0 }, compressor: { saved: { count: 1 } } });
});

it("gives the same totals from the running totals that older Codex rollouts hold alone", async () => {
  const world = await makeWorld({ files, script: inOrder([runShell("./pytest -v"), runShell("cat notes.md")]) });
  await codex(world, "-m", "gpt-5.5", "the-task");
  await codex(world, "-m", "gpt-5.5", "resume", "--last", "go on");
  const rows = readFileSync(await latestIn(world), "utf8").split("\n");
  const older = rows.filter((row) => !/"type":"(?:token_usage_record|item_completed)"/.test(row));
  await world.write({ "older.jsonl": `\uFEFF${older.join("\r\n")}` });

  const [now, then] = [await reportIn(world, "audit"), await reportIn(world, "audit", "older.jsonl")];
  expect(then.totals).toMatchObject(servedTo(world.requests));
  expect([then.context, then.compressor]).toEqual([now.context, now.compressor]);
});

it("claims nothing for a thread that ran with trimtab", async () => {
  const world = await makeWorld({ files, script: inOrder([runShell("./pytest -v"), say("Done.")]) });
  await world.claude("the-task", { allow: ["Bash"] });
  await world.trimtab(["codex", "--", "exec", "-s", "danger-full-access", "the-task"]);
  const { whatIf } = await reportIn(world, "audit");
  expect(whatIf.map(({ agent, tokensSaved }) => `${agent} ${tokensSaved}`)).toEqual([
    "claude 0",
    "claude 0",
    "codex 0",
    "codex 0",
  ]);
});

it("says where it looked when there is nothing, and refuses a path that is not there", async () => {
  const world = await makeWorld();
  const empty = await world.trimtab(["audit"], { env: { CODEX_HOME: "/nowhere/codex" } });
  expect([empty.code, empty.stdout]).toEqual([0, expect.stringContaining("/nowhere/codex/sessions")]);
  const missing = await world.trimtab(["audit", "missing.jsonl"]);
  expect([missing.code, missing.stderr]).toEqual([2, expect.stringContaining("missing.jsonl")]);
  const unwritten = await world.trimtab(["audit", "--html", "nowhere/audit.html"]);
  expect([unwritten.code, unwritten.stderr]).toEqual([2, expect.stringContaining("cannot write nowhere/audit.html")]);
  expect((await world.trimtab(["audit", "--html", "thread.jsonl"])).code).toBe(2);
});
