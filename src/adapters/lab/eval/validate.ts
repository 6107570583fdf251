import { existsSync } from "node:fs";
import { cp } from "node:fs/promises";
import { join } from "node:path";
import type * as FileSystem from "@effect/platform/FileSystem";
import * as Effect from "effect/Effect";
import type { Case } from "../../../core/eval/case.ts";
import { readsWorkspace } from "../../../core/eval/graders.ts";
import { measuresOf } from "../../../core/eval/measures.ts";
import type { Grade } from "../../../core/eval/record.ts";
import { type FileError, onFile, problemAt } from "./error.ts";
import { gradeWorkspace, makeWorkspace, prepare, type Workspace } from "./workspace.ts";

export interface Validation {
  readonly name: string;
  readonly isValid: boolean;
  readonly problems: ReadonlyArray<string>;
  /** The graders that the untouched scaffold fails. */
  readonly failedUntouched: ReadonlyArray<string>;
  /** The graders that read tool calls, which a reference solution does not make. */
  readonly notChecked: ReadonlyArray<string>;
}

/** Copies `solution/` over the workspace, then runs `solution.sh`. A case needs one of them. */
const solve = (it: Case, workspace: Workspace): Effect.Effect<void, FileError> =>
  Effect.gen(function* () {
    const [overlay, script] = [join(it.folder, "solution"), join(it.folder, "solution.sh")];
    if (![overlay, script].some(existsSync)) return yield* problemAt(it.folder, "has no solution/ and no solution.sh");
    if (existsSync(overlay)) yield* onFile(overlay, () => cp(overlay, workspace.folder, { recursive: true }));
    if (existsSync(script)) yield* prepare(workspace, script);
  });

/** The grades that fail on the untouched scaffold, and those that fail on the reference solution. */
export const tryBothWays = (
  it: Case,
  env: NodeJS.ProcessEnv,
): Effect.Effect<Record<"untouched" | "solved", ReadonlyArray<Grade>>, FileError, FileSystem.FileSystem> => {
  const grading = { graders: it.graders.filter(readsWorkspace), finalScript: it.finalScript };
  const failuresAfter = (change: (workspace: Workspace) => Effect.Effect<void, FileError>) =>
    makeWorkspace(it, { ...env, ...it.env }).pipe(
      Effect.tap(change),
      Effect.flatMap((workspace) => gradeWorkspace(workspace, grading, { calls: [], measures: measuresOf([]) })),
      Effect.map((grades) => grades.filter(({ isPassed }) => !isPassed)),
      Effect.scoped,
    );
  return Effect.all({
    untouched: failuresAfter(() => Effect.void),
    solved: failuresAfter((workspace) => solve(it, workspace)),
  });
};

/** Proves that a case can tell: its reference solution passes, and its untouched scaffold fails. No agent runs. */
export const validate = (it: Case, env: NodeJS.ProcessEnv): Effect.Effect<Validation, never, FileSystem.FileSystem> =>
  tryBothWays(it, env).pipe(
    Effect.match({
      onFailure: ({ message }) => ({ problems: [message], failedUntouched: [] }),
      onSuccess: ({ untouched, solved }) => ({
        problems: [
          ...(untouched.length === 0 ? ["the untouched scaffold passes"] : []),
          ...solved.map(({ name, detail }) => `the reference solution fails "${name}": ${detail}`),
        ],
        failedUntouched: untouched.map(({ name }) => name),
      }),
    }),
    Effect.map((found) => ({
      name: it.name,
      isValid: found.problems.length === 0,
      ...found,
      notChecked: it.graders.filter((grader) => !readsWorkspace(grader)).map(({ name }) => name),
    })),
  );
