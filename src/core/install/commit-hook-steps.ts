import * as Arr from "effect/Array";
import * as Effect from "effect/Effect";
import { isSuccess, Shell } from "../../ports/shell.ts";
import { UserFiles } from "../../ports/user-files.ts";
import { commitHookOf, isOurCommitHook, KEPT_SUFFIX } from "./commit-hook.ts";
import { refused } from "./error.ts";
import { amendReceipt } from "./receipt.ts";
import type { InstallEffect, Step } from "./step.ts";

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
    : yield* refused(`core.hooksPath is ${hooks}, outside the .git folder, so no hook was written`);
});

export const commitHookSteps = (lines: ReadonlyArray<string>): InstallEffect<ReadonlyArray<Step>> =>
  Effect.gen(function* () {
    if (!lines.some((line) => line.trim())) return yield* refused("--commit-hook needs the commitLines setting");
    const files = yield* UserFiles;
    const path = yield* hookPath;
    const keptPath = path + KEPT_SUFFIX;
    const [present, kept] = yield* Effect.all([files.read(path), files.read(keptPath)]);
    const isUsers = present !== undefined && !isOurCommitHook(present);
    if (isUsers && kept !== undefined)
      return yield* refused(`${path} and ${keptPath} are both yours: merge or remove one`);
    const text = commitHookOf(lines, isUsers ? present : kept);
    if (present === text) return [];
    const apply = Effect.gen(function* () {
      yield* amendReceipt(({ commitHooks }) => ({ commitHooks: Arr.union(commitHooks, [path]) }));
      if (isUsers) yield* files.move(path, keptPath);
      yield* files.write(path, text, 0o755);
    });
    return [{ summary: `write ${path}${isUsers ? `, keeping yours as ${keptPath}` : ""}`, apply }];
  });

/** A hook that the user has replaced since stays. */
export const removeCommitHookSteps = (path: string): InstallEffect<ReadonlyArray<Step>> =>
  Effect.gen(function* () {
    const files = yield* UserFiles;
    const [present, kept] = yield* Effect.all([files.read(path), files.read(path + KEPT_SUFFIX)]);
    if (present !== undefined && !isOurCommitHook(present)) return [];
    if (kept !== undefined)
      return [{ summary: `put your own ${path} back`, apply: files.move(path + KEPT_SUFFIX, path) }];
    return present === undefined ? [] : [{ summary: `remove ${path}`, apply: files.remove(path) }];
  });
