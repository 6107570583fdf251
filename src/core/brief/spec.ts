import type { Pin } from "../readers/request/pins.ts";
import type { Route } from "./route.ts";

export interface BriefRequest {
  /** What the user typed. */
  readonly prompt: string;
  /** The chain's earlier turns, oldest first, a line or two each. */
  readonly history?: ReadonlyArray<string> | undefined;
  /** Present when there is a goal: the commands that decide whether it is met, which may be none. */
  readonly checks?: ReadonlyArray<string> | undefined;
  /** Nobody is there to answer a question: `--autonomous`, a goal, or `claude -p`. */
  readonly isAutonomous: boolean;
  /** The small model's wording may replace the user's, if every pin survives. */
  readonly mayRewrite?: boolean | undefined;
}

/** What was decided about a request, by the rules or by a model, before it is written out. */
export interface Spec {
  readonly route: Route;
  readonly reason: string;
  /** The request as it will be sent: the user's words, or an accepted rewrite. */
  readonly prompt: string;
  /** The request in one line, which is what a memory record keeps of an old turn. */
  readonly intent: string;
  readonly pins: ReadonlyArray<Pin>;
  /** Where the work starts. */
  readonly scope: ReadonlyArray<string>;
  readonly likelyFiles: ReadonlyArray<string>;
  /** With `clarify`: what to ask the user. */
  readonly question?: string | undefined;
  /** With `answer`: the small model's own answer, which leaves nothing for the agent to do. */
  readonly answer?: string | undefined;
}
