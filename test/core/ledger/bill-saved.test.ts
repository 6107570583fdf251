import { it } from "@effect/vitest";
import * as FastCheck from "effect/FastCheck";
import { expect } from "vitest";
import { makeBillSaved } from "../../../src/core/ledger/bill-saved.ts";

// Opus 4.6, in dollars a token.
const [READ, WRITE, INPUT, OUTPUT] = [0.5e-6, 6.25e-6, 5e-6, 25e-6];
const model = "claude-opus-4-6";

const turn = (cacheRead, cacheWrite, more = {}) => ({
  kind: "turn",
  agent: "claude",
  model,
  step: 0,
  usage: { fresh: 0, cacheWrite, cacheRead, output: 0 },
  ...more,
});
const sizes = (tokens) => ({ hostChars: 400 + tokens * 4, shownChars: 400 });
const cut = (tokens, more = {}) => ({ kind: "compression", ...sizes(tokens), ...more });
const batch = (tokens, isCold) => ({ kind: "prune", ...sizes(tokens), isCold });

/** The records come a second apart, and are read in another order. */
const savedBy = (...entries) => {
  const saved = makeBillSaved(new Map());
  saved.take(entries.map((it, at) => ({ at: 1_796e9 + at * 1_000, project: "/p", thread: "t", ...it })).reverse());
  return saved.report();
};
const usdOf = (...entries) => savedBy(...entries).savedUsd;

const count = FastCheck.nat(300_000);
it.prop(
  "saves nothing where trimtab did nothing",
  [FastCheck.array(FastCheck.tuple(count, count, FastCheck.constantFrom(undefined, "compaction")))],
  ([turns]) => {
    const report = savedBy(turn(0, 1), ...turns.map(([read, write, by]) => turn(read, write, { by })));
    expect(report).toMatchObject({ costSaved: 0, tokensSaved: 0, savedUsd: 0 });
  },
);

it("counts a cut in every request that would have carried it, until a compaction", () => {
  const requests = [turn(0, 20_000), cut(1_000), turn(20_000, 500), turn(20_500, 500), turn(0, 21_500)];
  const after = [turn(21_500, 0, { by: "compaction" }), turn(20_000, 100)];
  expect(usdOf(...requests, ...after)).toBeCloseTo(1_000 * (WRITE + READ + WRITE), 9);
});

it("counts the lean start from the first request, though it is recorded later", () => {
  const lean = { kind: "lean-start", ...sizes(7_000) };
  expect(usdOf(turn(0, 5_000), turn(5_000, 100), lean)).toBeCloseTo(7_000 * (WRITE + READ), 9);
});

it("charges side calls and added text", () => {
  const advice = { kind: "side-call", purpose: "advisor", model, usage: { ...turn(0, 0).usage, fresh: 1_000 } };
  const report = savedBy(turn(0, 9_000), advice, { kind: "addition", feature: "advise", chars: 400 }, turn(9_000, 100));
  expect(report.savedUsd).toBeCloseTo(-1_000 * INPUT - 100 * WRITE, 9);
  expect(report.costSaved).toBeLessThan(0);
});

const pruned = (isCold, more = {}) => [turn(0, 200_000, more), batch(120_000, isCold), turn(20_000, 60_000, more)];

it("charges a warm batch its rewrite, and a cold one none", () => {
  expect(usdOf(...pruned(false))).toBeCloseTo(180_000 * READ - 60_000 * WRITE, 9);
  expect(usdOf(...pruned(false), turn(80_000, 0)) - usdOf(...pruned(false))).toBeCloseTo(120_000 * READ, 9);
  expect(usdOf(...pruned(true))).toBeCloseTo(120_000 * WRITE, 9);
});

it("does not take a short pause for proof that Codex's cache was gone", () => {
  expect(usdOf(...pruned(true, { agent: "codex" }))).toBe(usdOf(...pruned(false)));
});

it("charges a second read its request, and claims no more after a refusal", () => {
  const before = usdOf(...pruned(true));
  const reading = [{ kind: "second-read", chars: 8_000 }, turn(80_000, 2_000)];
  expect(usdOf(...pruned(true), ...reading) - before).toBeCloseTo(-80_000 * READ - 2_000 * WRITE, 9);
  expect(usdOf(...pruned(true), { kind: "prune-refused" }, turn(20_000, 180_000))).toBeLessThanOrEqual(before + 1e-9);
});

it("lets the host alone compact where it would have", () => {
  const grown = [...pruned(true), turn(80_000, 170_000)];
  const compaction = 200_000 * READ + 170_000 * WRITE + 5_000 * OUTPUT + 200_000 * READ + 42_000 * WRITE;
  expect(usdOf(...grown) - usdOf(...pruned(true))).toBeCloseTo(compaction - 80_000 * READ - 170_000 * WRITE, 9);
  expect(usdOf(...grown, turn(250_000, 0)) - usdOf(...grown)).toBeCloseTo(-8_000 * READ, 9);
});

it("keeps threads and subagents apart, and counts a cut once where records name no thread", () => {
  const threadIn = (place) => [cut(1_000, place), turn(0, 9_000, place), turn(9_000, 0, place)];
  const report = savedBy(
    ...threadIn({ subagent: "s" }),
    turn(0, 50_000),
    ...threadIn({ thread: "u", project: "/q" }),
    ...threadIn({ thread: undefined, project: "/old" }),
  );
  const carried = expect.closeTo(1_000 * (WRITE + READ), 9);
  expect(report.threads).toMatchObject([
    { id: "t", savedUsd: carried },
    { id: "u", project: "/q", savedUsd: carried },
  ]);
  expect(report.projects.find(({ name }) => name === "/old").savedUsd).toBeCloseTo(1_000 * WRITE, 9);
});
