import * as Effect from "effect/Effect";
import * as v from "valibot";
import { Store } from "../../ports/store.ts";
import { Count, decodedJsonOf, Texts } from "../domain/decode.ts";
import { hashOf } from "../domain/hash.ts";
import { STATE } from "../domain/state-folder.ts";
import { Usage } from "../domain/usage.ts";
import { TaskError } from "./git.ts";
import { Worktree } from "./worktree.ts";

const Bill = v.object({ calls: Count, unmetered: Count, usage: Usage, usd: v.number(), unpricedModels: Texts });

const Spent = v.object({ turns: Count, bill: Bill });
export type Spent = v.InferOutput<typeof Spent>;

/** A worktree that may hold work which no branch has. */
const Open = v.object({
  ...Worktree.entries,
  number: Count,
  title: v.string(),
  /** The tree of the work, once the agent has finished. Joining may change the files after that. */
  staged: v.optional(v.string()),
});
export type Open = v.InferOutput<typeof Open>;

/** What git does not know about a list. Which tasks are met is not here: the branch's commits say. */
const ListRecord = v.object({
  version: v.literal(1),
  /** The repository. `trimtab stats` counts the worktrees as this project. */
  root: v.string(),
  branch: v.string(),
  /** The commit that the list first started from. */
  base: v.string(),
  /** By task, over all its tries. */
  spent: v.record(v.string(), Spent),
  open: v.record(v.string(), Open),
});
export type ListRecord = v.InferOutput<typeof ListRecord>;

export interface ListKeys {
  readonly record: string;
  readonly worktrees: string;
}

export const listKeysOf = (root: string, name: string): ListKeys => {
  const hash = hashOf(`${root}\n${name}`);
  return { record: `${STATE.tasks}/${hash}.json`, worktrees: `${WORKTREES}/${hash}` };
};

/** Not in STATE: a worktree may hold the only copy of some work, so no purge or sweep may take it. */
const WORKTREES = "worktrees";

const errorOf = ({ message }: { message: string }): TaskError => new TaskError({ message });

export const loadRecord = (key: string): Effect.Effect<ListRecord | undefined, TaskError, Store> =>
  Effect.gen(function* () {
    const store = yield* Store;
    const text = yield* store.get(key);
    const record = text === undefined ? undefined : decodedJsonOf(ListRecord, text);
    if (text === undefined || record) return record;
    const message = `${yield* store.pathOf(key)} is damaged or from a newer trimtab; remove it to start on a new branch`;
    return yield* Effect.fail({ message });
  }).pipe(Effect.mapError(errorOf));

/** A list's record, for tasks that run side by side. The caller holds the list's lock. */
export interface Recorder {
  readonly read: () => ListRecord;
  readonly update: (change: (record: ListRecord) => ListRecord) => Effect.Effect<void, TaskError>;
}

export const makeRecorder = (key: string, first: ListRecord): Effect.Effect<Recorder, never, Store> =>
  Effect.gen(function* () {
    const [store, turns] = [yield* Store, yield* Effect.makeSemaphore(1)];
    let record = first;
    return {
      read: () => record,
      update: (change) =>
        Effect.suspend(() => {
          record = change(record);
          return store.put(key, `${JSON.stringify(record)}\n`);
        }).pipe(Effect.mapError(errorOf), turns.withPermits(1), Effect.uninterruptible),
    };
  });
