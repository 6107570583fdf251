import * as Data from "effect/Data";
import * as Effect from "effect/Effect";
import type { Prompt } from "../../core/measure/request.ts";
import type { ShellError } from "../../ports/shell.ts";
import type { LaunchOptions, Stage } from "../scripted/launcher.ts";
import { promptOf } from "../wire/messages-prompt.ts";

export class NoRequestError extends Data.TaggedError("NoRequestError")<{ readonly message: string }> {}

/** The end of what a failed host printed is where it says why. */
const REASON_CHARS = 600;

/**
 * Runs real Claude Code once on a stage, with `flags` after `-p hello`, and gives the agent's first request.
 * Runs on one stage go one after another, since its model keeps one list of requests.
 */
export const firstRequestOf = (
  stage: Stage,
  flags: ReadonlyArray<string>,
  options?: LaunchOptions,
): Effect.Effect<Prompt, ShellError | NoRequestError> =>
  Effect.gen(function* () {
    const earlier = stage.model.requests.length;
    const { stdout, stderr } = yield* stage.launch(["claude", "-p", "hello", ...flags], options);
    const first = stage.model.requests.slice(earlier).find(({ tools }) => tools.length > 0);
    if (first !== undefined) return promptOf(first.body);
    const reason = `${stdout}\n${stderr}`.trim().slice(-REASON_CHARS) || "it printed nothing";
    return yield* new NoRequestError({ message: `Claude Code sent no request: ${reason}` });
  });
