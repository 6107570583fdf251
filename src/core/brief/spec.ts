import type { Pin } from "../readers/request/pins.ts";
import type { Route, Routing } from "./triage.ts";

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

/** What the rules make of a prompt. */
export interface Read extends Routing {
  /** The prompt without what was pasted into it. */
  readonly typed: string;
  readonly pins: ReadonlyArray<Pin>;
  /** It names a path, symbol, command or value, so nobody need ask what it is about. */
  readonly namesSomething: boolean;
  /** It is one question that points at nothing in the project, so an answer from a small model drops no order. */
  readonly isGeneralQuestion?: boolean;
}

export interface Reader {
  readonly name: "quick" | "close";
  readonly read: (prompt: string, hasHistory: boolean) => Read;
  /** Why `rewrite` may not replace `prompt`, or `undefined` when it may. */
  readonly objectionTo: (rewrite: string, prompt: string, pins: ReadonlyArray<Pin>) => string | undefined;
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
