import * as Effect from "effect/Effect";
import { sizesOf } from "../../../core/measure/request.ts";
import { isSuccess, type ShellError } from "../../../ports/shell.ts";
import { makeStage } from "../../scripted/launcher.ts";
import type { Exchange } from "../../scripted/script.ts";
import { promptOf } from "../../wire/messages-prompt.ts";
import { type NoRequestError, runClaude } from "../measure/first-request.ts";
import { type LongThread, runLongThread } from "./long-thread.ts";
import { CHECK, FILES, script } from "./scenario.ts";

/** What was seen of one run. Sizes are characters of JSON. */
export interface DemoRun {
  readonly firstRequestChars: number;
  /** Every request for the goal, the judge's included. */
  readonly requests: number;
  readonly totalChars: number;
  readonly judgeCalls: number;
  /** How often the agent said that it was done, and was sent back to work. */
  readonly retries: number;
  readonly isGoalCalledMet: boolean;
  /** Whether the check passes once the run is over. The demo runs it itself. */
  readonly isCheckPassing: boolean;
  readonly longThread: LongThread;
}

export const GOAL = `/goal \`${CHECK}\` passes`;

const FLAGS = ["--permission-mode", "manual", "--allowedTools", "Read", "Edit", `Bash(${CHECK})`];

const charsOf = ({ body }: Exchange): number => sizesOf(promptOf(body)).total;

/** Gives real Claude Code the goal in a fresh copy of the broken project, and then a long thread. */
export const runDemo = (flags: ReadonlyArray<string>): Effect.Effect<DemoRun, ShellError | NoRequestError> =>
  Effect.gen(function* () {
    const stage = yield* makeStage({ script, files: FILES });
    const { stdout } = yield* runClaude(stage, GOAL, [...FLAGS, ...flags]);
    const requests = [...stage.model.requests];
    const isCheckPassing = isSuccess(yield* stage.launch(["sh", "-c", CHECK]));
    // In a turn that a plugin starts, the host holds its listings back until the second request. That is no saving, so
    // the start is measured on a plain prompt.
    const { first } = yield* runClaude(stage, "hello", [...flags, "--max-turns", "1"]);
    const judged = requests.filter(({ tools }) => tools.length === 0);
    const claims = requests.filter(({ tools, reply }) => tools.length > 0 && reply?.toolCalls === undefined);
    return {
      firstRequestChars: charsOf(first),
      requests: requests.length,
      totalChars: requests.reduce((sum, request) => sum + charsOf(request), 0),
      judgeCalls: judged.length,
      retries: Math.max(0, claims.length - 1),
      // trimtab prints its verdict; the built-in goal prints none, and ends on its judge's.
      isGoalCalledMet: /^trimtab: goal met/m.test(stdout) || /"ok":true/.test(judged.at(-1)?.reply?.text ?? ""),
      isCheckPassing,
      longThread: yield* runLongThread(flags),
    };
  }).pipe(Effect.scoped);
