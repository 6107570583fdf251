import * as Effect from "effect/Effect";
import * as v from "valibot";
import { exec, type GitEffect, git, pathsOf, TaskError } from "./git.ts";
import type { Repository } from "./repository.ts";

export const Worktree = v.object({
  folder: v.string(),
  /** Noted before the agent starts, since it can remove or rewrite the `.git` file that points here. */
  gitDir: v.string(),
  /** The commit that the task starts from. */
  start: v.string(),
  /** The tree of its files once it was set up. */
  prepared: v.optional(v.string()),
});
export type Worktree = v.InferOutput<typeof Worktree>;

export const gitIn = ({ folder, gitDir }: Worktree, args: ReadonlyArray<string>, stdin?: string): GitEffect<string> =>
  git(folder, [`--git-dir=${gitDir}`, `--work-tree=${folder}`, "--literal-pathspecs", ...args], { stdin });

const CHECK_OUT = ["reset", "-q", "--hard", "--no-recurse-submodules"];

export const addWorktree = ({ root, turns }: Repository, folder: string, start: string): GitEffect<Worktree> =>
  Effect.gen(function* () {
    yield* turns.withPermits(1)(git(root, ["worktree", "add", "-q", "--detach", "--no-checkout", folder, start]));
    const worktree = { folder, start, gitDir: yield* git(folder, ["rev-parse", "--absolute-git-dir"]) };
    yield* gitIn(worktree, [...CHECK_OUT, start]);
    return worktree;
  });

/** Git refuses a worktree that is damaged, but not one that is gone. Some tools leave folders that cannot be written. */
export const removeWorktree = ({ root, turns }: Repository, folder: string): GitEffect<void> =>
  Effect.zipRight(
    exec(root, ["sh", "-c", 'rm -rf -- "$0" 2>/dev/null || { chmod -R u+rwx "$0"; rm -rf -- "$0"; }', folder]),
    Effect.ignore(turns.withPermits(1)(git(root, ["worktree", "remove", "--force", "--force", folder]))),
  );

/** The agents' settings that a commit may not hold. Without them a task would lose the user's rules and hooks. */
const LOCAL_SETTINGS = [
  ".claude/settings.json",
  ".claude/settings.local.json",
  ".claude/hooks",
  ".codex/config.toml",
  ".codex/hooks.json",
  ".codex/hooks",
  ".codex/rules",
  ".trimtab.json",
  "CLAUDE.local.md",
  "AGENTS.override.md",
];

/** An earlier task may have committed a link, which must not lead the copy out of the worktree. */
const COPY = `to=$(cd "$0" && pwd -P) || exit
for it; do [ -f "$it" ] || continue; at=$to/$it
while at=\${at%/*}; [ "$at" != "$to" ]; do [ ! -L "$at" ] || continue 2; done
mkdir -p "$(dirname "$to/$it")" && rm -f "$to/$it" && cp -p "./$it" "$to/$it" || exit; done`;

/** Says whether there were any. */
export const copyLocalSettings = ({ root, prefix }: Repository, { folder }: Worktree): GitEffect<boolean> =>
  Effect.gen(function* () {
    const folders = prefix.split("/").map((_, at, parts) => parts.slice(0, at).join("/"));
    const wanted = folders.flatMap((it) => LOCAL_SETTINGS.map((name) => (it ? `${it}/${name}` : name)));
    const paths = pathsOf(yield* git(root, ["--literal-pathspecs", "ls-files", "-z", "-o", "-m", "--", ...wanted]));
    if (paths.length > 0) yield* exec(root, ["sh", "-c", COPY, folder, ...paths]);
    return paths.length > 0;
  });

/** Makes the worktree hold `commit`'s change on top of `tip`, and no stray file. Gives the tree. */
export const replay = (worktree: Worktree, commit: string, tip: string): GitEffect<string> =>
  Effect.gen(function* () {
    yield* gitIn(worktree, [...CHECK_OUT, tip]);
    yield* gitIn(worktree, ["clean", "-fdq"]);
    yield* Effect.catchAll(gitIn(worktree, ["-c", "rerere.enabled=false", "cherry-pick", "-n", commit]), (error) =>
      Effect.flatMap(gitIn(worktree, ["diff", "-z", "--name-only", "--diff-filter=U"]), (listed) => {
        const message = `it conflicts with work that was joined meanwhile, in ${pathsOf(listed).join(", ")}`;
        return listed ? new TaskError({ message }) : error;
      }),
    );
    return yield* gitIn(worktree, ["write-tree"]);
  });
