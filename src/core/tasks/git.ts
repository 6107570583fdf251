import * as Data from "effect/Data";
import * as Effect from "effect/Effect";
import { isSuccess, Shell, type ShellRequest } from "../../ports/shell.ts";

/** Why a list, or one task of it, cannot go on. */
export class TaskError extends Data.TaggedError("TaskError")<{ readonly message: string }> {}

export type GitEffect<A> = Effect.Effect<A, TaskError, Shell>;

/** Long enough to check out a very large repository. */
const TIMEOUT_MS = 1_800_000;

type Input = Pick<ShellRequest, "stdin" | "env">;

/** What a program prints, without the last line end. */
export const exec = (cwd: string, argv: ShellRequest["argv"], input: Input = {}): GitEffect<string> =>
  Effect.flatMap(Shell, (shell) => shell.run({ argv, cwd, timeoutMs: TIMEOUT_MS, ...input })).pipe(
    Effect.mapError(({ message }) => new TaskError({ message })),
    Effect.filterOrFail(isSuccess, ({ stderr, end }) => {
      const why = stderr.trim().replace(/^(?:fatal|error): /, "") || end.kind;
      return new TaskError({ message: `${argv[0]} failed: ${why}` });
    }),
    Effect.map(({ stdout }) => stdout.replace(/\n$/, "")),
  );

/** A hook may run files that an agent has written, and here that would be outside its sandbox. */
export const PLAIN_GIT = ["git", "-c", "core.hooksPath=/dev/null", "-c", "core.fsmonitor=false"] as const;

export const git = (cwd: string, args: ReadonlyArray<string>, input?: Input): GitEffect<string> =>
  exec(cwd, [...PLAIN_GIT, ...args], input);

export const pathsOf = (listed: string): ReadonlyArray<string> => listed.split("\0").filter(Boolean);
