import { readFileSync } from "node:fs";
import { expect, it } from "vitest";
import { runShell } from "../../src/adapters/scripted/script.ts";
import { loadCommands } from "../../src/cli/parsing/catalogue.ts";
import { SETTINGS } from "../../src/core/domain/settings.ts";
import { inOrder } from "../support/in-order.ts";
import { NOISY_PROJECT } from "../support/long-thread.ts";
import { makeWorld } from "../support/world.ts";

/** Every released line must still hold. `vitest --update` records new lines, and cannot drop one. */
const expectReleased = async (name: string, lines: string[]) => {
  const released = readFileSync(`test/fixtures/released/${name}`, "utf8").split("\n").filter(Boolean);
  expect(released.filter((line) => !lines.includes(line))).toEqual([]);
  await expect(`${[...new Set([...released, ...lines])].sort().join("\n")}\n`).toMatchFileSnapshot(
    `../fixtures/released/${name}`,
  );
};

const shapeOf = (path: string, value: unknown): string[] => {
  if (Array.isArray(value)) return [`${path}: list`, ...value.flatMap((item) => shapeOf(`${path}[]`, item))];
  if (value === null || typeof value !== "object") return [`${path}: ${value === null ? "null" : typeof value}`];
  return Object.entries(value).flatMap(([key, inner]) => shapeOf(`${path}.${key}`, inner));
};

it("keeps every released command and flag", async () => {
  const lines = (await loadCommands()).flatMap(({ name, flags }) => [
    name,
    ...[...flags].flatMap(([flag, { placeholder, short, isRepeated }]) => [
      `${name} --${flag}${placeholder ? " VALUE" : ""}`,
      ...(placeholder?.includes("|") ? placeholder.split("|").map((choice) => `${name} --${flag} ${choice}`) : []),
      ...(short ? [`${name} -${short} is --${flag}`] : []),
      ...(isRepeated ? [`${name} --${flag} repeats`] : []),
    ]),
  ]);
  await expectReleased("commands.txt", lines);
});

it("keeps every released option, with its type and its choices", async () => {
  const lines = [...SETTINGS].flatMap(([name, { type, choices = [], isCliOnly }]) => [
    `${name}: ${type}`,
    ...choices.map((choice) => `${name} takes ${choice}`),
    ...(isCliOnly ? [] : [`${name} is a plugin option`]),
  ]);
  await expectReleased("options.txt", lines);
});

it("keeps every released field of the JSON outputs", { timeout: 400_000 }, async () => {
  const world = await makeWorld({
    files: { ...NOISY_PROJECT, ".claude/settings.json": '{ "permissions": { "allow": ["Bash"] } }' },
    script: inOrder([runShell("sh suite.sh 1")]),
  });
  const runs = {
    brief: ["--", "Fix a.ts, and never log tokens"],
    compress: ["--", "sh", "suite.sh", "1"],
    run: ["--check", "true", "--", "Fix a.ts"],
    handoff: [],
    stats: [],
    config: [],
    audit: [],
    measure: [],
    replay: [`${process.cwd()}/evals/routing/prompts.json`],
    eval: ["goal-blind-qa", "--scripted", "--runs", "1"],
    install: ["--yes"],
    uninstall: [],
    error: [],
  };
  const lines: string[] = [];
  for (const [name, args] of Object.entries(runs)) {
    const printed = JSON.parse((await world.trimtab([name, "--json", ...args])).stdout);
    expect(printed, name).toMatchObject({ version: 1, outcome: expect.any(String) });
    expect("error" in printed, JSON.stringify(printed)).toBe(name === "error");
    lines.push(...shapeOf(name, printed));
  }
  await expectReleased("json.txt", lines);
});
