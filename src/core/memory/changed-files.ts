import * as Effect from "effect/Effect";
import { isSuccess, Shell } from "../../ports/shell.ts";

export interface ChangedFile {
  /** From the repository's root, exactly as it is named. */
  readonly path: string;
  readonly change: "added" | "modified" | "deleted" | "renamed" | "conflicted";
  /** A renamed file's old path. */
  readonly from?: string;
}

const TIMEOUT_MS = 10_000;

const changeOf = (code: string): ChangedFile["change"] => {
  if (/U|AA|DD/.test(code)) return "conflicted";
  if (code.includes("D")) return "deleted";
  if (code.includes("R")) return "renamed";
  return /[AC?]/.test(code) ? "added" : "modified";
};

/** Reads `git status --porcelain -z`: `XY path`, and after a rename or a copy one more field, the old path. */
const filesOf = (status: string): ReadonlyArray<ChangedFile> => {
  const fields = status.split("\0").slice(0, -1).values();
  const files: Array<ChangedFile> = [];
  for (const field of fields) {
    const code = field.slice(0, 2);
    const file = { path: field.slice(3), change: changeOf(code) };
    const from = /[RC]/.test(code) ? fields.next().value : undefined;
    files.push(file.change === "renamed" ? { ...file, from } : file);
  }
  return files;
};

/**
 * What differs from the last commit in the repository that holds `folder`, untracked files last. `undefined` when git
 * cannot say: there is no repository, or no git.
 */
export const changedFiles = (folder: string): Effect.Effect<ReadonlyArray<ChangedFile> | undefined, never, Shell> =>
  Effect.flatMap(Shell, (shell) =>
    shell.run({
      // A status that takes the index's lock can fail the agent's own git command.
      argv: ["git", "--no-optional-locks", "status", "--porcelain", "-z", "--untracked-files=all"],
      cwd: folder,
      timeoutMs: TIMEOUT_MS,
    }),
  ).pipe(
    Effect.filterOrFail(isSuccess),
    Effect.match({ onSuccess: ({ stdout }) => filesOf(stdout), onFailure: () => undefined }),
  );

/** A name with a newline or another control character is quoted, so that it cannot pass for two lines. */
const nameOf = (path: string): string => (/\p{Cc}|^\s|\s$/u.test(path) ? JSON.stringify(path) : path);

/** One line for a file, such as `renamed a.ts -> b.ts`. */
export const changeLineOf = ({ path, change, from }: ChangedFile): string =>
  `${change} ${from === undefined ? "" : `${nameOf(from)} -> `}${nameOf(path)}`;
