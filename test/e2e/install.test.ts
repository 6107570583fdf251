import { existsSync, lstatSync, readdirSync, readFileSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import { cp } from "node:fs/promises";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { PACKAGE_ROOT } from "../../src/adapters/node/package-paths.ts";
import { SOFT_DENY } from "../../src/core/rules/auto-mode.ts";
import { lacks } from "../support/programs.ts";
import { openTerminal } from "../support/terminal.ts";
import { makeWorld, type World } from "../support/world.ts";

const OWN = '{\n    "model":   "sonnet",\n    "permissions": { "allow": ["Bash(ls)"] },\n    "somethingNew": 1\n}\n';
const textOf = (world: World, name = ".claude/settings.json") => readFileSync(join(world.home, name), "utf8");
const hasPlugin = async (world: World, env = {}) =>
  (await world.run(["claude", "-p", "/trimtab"], { env })).stdout.includes("**goal**");

it("changes nothing without a yes, or in a dry run", async () => {
  const world = await makeWorld();
  await world.write({ ".claude/settings.json": OWN }, world.home);
  const unasked = await world.trimtab(["install"]);
  const dry = await world.trimtab(["install", "--dry-run", "--json"]);
  expect(unasked).toMatchObject({ code: 4, stdout: expect.stringContaining("enabledPlugins") });
  expect(JSON.parse(dry.stdout)).toMatchObject({ version: 1, outcome: "planned" });
  expect(textOf(world)).toBe(OWN);
  expect(existsSync(world.state)).toBe(false);
});

it.skipIf(lacks("tmux"))("asks a person first, and goes ahead on a yes", async () => {
  const world = await makeWorld();
  const terminal = await openTerminal(world, ["sh", "-c", `node '${PACKAGE_ROOT}/dist/cli.js' install; sleep 60`]);
  await terminal.waitFor("Go ahead?");
  expect(existsSync(world.state)).toBe(false);
  await terminal.type("yes");
  await terminal.waitFor("Installed trimtab");
  expect(await hasPlugin(world)).toBe(true);
});

it("leaves a settings file that does not parse alone, and says so", async () => {
  const world = await makeWorld();
  await world.write({ ".claude/settings.json": '{ "model": "sonnet", }' }, world.home);
  const { code, stderr } = await world.trimtab(["install", "--yes"]);
  expect([code, stderr]).toEqual([2, expect.stringMatching(/settings\.json does not parse, so it was left alone/)]);
  expect(textOf(world)).toBe('{ "model": "sonnet", }');
  expect(existsSync(world.state)).toBe(false);
});

it.each([
  [".claude/settings.json", "install --yes"],
  [".local/state/trimtab/config.json", "install --yes"],
  [".local/state/trimtab/prices.json", "stats"],
])("refuses %s in Latin-1, and names the encoding", async (name, command) => {
  const world = await makeWorld();
  const [file, bytes] = [join(world.home, name), Buffer.from('{ "café": {} }', "latin1")];
  await world.write({ [name]: "" }, world.home);
  writeFileSync(file, bytes);
  const { code, stderr } = await world.trimtab(command.split(" "));
  expect([code, stderr]).toEqual([2, `trimtab: ${file} is not UTF-8 text: save it as UTF-8\n`]);
  expect(readFileSync(file)).toEqual(bytes);
});

it("honours CLAUDE_CONFIG_DIR, spaces and accents included, and uninstalls from there later", async () => {
  const world = await makeWorld();
  const env = { CLAUDE_CONFIG_DIR: join(world.home, "Work - Açme"), TRIMTAB_HOME: join(world.home, "état 'x'") };
  expect((await world.trimtab(["install", "--yes"], { env })).code).toBe(0);
  expect(await hasPlugin(world, env)).toBe(true);
  expect(existsSync(join(world.home, ".claude/settings.json"))).toBe(false);

  expect((await world.trimtab(["uninstall"], { env: { TRIMTAB_HOME: env.TRIMTAB_HOME } })).code).toBe(0);
  expect(existsSync(join(env.CLAUDE_CONFIG_DIR, "settings.json"))).toBe(false);
  expect(await hasPlugin(world, env)).toBe(false);
});

it("upgrades, keeps the user's options and a linked settings file, and outlives the package", async () => {
  const world = await makeWorld();
  const options = { pluginConfigs: { "trimtab@trimtab": { options: { compress: false } } } };
  const own = JSON.stringify(options);
  await world.write({ "dotfiles/claude.json": own, ".claude/.keep": "" }, world.home);
  symlinkSync("../dotfiles/claude.json", join(world.home, ".claude/settings.json"));

  const older = join(world.home, "older");
  const { version } = JSON.parse(readFileSync(join(PACKAGE_ROOT, "package.json"), "utf8"));
  await cp(join(PACKAGE_ROOT, "dist"), join(older, "dist"), { recursive: true });
  const aged = readdirSync(older, { recursive: true, encoding: "utf8" })
    .filter((name) => /\.js(?:on)?$/.test(name))
    .map((name) => [name, textOf(world, `older/${name}`).replaceAll(`"${version}"`, '"0.0.1"')]);
  await world.write({ ...Object.fromEntries(aged), "package.json": '{"type":"module"}', "dist/gone": "" }, older);
  expect((await world.run(["node", join(older, "dist/cli.js"), "install", "--yes"])).stdout).toContain("0.0.1");
  await world.run(["rm", "-r", older]);
  expect(await hasPlugin(world)).toBe(true);

  expect((await world.trimtab(["install", "--yes"])).stdout).toContain(`upgrade to trimtab ${version}`);
  const listed = JSON.parse((await world.run(["claude", "plugin", "list", "--json"])).stdout);
  expect(listed[0]).toMatchObject({ id: "trimtab@trimtab", version });
  expect(existsSync(join(world.state, "install/dist/gone"))).toBe(false);
  expect((await world.run(["claude", "-p", "/trimtab"])).stdout).toContain("**compress**: off");

  await world.trimtab(["uninstall"]);
  expect(lstatSync(join(world.home, ".claude/settings.json")).isSymbolicLink()).toBe(true);
  expect(textOf(world)).toBe(own);
});

it("writes auto mode's list and the output style only when asked, and purges only when told, and only its own", async () => {
  const world = await makeWorld();
  const own = '{ "autoMode": { "environment": ["$defaults", "Mine"] }, "outputStyle": "Learning" }';
  await world.write({ ".claude/settings.json": own }, world.home);
  const lists = async () => JSON.parse((await world.run(["claude", "auto-mode", "config"])).stdout);
  const isStyled = async () => {
    await world.run(["claude", "-p", "hello"]);
    const { system, text } = world.mainRequests().at(-1) ?? expect.fail();
    return (system + text).includes("<tone>");
  };
  const before = await lists();

  await world.trimtab(["install", "--yes"]);
  expect([await lists(), await isStyled()]).toEqual([before, false]);

  await world.trimtab(["install", "--yes", "--auto-mode", "--output-style"]);
  expect([await lists(), await isStyled()]).toEqual([
    { ...before, soft_deny: [...before.soft_deny, ...SOFT_DENY] },
    true,
  ]);

  await world.write({ "notes.txt": "mine" }, world.state);
  expect(statSync(world.state).mode & 0o077).toBe(0);
  await world.trimtab(["uninstall"]);
  expect(textOf(world)).toBe(own);
  expect(world.ledger()).not.toEqual([]);
  expect((await world.trimtab(["uninstall"])).stdout).toContain("Nothing to change");
  expect((await world.trimtab(["uninstall", "--purge"])).code).toBe(4);
  expect(world.ledger()).not.toEqual([]);
  await world.trimtab(["uninstall", "--purge", "--yes"]);
  expect(readdirSync(world.state)).toEqual(["notes.txt"]);
});

it("takes away a plugin that its receipt does not list, as with synced settings", async () => {
  const world = await makeWorld();
  await world.write({ ".claude/settings.json": OWN }, world.home);
  for (const isInstalledAgain of [false, true]) {
    await world.trimtab(["install", "--yes"]);
    await world.run(["rm", join(world.state, "receipt.json")]);
    if (isInstalledAgain) expect((await world.trimtab(["install", "--yes"])).stdout).toContain("record enabledPlugins");
    await world.trimtab(["uninstall"]);
    expect(textOf(world)).toBe(OWN);
    expect((await world.run(["claude", "plugin", "list", "--json"])).stdout).not.toContain("trimtab");
  }
});

it("leaves a blank settings file blank, and a link to a missing one a link", async () => {
  const world = await makeWorld();
  const file = join(world.home, ".claude/settings.json");
  await world.write({ ".claude/settings.json": "\n" }, world.home);
  await world.trimtab(["install", "--yes"]);
  await world.trimtab(["uninstall"]);
  expect(textOf(world)).toBe("\n");

  await world.run(["ln", "-sf", "../mine.json", file]);
  await world.trimtab(["install", "--yes"]);
  expect(textOf(world, "mine.json")).toContain("trimtab@trimtab");
  await world.trimtab(["uninstall"]);
  expect([lstatSync(file).isSymbolicLink(), existsSync(file)]).toEqual([true, false]);
});

it("says what stays when claude does not run, and finishes once it does", async () => {
  const world = await makeWorld();
  await world.write({ ".claude/settings.json": OWN, "bin/claude": "#!/bin/sh\nexit 1\n" }, world.home);
  await world.trimtab(["install", "--yes"]);
  const { stderr } = await world.trimtab(["uninstall"], { env: { PATH: `${world.home}/bin:${world.env.PATH}` } });
  expect([stderr, textOf(world)]).toEqual([expect.stringContaining("stays registered"), OWN]);
  expect((await world.trimtab(["uninstall"])).code).toBe(0);
  expect((await world.run(["claude", "plugin", "marketplace", "list", "--json"])).stdout).not.toContain("trimtab");
  expect([textOf(world), readdirSync(world.state)]).toEqual([OWN, []]);
});

describe("the commit-msg hook", () => {
  const LINE = "Assisted-by: $(an) 'agent'";
  const MINE = '#!/bin/sh\nbasename "$0" >> ran\n! grep -q forbidden "$1"\n';

  it("rejects a commit without its line, keeps the user's hook, and is taken away again", async () => {
    const world = await makeWorld();
    await world.write({ ".git/hooks/commit-msg": MINE });
    await world.write({ "config.json": JSON.stringify({ commitLines: [LINE] }) }, world.state);
    const commit = (message: string) => world.run(["git", "commit", "--allow-empty", "-m", message]);
    await world.trimtab(["install", "--yes", "--commit-hook"]);
    expect((await world.trimtab(["install", "--yes", "--commit-hook"])).stdout).toContain("Nothing to change");

    expect(await commit("Bare")).toMatchObject({ code: 1, stderr: expect.stringContaining(LINE) });
    expect((await commit(`Commented\n\n# ${LINE}`)).code).toBe(1);
    expect((await commit(`forbidden\n\n${LINE}`)).code).toBe(1);
    expect((await commit(`Whole\r\n\r\n${LINE} \r\n`)).code).toBe(0);
    expect(world.read("ran")).toBe("commit-msg\n".repeat(4));

    await world.trimtab(["uninstall"]);
    expect(world.read(".git/hooks/commit-msg")).toBe(MINE);
    expect((await commit("Bare")).code).toBe(0);
  });

  it("takes a line that starts with # wherever git keeps it, and keeps a hook in another encoding", async () => {
    const world = await makeWorld();
    const [hook, mine] = [join(world.project, ".git/hooks/commit-msg"), Buffer.from("#!/bin/sh\n# café\n", "latin1")];
    writeFileSync(hook, mine, { mode: 0o755 });
    await world.write({ "config.json": JSON.stringify({ commitLines: ["#assisted"] }) }, world.state);
    await world.trimtab(["install", "--yes", "--commit-hook"]);
    const commit = (...args: string[]) =>
      world.run(["git", "commit", "--allow-empty", "-m", "Tidy", ...args], { env: { GIT_EDITOR: "true" } });

    expect((await commit()).code).toBe(1);
    expect((await commit("-m", "#assisted")).code).toBe(0);
    expect(await commit("-em", "#assisted")).toMatchObject({ code: 1, stderr: expect.stringContaining("scissors") });
    await world.run(["git", "config", "commit.cleanup", "scissors"]);
    expect((await commit("-em", "#assisted")).code).toBe(0);
    expect((await world.run(["git", "log", "-2", "--format=%b"])).stdout).toBe("#assisted\n\n".repeat(2));
    await world.trimtab(["uninstall"]);
    expect(readFileSync(hook)).toEqual(mine);
  });

  it.each([
    ["a guard on its own name", '#!/bin/bash\nif [[ $BASH_SOURCE == "$0" ]]; then touch ran; fi\n'],
    [
      "its job in its name",
      '#!/usr/bin/env node\nif (__filename.endsWith("/commit-msg")) require("fs").writeFileSync("ran", "");\n',
    ],
    ["a helper beside it", '#!/bin/sh\n. "$(dirname "$0")/helper"\n'],
    ["a helper behind its link", undefined],
  ])("runs a hook of the user's that has %s", async (_, hook) => {
    const world = await makeWorld();
    const linked = {
      "tools/hook": '#!/bin/sh\n. "$(dirname "$(readlink -f "$0")")/helper"\n',
      "tools/helper": "touch ran",
    };
    await world.write(hook ? { ".git/hooks/commit-msg": hook, ".git/hooks/helper": "touch ran" } : linked);
    if (!hook) symlinkSync("../../tools/hook", join(world.project, ".git/hooks/commit-msg"));
    await world.write({ "config.json": JSON.stringify({ commitLines: [LINE] }) }, world.state);
    await world.trimtab(["install", "--yes", "--commit-hook"]);
    expect((await world.run(["git", "commit", "--allow-empty", "-m", "Whole", "-m", LINE])).code).toBe(0);
    expect(world.exists("ran")).toBe(true);
    expect(readdirSync(join(world.project, ".git")).filter((name) => name.startsWith("hooks"))).toEqual(["hooks"]);
  });

  it("lets a merge and a fixup through, and uninstall says what it cannot reach", async () => {
    const world = await makeWorld();
    await world.write({ "config.json": JSON.stringify({ commitLines: [LINE] }) }, world.state);
    await world.trimtab(["install", "--yes", "--commit-hook"]);
    const work =
      "git switch -c side && git commit --allow-empty --fixup HEAD && git switch - && git merge --no-ff --no-edit side";
    expect((await world.run(["sh", "-c", work])).code).toBe(0);
    await world.run(["mv", ".git", "moved"]);
    expect((await world.trimtab(["uninstall"])).stderr).toContain("commit-msg was not found");
  });

  it("is not written into a hooks folder that the repository tracks", async () => {
    const world = await makeWorld();
    await world.write({ "config.json": JSON.stringify({ commitLines: [LINE] }) }, world.state);
    await world.run(["git", "config", "core.hooksPath", ".husky"]);
    const { code, stderr } = await world.trimtab(["install", "--yes", "--commit-hook"]);
    expect([code, world.exists(".husky")]).toEqual([2, false]);
    expect(stderr).toContain("core.hooksPath");
  });
});
