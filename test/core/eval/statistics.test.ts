import { describe, expect, it } from "@effect/vitest";
import * as fc from "effect/FastCheck";
import { differenceOf, rateOf } from "../../../src/core/eval/interval.ts";
import { folderOf, mismatchOf, shardOf, slotsOf } from "../../../src/core/eval/plan.ts";
import { summaryOf } from "../../../src/core/eval/summary.ts";
import { planOf, recordOf } from "../../support/eval.ts";

describe("Newcombe's interval", () => {
  it.each([
    [56, 70, 48, 80, 0.0524, 0.3339],
    [9, 10, 3, 10, 0.1705, 0.809],
    [5, 56, 0, 29, -0.0381, 0.1926],
    [0, 10, 0, 20, -0.1611, 0.2775],
    [0, 10, 0, 10, -0.2775, 0.2775],
    [10, 10, 0, 10, 0.6075, 1],
    [20, 20, 20, 20, -0.1611, 0.1611],
  ])("of %i/%i − %i/%i is %d to %d", (a, n, b, m, low, high) => {
    const found = differenceOf({ passed: a, of: n }, { passed: b, of: m });
    expect(found?.low).toBeCloseTo(low, 4);
    expect(found?.high).toBeCloseTo(high, 4);
  });

  it("does not exist for an arm with no runs", () => {
    expect(rateOf({ passed: 0, of: 0 })).toBeUndefined();
    expect(differenceOf({ passed: 3, of: 5 }, { passed: 0, of: 0 })).toBeUndefined();
  });

  const proportion = fc.integer({ min: 1, max: 300 }).chain((of) => fc.nat(of).map((passed) => ({ passed, of })));
  it.prop("holds its estimate, stays within ±1 and mirrors when the arms swap", [proportion, proportion], ([a, b]) => {
    const { low, value, high } = differenceOf(a, b) ?? expect.unreachable();
    expect([-1, low, value, high, 1]).toEqual([-1, low, value, high, 1].sort((x, y) => x - y));
    expect(differenceOf(b, a)?.low).toBeCloseTo(-high, 12);
  });
});

describe("a plan", () => {
  it("interleaves the arms, and rotates which goes first", () => {
    const order = slotsOf(planOf(["a", "b", "c"], 3)).map(({ arm, run }) => `${arm}${run}`);
    expect(order.join(" ")).toBe("a1 b1 c1 b2 c2 a2 c3 a3 b3");
  });

  const size = fc.integer({ min: 1, max: 7 });
  it.prop(
    "gives each run to one shard, and each shard as many of one arm as of another",
    [size, size],
    ([runs, count]) => {
      const plan = planOf(["a", "b"], runs, ["one", "two"]);
      const shards = Array.from({ length: count }, (_, at) => slotsOf(plan, { index: at + 1, count }));
      expect(shards.flat().map(folderOf).sort()).toEqual(slotsOf(plan).map(folderOf).sort());
      for (const slots of shards) expect(slots.filter(({ arm }) => arm === "a").length * 2).toBe(slots.length);
    },
  );

  it.each(["0/2", "3/2", "1/0", "1", "1/2/3", "a/b", "-1/2"])("has no shard %s", (text) =>
    expect(shardOf(text)).toBeUndefined(),
  );

  it("says why two plans do not merge", () => {
    const plan = planOf(["a", "b"], 2);
    const changed = JSON.parse(JSON.stringify(plan).replace("0123", "3210"));
    expect(mismatchOf(plan, planOf(["a", "b"], 2))).toBeUndefined();
    expect(mismatchOf(plan, planOf(["a", "b"], 3))).toContain("3 × task");
    expect(mismatchOf(plan, { ...plan, isScripted: true })).toContain("scripted");
    expect(mismatchOf(plan, changed)).toContain("task/a has another case, arm");
  });
});

describe("a summary", () => {
  const censoring = { reason: "rate-limit", message: "claude hit a usage limit" };

  it("leaves a censored run out of the rate and the means, and in what was spent", () => {
    const plan = planOf(["a"], 3);
    const usage = { fresh: 10, cacheWrite: 20, cacheRead: 70, output: 5 };
    const fields = [{ usage }, { usage, status: "failed" as const, costUsd: 3 }, { censoring, costUsd: 10 }];
    const records = slotsOf(plan).map((slot, at) => recordOf(slot, fields[at]));
    const { cases, spentUsd } = summaryOf(plan, records);
    expect(cases[0]?.arms[0]).toMatchObject({
      passed: 1,
      failed: 1,
      censored: 1,
      passRate: { value: 0.5 },
      mean: { totalInput: 100, uncachedInput: 30, costUsd: 2 },
      costPerSuccessUsd: 4,
    });
    expect(spentUsd).toBe(14);
    expect(cases[0]?.notes[0]).toContain("1 censored, not scored (rate-limit)");
  });

  it("is evidence only with ten scored runs in every arm, and never when scripted", () => {
    const plan = planOf(["a", "b"], 10);
    const records = slotsOf(plan).map((slot) => recordOf(slot));
    expect(summaryOf(plan, records).cases[0]).toMatchObject({ isEvidence: true, notes: [] });
    expect(summaryOf(plan, records.slice(1)).cases[0]?.notes.join()).toContain("no evidence");
    expect(summaryOf({ ...plan, isScripted: true }, records).cases[0]?.isEvidence).toBe(false);
  });

  it("never prices an unknown model at nothing", () => {
    const plan = planOf(["a"], 2);
    const records = slotsOf(plan).map((slot) => recordOf(slot, slot.run === 1 ? { costUsd: "unpriced" } : {}));
    expect(summaryOf(plan, records)).toMatchObject({
      spentUsd: "unpriced",
      cases: [{ arms: [{ mean: { costUsd: "unpriced" }, costPerSuccessUsd: "unpriced" }] }],
    });
  });
});
