import * as Effect from "effect/Effect";
import * as Ref from "effect/Ref";
import { Session, type SessionError } from "../../ports/session.ts";
import type { StoreError } from "../../ports/store.ts";
import { failOpen } from "../domain/fail-open.ts";
import type { Happening } from "../goal/events.ts";
import { abandon } from "../goal/machine.ts";
import { loadGoal, saveGoal } from "../goal/saved.ts";
import { failingCheckOf, type Goal, type GoalState, isOpen, isRunning, NO_GOAL } from "../goal/state.ts";
import { keepChecks } from "./checks.ts";
import { noteThread } from "./facts.ts";
import { advance, type GoalHost, type GoalPorts, type Move } from "./goal-steps.ts";

/** Holds a thread's goal, and keeps its saved copy, the thread's facts and its record in step with it. */
export interface GoalKeeper<R> {
  readonly host: GoalHost<R>;
  readonly goal: Effect.Effect<Goal | undefined>;
  readonly tell: (happening: Happening) => Effect.Effect<Move | undefined, never, GoalPorts | R>;
  /** Takes up the thread's saved goal and gives it, unless this thread is held already. Saving starts here. */
  readonly open: Effect.Effect<Goal | undefined, SessionError | StoreError, GoalPorts | R>;
  /** Pauses a goal that was taken up running, though its turn is long gone. */
  readonly abandon: (reason: string) => Effect.Effect<unknown, never, GoalPorts | R>;
  /** Lets the thread go. */
  readonly close: Effect.Effect<unknown, never, GoalPorts | R>;
}

export interface KeeperOptions<R> {
  /** The process ends before the goal's next event, so a goal that cannot be saved cannot go on. */
  readonly mustSave?: boolean;
  readonly onChange?: Effect.Effect<unknown, never, R>;
}

const UNSAVED = "the goal was not saved, so it will not outlive this process";

export const makeGoalKeeper = <R>(host: GoalHost<R>, { mustSave, onChange }: KeeperOptions<R> = {}): GoalKeeper<R> => {
  const state = Ref.unsafeMake(NO_GOAL);
  const goal = Effect.map(state, (it) => it.goal);
  let threadId: string | undefined;

  const publish = Effect.gen(function* () {
    const now = yield* goal;
    yield* noteThread({
      goal: now && isOpen(now) ? { condition: now.plan.condition, isRunning: isRunning(now) } : undefined,
      failingCheck: now && isRunning(now) ? failingCheckOf(now) : undefined,
    });
    if (onChange) yield* onChange;
  });

  const changing = <A>(change: Effect.Effect<A, never, GoalPorts | R>) =>
    Effect.gen(function* () {
      const before = yield* state;
      const result = yield* change;
      const after = yield* state;
      if (before === after) return result;
      yield* publish;
      if (threadId === undefined) return result;
      const save = saveGoal(threadId, after);
      yield* mustSave ? Effect.orDie(save) : failOpen(UNSAVED, Effect.void)(save);
      if (after.goal) yield* keepChecks(after.goal);
      return result;
    });

  /** The epoch moves on, so that a check of the last thread's goal cannot decide this one's. */
  const replace = (next: GoalState) =>
    Effect.zipRight(
      Ref.update(state, ({ epoch }) => ({ ...next, epoch: epoch + 1 })),
      publish,
    );

  return {
    host,
    goal,
    tell: (happening) => changing(advance(host, state, happening)),
    open: Effect.gen(function* () {
      const { threadId: id } = yield* (yield* Session).identity;
      if (id === threadId) return undefined;
      threadId = id;
      if (yield* goal) yield* replace(NO_GOAL);
      const saved = yield* loadGoal(id);
      if (saved.goal) yield* replace(saved);
      return saved.goal;
    }),
    abandon: (reason) => changing(Ref.update(state, (held) => abandon(held, reason))),
    close: Effect.suspend(() => {
      threadId = undefined;
      return replace(NO_GOAL);
    }),
  };
};
