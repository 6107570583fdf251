import type { Plan } from "./plan.ts";
import type { Plea } from "./progress.ts";
import type { Stall } from "./prompts.ts";
import type { Baseline, Failure, Goal, Outcome } from "./state.ts";

/** What the driver has spent so far. Only its growth counts. */
export interface Spent {
  readonly usd: number;
  readonly unpricedModels: ReadonlyArray<string>;
}

/** What a round of checks found. `undecided` is a check that could not be made, which no turn of the agent would mend. */
export type Finding =
  | { readonly kind: "passed" }
  | {
      readonly kind: "failed";
      readonly failures: ReadonlyArray<Failure>;
      /** A round that shares a mark with an earlier one is no progress. */
      readonly marks: ReadonlyArray<string>;
    }
  /** The agent changed what the goal does not allow, so no check was run. */
  | { readonly kind: "breached"; readonly failures: ReadonlyArray<Failure> }
  | { readonly kind: "undecided"; readonly reason: string };

export type Round = Finding & Pick<Goal, "editedFiles" | "changedFiles" | "left">;

export type Happening =
  | { readonly kind: "set"; readonly plan: Plan; readonly baseline: Baseline; readonly canAdvise: boolean }
  /** The main agent finished a turn, and nothing that it started is still at work. `refusal` is what it was not allowed, if that kept it from its work. */
  | { readonly kind: "turn-ended"; readonly answer: string; readonly refusal?: string | undefined }
  /** An API error, a rate limit, a refusal: another turn would meet the same. */
  | { readonly kind: "turn-failed"; readonly reason: string }
  /** The agent is about to make another request within its turn. */
  | { readonly kind: "turn-went-on" }
  /** `--max-time` passed in the middle of a turn. */
  | { readonly kind: "time-ran-out" }
  | { readonly kind: "checked"; readonly epoch: number; readonly round: Round; readonly plea: Plea | undefined }
  | { readonly kind: "advised"; readonly epoch: number; readonly advice: string | undefined }
  | { readonly kind: "paused"; readonly reason: string }
  | { readonly kind: "resumed" }
  | { readonly kind: "cleared"; readonly reason: string };

/** `spent` is absent where the driver cannot know it. */
export type GoalEvent = Happening & { readonly atMs: number; readonly spent?: Spent | undefined };

export type GoalCommand =
  | { readonly kind: "prompt"; readonly text: string }
  | {
      readonly kind: "check";
      readonly epoch: number;
      readonly goal: Goal;
      readonly answer: string;
      readonly plea: Plea | undefined;
    }
  | { readonly kind: "advise"; readonly epoch: number; readonly stall: Stall }
  /** A failed round's verdict, for the person. */
  | { readonly kind: "report"; readonly line: string }
  | { readonly kind: "pause"; readonly goal: Goal }
  | { readonly kind: "finish"; readonly outcome: Outcome; readonly goal: Goal };
