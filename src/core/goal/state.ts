import * as v from "valibot";
import type { FailingCheck } from "../domain/command-output.ts";
import { Count, listOf, Texts } from "../domain/decode.ts";
import { Plan } from "./plan.ts";

/** One check that did not pass. */
export const Failure = v.object({
  /** Absent for the judge. */
  command: v.optional(v.string()),
  /** How it ended, to follow the check's name: "exited with code 1". */
  ending: v.string(),
  /** Bounded. For the judge, its reason. */
  output: v.string(),
  /** A program that it needs is not there. */
  isMissing: v.optional(v.boolean()),
});
export type Failure = v.InferOutput<typeof Failure>;

/** The project when the goal was set, to tell later what was edited. */
export const Baseline = v.object({
  /** Where the checks run, wherever the agent goes. */
  folder: v.string(),
  commit: v.optional(v.string()),
  runsTests: v.boolean(),
  /** Checksums of the scripts that the checks run, and of the tests that differed from the commit. An absent file has an empty one. */
  sums: v.record(v.string(), v.string()),
});
export type Baseline = v.InferOutput<typeof Baseline>;

export const Outcome = v.picklist([
  "met",
  "stalled",
  "out-of-turns",
  "out-of-time",
  "over-budget",
  "blocked",
  "cleared",
]);
export type Outcome = v.InferOutput<typeof Outcome>;

const Meter = v.object({ ms: v.number(), usd: v.number() });

export const Goal = v.object({
  plan: Plan,
  baseline: Baseline,
  /** An outcome once it has ended. */
  phase: v.picklist(["working", "checking", "advising", "paused", ...Outcome.options]),
  /** Why it is paused or has ended. */
  reason: v.string(),
  /** Turns that have ended and gone to the checks. */
  turns: Count,
  /** Time and money used while it ran. A pause uses none. */
  used: Meter,
  /** The driver's clock and spending at the last event. */
  read: Meter,
  advice: v.picklist(["off", "unused", "used"]),
  /** The marks of every failed round, to know one that comes again. */
  marks: Texts,
  /** What the agent last said that it needs from a person. */
  plea: v.optional(v.string()),
  failures: listOf(Failure),
  editedFiles: Texts,
});
export type Goal = v.InferOutput<typeof Goal>;

/** Plain JSON, so that a driver can keep it in a file between processes. */
export const GoalState = v.object({
  version: v.literal(1),
  /** Moves whenever the goal is set, paused, resumed or ended. A result from an older epoch is dropped. */
  epoch: Count,
  goal: v.optional(Goal),
});
export type GoalState = v.InferOutput<typeof GoalState>;

export const NO_GOAL: GoalState = { version: 1, epoch: 0 };

export const isRunning = ({ phase }: Goal): boolean =>
  phase === "working" || phase === "checking" || phase === "advising";

export const isOpen = (goal: Goal): boolean => isRunning(goal) || goal.phase === "paused";

export const isResumable = (goal: Goal): boolean =>
  !isRunning(goal) && goal.phase !== "met" && goal.phase !== "cleared";

/** What is left of `--max-time`, as of the last event. */
export const timeLeftMsOf = ({ plan, used }: Goal): number =>
  (plan.limits.maxTimeMs ?? Number.POSITIVE_INFINITY) - used.ms;

/** The first command that failed in the last round. */
export const failingCheckOf = ({ phase, failures }: Goal): FailingCheck | undefined => {
  const failure = phase === "cleared" ? undefined : failures.find(({ command }) => command !== undefined);
  return failure?.command === undefined ? undefined : { command: failure.command, output: failure.output };
};
