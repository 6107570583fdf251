import * as Effect from "effect/Effect";
import * as Record from "effect/Record";
import type { Shell } from "../../ports/shell.ts";
import { Store } from "../../ports/store.ts";
import { isUnchanged, stageWork } from "./changes.ts";
import { type GitEffect, TaskError } from "./git.ts";
import type { Setback } from "./outcome.ts";
import type { Open, Recorder } from "./record.ts";
import { commitTree, findFreeName, moveBranch, type Repository } from "./repository.ts";
import type { ListRequest } from "./request.ts";
import { asideMessageOf, slugOf } from "./wording.ts";
import { removeWorktree } from "./worktree.ts";

export interface Aside {
  readonly branch: string;
  readonly commit: string;
}

/** Keeps a task's work on a new branch, in one commit whose message gives the reason. */
export const setAside = (
  repository: Repository,
  listBranch: string,
  { number, title, start }: Open,
  tree: string,
  { reason, output = "", isUnscreened }: Setback,
): GitEffect<Aside> =>
  Effect.gen(function* () {
    const message = asideMessageOf(title, `${reason}\n\n${isUnscreened ? "" : output}`.trim());
    const commit = yield* commitTree(repository, { tree, parent: start, message });
    const branch = yield* findFreeName(repository, `${listBranch}-aside/${number}-${slugOf(title)}`);
    yield* moveBranch(repository, branch, "", commit);
    return { branch, commit };
  });

export const INTERRUPTED: Setback = { reason: "it was interrupted" };

export const forgetWorktree = ({ update }: Recorder, id: string): Effect.Effect<void, TaskError> =>
  update((record) => ({ ...record, open: Record.remove(record.open, id) }));

/** Sets aside the work that a killed run left in its worktrees, and removes them. */
export const recover = (
  { repository, tell }: ListRequest,
  recorder: Recorder,
  worktrees: string,
  met: ReadonlyMap<string, string>,
): Effect.Effect<void, TaskError, Shell | Store> =>
  Effect.gen(function* () {
    const store = yield* Store;
    const home = yield* store.pathOf(worktrees);
    const folders = (yield* store.list(worktrees)).filter((it) => it.isFolder).map(({ name }) => `${home}/${name}`);
    const { branch, open } = recorder.read();
    for (const [id, left] of Object.entries(open)) {
      if (folders.includes(left.folder) && !met.has(id)) {
        const tree = yield* Effect.mapError(left.staged ? Effect.succeed(left.staged) : stageWork(left), (why) => {
          const message = `the work in ${left.folder} cannot be kept; take what you need and remove it (${why.message})`;
          return new TaskError({ message });
        });
        if (!(yield* isUnchanged(left, left.start, tree))) {
          const aside = yield* setAside(repository, branch, left, tree, INTERRUPTED);
          yield* tell({
            kind: "note",
            text: `what the last run had done of task ${left.number} is on ${aside.branch}`,
          });
        }
      }
      yield* forgetWorktree(recorder, id);
    }
    yield* Effect.forEach(folders, (folder) => removeWorktree(repository, folder));
  }).pipe(Effect.mapError(({ message }) => new TaskError({ message })));
