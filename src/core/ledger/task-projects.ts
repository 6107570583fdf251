import * as Effect from "effect/Effect";
import * as v from "valibot";
import { Store } from "../../ports/store.ts";
import { decodedJsonOf } from "../domain/decode.ts";
import { STATE } from "../domain/state-folder.ts";

/** ~/.local/state/trimtab/worktrees/9f2c1ab04d77e310/2-0b9f6a52, where the hash names the list's record. */
const TASK_WORKTREE = /^.*\/worktrees\/([\da-f]{16})\/\d+-[\da-f]{8}(?=\/|$)/;

const OfProject = v.object({ root: v.string() });

/** The plugin takes a task's worktree for a project. The function that this gives names the list's repository instead. */
export const loadTaskProjects: Effect.Effect<(project: string) => string, never, Store> = Effect.gen(function* () {
  const store = yield* Store;
  const roots = new Map<string, string | undefined>();
  for (const { name } of yield* Effect.orElseSucceed(store.list(STATE.tasks), () => [])) {
    const text = yield* Effect.orElseSucceed(store.get(`${STATE.tasks}/${name}`), () => undefined);
    roots.set(name, decodedJsonOf(OfProject, text ?? "")?.root);
  }
  return (project) => project.replace(TASK_WORKTREE, (worktree, hash) => roots.get(`${hash}.json`) ?? worktree);
});
