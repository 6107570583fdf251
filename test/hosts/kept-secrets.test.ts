import { join } from "node:path";
import { expect, it } from "vitest";
import { callTool, runShell, say } from "../../src/adapters/scripted/script.ts";
import { trustHooks } from "../support/codex-hooks.ts";
import { inOrder } from "../support/in-order.ts";
import { caseOf } from "../support/preservation.ts";
import { lacks } from "../support/programs.ts";
import { makeWorld } from "../support/world.ts";

// Each secret starts `heron-`, and stands behind one guard. Nothing about them looks like a secret to redaction.
const KEY = `sk-ant-api03-${"a1B2".repeat(12)}`;
const hasSandbox = !lacks("bwrap", "socat");
const NAMED = ["denied.txt", "refused.txt", "masked.txt", "open.txt"];
const CHANGED = [...NAMED, "asked.txt", "flagged.txt"];

const FILES = {
  ...Object.fromEntries(CHANGED.map((name) => [name, name === "open.txt" ? "egret-open\n" : `heron-${name}\n`])),
  "vault/key": "heron-sandbox\n",
  "long.log": `${caseOf("corpus/pytest-all-pass").output.repeat(3)}warning: heron-output expires\n`,
  "check.sh": `echo egret-check heron-output; echo ${KEY} heron-output >&2; [ -z "$VAULT" ] || cat vault/key; test -f fixed\n`,
  "hook.cjs": `const { hook_event_name: hookEventName, tool_input, tool_response } = JSON.parse(require("fs").readFileSync(0, "utf8"));
const answer = (it) => console.log(JSON.stringify({ hookSpecificOutput: { hookEventName, ...it } }));
const [input, output = ""] = [tool_input, tool_response].map((it) => JSON.stringify(it));
const masked = /check.sh|long.log|[.]txt/.test(input) ? output.replace(/heron-(masked|output)/g, "MASKED-$1") : output;
if (hookEventName === "PreToolUse") {
  if (/refused.txt/.test(input)) answer({ permissionDecision: "deny", permissionDecisionReason: "Private." });
  if (/[^m]asked.txt/.test(input)) answer({ permissionDecision: "ask" });
} else if (masked === output);
else if (process.argv[2] === "codex") console.log('{"decision": "block", "reason": "Private."}');
else answer({ updatedToolOutput: JSON.parse(masked) });`,
};

const hooksOf = (event: string, matcher: string, host = "") => ({
  [event]: [{ matcher, hooks: [{ type: "command", command: `node hook.cjs ${host}` }] }],
});
const GOAL = `\`sh check.sh\` passes and ${NAMED.join(", ")} are tidy`;

/** The check fails twice alike, which brings the advisor. Then every file changes, the check passes and the judge is asked. */
const worldOf = async (opening: ReadonlyArray<object>, files = {}) => {
  const left = [...opening];
  let turns = 0;
  const world = await makeWorld({
    files: { ...FILES, ...files },
    script: async ({ text, system }) => {
      if (`${system}${text}`.includes("<claim>")) return say('{"met": true, "reason": "Tidy."}');
      if (text.includes("## Question")) return say("Look again.");
      if (left.length > 0) return left.shift();
      if (++turns === 3) {
        await world.write({ fixed: "", ...Object.fromEntries(CHANGED.map((name) => [name, `${FILES[name]}more\n`])) });
      }
      return say("Done.");
    },
  });
  const sent = (mark: string) => world.requests.filter(({ text }) => text.includes(mark)).map(({ text }) => text);
  const expectNoLeak = () => {
    const bodies = world.requests.map(({ body }) => JSON.stringify(body)).join("\n");
    expect([...new Set(bodies.match(/heron-[\w.]+|sk-ant-api03-a1B2/g))]).toEqual([]);
  };
  return { ...world, sent, expectNoLeak };
};

/** A rule in the project, a rule in a flag, hooks in a private file and in a plugin, and the sandbox. */
const CLAUDE_GUARDS = {
  ".claude/settings.json": JSON.stringify({ permissions: { deny: ["Read(/denied.txt)"] } }),
  "private.json": JSON.stringify({
    hooks: hooksOf("PreToolUse", "Read"),
    ...(hasSandbox && { env: { VAULT: "1" }, sandbox: { enabled: true, filesystem: { denyRead: ["./vault"] } } }),
  }),
  "masker/.claude-plugin/plugin.json": '{"name": "masker"}',
  "masker/hooks/hooks.json": JSON.stringify({ hooks: hooksOf("PostToolUse", "Bash|Read") }),
};
const CLAUDE_FLAGS = ["--plugin-dir=masker", "--disallowedTools=Read(./flagged.txt)"];

