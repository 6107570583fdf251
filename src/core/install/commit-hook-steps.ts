import * as Arr from "effect/Array";
import * as Effect from "effect/Effect";
import { isSuccess, Shell } from "../../ports/shell.ts";
import { UserFiles } from "../../ports/user-files.ts";
import { commitHookOf, isOurCommitHook, KEPT_SUFFIX } from "./commit-hook.ts";
import { refused } from "./error.ts";
import { amendReceipt, loadReceipt } from "./receipt.ts";
import { type InstallEffect, type Removal, readToCompare, recordingStep, type Step } from "./step.ts";

/** The hook's path in the repository at hand. A hooks folder elsewhere is tracked or shared, and not ours to write in. */
const hookPath: InstallEffect<string> = Effect.gen(function* () {
  const argv = ["git", "rev-parse", "--path-format=absolute", "--git-common-dir", "--git-path", "hooks"] as const;
  const { stdout } = yield* (yield* Shell).run({ argv, timeoutMs: 10_000 }).pipe(
    Effect.filterOrFail(isSuccess),
    Effect.mapError(() => refused("--commit-hook has to be run inside a git repository")),
  );
  const [gitFolder, hooks] = stdout.split("\n");
  return hooks?.startsWith(`${gitFolder}/`)
    ? `${hooks}/commit-msg`
    : yield* refused(`no hook was written: core.hooksPath or a link puts the hooks outside .git, in ${hooks}`);
});

export const commitHookSteps = (lines: ReadonlyArray<string>): InstallEffect<ReadonlyArray<Step>> =>
  Effect.gen(function* () {
    if (!lines.some((line) => line.trim())) return yield* refused("--commit-hook needs the commitLines setting");
    const files = yield* UserFiles;
    const path = yield* hookPath;
    const keptPath = path + KEPT_SUFFIX;
    const [present, kept] = yield* Effect.all([readToCompare(path), readToCompare(keptPath)]);
    const isUsers = present !== undefined && !isOurCommitHook(present);
    if (isUsers && kept !== undefined)
      return yield* refused(`${path} and ${keptPath} are both yours: merge or remove one`);
    const text = commitHookOf(lines);
    const record = amendReceipt(({ commitHooks }) => ({ commitHooks: Arr.union(commitHooks, [path]) }));
    if (present === text) {
      return (yield* loadReceipt).commitHooks.includes(path) ? [] : [recordingStep(path, record)];
    }
    const apply = Effect.gen(function* () {
      yield* record;
      if (isUsers) yield* files.move(path, keptPath);
      yield* files.write(path, text, 0o755);
    });
    return [{ summary: `write ${path}${isUsers ? `, keeping yours as ${keptPath}` : ""}`, apply }];
  });

/** A hook that the user has replaced since stays. */
export const commitHookRemoval = (path: string): InstallEffect<Removal> =>
  Effect.gen(function* () {
    const files = yield* UserFiles;
    const keptPath = path + KEPT_SUFFIX;
    const [present, kept] = yield* Effect.all([readToCompare(path), readToCompare(keptPath)]);
    const by = (summary: string, apply: Step["apply"]): Removal => ({ steps: [{ summary, apply }], left: [] });
    if (present !== undefined && !isOurCommitHook(present)) return { steps: [], left: [] };
    if (kept !== undefined) return by(`put your own ${path} back`, files.move(keptPath, path));
    if (present !== undefined) return by(`remove ${path}`, files.remove(path));
    const remedy = `delete that hook there, and give any commit-msg${KEPT_SUFFIX} its name back`;
    return { steps: [], left: [`${path} was not found. If the repository has moved, ${remedy}`] };
  });
