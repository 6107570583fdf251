import { readFileSync } from "node:fs";
import { expect, it } from "vitest";
import { named, reportIn } from "../support/served.ts";
import { makeWorld } from "../support/world.ts";

const STORED = readFileSync("test/fixtures/stored/ledger-1.jsonl", "utf8");

const worldWith = async (files: Record<string, string> = {}) => {
  const world = await makeWorld();
  await world.write({ "ledger/2026-12/a.jsonl": STORED, ...files }, world.state);
  return world;
};

it("opens a version 1 ledger, with total and uncached input apart and side calls in the bill", async () => {
  const stats = await reportIn(await worldWith(), "stats");
  expect(stats).toMatchObject({ version: 1, outcome: "done", records: 10, goals: [{ outcome: "met", goals: 1 }] });
  expect(stats.totals).toMatchObject({
    turns: 2,
    totalInput: 62_528,
    uncachedInput: 33_528,
    output: 5_159,
    costUsd: 0.214292,
    unpricedModels: ["a-model-of-next-year"],
    sideCalls: { calls: 2, unmetered: 1, totalInput: 2_000, output: 500, costUsd: 0.018 },
  });
  expect(stats.days.map(({ totalInput, costUsd }) => [totalInput, costUsd])).toEqual([
    [50_528, 0.214292],
    [12_000, null],
  ]);
  expect(named(stats.features, "subagents").totalInput).toBe(5_000);
});

it("counts savings against what the host would have shown, net of all that trimtab added", async () => {
  const longer = { kind: "compression", format: "tap", originalChars: 80_000, hostChars: 2_000, shownChars: 6_000 };
  const line = JSON.stringify({ version: 1, at: 1796126400000, project: "/srv/shop", ...longer });
  const { totals, features } = await reportIn(await worldWith({ "ledger/2026-12/b.jsonl": line }), "stats");
  expect(named(features, "compress").savings).toMatchObject({ cutTokens: 2_000, addedTokens: 1_000, netTokens: 1_000 });
  expect(named(features, "advise").savings.netTokens).toBe(-2_500);
  expect(totals.savings).toMatchObject({ isEstimate: true, netTokens: 8_000 + 1_000 - 2_500 - 100 });
});

it("draws the days, marks estimates and names what has no price", async () => {
  const { stdout, stderr } = await (await worldWith()).trimtab(["stats"]);
  expect(stdout).toMatch(/^2026-12-01 +█{16} +50,528 +30,528 +5,109 +\$0\.21 +2 +~7,400$/m);
  expect(stdout).toMatch(/^2026-12-03 +█{3}▊ .* unpriced/m);
  expect(stdout).toMatch(/^Saved by project.*\n\/srv\/shop +\$0\.21 +~\$0\.\d\d +~\d+\.\d%/);
  expect(stdout).toContain("Unpriced: a-model-of-next-year");
  expect(stderr).toBe("");
});

it("skips and counts torn and unknown records, and reads a file saved with a BOM and CRLF", async () => {
  const [first] = STORED.split("\n");
  const odd = [first.replace('"version":1', '"version":2'), first.replace("lean-start", "new"), "null", "[]"];
  const world = await worldWith({
    "ledger/2026-12/a.jsonl": `\uFEFF${STORED.replaceAll("\n", "\r\n")}`,
    "ledger/2026-12/b.jsonl": [...odd, first.replace("50000", "-1"), "\0\0\0", first.slice(0, 40)].join("\n"),
  });
  const stats = await reportIn(world, "stats");
  expect(stats).toMatchObject({ records: 10, skipped: { tornRecords: 2, unknownRecords: 5 } });
  expect((await world.trimtab(["stats"])).stdout).toContain("Skipped: 2 torn records, 5 unknown records.");
});

it("narrows by time, by folder and by a project's name", async () => {
  const world = await worldWith();
  const recordsOf = async (...args: string[]) => (await reportIn(world, "stats", ...args)).records;
  expect(await recordsOf("--since", "2026-12-02")).toBe(1);
  expect(await recordsOf("--project", "/srv/shop/")).toBe(9);
  expect(await recordsOf("--project", "shop-api")).toBe(1);
  const { code, stderr } = await world.trimtab(["stats", "--since", "last tuesday"]);
  expect([code, stderr]).toEqual([2, expect.stringContaining("--since takes a span")]);
});

it("prices with the user's file, as people save one", async () => {
  const prices = '\uFEFF{\r\n // ours\r\n "A-Model-of-Next-Year": {"input": 10, "cacheRead": 1, "output": 20,},\r\n}';
  const { features } = await reportIn(await worldWith({ "prices.json": prices }), "stats");
  expect(named(features, "codex")).toMatchObject({ costUsd: 0.04, unpricedModels: [] });
});

it.each([
  ['{"m": {"input": 1, "output": 2, "cache_read": 1}}', "m: cache_read is unexpected"],
  ['{"m": {"input": "$1", "output": 2}}', "m: input must be dollars per million tokens"],
  ['{"m": {"input": 1}}', "m: output is missing"],
])("refuses the price file %s and says why", async (prices, why) => {
  const { code, stderr } = await (await worldWith({ "prices.json": prices })).trimtab(["stats"]);
  expect([code, stderr]).toEqual([2, expect.stringContaining(`prices.json: ${why}`)]);
});

it("says that the ledger is empty, and writes nothing", async () => {
  const world = await makeWorld();
  const { code, stdout } = await world.trimtab(["stats"]);
  expect([code, stdout]).toEqual([0, expect.stringContaining("The ledger is empty")]);
  expect(world.ledger()).toEqual([]);
});
