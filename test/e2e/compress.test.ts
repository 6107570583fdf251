import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { CLI_FILE } from "../support/cli-file.ts";
import { caseOf, lostFrom } from "../support/preservation.ts";
import { lacks } from "../support/programs.ts";
import { openTerminal } from "../support/terminal.ts";
import { makeWorld, type World } from "../support/world.ts";

const pytest = caseOf("corpus/pytest-verbose");
const flags = ["compress", "--command", "pytest -v", "--exit-code", "1"];

/** A shell script in which `trimtab` is the built CLI. */
const shell = (world: World, script: string) =>
  world.run(["sh", "-c", `trimtab() { "$NODE" "$CLI" "$@"; }\n${script}`], {
    env: { NODE: process.execPath, CLI: CLI_FILE },
  });

it("compresses standard input, the same way each time, and saves the whole output privately", async () => {
  const world = await makeWorld();
  const { code, stdout } = await world.trimtab(flags, { stdin: pytest.output });
  const json = JSON.parse((await world.trimtab([...flags, "--json"], { stdin: pytest.output })).stdout);
  expect(code).toBe(0);
  expect(lostFrom(stdout, pytest)).toEqual([]);
  expect(json).toMatchObject({
    version: 1,
    outcome: "compressed",
    format: "pytest",
    text: stdout,
    guard: { verdict: "passed" },
  });
  expect([json.inChars, json.outChars]).toEqual([pytest.output.length, stdout.length]);
  expect(stdout).toContain(json.savedAt);
  expect(readFileSync(json.savedAt, "utf8")).toBe(pytest.output);
  expect(statSync(json.savedAt).mode & 0o077).toBe(0);
});

it("runs a command with its arguments as they are, its input and both streams in order, and exits with its code", async () => {
  const world = await makeWorld({ files: { "pytest.log": pytest.output } });
  const script = 'read word; echo "$word $1"; echo two > /dev/stderr; echo three; exit 7';
  expect(
    await world.trimtab(["compress", "--", "sh", "-c", script, "sh", "$(x) --json"], { stdin: "one\n" }),
  ).toMatchObject({
    code: 7,
    stdout: "one $(x) --json\ntwo\nthree\n",
  });
  const failed = await world.trimtab([
    "compress",
    "--",
    "node",
    "-e",
    'console.log(fs.readFileSync("pytest.log", "utf8")); process.exitCode = 1',
  ]);
  expect(failed).toMatchObject({ code: 1, stdout: expect.stringContaining("[trimtab: exit code 1") });
  expect((await world.trimtab(["compress", "--", "no-such-program"])).code).toBe(127);
  expect((await world.trimtab(["compress", "--", "sh", "-c", "kill -TERM $$"])).code).toBe(143);
});

it("passes binary, invalid UTF-8 and oversized output through byte for byte", async () => {
  const world = await makeWorld({ files: { "pytest.log": pytest.output } });
  const { stdout, stderr } = await shell(
    world,
    `{ cat pytest.log; printf '\\377\\376'; } > invalid; { cat pytest.log; printf '\\0'; } > binary
     yes "step 1 done" | head -c 17000000 > large
     for file in invalid binary large; do trimtab compress < $file | cmp - $file && echo same; done`,
  );
  expect(stdout).toBe("same\nsame\nsame\n");
  expect(stderr).toContain("over 16 MiB");
});

it("ends the command when it is interrupted, and prints what it had", async () => {
  const world = await makeWorld();
  const { stdout } = await shell(
    world,
    `mkfifo started
     "$NODE" "$CLI" compress -- sh -c 'trap "echo > ended" TERM; echo so far; yes | head -c 500000; echo > started; sleep 600 & wait' > out &
     read x < started; kill $!; wait $!; echo $?; ls ended; head -1 out`,
  );
  expect(stdout).toBe("130\nended\nso far\n");
});

it("kills a command that ignores the interruption, and ends one whose reader has left", async () => {
  const world = await makeWorld();
  const { stdout } = await shell(
    world,
    `mkfifo started
     "$NODE" "$CLI" compress -- sh -c 'trap "" TERM; echo $$ > started; exec sleep 600' &
     read pid < started; kill $!; wait $!; grep -qs 'State:.[RS]' /proc/$pid/status || echo gone
     trimtab compress -- yes | head -1`,
  );
  expect(stdout).toBe("gone\ny\n");
});

it.skipIf(lacks("tmux"))("lets a command ask at the terminal, and tidy up after Ctrl-C", async () => {
  const ask = `trap 'echo tidied $word; exit' INT; echo Word? > /dev/tty; read word < /dev/tty; echo Got it > /dev/tty; sleep 600`;
  const world = await makeWorld({ files: { "ask.sh": ask } });
  const script = 'trap : INT; "$0" "$1" compress -- sh ask.sh; echo "exit $?"; sleep 600';
  const terminal = await openTerminal(world, ["sh", "-c", script, process.execPath, CLI_FILE]);
  await terminal.waitFor("Word?");
  await terminal.type("heron");
  await terminal.waitFor("Got it");
  await terminal.press("C-c");
  await terminal.waitFor(/tidied heron[\s\S]*exit 130/);
});

it("runs the command when config.json is bad, and passes its output on", async () => {
  const world = await makeWorld({ files: { "pytest.log": pytest.output } });
  await world.write({ "config.json": '{"future": 1}' }, world.state);
  expect(await world.trimtab(["compress", "--", "sh", "-c", "tee < pytest.log; exit 7"])).toMatchObject({
    code: 7,
    stdout: pytest.output,
    stderr: expect.stringContaining("future is not a setting"),
  });
});

it("follows the configuration, and passes the output on when it cannot be saved", async () => {
  const world = await makeWorld();
  await world.write(
    { "config.json": '{"compressWholeCommands": ["tox"], "compressKeepLines": ["ROOTDIR"]}' },
    world.state,
  );
  const kept = await world.trimtab([...flags, "--keep", "test_tax_sorts_empty_input"], { stdin: pytest.output });
  expect(kept.stdout).toMatch(/rootdir: .*test_tax_sorts_empty_input PASSED/s);
  expect((await world.trimtab(["compress", "--command", "tox -e py"], { stdin: pytest.output })).stdout).toBe(
    pytest.output,
  );
  const unsaved = await world.trimtab(flags, {
    stdin: pytest.output,
    env: { TRIMTAB_HOME: join(world.project, "README.md/x") },
  });
  expect(unsaved).toMatchObject({ code: 0, stdout: pytest.output, stderr: expect.stringContaining("cannot write") });
});

it("refuses flags that contradict a command to run", async () => {
  const world = await makeWorld();
  expect(await world.trimtab([...flags, "--", "touch", "ran"])).toMatchObject({ code: 2, stdout: "" });
  expect(world.exists("ran")).toBe(false);
});
