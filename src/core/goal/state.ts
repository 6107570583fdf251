import * as Schema from "effect/Schema";
import type { FailingCheck } from "../domain/command-output.ts";
import { Plan } from "./plan.ts";

const Texts = Schema.Array(Schema.String);

/** One check that did not pass. */
export const Failure = Schema.Struct({
  /** Absent for the judge. */
  command: Schema.optional(Schema.String),
  /** How it ended, to follow the check's name: "exited with code 1". */
  ending: Schema.String,
  /** Bounded. For the judge, its reason. */
  output: Schema.String,
  /** A program that it needs is not there. */
  isMissing: Schema.optional(Schema.Boolean),
});
export type Failure = typeof Failure.Type;

/** The project when the goal was set, to tell later what was edited. */
export const Baseline = Schema.Struct({
  /** Where the checks run, wherever the agent goes. */
  folder: Schema.String,
  commit: Schema.optional(Schema.String),
  runsTests: Schema.Boolean,
  /** Checksums of the scripts that the checks run, and of the tests that differed from the commit. An absent file has an empty one. */
  sums: Schema.Record({ key: Schema.String, value: Schema.String }),
});
export type Baseline = typeof Baseline.Type;

export const Outcome = Schema.Literal(
  "met",
  "stalled",
  "out-of-turns",
  "out-of-time",
  "over-budget",
  "blocked",
  "cleared",
);
export type Outcome = typeof Outcome.Type;

const Meter = Schema.Struct({ ms: Schema.Number, usd: Schema.Number });

export const Goal = Schema.Struct({
  plan: Plan,
  baseline: Baseline,
  /** An outcome once it has ended. */
  phase: Schema.Union(Schema.Literal("working", "checking", "advising", "paused"), Outcome),
  /** Why it is paused or has ended. */
  reason: Schema.String,
  /** Turns that have ended and gone to the checks. */
  turns: Schema.Int,
  /** Time and money used while it ran. A pause uses none. */
  used: Meter,
  /** The driver's clock and spending at the last event. */
  read: Meter,
  advice: Schema.Literal("off", "unused", "used"),
  /** The marks of every failed round, to know one that comes again. */
  marks: Texts,
  /** What the agent last said that it needs from a person. */
  plea: Schema.optional(Schema.String),
  failures: Schema.Array(Failure),
  editedFiles: Texts,
});
export type Goal = typeof Goal.Type;

/** Plain JSON, so that a driver can keep it in a file between processes. */
export const GoalState = Schema.Struct({
  version: Schema.Literal(1),
  /** Moves whenever the goal is set, paused, resumed or ended. A result from an older epoch is dropped. */
  epoch: Schema.Int,
  goal: Schema.optional(Goal),
});
export type GoalState = typeof GoalState.Type;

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
