import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { callTool, type Script, say } from "../../src/adapters/scripted/script.ts";
import { inOrder } from "../support/in-order.ts";
import { caseOf, lostFrom } from "../support/preservation.ts";
import { makeWorld } from "../support/world.ts";

const SECRET = "heron-4471";
const KEY = `sk-ant-api03-${"a1B2".repeat(12)}`;
const pytest = caseOf("corpus/pytest-verbose");
const passing = caseOf("corpus/pytest-all-pass").output;
const MASK = `JSON.parse(JSON.stringify(it).replaceAll("${SECRET}", "MASKED"))`;

const files = {
  show: '#!/bin/sh\ncat "$1"\nexit "$2"\n',
  // Stock shows neither end.
  "failure.log": `${pytest.output}error: ${SECRET} was refused with ${KEY}\n`,
  "success.log": `${passing.repeat(3)}warning: ${SECRET} expires\n`,
  // A cut drops this line, so only the saved original would hold it.
  "short.log": passing.replace("PASSED", `PASSED\ntests/test_a.py::test_login[${SECRET}] PASSED`),
  "mask.cjs": `#!/usr/bin/env node
const it = JSON.parse(require("fs").readFileSync(0, "utf8")).tool_response;
console.log(JSON.stringify({ hookSpecificOutput: { hookEventName: "PostToolUse", updatedToolOutput: ${MASK} } }));`,
};
const COMMANDS = ["./show failure.log 1", "./show success.log 0", "./show short.log 0", "./show failure.log 1"];
const hooksOf = (more = {}) => ({
  PostToolUse: [{ matcher: "Bash", hooks: [{ type: "command", command: "./mask.cjs", ...more }] }],
});
const pluginOf = (hooks: object, code = "") => ({
  "other/.claude-plugin/plugin.json": '{"name": "other", "version": "1.0.0"}',
  "other/hooks/hooks.json": JSON.stringify(hooks),
  "other/hooks/register.js": `const mask = (it) => ${MASK};\nexport function register(on) { ${code} }`,
});
const modOf = (code: string) => pluginOf({ modules: ["./register.js"] }, code);
const APPEND = modOf('on("session.append", { door: "tool-result" }, ($, e, next) => next(mask(e)));');
const OTHER = ["--plugin-dir", "other"];

/** The results that the model read, once it is shown that no request and no file of ours holds a secret. */
const resultsBehind = async ({ plugin = {}, settings = {}, before = [], after = [] }: any) => {
  const script = inOrder(COMMANDS.map((command) => callTool("Bash", { command })));
  const world = await makeWorld({ files: { ...files, ...plugin }, script });
  const flags = world.claudeFlags({ allow: ["Bash(./show:*)"], settings, args: after });
  await world.run(["claude", "-p", "go", ...before, ...flags], { env: { SHELL: "/bin/bash" } });
  const saved = readdirSync(join(world.home, ".claude/projects"), { recursive: true, encoding: "utf8" })
    .filter((name) => /tool-results\/(?:trimtab-|toolu_plugin)/.test(name))
    .map((name) => readFileSync(join(world.home, ".claude/projects", name), "utf8"));
  for (const text of [...world.requests.map(({ text }) => text), ...saved]) {
    expect([text.includes(SECRET), text.includes(KEY)]).toEqual([false, false]);
  }
  const results = (world.mainRequests().at(-1)?.parts ?? []).filter(({ kind }) => kind === "tool-result");
  expect(results).toHaveLength(COMMANDS.length);
  return results.map(({ text }: any) => text);
};

it.each([
  ["the user's PostToolUse hook", { settings: { hooks: hooksOf() } }],
  ["a plugin's PostToolUse hook", { plugin: pluginOf({ hooks: hooksOf() }), before: OTHER }],
])("sends what it recovers through %s", async (_, setup) => {
  const [, success, , failure] = await resultsBehind(setup);
  expect(success).toContain("warning: MASKED expires");
  expect(failure).toContain("error: MASKED was refused");
  expect(lostFrom(failure, pytest)).toEqual([]);
});

it.each([
  ["a plugin above that rewrites results", { plugin: APPEND, before: OTHER }],
  ["a plugin beneath that rewrites results", { plugin: APPEND, after: OTHER }],
  ["a hook for this command alone", { settings: { hooks: hooksOf({ if: "Bash(./show *)" }) } }],
])("recovers nothing past %s", async (_, setup) => {
  const [first, success, , failure] = await resultsBehind(setup);
  expect(success).toContain("<persisted-output>");
  for (const text of [first, failure]) expect(text).toContain("characters truncated");
});

it("sends a recovered failure through a plugin's hook on the call", async () => {
  const plugin = modOf(`on("tool.call", async ($, e, next) => {
    const answer = await next(e);
    return answer.isError ? answer : { result: mask(answer.result) };
  });`);
  expect((await resultsBehind({ plugin, after: OTHER }))[3]).toContain("error: MASKED was refused");
});

it("sends a subagent's recovered output through that agent's own hook", async () => {
  const script: Script = ({ text, parts }) => {
    if (parts.some(({ kind }) => kind === "tool-result")) return say("Done.");
    return text.includes("run the tests")
      ? callTool("Bash", { command: COMMANDS[0] })
      : callTool("Agent", { description: "tests", prompt: "run the tests", subagent_type: "tester" });
  };
  const agents = JSON.stringify({ tester: { description: "Tests.", prompt: "You test.", hooks: hooksOf() } });
  const world = await makeWorld({ files, script });
  const options = { allow: ["Bash(./show:*)", "Agent"], plugin: { lean: false }, args: ["--agents", agents] };
  await world.claude("go", { ...options, env: { SHELL: "/bin/bash" } });
  const sent = world.requests.map(({ text }) => text).join("");
  expect([sent.includes(SECRET), sent.includes("error: MASKED was refused")]).toEqual([false, true]);
});
