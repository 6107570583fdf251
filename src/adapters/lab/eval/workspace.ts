import { mkdir, readFile } from "node:fs/promises";
import { basename, join } from "node:path";
import * as FileSystem from "@effect/platform/FileSystem";
import * as Effect from "effect/Effect";
import type * as Scope from "effect/Scope";
import stripAnsi from "strip-ansi";
import type { Case } from "../../../core/eval/case.ts";
import { type Evidence, type Grader, gradeOf, pathOf } from "../../../core/eval/graders.ts";
import type { Grade } from "../../../core/eval/record.ts";
import { isSuccess, type ShellResult } from "../../../ports/shell.ts";
import { runChild } from "../../node/child.ts";
import { type Files, writeFiles } from "../../node/write-files.ts";
import { type FileError, onFile, problemAt } from "./error.ts";
import { plainTextOf, readText } from "./text-file.ts";
import { filesUnder } from "./walk.ts";

/** A case's project, set up afresh in the temporary folder: away from the user's repository and from every other run. */
export interface Workspace {
  readonly folder: string;
  readonly env: NodeJS.ProcessEnv;
  /** A state folder of its own, so that a run neither reads the user's pins and chains nor enters their ledger. */
  readonly state: string;
  readonly scaffolded: ReadonlySet<string>;
}

/** Enough to install dependencies or to run a test suite. */
const SCRIPT_TIMEOUT_MS = 600_000;
/** Enough of a script's output to see why it failed. */
const OUTPUT_CHARS = 2000;
/** Inside a git hook these are set, and would point our commit at the user's repository. */
const NO_REPOSITORY = { GIT_DIR: undefined, GIT_WORK_TREE: undefined, GIT_INDEX_FILE: undefined };
const FIRST_COMMIT =
  "[ -e .git ] || { git init -q --template= && git add -A && git -c user.name=trimtab -c user.email=eval@example.invalid " +
  "-c commit.gpgsign=false commit -q --no-verify --allow-empty -m Start; }";

type Place = Pick<Workspace, "folder" | "env">;

const endingOf = ({ end, stdout, stderr }: ShellResult): string => {
  const how =
    end.kind === "exited" ? `exited ${end.code}` : end.kind === "signalled" ? `got ${end.signal}` : "timed out";
  return `${how}\n${stripAnsi(`${stdout}${stderr}`.slice(-OUTPUT_CHARS))}`.trim();
};

const runIn = ({ folder, env }: Place, path: string, argv: readonly [string, ...string[]]) =>
  Effect.mapError(runChild({ argv, cwd: folder, env, timeoutMs: SCRIPT_TIMEOUT_MS }), ({ message }) =>
    problemAt(path, message),
  );

/** Runs one of a case's scripts in the workspace: with bash, as `claude plugin eval` does, unless it asks for sh. */
const runScript = (place: Place, path: string): Effect.Effect<ShellResult, FileError> =>
  Effect.flatMap(
    onFile(path, () => readFile(path)),
    (bytes) => {
      const text = plainTextOf(bytes);
      const shell = /^#!.{0,40}\bsh\s/.test(text) ? "sh" : "bash";
      // No shell reads a script saved with CRLF or a byte-order mark, so that one is given its text instead.
      return runIn(place, path, text === bytes.toString() ? [shell, path] : [shell, "-c", text, path]);
    },
  );

const mustSucceed = (path: string, run: Effect.Effect<ShellResult, FileError>): Effect.Effect<void, FileError> =>
  Effect.flatMap(run, (result) => (isSuccess(result) ? Effect.void : problemAt(path, endingOf(result))));

export const prepare = (place: Place, script: string): Effect.Effect<void, FileError> =>
  mustSucceed(script, runScript(place, script));

const pathsIn = (folder: string): Effect.Effect<ReadonlyArray<string>, FileError> =>
  onFile(folder, async () => (await filesUnder(folder)).map(([path]) => path).sort());

/** Scaffolds a workspace that lasts as long as the scope. It is a git repository, with `files` in its first commit. */
export const makeWorkspace = (
  it: Case,
  env: NodeJS.ProcessEnv,
  files: Files = {},
): Effect.Effect<Workspace, FileError, FileSystem.FileSystem | Scope.Scope> =>
  Effect.gen(function* () {
    const fs = yield* FileSystem.FileSystem;
    const root = yield* Effect.acquireRelease(
      Effect.flatMap(fs.makeTempDirectory({ prefix: "trimtab-eval-" }), fs.realPath),
      (made) => Effect.ignore(fs.remove(made, { recursive: true, force: true })),
    ).pipe(Effect.mapError(({ message }) => problemAt("the temporary folder", message)));
    const [folder, state] = [join(root, "workspace"), join(root, "state")];
    const place = { folder, env: { ...env, ...NO_REPOSITORY, PWD: folder, TRIMTAB_HOME: state } };
    yield* onFile(folder, mkdir);
    if (it.scaffoldScript) yield* prepare(place, it.scaffoldScript);
    yield* onFile(folder, () => writeFiles(folder, files));
    yield* mustSucceed("git", runIn(place, "git", ["sh", "-c", FIRST_COMMIT]));
    return { ...place, state, scaffolded: new Set(yield* pathsIn(folder)) };
  });

/** Applies `graders`, and then the case's final script, which may change what they read. */
export const gradeWorkspace = (
  workspace: Workspace,
  { graders, finalScript }: { readonly graders: ReadonlyArray<Grader>; readonly finalScript: string | undefined },
  conduct: Pick<Evidence, "calls" | "measures">,
): Effect.Effect<ReadonlyArray<Grade>> =>
  Effect.gen(function* () {
    const files = yield* Effect.forEach(new Set(graders.flatMap((grader) => pathOf(grader) ?? [])), (path) =>
      onFile(path, () => readText(join(workspace.folder, path))).pipe(
        Effect.catchAll(({ message }) => Effect.succeed({ problem: message })),
        Effect.map((file) => [path, file] as const),
      ),
    );
    const paths = yield* Effect.either(pathsIn(workspace.folder));
    // Read as empty, it would pass every grader that wants a file to be absent.
    if (paths._tag === "Left") return [{ name: "workspace", isPassed: false, detail: paths.left.message }];
    const created = paths.right.filter((path) => !workspace.scaffolded.has(path));
    const grades = graders.map((grader) => gradeOf(grader, { ...conduct, files: new Map(files), created }));
    if (finalScript === undefined) return grades;
    const verdict = yield* Effect.match(runScript(workspace, finalScript), {
      onSuccess: (result) => ({
        isPassed: isSuccess(result),
        detail: isSuccess(result) ? "exited 0" : endingOf(result),
      }),
      onFailure: ({ message }) => ({ isPassed: false, detail: message }),
    });
    return [...grades, { name: basename(finalScript), ...verdict }];
  });
