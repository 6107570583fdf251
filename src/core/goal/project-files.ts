import * as Effect from "effect/Effect";
import { Shell } from "../../ports/shell.ts";

/** Reading a project is quick; this only ends a hang. */
const READ_TIMEOUT_MS = 20_000;

/** What a read-only program prints in the project, or nothing: git may be absent, and a file may be gone. */
export const printed = (folder: string, ...argv: [string, ...string[]]): Effect.Effect<string, never, Shell> =>
  Effect.flatMap(Shell, (shell) =>
    shell.run({ argv, cwd: folder, env: { GIT_OPTIONAL_LOCKS: "0" }, timeoutMs: READ_TIMEOUT_MS }),
  ).pipe(Effect.match({ onSuccess: ({ stdout }) => stdout, onFailure: () => "" }));

/** A path as an operand, which no program takes for an option. */
export const operandOf = (path: string): string => (path.startsWith("/") ? path : `./${path}`);

export const headOf = (folder: string, path: string, bytes: number): Effect.Effect<string, never, Shell> =>
  printed(folder, "head", "-c", String(bytes), operandOf(path));

export const listed = (
  folder: string,
  ...gitArgs: ReadonlyArray<string>
): Effect.Effect<ReadonlyArray<string>, never, Shell> =>
  Effect.map(printed(folder, "git", ...gitArgs), (names) => names.split("\0").filter(Boolean));

/** The files that differ from a commit, whether or not the change was committed since. Outside git there are none. */
export const changesSince = (
  folder: string,
  commit: string | undefined,
): Effect.Effect<{ tracked: ReadonlyArray<string>; untracked: ReadonlyArray<string> }, never, Shell> =>
  Effect.all({
    tracked: commit
      ? listed(folder, "diff", "--name-only", "--no-renames", "--relative", "-z", commit, "--")
      : Effect.succeed([]),
    untracked: listed(folder, "ls-files", "-z", "--others", "--exclude-standard", ...(commit ? [] : ["--cached"])),
  });
