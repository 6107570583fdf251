import * as Effect from "effect/Effect";
import type { Agent } from "../../ports/agent.ts";
import type { Shell } from "../../ports/shell.ts";
import { BY_PRODUCTS } from "../goal/tree.ts";
import { exec, type GitEffect, PLAIN_GIT, pathsOf, TaskError } from "./git.ts";
import { gitIn, type Worktree } from "./worktree.ts";

const changedBetween = (worktree: Worktree, from: string, to: string, ...flags: ReadonlyArray<string>) =>
  Effect.map(gitIn(worktree, ["diff-tree", "-r", "-z", "--name-only", "--no-renames", ...flags, from, to]), pathsOf);

export const isUnchanged = (worktree: Worktree, from: string, tree: string): GitEffect<boolean> =>
  Effect.map(changedBetween(worktree, from, tree), (paths) => paths.length === 0);

const SNAPSHOT = `export GIT_INDEX_FILE="$GIT_DIR/snapshot"; rm -f "$GIT_INDEX_FILE.lock"
cp -p "$GIT_DIR/index" "$GIT_INDEX_FILE" && "$@" add -A && "$@" write-tree`;

/** The tree of a worktree's files as they are now. Its index stays as it is. */
export const snapshot = ({ folder, gitDir }: Worktree): GitEffect<string> =>
  exec(folder, ["sh", "-c", SNAPSHOT, "sh", ...PLAIN_GIT], { env: { GIT_DIR: gitDir, GIT_WORK_TREE: folder } });

export interface Watched {
  readonly agent: Agent["Type"];
  /** False only for a file that is known to have changed in none of its turns. */
  readonly mayHaveWritten: (path: string) => boolean;
}

/** Tells the agent's files from those that the checks write between its turns. */
export const watch = (agent: Agent["Type"], worktree: Worktree): Effect.Effect<Watched, never, Shell> =>
  Effect.map(Effect.context<Shell>(), (shell) => {
    const written = new Set<string>();
    let isKnown = true;
    const noteSince = (before: string | undefined) =>
      Effect.all([Effect.fromNullable(before), snapshot(worktree)]).pipe(
        Effect.flatMap(([from, to]) => changedBetween(worktree, from, to)),
        Effect.match({
          onSuccess: (paths) => {
            for (const path of paths) written.add(path);
          },
          onFailure: () => {
            isKnown = false;
          },
        }),
      );
    const turn: Agent["Type"]["turn"] = (request) =>
      Effect.gen(function* () {
        const before = yield* Effect.orElseSucceed(snapshot(worktree), () => undefined);
        const ended = yield* Effect.either(agent.turn(request));
        yield* noteSince(before);
        return yield* ended;
      }).pipe(Effect.provide(shell));
    // A repository that the agent has started is one entry, for all its files.
    const mayHaveWritten = (path: string): boolean =>
      !isKnown || path.split("/").some((_, at, names) => written.has(names.slice(0, at + 1).join("/")));
    return { agent: { ...agent, turn }, mayHaveWritten };
  });

const isByProduct = (path: string): boolean => path.split("/").some((name) => BY_PRODUCTS.includes(name));

/** Tools such as `cargo new` start a repository. A commit would hold a pointer to it, and none of its files. */
const flattenRepositories = (worktree: Worktree, bySetup: ReadonlyArray<string>): GitEffect<unknown> =>
  Effect.flatMap(gitIn(worktree, ["ls-files", "-z", "--others", "--exclude-standard"]), (listed) => {
    const nested = pathsOf(listed).filter((it) => it.endsWith("/") && !bySetup.includes(it.slice(0, -1)));
    return nested.length > 0 ? exec(worktree.folder, ["rm", "-rf", ...nested.map((it) => `./${it}.git`)]) : Effect.void;
  });

/** `1 .M S.M. 160000 160000 160000 HASH HASH vendor/lib`: changes inside a submodule, which no commit here can hold. */
const DIRTY_SUBMODULE = /^1 .M S\S+(?: \S+){5} (.*)/s;

const refuseSubmoduleWork = (worktree: Worktree): GitEffect<void> =>
  Effect.flatMap(gitIn(worktree, ["status", "--porcelain=v2", "-z", "--ignore-submodules=none"]), (listed) => {
    const [path] = pathsOf(listed).flatMap((entry) => DIRTY_SUBMODULE.exec(entry)?.[1] ?? []);
    return path
      ? new TaskError({ message: `it changed the submodule ${path}, which is another repository` })
      : Effect.void;
  });

export interface LeftOut {
  /** Files that stay as they were at the start. */
  readonly paths?: ReadonlyArray<string>;
  readonly mayHaveWritten?: Watched["mayHaveWritten"];
}

/** Stages all that the task has changed, whether or not the agent committed it. Gives the tree. */
export const stageWork = (worktree: Worktree, { paths = [], mayHaveWritten }: LeftOut = {}): GitEffect<string> =>
  Effect.gen(function* () {
    const { folder, gitDir, start, prepared } = worktree;
    // An agent that was ended may have left a lock, and one that switched branches must not have its branch moved.
    yield* exec(folder, ["rm", "-f", `${gitDir}/index.lock`, `${gitDir}/HEAD.lock`]);
    yield* gitIn(worktree, ["update-ref", "--no-deref", "HEAD", start]);
    const bySetup = prepared ? yield* changedBetween(worktree, start, prepared) : [];
    yield* flattenRepositories(worktree, bySetup);
    yield* refuseSubmoduleWork(worktree);
    yield* gitIn(worktree, ["add", "-A"]);
    const all = yield* gitIn(worktree, ["write-tree"]);

    const added = yield* changedBetween(worktree, start, all, "--diff-filter=A");
    const touched = new Set(prepared ? yield* changedBetween(worktree, prepared, all) : []);
    const unwanted = [
      ...paths,
      ...added.filter((path) => isByProduct(path) || mayHaveWritten?.(path) === false),
      ...bySetup.filter((path) => !touched.has(path)),
    ];
    if (unwanted.length === 0) return all;
    yield* gitIn(
      worktree,
      ["reset", "-q", "--pathspec-from-file=-", "--pathspec-file-nul", start],
      unwanted.join("\0"),
    );
    return yield* gitIn(worktree, ["write-tree"]);
  });
