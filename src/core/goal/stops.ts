import type { GoalEvent } from "./events.ts";
import { type Goal, type Outcome, timeLeftMsOf } from "./state.ts";
import { dollarsOf, durationOf, turnsOf } from "./wording.ts";

/** How a goal ends, and why. */
export type Stop = readonly [Outcome, string];

export const outOfTime = ({ plan }: Goal): Stop => [
  "out-of-time",
  `the limit of ${durationOf(plan.limits.maxTimeMs ?? 0)} has passed`,
];

/** The limit that forbids another turn. A cap or a rule that cannot be kept forbids it too. */
export const limitOf = (goal: Goal, { spent }: GoalEvent): Stop | undefined => {
  const { maxTurns, maxCostUsd } = goal.plan.limits;
  if (timeLeftMsOf(goal) <= 0) return outOfTime(goal);
  const { unseen } = goal.baseline;
  if (unseen && (goal.plan.protect || goal.plan.requireChange))
    return ["blocked", `changes cannot be seen here, because ${unseen}`];
  if (unseen && goal.baseline.runsTests && !goal.plan.allowCheckEdits)
    return ["blocked", `a deleted test would not be seen, because ${unseen}; --allow-check-edits accepts that`];
  if (maxCostUsd !== undefined) {
    if (goal.used.usd >= maxCostUsd)
      return ["over-budget", `${dollarsOf(goal.used.usd)} spent of ${dollarsOf(maxCostUsd)}`];
    if (spent === undefined) return ["blocked", "--max-cost-usd cannot be kept, because spending is not counted here"];
    if (spent.unpricedModels.length > 0) {
      return [
        "blocked",
        `--max-cost-usd cannot be kept, because there is no price for ${spent.unpricedModels.join(", ")}`,
      ];
    }
  }
  return goal.turns >= maxTurns ? ["out-of-turns", `${turnsOf(goal.turns)} used`] : undefined;
};

/** A judge or an advisor that `--max-time` cut short is not the cause. */
export const unlessLate = (goal: Goal, stop: Stop): Stop => (timeLeftMsOf(goal) <= 0 ? outOfTime(goal) : stop);
