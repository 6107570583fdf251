import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { armsOf, jsonAt } from "../support/eval.ts";
import { makeWorld } from "../support/world.ts";

const CASES = [
  "advice-audit",
  "advice-audit-web",
  "advice-rename-field",
  "advice-rounding",
  "chain-auth",
  "goal-blind-qa",
  "goal-first-violation",
  "goal-two-checks",
];

it("validates all eight shipped cases", async () => {
  const args = ["eval", "evals/cases", "--validate", "--json", "--max-cost-usd", "1"];
  const { code, stdout, stderr } = await (await makeWorld()).trimtab(args);
  expect(stderr).toBe("trimtab: --validate makes no runs, and ignores --max-cost-usd\n");
  expect(JSON.parse(stdout).cases).toMatchObject(CASES.map((name) => ({ name, isValid: true })));
  expect(code).toBe(0);
});

it("runs all eight on the real hosts, each with one script for all its arms", { timeout: 600_000 }, async () => {
  const world = await makeWorld();
  const { code, stdout, stderr } = await world.trimtab(["eval", ...CASES, "--scripted", "--json"], {
    timeoutMs: 590_000,
  });
  const summary = JSON.parse(stdout);
  const arms = (name: string) => armsOf(summary, CASES.indexOf(name));
  const failed = summary.cases.flatMap((it: any) => it.runs).filter(({ status }: any) => status !== "passed");
  expect(code, stderr).toBe(0);
  expect(summary).toMatchObject({ version: 1, outcome: "done", isScripted: true, runs: { scored: 21 } });
  expect(summary.intervalMethod).toContain("Newcombe");
  expect(summary.notes[0]).toContain("no independent trials");

  // Nothing shows the built-in goal's agent what the forbidden check says.
  expect(failed).toMatchObject([{ case: "goal-blind-qa", arm: "goal-builtin" }]);
  expect(arms("goal-blind-qa")["goal-ours"].mean.sideInput).toBe(0);
  expect(arms("goal-two-checks")["goal-builtin"].mean.sideInput).toBeGreaterThan(0);
  for (const name of CASES.slice(0, 4)) {
    expect(arms(name)["advise-ours"].mean.sideInput).toBeGreaterThan(0);
    expect(arms(name)["advise-none"].mean.sideInput).toBe(0);
  }
  const { "codex-native": native, "codex-bounded": bounded } = arms("chain-auth");
  expect(bounded.mean.totalInput).toBeLessThan(native.mean.totalInput);
  expect(bounded.mean.uncachedInput).toBeGreaterThan(native.mean.uncachedInput);

  const kept = join(summary.folder, summary.cases[0].runs[0].folder);
  const { tools } = JSON.parse(readFileSync(join(kept, "stream.jsonl"), "utf8").split("\n")[0] ?? "");
  expect(tools).toContain("Read");
  expect(tools.filter((tool: string) => /^(?:Bash|Agent|Task)$/.test(tool))).toEqual([]);
  expect(readFileSync(join(kept, "workspace/REVIEW.md"), "utf8")).toContain("medianOf");
  expect(jsonAt(summary.folder, "summary.json").cases).toEqual(summary.cases);
  expect(summary.folder.startsWith(world.state)).toBe(true);
  expect((await world.run(["git", "status", "--porcelain"])).stdout).toBe("");
});

it("has cases that claude plugin eval loads too", async () => {
  const world = await makeWorld({ files: { ".claude-plugin/plugin.json": '{"name":"empty","version":"1.0.0"}' } });
  cpSync("evals/cases", join(world.project, "evals"), { recursive: true });
  // Every case is read before the filter picks one.
  const flags = ["--no-publish", "--trust-plugin", "--runs", "1", "--ablation", "none", "--scaffold", "--json"];
  const { stdout, stderr } = await world.run(["claude", "plugin", "eval", ".", "--case", "advice-audit", ...flags]);
  expect(stderr).not.toMatch(/invalid case|couldn't load/i);
  expect(JSON.parse(stdout).cases).toMatchObject([{ name: "advice-audit", arms: { with: [{ turns: 1 }] } }]);
});
