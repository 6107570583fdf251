import { type Estimate, EVIDENCE_RUNS } from "./interval.ts";
import { type CostChange, costChangeOf, type Pair, pairedRunsOf, passDifferenceOf } from "./paired.ts";
import type { Plan } from "./plan.ts";
import { isScored, type RunRecord } from "./record.ts";

/** One arm against the control, over every case that both have a scored run of. */
export interface Comparison {
  readonly arm: string;
  readonly baseline: string;
  readonly cases: number;
  /** Scored runs an arm, over all those cases. */
  readonly runs: number;
  /** The arm's cost as a share of the baseline's, less 1. `null` where a model has no price, or one run shows no spread. */
  readonly cost: Estimate | null;
  readonly passRate: Estimate | null;
  /** Set when there are too few runs to say: about how many an arm it would take. */
  readonly runsNeeded: number | null;
  /** Over the arm's scored runs. `null` for an arm that does not prune. */
  readonly pruning: { readonly prunedRuns: number; readonly batches: number; readonly secondReads: number } | null;
}

/** A difference in cost that is smaller than this is not worth more runs. */
const LEAST_CHANGE = 0.05;
/** Standard errors between no difference and one that four evals in five would find, at 95%. */
const POWER_ERRORS = 2.8;
/** Until five runs show their own spread: an agent's cost varies by about 30% a run, and a fifth is what is looked for. */
const ASSUMED = { belowRuns: 5, error: 0.3 * Math.SQRT2, change: 0.2 };

const runsNeededOf = (runs: number, cost: CostChange | undefined): number | null => {
  const isSettled =
    cost === undefined || cost.low > 0 || cost.high < 0 || (cost.low > -LEAST_CHANGE && cost.high < LEAST_CHANGE);
  if (runs >= EVIDENCE_RUNS && isSettled) return null;
  const { error, change } =
    cost === undefined || runs < ASSUMED.belowRuns
      ? ASSUMED
      : { error: cost.error * Math.sqrt(runs), change: Math.max(LEAST_CHANGE, Math.abs(Math.log1p(cost.value))) };
  return Math.max(EVIDENCE_RUNS, Math.ceil(Math.max(runs + 1, ((POWER_ERRORS * error) / change) ** 2) / 5) * 5);
};

const pruningOf = (runs: ReadonlyArray<RunRecord>): Comparison["pruning"] => {
  const counts = runs.flatMap(({ pruning }) => pruning ?? []);
  if (counts.length === 0) return null;
  return {
    prunedRuns: counts.filter(({ batches }) => batches > 0).length,
    batches: counts.reduce((sum, { batches }) => sum + batches, 0),
    secondReads: counts.reduce((sum, { secondReads }) => sum + secondReads, 0),
  };
};

const comparisonOf = (arm: string, baseline: string, cases: ReadonlyArray<ReadonlyArray<RunRecord>>): Comparison => {
  const pairsOf = (figure: (run: RunRecord) => number): ReadonlyArray<Pair> =>
    cases
      .map((runs) => ({
        arm: runs.filter((run) => run.arm === arm).map(figure),
        baseline: runs.filter((run) => run.arm === baseline).map(figure),
      }))
      .filter((pair) => pair.arm.length > 0 && pair.baseline.length > 0);
  const passes = pairsOf(({ status }) => Number(status === "passed"));
  const cost = costChangeOf(pairsOf(({ costUsd }) => Number(costUsd)));
  const runs = pairedRunsOf(passes);
  return {
    arm,
    baseline,
    cases: passes.length,
    runs,
    cost: cost && runs > 1 ? { value: cost.value, low: cost.low, high: cost.high } : null,
    passRate: passDifferenceOf(passes) ?? null,
    runsNeeded: runsNeededOf(runs, cost),
    pruning: pruningOf(cases.flat().filter((run) => run.arm === arm)),
  };
};

/** Each arm against the first one of its case, pooled over the cases that have those two. */
export const comparisonsOf = (plan: Plan, records: ReadonlyArray<RunRecord>): ReadonlyArray<Comparison> => {
  const groups = new Map<string, { arm: string; baseline: string; cases: Array<ReadonlyArray<RunRecord>> }>();
  for (const { name, arms } of plan.cases) {
    const [baseline = "", ...others] = arms.map((it) => it.name);
    const scored = records.filter((run) => run.case === name && isScored(run));
    for (const arm of others) {
      const group = groups.get(`${arm}/${baseline}`) ?? { arm, baseline, cases: [] };
      group.cases.push(scored);
      groups.set(`${arm}/${baseline}`, group);
    }
  }
  return [...groups.values()].map(({ arm, baseline, cases }) => comparisonOf(arm, baseline, cases));
};
