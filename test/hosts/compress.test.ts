import { spawnSync } from "node:child_process";
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { PLUGIN_FOLDER } from "../../src/adapters/node/package-paths.ts";
import { callTool, type Script, say } from "../../src/adapters/scripted/script.ts";
import { inOrder } from "../support/in-order.ts";
import { caseOf, lostFrom } from "../support/preservation.ts";
import { lacks } from "../support/programs.ts";
import { openClaude, until } from "../support/terminal.ts";
import { makeWorld, type World } from "../support/world.ts";

const pytest = caseOf("corpus/pytest-verbose");
const server = caseOf("corpus/server-log-rare-error");
const files = {
  "pytest.log": pytest.output,
  "server.log": server.output,
  show: '#!/bin/sh\ncat "$1"\n[ -z "$3" ] || echo "$3"\nexit "$2"\n',
  Makefile: "test:\n\t@./show pytest.log 1\n",
};
const FAILS = "./show pytest.log 1";

// Left to itself, the host picks zsh where there is one.
const BASH = { SHELL: "/bin/bash" };

const bash = (command: string) => callTool("Bash", { command });
/** In the order of the calls: the host sends parallel results as they finish. */
const resultsOf = (world: World) => {
  const parts = world.mainRequests().at(-1)?.parts ?? [];
  const results = new Map(parts.flatMap((part) => (part.kind === "tool-result" ? [[part.id, part.text]] : [])));
  return parts.flatMap((part) => (part.kind === "tool-call" ? (results.get(part.id) ?? []) : []));
};
const savedIn = (text: string) => /whole output: (.*)\]/.exec(text)?.[1] ?? "";

const shown = async (commands: string[], options: any = {}, extraFiles = {}) => {
  const world = await makeWorld({ files: { ...files, ...extraFiles }, script: inOrder(commands.map(bash)) });
  const given = typeof options === "function" ? options(world) : options;
  await world.claude("go", { allow: ["Bash"], ...given, env: { ...BASH, ...given.env } });
  return { world, results: resultsOf(world) };
};

it.skipIf(lacks("make"))("shows all 17 facts of a failed make test in far less than stock's excerpt", async () => {
  const [stock] = (await shown(["make test"], { plugin: false })).results;
  const { world, results } = await shown(["make test"]);
  expect(lostFrom(stock, pytest).length).toBeGreaterThan(10);
  expect(lostFrom(results[0], pytest)).toEqual([]);
  expect(results[0]).toMatch(/^Exit code 2\n/);
  expect(results[0].length).toBeLessThan(0.3 * stock.length);
  const entry = world.ledger().find(({ kind }) => kind === "compression");
  expect(entry).toMatchObject({ format: "pytest", hostChars: 10_040 });
  expect(readdirSync(join(world.state, "spool"))).toEqual([]);
});

