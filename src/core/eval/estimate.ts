import { costOf, type PriceOverrides } from "../domain/prices.ts";
import type { Usage } from "../domain/usage.ts";
import type { Arm, Case } from "./case.ts";
import { cellOf, folderOf, type Slot } from "./plan.ts";
import { isScored, type RunRecord } from "./record.ts";

/** One prompt, as assumed before any run: 25 requests, over which the context grows from 20,000 tokens to 60,000. */
const PROMPT_USAGE: Usage = { fresh: 0, cacheWrite: 60_000, cacheRead: 940_000, output: 15_000 };

/** What Claude Code's aliases stand for. A model that is not named, or has no price, is taken as its default, Opus. */
const ALIASES: Readonly<Record<string, string>> = {
  haiku: "claude-haiku-5-5",
  sonnet: "claude-sonnet-5-6",
  fable: "claude-fable-5-2",
};
const DEFAULT_MODEL = "claude-opus-5-6";

const assumedOf = (it: Case, arm: Arm, overrides: PriceOverrides): number => {
  const named = arm.model ?? (arm.agent === "claude" ? it.model : undefined) ?? DEFAULT_MODEL;
  const costs = [ALIASES[named] ?? named, DEFAULT_MODEL].map((model) =>
    costOf(model, PROMPT_USAGE, { overrides, isSum: true }),
  );
  return Number(costs.find((cost) => cost !== "unpriced")) * it.prompts.length;
};

export interface CostEstimate {
  readonly runs: number;
  readonly usd: number;
  /** Some arm has no earlier run to go by. */
  readonly isAssumed: boolean;
}

/** What the runs that are still to make should cost: by an arm's earlier runs where it has any, else by assumption. */
export const costEstimateOf = (
  cases: ReadonlyArray<Case>,
  slots: ReadonlyArray<Slot>,
  earlier: ReadonlyArray<RunRecord>,
  prices: PriceOverrides,
): CostEstimate => {
  const reused = earlier.filter((run) => isScored(run) && run.costUsd !== "unpriced");
  const done = new Set(reused.map(folderOf));
  const left = slots.filter((slot) => !done.has(folderOf(slot))).map(cellOf);
  const cells = cases.flatMap((it) =>
    it.arms.map((arm) => {
      const cell = cellOf({ case: it.name, arm: arm.name });
      const costs = reused.filter((run) => cellOf(run) === cell).map(({ costUsd }) => Number(costUsd));
      const each = costs.length > 0 ? costs.reduce((a, b) => a + b) / costs.length : assumedOf(it, arm, prices);
      const runs = left.filter((other) => other === cell).length;
      return { usd: each * runs, isAssumed: runs > 0 && costs.length === 0 };
    }),
  );
  return {
    runs: left.length,
    usd: cells.reduce((sum, { usd }) => sum + usd, 0),
    isAssumed: cells.some(({ isAssumed }) => isAssumed),
  };
};
