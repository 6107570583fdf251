import * as Effect from "effect/Effect";
import { type GitEffect, git, pathsOf, TaskError } from "./git.ts";
import { freeNameOf, TRAILER } from "./wording.ts";

/** The user's repository. Nothing here writes to its working tree, its index or a branch that is checked out. */
export interface Repository {
  readonly root: string;
  /** The folder that the command was given in, from the root: empty, or with a slash at its end. */
  readonly prefix: string;
  readonly head: string;
  readonly isSigning: boolean;
  /** Stands in where git knows no name for the user. */
  readonly identity: Readonly<Record<string, string>> | undefined;
  /** Git fails on a worktree that another git is still adding, so whatever lists or changes them takes turns. */
  readonly turns: Effect.Semaphore;
}

const NOBODY = Object.fromEntries(
  ["AUTHOR", "COMMITTER"].flatMap((role) => [
    [`GIT_${role}_NAME`, "trimtab"],
    [`GIT_${role}_EMAIL`, "trimtab@localhost"],
  ]),
);

export const findRepository = (cwd: string): GitEffect<Repository> =>
  Effect.gen(function* () {
    const root = yield* Effect.mapError(
      git(cwd, ["rev-parse", "--show-toplevel"]),
      ({ message }) => new TaskError({ message: `tasks need a git repository, and ${message}` }),
    );
    const head = yield* Effect.mapError(
      git(cwd, ["rev-parse", "--verify", "HEAD^{commit}"]),
      () => new TaskError({ message: "tasks start from a commit, and this repository has none yet" }),
    );
    const isKnown = yield* Effect.isSuccess(
      Effect.forEach(["GIT_AUTHOR_IDENT", "GIT_COMMITTER_IDENT"], (name) => git(cwd, ["var", name])),
    );
    return {
      root,
      head,
      prefix: yield* git(cwd, ["rev-parse", "--show-prefix"]),
      isSigning: (yield* git(cwd, ["config", "--type=bool", "--default=false", "commit.gpgsign"])) === "true",
      identity: isKnown ? undefined : NOBODY,
      turns: yield* Effect.makeSemaphore(1),
    };
  });

export const hasUncommittedWork = ({ root }: Repository, butFor: string): GitEffect<boolean> =>
  Effect.map(git(root, ["--no-optional-locks", "status", "--porcelain", "-z"]), (listed) =>
    pathsOf(listed).some((entry) => entry.slice(3) !== butFor),
  );

export const findFreeName = ({ root }: Repository, name: string): GitEffect<string> =>
  Effect.map(git(root, ["for-each-ref", "--format=%(refname:lstrip=2)", "refs/heads"]), (names) => {
    const taken = names.split("\n");
    // A branch called trimtab leaves no room for a folder of that name.
    return freeNameOf(taken.includes("trimtab") ? name.replace(/^trimtab\//, "trimtab-") : name, taken);
  });

export interface Tip {
  readonly commit: string;
  /** The worktree that has the branch checked out, or empty. */
  readonly heldIn: string;
}

export const findTip = ({ root, turns }: Repository, branch: string): GitEffect<Tip | undefined> =>
  git(root, ["for-each-ref", "--format=%(objectname)%00%(worktreepath)", `refs/heads/${branch}`]).pipe(
    turns.withPermits(1),
    Effect.map((line) => {
      const [commit, heldIn = ""] = line.split("\0");
      return commit ? { commit, heldIn } : undefined;
    }),
  );

/** The commit at the tip of a branch that may be moved. */
export const readFreeTip = (repository: Repository, branch: string): GitEffect<string> =>
  Effect.flatMap(findTip(repository, branch), (tip) => {
    if (tip?.heldIn === "") return Effect.succeed(tip.commit);
    const state = tip ? `is checked out in ${tip.heldIn}; switch to another branch there` : "has been deleted";
    return new TaskError({ message: `the branch ${branch} ${state}` });
  });

/** One atomic step, which fails unless the branch is at `from`. An empty `from` makes the branch. */
export const moveBranch = ({ root, identity }: Repository, branch: string, from: string, to: string): GitEffect<void> =>
  git(root, ["update-ref", "-m", "trimtab tasks", `refs/heads/${branch}`, to, from], { env: identity });

export interface NewCommit {
  readonly tree: string;
  readonly parent: string;
  readonly message: string;
  readonly isSigned?: boolean;
}

export const commitTree = ({ root, identity }: Repository, it: NewCommit): GitEffect<string> =>
  git(root, ["commit-tree", ...(it.isSigned ? ["-S"] : []), "-p", it.parent, it.tree], {
    stdin: it.message,
    env: identity,
  });

/** The commit of each task that was met after `base`, by the task's id. The commits alone say what is done. */
export const findMet = ({ root }: Repository, base: string, tip: string): GitEffect<ReadonlyMap<string, string>> =>
  Effect.map(
    git(root, ["log", "-z", "--no-show-signature", "--format=%H%n%B", "--ignore-missing", tip, `^${base}`, "--"]),
    (log) => {
      // A squashed commit holds several, indented.
      const trailer = new RegExp(`(?<=^\\s*${TRAILER}: )\\w+`, "gm");
      const idsOf = (entry: string) =>
        (entry.match(trailer) ?? []).map((id) => [id, entry.split("\n", 1).join()] as const);
      return new Map(pathsOf(log).flatMap(idsOf));
    },
  );
