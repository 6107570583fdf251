import * as Context from "effect/Context";
import * as Effect from "effect/Effect";
import * as Layer from "effect/Layer";
import * as Ref from "effect/Ref";
import type { FailingCheck } from "../domain/command-output.ts";
import type { ThreadRecord } from "../memory/thread-record.ts";

/** What features need to know of one another. Each field has one writer. */
export interface ThreadFacts {
  /** Whether a person is at the terminal. */
  readonly isInteractive: boolean;
  /** The goal that is running or paused, written by the goal engine. */
  readonly goal: { readonly condition: string; readonly isRunning: boolean } | undefined;
  /** The running goal's, written by the goal engine. That of a goal which has stopped is in the thread's record. */
  readonly failingCheck: FailingCheck | undefined;
  /** The thread's record, while it cannot be saved. */
  readonly unsaved?: ThreadRecord | undefined;
  /** The thread's first prompt, until the record takes it in. */
  readonly firstPrompt?: string | undefined;
  /** The record has caught up with the thread's messages, and is told of each new prompt. */
  readonly isHearing?: boolean;
  /** What this process has spent, side calls included; written by the ledger. It only grows. */
  readonly spent: { readonly usd: number; readonly unpricedModels: ReadonlyArray<string> };
}

export class Thread extends Context.Tag("trimtab/Thread")<Thread, Ref.Ref<ThreadFacts>>() {}

export const threadFacts: Effect.Effect<ThreadFacts, never, Thread> = Effect.flatMap(Thread, Ref.get);

export const noteThread = (changed: Partial<ThreadFacts>): Effect.Effect<void, never, Thread> =>
  Effect.flatMap(Thread, (ref) => Ref.update(ref, (facts) => ({ ...facts, ...changed })));

export const layer: Layer.Layer<Thread> = Layer.effect(
  Thread,
  Ref.make<ThreadFacts>({
    isInteractive: false,
    goal: undefined,
    failingCheck: undefined,
    spent: { usd: 0, unpricedModels: [] },
  }),
);