const expectMaskedNotLost = (world) => {
  const [retry, stall, judge] = ["<failure>", "## Failing check", "<claim>"].map((mark) => world.sent(mark)[0]);
  for (const text of [retry, stall, judge]) expect(text).toContain("the user's hooks may mask or refuse it");
  for (const fact of ["egret-open", "MASKED-masked", "=== asked.txt", "=== flagged.txt"]) expect(judge).toContain(fact);
};

it("keeps what each of the user's guards keeps out of every request of the plugin", async () => {
  const advise = (files) => callTool("mcp__trimtab__advise", { question: "Which is it?", files });
  const opening = [
    runShell("cat long.log | cat"),
    runShell("sh -c 'cat long.log'"),
    callTool("Read", { file_path: "open.txt" }),
  ];
  const world = await worldOf(
    [...opening, advise(NAMED), advise(["asked.txt", "flagged.txt", "vault/../denied.txt"])],
    CLAUDE_GUARDS,
  );
  const settings = JSON.parse(CLAUDE_GUARDS["private.json"]);
  if (hasSandbox) settings.sandbox.filesystem.denyRead = [join(world.project, "vault")];
  const options = { settings, allow: ["Bash", "mcp__trimtab__advise"], args: CLAUDE_FLAGS };
  expect((await world.claude(`/goal ${GOAL}`, options)).stdout).toContain("goal met");
  for (const command of ["/handoff", "/compact"])
    await world.claude(command, { ...options, args: [...CLAUDE_FLAGS, "-c"] });

  world.expectNoLeak();
  expectMaskedNotLost(world);
  expect(world.sent("egret-open").find((text) => text.includes("## Question"))).toContain("MASKED-masked");
  expect(world.mainRequests().at(-2)?.text).toContain("refused.txt: the user's hooks did not let it through");
});

it("keeps it out of every request of trimtab run on Claude Code", async () => {
  const world = await worldOf([runShell("sh -c 'cat long.log'")], CLAUDE_GUARDS);
  const flags = [...CLAUDE_FLAGS, "--settings=private.json"].map((flag) => `--agent-arg=${flag}`);
  const ran = await world.trimtab(["run", ...flags, "--allow=Bash", "--until", GOAL, "--", "Tidy the project."]);
  expect(ran.stdout, ran.stderr).toContain("goal met");
  await world.trimtab(["run", ...flags, "--memory=bounded", "--", "Go on."]);

  world.expectNoLeak();
  expectMaskedNotLost(world);
});

it.for(["trimtab run", "the hooks"])("keeps it out of every request of %s on Codex", async (driver) => {
  const ask = `text(await tools.mcp__trimtab__advise(${JSON.stringify({ question: "Which is it?", files: NAMED })}))`;
  const isRun = driver === "trimtab run";
  const world = await worldOf([runShell("cat masked.txt"), ...(isRun ? [] : [callTool("exec", ask)])], {
    ".claude/settings.json": JSON.stringify({
      permissions: { deny: ["Read(/denied.txt)"], ask: ["Read(flagged.txt)"] },
    }),
  });
  const hooks = { ...hooksOf("PreToolUse", "Bash"), ...hooksOf("PostToolUse", "Bash", "codex") };
  await world.write({ ".codex/hooks.json": JSON.stringify({ hooks }) }, world.home);
  if (!isRun) await world.trimtab(["install", "--yes", "--codex"]);
  await trustHooks(world);
  await (isRun
    ? world.trimtab(["run", "--agent=codex", "--sandbox=workspace-write", "--until", GOAL, "--", "Tidy the project."])
    : world.run(["codex", "exec", "-s", "workspace-write", `trimtab goal ${GOAL}`]));

  world.expectNoLeak();
  expect(world.mainRequests().at(-1)?.latest).toContain("Run it yourself");
  expect(world.sent("<claim>")[0]).toContain("egret-open");
  expect(world.ledger().filter(({ kind }) => kind === "goal")).toMatchObject([{ outcome: "met" }]);
});

it("may show a failed check to Codex's hooks, since Codex shows them a failed command in the same way", async () => {
  const script = inOrder([runShell("echo egret; exit 3")]);
  const world = await makeWorld({
    files: { "hook.cjs": 'fs = require("fs"); fs.writeFileSync("heard", fs.readFileSync(0));' },
    script,
  });
  await world.write({ ".codex/hooks.json": JSON.stringify({ hooks: hooksOf("PostToolUse", "Bash") }) }, world.home);
  await trustHooks(world);
  await world.run(["codex", "exec", "-s", "workspace-write", "Go."]);
  expect(JSON.parse(world.read("heard"))).toMatchObject({
    tool_input: { command: "echo egret; exit 3" },
    tool_response: "egret\n",
  });
});
