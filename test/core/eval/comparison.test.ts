import { PCGRandom } from "effect/Utils";
import { describe, expect, it } from "vitest";
import { answerOf } from "../../../src/cli/views/eval/answer.ts";
import { costEstimateOf } from "../../../src/core/eval/estimate.ts";
import { differenceOf } from "../../../src/core/eval/interval.ts";
import { costChangeOf, passDifferenceOf } from "../../../src/core/eval/paired.ts";
import { slotsOf } from "../../../src/core/eval/plan.ts";
import { summaryOf } from "../../../src/core/eval/summary.ts";
import { planOf, recordOf } from "../../support/eval.ts";

const times = <A>(count: number, make: (at: number) => A) => Array.from({ length: count }, (_, at) => make(at));

describe.each([
  [1, 10],
  [10, 1],
  [30, 1],
  [4, 3],
  [25, 2],
])("the intervals, on simulated evals of %i cases and %i runs", (cases, runs) => {
  const EVALS = 400;
  const random = new PCGRandom(cases * 100 + runs);
  const normal = () => Math.sqrt(-2 * Math.log(1 - random.number())) * Math.cos(2 * Math.PI * random.number());
  const coverageOf = (truth: number, estimate: () => any) =>
    times(EVALS, estimate).filter(({ low, high }) => low <= truth && truth <= high).length / EVALS;

  // 400 evals measure a coverage of 95% to within about two points.
  it.each([
    ["tenfold", 0.7],
    ["a hundredfold", 1.5],
  ])("hold a true saving of a fifth, where cases differ %s in cost and runs by two fifths", (_, spread) => {
    const estimate = () => {
      const pairs = times(cases, () => {
        const size = Math.exp(spread * normal());
        const costs = (factor: number) => times(runs, () => size * factor * Math.exp(0.4 * normal()));
        return { arm: costs(0.8), baseline: costs(1) };
      });
      return costChangeOf(pairs, 200);
    };
    expect(coverageOf(-0.2, estimate)).toBeGreaterThan(0.92);
  });

  it("hold a true loss of ten points, where cases run from hard to easy", () => {
    const estimate = () =>
      passDifferenceOf(
        times(cases, () => {
          const ease = 0.1 + 0.9 * random.number();
          const passes = (rate: number) => times(runs, () => Number(random.number() < rate));
          return { arm: passes(ease - 0.1), baseline: passes(ease) };
        }),
      );
    expect(coverageOf(-0.1, estimate)).toBeGreaterThan(0.92);
  });
});

it("pairs by case: what cases cost, and how hard they are, does not widen an interval", () => {
  const costs = times(12, (at) => ({ arm: [0.8 * 2 ** at], baseline: [2 ** at] }));
  expect(costChangeOf(costs)).toMatchObject({ low: expect.closeTo(-0.2), high: expect.closeTo(-0.2) });
  const paired = passDifferenceOf(times(20, (at) => ({ arm: [at % 2], baseline: [at % 2] })));
  const apart = differenceOf({ passed: 10, of: 20 }, { passed: 10, of: 20 });
  expect(paired?.high).toBeGreaterThan(0.05);
  expect(paired?.high).toBeLessThan(Number(apart?.high) / 2);
});

it("gives Newcombe's own interval for one case", () => {
  const runsOf = (passed: number) => times(10, (at) => Number(at < passed));
  expect(passDifferenceOf([{ arm: runsOf(9), baseline: runsOf(3) }])).toMatchObject({
    low: expect.closeTo(0.1705, 3),
    high: expect.closeTo(0.809, 3),
  });
});

describe("the answer", () => {
  const answer = (runs: number, fieldsOf: (slot: any) => object, isScripted = false) => {
    const plan = { ...planOf(["stock", "trimtab"], runs, ["one", "two"]), isScripted };
    const records = slotsOf(plan).map((slot) => recordOf(slot, fieldsOf(slot)));
    expect(summaryOf(plan, records.toReversed())).toEqual(summaryOf(plan, records));
    return answerOf(summaryOf(plan, records));
  };
  const cheaper = ({ arm, run }) => ({ costUsd: (arm === "trimtab" ? 0.75 : 1) * (1 + (run % 3) / 10) });

  it("is one sentence with both differences and their intervals", () => {
    expect(answer(6, cheaper)).toEqual([
      expect.stringMatching(
        /^Over 12 scored runs an arm on 2 cases, trimtab cost 25% less than stock \(95% interval −\d\d% to −\d\d%\) and its pass rate differed by 0 points \(−24 to \+24\)\.$/,
      ),
    ]);
  });

  it("says that there are too few runs, and about how many it would take", () => {
    expect(answer(1, cheaper)).toEqual([
      "There are too few runs to say how trimtab compares with stock: 2 scored runs an arm on 2 cases, where it would take about 40.",
    ]);
    const noisy = ({ arm, run }) => ({ costUsd: (arm === "trimtab" ? 0.9 : 1) * (1 + (run % 2)) });
    expect(answer(6, noisy)[0]).toMatch(/too few runs.* 12 scored runs an arm .* about \d{3}\.$/);
  });

  it("gives no interval for cost from one run an arm", () => {
    const plan = planOf(["stock", "trimtab"], 1);
    const records = slotsOf(plan).map((slot) => recordOf(slot, cheaper(slot)));
    expect(summaryOf(plan, records).comparisons).toMatchObject([{ runs: 1, cost: null }]);
  });

  it("never passes a scripted result off as evidence, or an unpriced one as free", () => {
    expect(answer(6, cheaper, true)[0]).toMatch(/^On the scripted model, which is no evidence, over 12/);
    expect(answer(6, () => ({ costUsd: "unpriced" }))[0]).toContain("for lack of a price");
  });

  it("counts only the cases that both arms have a scored run of", () => {
    const censoring = { reason: "timeout", message: "" };
    const lost = (slot) => (slot.case === "two" && slot.arm === "stock" ? { censoring } : cheaper(slot));
    expect(answer(10, lost)[0]).toContain("Over 10 scored runs an arm on 1 case, trimtab cost 25% less");
  });

  it("reports batches and second reads, or that no run was long enough", () => {
    const pruned = (batches: number) => (slot) =>
      slot.arm === "trimtab" ? { pruning: { batches: slot.run === 1 ? batches : 0, secondReads: 1 } } : {};
    expect(answer(2, pruned(3))[1]).toBe("trimtab pruned 2 runs, with 6 batches and 4 second reads.");
    expect(answer(2, pruned(0))[1]).toContain("No run of trimtab was long enough to be pruned");
  });
});

it("estimates by assumption before any run, and by an arm's own runs once it has some", () => {
  const arms = ["a", "b"].map((name) => ({ name, agent: "claude", model: undefined }));
  const cases: any = [{ name: "task", model: "sonnet", prompts: ["One.", "Two."], arms }];
  const slots = slotsOf(planOf(["a", "b"], 3));
  const perPrompt = (60_000 * 2.5 + 940_000 * 0.1 + 15_000 * 10) / 1e6;
  expect(costEstimateOf(cases, slots, [], new Map())).toEqual({
    runs: 6,
    usd: expect.closeTo(12 * perPrompt),
    isAssumed: true,
  });
  const earlier = slots.slice(0, 2).map((slot) => recordOf(slot, { costUsd: 5 }));
  expect(costEstimateOf(cases, slots, earlier, new Map())).toEqual({ runs: 4, usd: 20, isAssumed: false });
});