it("gives parallel calls their own output, though they begin alike", async () => {
  // The host runs only read-only commands side by side. Each of these fails on its missing file.
  const search = "grep -hs . missing pytest.log";
  const commands = [`${search} one`, `${search} one two`, `${search} "it's"`, `${search} 'a b'`];
  const toolCalls = commands.map((command) => ({ name: "Bash", input: { command } }));
  const ends = { one: "the end 1", two: "the end 2", "it's": "the end 3", "a b": "the end 4" };
  const world = await makeWorld({
    files: { ...files, ...ends },
    projectName: "Work - Ü",
    script: inOrder([{ toolCalls }]),
  });
  cpSync(PLUGIN_FOLDER, join(world.home, "Bob's $plugins"), { recursive: true });
  await world.claude("go", {
    allow: ["Bash"],
    env: BASH,
    plugin: false,
    args: ["--plugin-dir", join(world.home, "Bob's $plugins")],
  });
  expect(resultsOf(world).map((text) => /(.*)\n\[trimtab/.exec(text)?.[1])).toEqual(Object.values(ends));
});

it("saves the whole output privately, where the agent reads it uncut and unasked", async () => {
  let saved = "";
  const script: Script = ({ parts, latest }) => {
    const step = parts.filter(({ kind }) => kind === "tool-result").length;
    saved ||= savedIn(latest);
    return (
      [bash(FAILS), callTool("Read", { file_path: saved }), bash(`grep -m 200 PASSED ${saved}`)][step] ?? say("Done.")
    );
  };
  const world = await makeWorld({ files, script });
  await world.claude("go", { allow: ["Bash(./show:*)"] });
  const [, read, grepped] = resultsOf(world);
  expect(readFileSync(saved, "utf8")).toBe(pytest.output);
  expect(statSync(saved).mode & 0o077).toBe(0);
  expect(read.match(/PASSED/g)).toHaveLength(409);
  expect(grepped.match(/PASSED/g)).toHaveLength(200);
});

it("compresses successes and short failures, and leaves what it must to the host", async () => {
  const jest = caseOf("corpus/jest-npm-test");
  const noise = "seq 9000 | tr 0-9 a-j";
  const { results } = await shown(
    [
      "./show server.log 0",
      "./show jest.log 1",
      "./show cargo.log 0; cd /",
      "cat cargo.log",
      `${noise}; echo the real end; exit 4`,
      "yes | head -c 5000000; exit 1",
      `exec ${FAILS}`,
      "./show cargo.log 0 whole",
    ],
    { plugin: { compressWholeCommands: ["./show cargo.log 0 whole"] } },
    { "jest.log": jest.output, "cargo.log": caseOf("corpus/cargo-test").output },
  );
  expect(lostFrom(results[0], server)).toEqual([]);
  expect(readFileSync(savedIn(results[0]), "utf8")).toBe(server.output);
  expect(lostFrom(results[1], jest)).toEqual([]);
  expect(results[1]).toMatch(/^Exit code 1\n.*\[trimtab: exit code 1/s);
  expect(results[2]).toMatch(/\[trimtab: .*\]\nShell cwd was reset/);
  expect(results[3]).toContain(caseOf("corpus/cargo-test").output.trim());
  expect(results[4]).toMatch(/^Exit code 4\n.*the real end\n\[trimtab: /s);
  expect(results[5]).toMatch(/characters truncated.*over 4 MiB/s);
  expect(results[6]).toContain("characters truncated");
  expect(results[7]).not.toContain("[trimtab");
});

it("changes nothing about cd, redirects, pipes, jobs, shell options or denied commands", async () => {
  const commands = [
    "mkdir sub && cd sub",
    "basename $PWD; cd ..",
    `${FAILS} > out.txt; echo $?; wc -l < out.txt`,
    `set -euo pipefail; ${FAILS} | tail -1`,
    "(exit 5) & wait $!",
    "trap 'echo mine' EXIT; exit 7",
    "set -x; false",
    "rm Makefile",
  ];
  const settings = { permissions: { deny: ["Bash(rm:*)"] } };
  const stock = await shown(commands, { plugin: false, settings });
  const ours = await shown(commands, { settings });
  const bare = (results: string[]) => results.map((text) => text.split("<system-reminder>")[0].trim());
  expect(bare(ours.results)).toEqual(bare(stock.results));
  expect(ours.world.exists("Makefile")).toBe(true);
});

it("leaves the user's own hooks and shell prefix working", async () => {
  const hook = (command: string) => [{ hooks: [{ type: "command", command }] }];
  const prefixed = await shown(
    [`echo $MINE; ${FAILS}`],
    (world: World) => ({
      env: { CLAUDE_CODE_SHELL_PREFIX: join(world.project, "prefix") },
      settings: {
        hooks: {
          SessionStart: hook('echo export MINE=set-by-hook >> "$CLAUDE_ENV_FILE"'),
          PreToolUse: hook("touch guarded"),
        },
      },
    }),
    { prefix: '#!/bin/bash\ntouch prefixed\nexec bash -c "$1"\n' },
  );
  expect(prefixed.results[0]).toContain("set-by-hook");
  expect(lostFrom(prefixed.results[0], pytest)).toEqual([]);
  expect(["guarded", "prefixed"].map(prefixed.world.exists)).toEqual([true, true]);
});

it.each(["bash", ...(lacks("zsh") ? [] : ["zsh"])])(
  "never replaces an exit trap that %s already has",
  async (shell) => {
    const world = await makeWorld({ files });
    const script = `trap 'echo mine' EXIT; . "${PLUGIN_FOLDER}/hooks/spool-output.sh"; exit 3`;
    const env = { TRIMTAB_SPOOL: join(world.state, "spool/owner") };
    expect(await world.run([shell, "-c", script], { env })).toMatchObject({ code: 3, stdout: "mine\n", stderr: "" });
  },
);

const canSandbox = spawnSync("bwrap", ["--unshare-user", "--unshare-net", "--ro-bind", "/", "/", "true"]).status === 0;

it.runIf(canSandbox && !lacks("socat"))("recovers a failure in the host's sandbox", async () => {
  const settings = { sandbox: { enabled: true, enableWeakerNestedSandbox: true } };
  const { results } = await shown([`echo sandbox=$SANDBOX_RUNTIME; ${FAILS}`], { settings });
  expect(results[0]).toContain("sandbox=1");
  expect(lostFrom(results[0], pytest)).toEqual([]);
});

it.skipIf(lacks("zsh", "lsof"))("recovers a failure under zsh with no /proc, as on macOS", async () => {
  const { results } = await shown([`echo zsh $ZSH_VERSION; ${FAILS}`], {
    env: { SHELL: "zsh", TRIMTAB_PROC: "/no-proc" },
  });
  expect(results[0]).toMatch(/zsh \d/);
  expect(lostFrom(results[0], pytest)).toEqual([]);
});

it("compresses for a subagent", async () => {
  const script: Script = ({ text, parts }) => {
    if (parts.some(({ kind }) => kind === "tool-result")) return say("Done.");
    return text.includes("run the tests")
      ? bash(FAILS)
      : callTool("Agent", { description: "tests", prompt: "run the tests" });
  };
  const world = await makeWorld({ files, script });
  await world.claude("go", { allow: ["Bash", "Agent"], plugin: { lean: false } });
  expect(world.requests.some(({ latest }) => lostFrom(latest, pytest).length === 0)).toBe(true);
});

it("shortens the Grep tool's matches, and a listed tool's log", async () => {
  const source = Array.from({ length: 40 }, (_, at) => `const value${at} = needle(${at});`).join("\n");
  const mcp = `#!/usr/bin/env node
require("readline").createInterface({ input: process.stdin }).on("line", (line) => {
  const { id, method, params } = JSON.parse(line);
  const result = {
    initialize: { protocolVersion: params?.protocolVersion, capabilities: { tools: {} }, serverInfo: { name: "ci", version: "1" } },
    "tools/list": { tools: [{ name: "log", inputSchema: { type: "object" } }] },
    "tools/call": { content: [{ type: "text", text: require("fs").readFileSync("pytest.log", "utf8") }] },
  }[method];
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: "2.0", id, result: result ?? {} }));
});`;
  const world = await makeWorld({
    files: { ...files, "src/deep/folder/values.js": source, "mcp.cjs": mcp },
    script: inOrder([callTool("Grep", { pattern: "needle", output_mode: "content" }), callTool("mcp__ci__log", {})]),
  });
  await world.claude("go", {
    allow: ["Grep", "mcp__ci__log"],
    plugin: { compressTools: ["mcp__ci__*"] },
    env: { ENABLE_TOOL_SEARCH: "false" },
    args: ["--mcp-config", JSON.stringify({ mcpServers: { ci: { command: "./mcp.cjs" } } })],
  });
  const [matches, log] = resultsOf(world);
  expect(matches).toContain("src/deep/folder/values.js\n1:const value0 = needle(0);\n2:");
  expect(lostFrom(log, pytest)).toEqual([]);
  expect(log).not.toContain("PASSED");
});

it("leaves the host's result when it is off, or cannot write its state", async () => {
  const off = await shown([FAILS], { plugin: { compress: false } });
  const broken = await shown([FAILS], (world: World) => ({ env: { TRIMTAB_HOME: join(world.project, "show/state") } }));
  for (const { results } of [off, broken]) expect(results[0]).toMatch(/^Exit code 1\n.*characters truncated/s);
  expect(existsSync(join(off.world.state, "spool"))).toBe(false);
});

it("removes the oldest saved output of any thread once they pass their budget", async () => {
  const old = "threads/tool-results/trimtab-0123456789.txt";
  const { world, results } = await shown(
    [FAILS],
    (world: World) => {
      const record = readFileSync("test/fixtures/stored/output-index-1.json", "utf8").replace(
        "/home/dev",
        world.project,
      );
      const path = join(world.state, "output-index");
      mkdirSync(path, { recursive: true });
      writeFileSync(join(path, "104857600-trimtab-0123456789.txt.json"), record);
      return {};
    },
    { [old]: "old" },
  );
  expect(world.exists(old)).toBe(false);
  expect(existsSync(savedIn(results[0]))).toBe(true);
});

it.skipIf(lacks("tmux"))(
  "lets Esc end a command in the terminal, and still recovers failures after /clear",
  async () => {
    const world = await makeWorld({ files, script: inOrder([bash("echo $$ > pid; tail -f /dev/null"), bash(FAILS)]) });
    const terminal = await openClaude(world, { allow: ["Bash"] });
    await terminal.type("go");
    await until(() => world.exists("pid") && world.read("pid") !== "");
    await terminal.press("Escape");
    await until(() => spawnSync("kill", ["-0", world.read("pid").trim()]).status !== 0);
    await terminal.waitFor("Interrupted");
    await terminal.type("/clear");
    await until(async () => !(await terminal.screen()).includes("Interrupted"));
    await terminal.type("again");
    await terminal.waitFor("Done.");
    expect(lostFrom(resultsOf(world).at(-1) ?? "", pytest)).toEqual([]);
  },
);
