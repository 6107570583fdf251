import * as Effect from "effect/Effect";
import { isSuccess, Shell } from "../../ports/shell.ts";

/** Reading a project is quick; this only ends a hang. */
const READ_TIMEOUT_MS = 20_000;

const read = (cwd: string, argv: readonly [string, ...string[]], stdin?: string) =>
  Effect.flatMap(Shell, (shell) =>
    shell.run({ argv, cwd, stdin, env: { GIT_OPTIONAL_LOCKS: "0" }, timeoutMs: READ_TIMEOUT_MS }),
  );

/** What a read-only program prints in the project, or nothing: git may be absent, and a file may be gone. */
export const printed = (folder: string, ...argv: [string, ...string[]]): Effect.Effect<string, never, Shell> =>
  Effect.match(read(folder, argv), { onSuccess: ({ stdout }) => stdout, onFailure: () => "" });

/** What a read-only shell script prints, where a verdict rests on it: if the script fails, so does this. */
export const printedBy = (
  folder: string,
  script: string,
  args: ReadonlyArray<string>,
  stdin?: string,
): Effect.Effect<string, Error, Shell> =>
  Effect.flatMap(read(folder, ["sh", "-c", script, "sh", ...args], stdin), (result) =>
    isSuccess(result)
      ? Effect.succeed(result.stdout)
      : Effect.fail(
          new Error(`the project's files could not be read: ${result.stderr.split("\n")[0] || result.end.kind}`),
        ),
  );

/** A path as an operand, which no program takes for an option. */
export const operandOf = (path: string): string => (path.startsWith("/") ? path : `./${path}`);

/** Runs a script with the paths as `"$@"`, in as many batches as their length needs. `zero` is its `$0`. */
export const printedFor = (
  folder: string,
  paths: ReadonlyArray<string>,
  script: string,
  zero = "sh",
): Effect.Effect<string, Error, Shell> =>
  paths.length === 0
    ? Effect.succeed("")
    : printedBy(folder, 'xargs -0 sh -c "$1" "$2"', [script, zero], paths.map(operandOf).join("\0"));

export const headOf = (folder: string, path: string, bytes: number): Effect.Effect<string, never, Shell> =>
  printed(folder, "head", "-c", String(bytes), operandOf(path));

export const namesOf = (listing: string): ReadonlyArray<string> => listing.split("\0").filter(Boolean);
