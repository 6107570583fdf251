import * as Effect from "effect/Effect";
import { isSuccess, Shell } from "../../ports/shell.ts";

/** The project that a command is about: the root of the git work tree, else the working folder. */
export const projectFolder: Effect.Effect<string, never, Shell> = Effect.flatMap(Shell, (shell) =>
  shell.run({ argv: ["git", "rev-parse", "--show-toplevel"], timeoutMs: 10_000 }),
).pipe(
  Effect.filterOrFail(isSuccess),
  Effect.match({ onSuccess: ({ stdout }) => stdout.replace(/\n$/, ""), onFailure: () => process.cwd() }),
);
