import type { Cost } from "../domain/prices.ts";
import { countsOf, type Usage } from "../domain/usage.ts";
import { type Comparison, comparisonsOf } from "./comparison.ts";
import { differenceOf, type Estimate, EVIDENCE_RUNS, INTERVAL_METHOD, type Proportion, rateOf } from "./interval.ts";
import { folderOf, type Plan, type PlannedCase, type Shard, slotsOf } from "./plan.ts";
import { isScored, type RunRecord, spentOn } from "./record.ts";

const SCRIPTED_NOTE =
  "These runs used the scripted model. They show mechanics and request sizes, not answer quality: the repeats are " +
  "no independent trials, tokens are estimated from sizes, and nothing was paid.";

const sumOf = (values: ReadonlyArray<number>): number => values.reduce((sum, value) => sum + value, 0);
const inputOf = (usage: Usage): number => countsOf(usage).totalInput;

/** What is averaged over an arm's scored runs. Tokens include side calls. */
const FIGURES = {
  turns: (run) => run.turns.length,
  toolCalls: (run) => run.toolCalls,
  totalInput: (run) => inputOf(run.usage),
  uncachedInput: (run) => countsOf(run.usage).uncachedInput,
  output: (run) => countsOf(run.usage).output,
  /** The part of the total input that was sent outside the main thread: advisors, judges and subagents. */
  sideInput: (run) => Math.max(0, inputOf(run.usage) - sumOf(run.turns.map(inputOf))),
  durationMs: (run) => run.durationMs,
  repeatReads: (run) => run.measures.repeatReads,
  recaps: (run) => run.measures.recaps,
  unaskedPublishes: (run) => run.measures.unaskedPublishes,
} satisfies Record<string, (run: RunRecord) => number>;

export type Means = Readonly<Record<keyof typeof FIGURES, number>> & { readonly costUsd: Cost };

export interface ArmSummary {
  readonly name: string;
  readonly description: string;
  readonly passed: number;
  readonly failed: number;
  readonly censored: number;
  readonly passRate: Estimate | null;
  readonly mean: Means | null;
  /** The cost of all scored runs, over the number that passed. */
  readonly costPerSuccessUsd: Cost | null;
}

/** The pass rate of `arm` minus that of `baseline`. */
export interface Difference extends Estimate {
  readonly arm: string;
  readonly baseline: string;
}

export interface CaseSummary {
  readonly name: string;
  readonly description: string;
  readonly prompts: ReadonlyArray<string>;
  readonly notes: ReadonlyArray<string>;
  readonly isEvidence: boolean;
  readonly arms: ReadonlyArray<ArmSummary>;
  readonly differences: ReadonlyArray<Difference>;
  readonly runs: ReadonlyArray<RunRecord & { readonly folder: string }>;
}

export interface Summary {
  readonly isScripted: boolean;
  readonly intervalMethod: string;
  readonly shard: Shard | null;
  readonly notes: ReadonlyArray<string>;
  readonly runs: Readonly<Record<"planned" | "scored" | "censored" | "missing", number>>;
  /** Censored runs included. */
  readonly spentUsd: Cost;
  readonly comparisons: ReadonlyArray<Comparison>;
  readonly cases: ReadonlyArray<CaseSummary>;
}

const costOver = (runs: ReadonlyArray<RunRecord>, divisor: number): Cost =>
  runs.some(({ costUsd }) => costUsd === "unpriced")
    ? "unpriced"
    : sumOf(runs.map(({ costUsd }) => Number(costUsd))) / divisor;

const meansOf = (runs: ReadonlyArray<RunRecord>): Means => {
  const means = Object.entries(FIGURES).map(([name, figure]) => [name, sumOf(runs.map(figure)) / runs.length]);
  return { ...Object.fromEntries(means), costUsd: costOver(runs, runs.length) };
};

const armSummaryOf = (
  { name, description }: PlannedCase["arms"][number],
  all: ReadonlyArray<RunRecord>,
): ArmSummary => {
  const runs = all.filter(({ arm }) => arm === name);
  const scored = runs.filter(isScored);
  const passed = scored.filter(({ status }) => status === "passed").length;
  return {
    name,
    description,
    passed,
    failed: scored.length - passed,
    censored: runs.length - scored.length,
    passRate: rateOf({ passed, of: scored.length }) ?? null,
    mean: scored.length > 0 ? meansOf(scored) : null,
    costPerSuccessUsd: passed > 0 ? costOver(scored, passed) : null,
  };
};

const proportionOf = ({ passed, failed }: ArmSummary): Proportion => ({ passed, of: passed + failed });

/** Each arm against each one listed before it. */
const differencesOf = (arms: ReadonlyArray<ArmSummary>): ReadonlyArray<Difference> =>
  arms.flatMap((baseline, at) =>
    arms.slice(at + 1).flatMap((arm) => {
      const estimate = differenceOf(proportionOf(arm), proportionOf(baseline));
      return estimate ? [{ arm: arm.name, baseline: baseline.name, ...estimate }] : [];
    }),
  );

const censoringNotesOf = (runs: ReadonlyArray<RunRecord>): ReadonlyArray<string> => {
  const reasons = new Set(runs.flatMap(({ censoring }) => censoring?.reason ?? []));
  return [...reasons].map((reason) => {
    const those = runs.filter(({ censoring }) => censoring?.reason === reason);
    return `${those.length} censored, not scored (${reason}): ${those[0]?.censoring?.message}`;
  });
};

const caseSummaryOf = (planned: PlannedCase, runs: ReadonlyArray<RunRecord>, isScripted: boolean): CaseSummary => {
  const arms = planned.arms.map((arm) => armSummaryOf(arm, runs));
  const isSmall = arms.some((arm) => proportionOf(arm).of < EVIDENCE_RUNS);
  return {
    name: planned.name,
    description: planned.description,
    prompts: planned.prompts,
    notes: [
      ...planned.notes,
      ...censoringNotesOf(runs),
      ...(isSmall ? [`Under ${EVIDENCE_RUNS} scored runs an arm, this is no evidence.`] : []),
    ],
    isEvidence: !isSmall && !isScripted,
    arms,
    differences: differencesOf(arms),
    runs: runs.map((run) => ({ ...run, folder: folderOf(run) })),
  };
};

/** The report on a plan, or on one shard of it. It does not depend on the order in which the runs ended. */
export const summaryOf = (plan: Plan, records: ReadonlyArray<RunRecord>, shard?: Shard): Summary => {
  const byFolder = new Map(records.map((record) => [folderOf(record), record]));
  const slots = slotsOf(plan, shard);
  const runs = slots.flatMap((slot) => byFolder.get(folderOf(slot)) ?? []);
  const scored = runs.filter(isScored).length;
  const missing = slots.length - runs.length;
  return {
    isScripted: plan.isScripted,
    intervalMethod: INTERVAL_METHOD,
    shard: shard ?? null,
    notes: [
      ...(plan.isScripted ? [SCRIPTED_NOTE] : []),
      ...(shard ? [`This is shard ${shard.index} of ${shard.count}. Merge the shards for the whole result.`] : []),
      ...(missing > 0 ? [`${missing} of ${slots.length} planned runs have not been made.`] : []),
    ],
    runs: { planned: slots.length, scored, censored: runs.length - scored, missing },
    spentUsd: costOver(runs, 1) === "unpriced" ? "unpriced" : sumOf(runs.map(spentOn)),
    comparisons: comparisonsOf(plan, runs),
    cases: plan.cases.map((planned) =>
      caseSummaryOf(
        planned,
        runs.filter((run) => run.case === planned.name),
        plan.isScripted,
      ),
    ),
  };
};
