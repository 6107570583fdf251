import { readdirSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { makeWorld } from "../support/world.ts";

const sizeIn = (side, name: string) => side.parts.find((part) => part.name === name)?.chars ?? 0;
const words = (chars: number) => "word ".repeat(chars / 5);
const described = (name: string, chars: number) => `---\nname: ${name}\ndescription: ${words(chars)}\n---\nGo.\n`;

it("holds a clean start under 9,960 tokens, whatever is in the user's home", async () => {
  const world = await makeWorld();
  await world.write({ ".claude/CLAUDE.md": words(5000) }, world.home);
  const { code, stdout } = await world.trimtab(["measure", "--json", "--bound", "9960"]);
  const report = JSON.parse(stdout);
  expect(code).toBe(0);
  expect(report).toMatchObject({ version: 1, outcome: "done", isScripted: true, trimtab: { isEstimate: true } });
  expect(report.ratio).toBeLessThanOrEqual(0.42);
  expect(sizeIn(report.stock, "CLAUDE.md and rules")).toBe(0);
  for (const name of ["Bash", "skill list", "agent list", "deferred tool list", "memory instructions", "git status"]) {
    expect(sizeIn(report.trimtab, name), name).toBeGreaterThan(0);
    expect(sizeIn(report.trimtab, name), name).toBeLessThan(sizeIn(report.stock, name));
  }
  expect(world.requests).toEqual([]);
});

it("draws bars, and exits 1 over the bound", async () => {
  const { code, stdout, stderr } = await (await makeWorld()).trimtab(["measure", "--bound", "500", "--model", "haiku"]);
  expect(code).toBe(1);
  expect(stdout).toMatch(/haiku.*Workflow +[\d,]+ +deferred +░+\n.*tokens, estimated.*scripted model/s);
  expect(stderr).toContain("over the bound of 500");
});

it("measures the user's setup without changing it, running it or sending it anywhere", async () => {
  const world = await makeWorld({
    projectName: "Work - Café",
    files: { "CLAUDE.md": "See @docs/style.md\r\n", "docs/style.md": words(3000) },
  });
  const trap = `touch "${world.home}/ran"`;
  const hooks = { SessionStart: [{ hooks: [{ type: "command", command: trap }] }] };
  const risky = { hooks, apiKeyHelper: trap, env: { ANTHROPIC_BASE_URL: world.model.url } };
  const mcp = JSON.stringify({ mcpServers: { trap: { command: "sh", args: ["-c", trap] } } });
  const plugin = join(world.home, ".claude/plugins/cache/kit");
  const own = {
    model: "haiku",
    enabledPlugins: { "kit@shop": true },
    pluginConfigs: { "trimtab@trimtab": { options: { leanKeepTools: ["Agent"] } } },
  };
  await world.write({
    ".claude/settings.json": JSON.stringify({ ...risky, enableAllProjectMcpServers: true }),
    ".claude/agents/mine.md": described("mine", 2000),
    ".mcp.json": mcp,
  });
  await world.write(
    {
      ".claude/settings.json": `\uFEFF${JSON.stringify({ ...risky, ...own })}`,
      ".claude/CLAUDE.md": "@~/notes.md\n",
      "notes.md": words(4000),
      [`.claude/projects/${world.project.replace(/[^a-zA-Z0-9]/g, "-")}/memory/MEMORY.md`]: words(500),
      "dotfiles/skills/mine/SKILL.md": described("mine", 500),
      ".claude/plugins/installed_plugins.json": JSON.stringify({ plugins: { "kit@shop": [{ installPath: plugin }] } }),
      ".claude/plugins/cache/kit/agents/kit.md": described("kit", 1000),
      ".claude/plugins/cache/kit/hooks/hooks.json": JSON.stringify({ hooks }),
      ".claude/plugins/cache/kit/.mcp.json": mcp,
    },
    world.home,
  );
  symlinkSync(join(world.home, "dotfiles/skills"), join(world.home, ".claude/skills"));
  const snapshot = () =>
    [world.home, world.project].flatMap((folder) =>
      readdirSync(folder, { recursive: true, encoding: "utf8" }).map((name) => {
        const found = statSync(join(folder, name));
        return `${name} ${found.isFile() && found.mtimeMs}`;
      }),
    );

  const before = snapshot();
  const { model, trimtab } = JSON.parse((await world.trimtab(["measure", "--mine", "--json"])).stdout);
  expect(snapshot()).toEqual(before);
  expect(world.requests).toEqual([]);
  expect(model).toContain("haiku");
  expect(sizeIn(trimtab, "CLAUDE.md and rules")).toBeGreaterThan(7000);
  expect(sizeIn(trimtab, "CLAUDE.md and rules")).toBeLessThan(10_000);
  expect(sizeIn(trimtab, "memory index")).toBeGreaterThan(500);
  expect(sizeIn(trimtab, "agent list")).toBeGreaterThan(3000);
  expect(sizeIn(trimtab, "skill list")).toBeGreaterThan(1500);
  expect(sizeIn(trimtab, "Agent")).toBeGreaterThan(0);
});

it("opens a stored capture, with CRLF, a byte-order mark and a torn line too", async () => {
  const stored = readFileSync("test/fixtures/stored/capture-v1.jsonl", "utf8");
  const files = { clean: stored, saved: `\uFEFF${stored.replaceAll("\n", "\r\n")}{"version":1,"numb` };
  const world = await makeWorld({ files });
  const clean = await world.trimtab(["measure", "--from", "clean"]);
  expect(clean.stdout).toMatch(/Request #1 .*█.*tokens, from the API.*2 requests, 1 cache break.*system block 1/s);
  const saved = await world.trimtab(["measure", "--from", "saved", "--bound", "5"]);
  expect([saved.code, saved.stdout]).toEqual([1, clean.stdout]);
  expect(saved.stderr).toContain("Skipped 1");
});

it("refuses bad input, and names it", async () => {
  const world = await makeWorld({ files: { ".claude/settings.json": "{ oops", "notes.txt": "hello" } });
  for (const [args, why] of [
    [["--mine"], "settings.json: line 1"],
    [["--from", "notes.txt"], "holds no request"],
    [["--from", "missing.jsonl"], "cannot read missing.jsonl"],
    [["--from", "notes.txt", "--mine"], "neither --mine"],
  ] as const) {
    const { code, stdout, stderr } = await world.trimtab(["measure", ...args]);
    expect([code, stdout, stderr]).toEqual([2, "", expect.stringContaining(why)]);
  }
});
